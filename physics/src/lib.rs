//! The physics service: commands in, plain data out. It knows bodies by id, and knows no tree.
//!
//! This crate is internal to Scurry. Games use what `scurry` exports.
//!
//! [`Physics`] is the contract, which [`RapierPhysics`] and [`ModulePhysics`] fulfil.
//! Units are metres, kilograms, seconds and radians, and everything is in world space.

mod body;
mod casts;
mod character;
mod checkpoint;
mod collider;
mod command;
mod controller;
mod cooked;
mod drive;
mod joint;
mod limits;
mod module;
mod nearby;
mod output;
mod query;
mod rapier;
mod rays;
mod saved;
mod service;

pub use body::{BodyDesc, BodyId, BodyState, Motion, Parts, Pose, Shape};
pub use character::{CharacterCapsule, Ground, MoveInput, MoveResult, Wall};
pub use checkpoint::PhysicsCheckpoint;
pub use collider::{Collider, Triangles};
pub use command::{Action, Command};
pub use cooked::CookedShape;
pub use joint::{JointDesc, JointType};
pub use module::{ModulePhysics, Solids};
pub use output::{Contact, Moved, StepOutput};
pub use query::{Filter, RayHit};
pub use rapier::RapierPhysics;
pub use saved::SavedPhysics;
pub use service::Physics;
