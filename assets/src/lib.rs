//! The resource cache and the file formats.
//!
//! This crate is internal to Scurry. Games use what `scurry` exports.
//!
//! [`Assets`] turns a path into a shared [`Handle`] of a [`Mesh`], a [`Material`], a [`Shape`] or a
//! [`Scene`]. [`json`] reads every JSON file of a project. Nothing here knows the GPU or the tree,
//! and nothing starts a thread: a load runs on the thread that asks for it.

mod cache;
mod color;
mod error;
mod file;
mod handle;
pub mod json;
pub mod limits;
mod locate;
mod material;
mod mesh;
mod reference;
mod resource;
mod scene;
mod shader;
mod shape;
mod text;
mod texture;
mod version;

#[cfg(test)]
mod tests;

pub use cache::{Assets, CacheStats};
pub use error::{AssetError, ErrorKind};
pub use file::read_file;
pub use handle::{Handle, identity, is_sole};
pub use material::{AlphaMode, Maps, Material, TextureFilter, TextureWrap};
pub use mesh::{Figures, Mesh, Part, Vertex};
pub use resource::Resource;
pub use scene::{Scene, document};
pub use shader::Shader;
pub use shape::Shape;
pub use text::splice;
pub use texture::{Texture, TextureFormat};
pub use version::FORMAT_VERSION;
