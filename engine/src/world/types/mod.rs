//! The traits of nut types and components, their registry, their storage and their reflection.

mod builtin;
mod describe;
mod hooks;
mod info;
mod layers;
mod maker;
mod nut;
mod probe;
mod registry;

pub(crate) use builtin::{BuiltinNut, blueprint, builtin_type, component, properties};
pub use builtin::{PlainNut, WorldNut};
pub use describe::Describe;
pub(crate) use describe::Description;
pub(crate) use hooks::Hook;
pub use hooks::ScriptHook;
pub(crate) use info::PropertyStorage;
pub use info::{Property, PropertyKind, TypeInfo};
pub(crate) use layers::{Blueprint, Layered, Layers};
pub(crate) use maker::NutHeader;
pub use nut::{Collision, Component, Nut, NutType, Receive, Stage};
pub(crate) use probe::kind_of;
pub(crate) use registry::{ComponentKind, Kind, Registry};
