//! Navigation for Scurry: baked meshes, paths, and agents that follow them.
//! `docs/navigation.md` is the manual.
//!
//! ```
//! use scurry::prelude::*;
//! use scurry_navigation::{Navigate, NavigationAgent, NavigationNut, NavigationPlugin};
//!
//! let mut engine = App::new().plugin(NavigationPlugin).build()?;
//! engine.edit(|world| {
//!     let level = world.spawn(NavigationNut::default()).id();
//!     let floor = Shape::Box { half_extents: vec3(10.0, 0.5, 10.0) };
//!     world.spawn_under(level, PhysicsNut::fixed(floor)).set_position(vec3(0.0, -0.5, 0.0));
//!     world.spawn(WorldNut).insert(NavigationAgent::going_to(vec3(5.0, 0.0, 5.0)));
//! });
//! let path = engine.world().find_path(Vec3::ZERO, vec3(3.0, 0.0, 4.0)).unwrap();
//! assert!((path.length() - 5.0).abs() < 0.1);
//! # Ok::<(), scurry::Error>(())
//! ```
//!
//! # Layers
//! Each module imports only from the rows above it.
//!
//! | modules | job |
//! |---|---|
//! | `geometry`, `nuts`, `settings` | the plane's arithmetic, and what a game writes |
//! | `mesh` | convex polygons and the portals between them, joined from pieces |
//! | `map`, `funnel`, `search`, `path` | a mesh with its costs, doors and links, and the ways across it |
//! | `baking` | finds what a mesh is made from, and makes its pieces |
//! | `maps`, `saved`, `queries` | the feature that keeps each map in step with the tree |
//! | `agents`, `outlines`, `plugin` | steering and avoidance, the debug view, and registration |

#![warn(missing_debug_implementations, unnameable_types)]

mod agents;
mod baking;
mod funnel;
mod geometry;
mod map;
mod maps;
mod mesh;
mod nuts;
mod outlines;
mod path;
mod plugin;
mod queries;
mod saved;
mod search;
mod settings;

pub use agents::{AgentState, AgentStatus, Arrived, LinkEntered, NavigationAgent, Steer};
pub use map::NavigationMap;
pub use nuts::{NavigationAreaNut, NavigationLinkNut, NavigationNut};
pub use path::Path;
pub use plugin::NavigationPlugin;
pub use queries::Navigate;
pub use settings::{Navigation, NavigationSettings};
