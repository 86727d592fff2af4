//! Write a service or a plugin that a Scurry game loads as a dynamic library, in safe Rust.
//!
//! Implement [`Module`] and one of [`Graphics`], [`Physics`], [`Window`], [`Audio`] and [`Plugin`],
//! and name both to [`export!`]:
//!
//! ```
//! use scurry_module::*;
//!
//! struct Greeter(HostRef<'static>);
//!
//! impl Module for Greeter {
//!     fn create(host: HostRef<'static>) -> Outcome<Self> {
//!         Ok(Self(host))
//!     }
//! }
//!
//! impl Plugin for Greeter {
//!     fn init(&mut self, world: WorldRef) -> Outcome {
//!         let lamps = world.nuts_of_type("LightNut")?;
//!         self.0.log(Level::INFO, &format!("Hello, {} lamps", lamps.len()))
//!     }
//! }
//!
//! export!(PluginRef, Greeter);
//! ```
//!
//! The boundary is a C ABI, so the library and the game need not share a compiler.
//! `include/scurry_module.h` is the same for C. A panic becomes a failure of the call.
//! Only a window module that opens a real window needs `unsafe`, for [`NativeWindow::of`].

#[macro_use]
mod boundary;

mod audio;
mod body;
mod failure;
mod graphics;
mod host;
mod physics;
mod plugin;
mod window;

// A module is linked apart from the game, so it needs the same sines and powers for itself.
use scurry_maths as _;

pub use audio::*;
pub use body::*;
pub use boundary::{Job, Module, NativeWindow, Out};
pub use failure::{Failure, Outcome};
pub use glam;
pub use graphics::*;
pub use host::*;
pub use physics::*;
pub use plugin::*;
pub use window::*;

/// A running module, as the game holds it. The engine's `World::audio_module` returns one.
///
/// It dereferences to its service, such as [`AudioRef`], for calls that take `&self`.
/// [`lend`](Instance::lend) gives the service for calls that take `&mut self`.
///
#[cfg(feature = "load")]
pub use boundary::Instance;

// For `export!`, and for the engine's side of the boundary.
#[cfg(feature = "load")]
#[doc(hidden)]
pub use boundary::Library;
#[doc(hidden)]
pub use boundary::{Entry, Service};

use boundary::Kind;
use failure::Status;

impl Service for GraphicsRef<'_> {
    const KIND: Kind = Kind::GRAPHICS;
}

impl Service for PhysicsRef<'_> {
    const KIND: Kind = Kind::PHYSICS;
}

impl Service for WindowRef<'_> {
    const KIND: Kind = Kind::WINDOW;
}

impl Service for AudioRef<'_> {
    const KIND: Kind = Kind::AUDIO;
}

impl Service for PluginRef<'_> {
    const KIND: Kind = Kind::PLUGIN;
}
