//! What nut types and components are, and what the engine knows about each.

mod builtin;
mod describe;
mod hooks;
mod info;
mod layers;
mod nut;
mod probe;
mod registry;

pub(crate) use builtin::Builtin;
pub use builtin::{
    CameraNut, CharacterNut, LightNut, LightType, MeshNut, PhysicsNut, PlainNut, WorldNut,
};
pub use describe::Describe;
pub(crate) use describe::Description;
pub(crate) use hooks::Hook;
pub(crate) use info::{Home, Set};
pub use info::{Property, PropertyKind, TypeInfo};
pub(crate) use layers::{Blueprint, Event, Layered, Layers};
pub use nut::{Collision, Component, Nut, NutType, Receive, Stage};
pub(crate) use probe::kind_of;
pub(crate) use registry::{ComponentKind, Kind, Registry};
