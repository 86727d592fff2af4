//! From nuts to a mesh.
//!
//! A map has one grid of tiles in world space, whatever nuts its colliders are under. So two levels
//! that meet share the tiles along their border, and walls in either count for both.
//!
//! A piece is named by a hash of all that it is made from. A change rebakes the pieces whose keys
//! are new, and a pack holds pieces under their keys.

mod area;
mod build;
mod ready;
mod regions;
mod survey;
mod tile;

pub(crate) use area::Volume;
pub(crate) use build::{Build, Source};
pub(crate) use survey::{Layout, static_body};
