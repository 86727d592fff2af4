//! The resource cache and the file formats.
//!
//! This crate is internal to Scurry. Games use what `scurry` exports.
//!
//! [`Assets`] turns a path into a shared [`Handle`] of a [`Mesh`], a [`Model`], a [`Texture`], a
//! [`Material`], a [`Shape`], a [`Scene`] or any other [`Resource`]. [`json`] reads every JSON file
//! of a project. Nothing here knows the GPU or the tree, and only packing starts threads: a load runs
//! on the thread that asks for it.
//!
//! # Features
//! - `fbx` (default): FBX models, through ufbx, which needs a C compiler.

mod angles;
mod available;
mod bulky;
mod cache;
mod color;
mod embed;
mod error;
mod file;
mod handle;
pub mod json;
pub mod limits;
mod listing;
mod locate;
mod material;
mod mesh;
mod model;
mod pack;
mod path;
mod reference;
mod resource;
mod scene;
mod scoped;
mod script_values;
mod shader;
mod shape;
mod source;
mod text;
mod texture;
mod version;

#[cfg(test)]
mod tests;

pub use angles::{from_euler_angles, from_yaw_pitch_roll};
pub use cache::{Assets, CacheStats, Reloaded, StandIns};
pub use embed::{Embedded, SHARED_PREFIX, Shared};
pub use error::{AssetError, ErrorKind};
pub use file::read_file;
pub use handle::{Handle, identity, is_sole};
pub use material::{AlphaMode, Maps, Material, TextureFilter, TextureWrap, Uniforms};
pub use mesh::{Figures, Mesh, Part, Vertex, companion};
pub use model::{Model, ModelNode};
pub use pack::{FileKind, PACK_FILE, PackSummary, Packer, project_files};
pub use path::is_model;
pub use resource::{Builtin, Resource};
pub use scene::{Expansion, NutKey, Orphan, Prefabs, Scene, Steps};
pub use scoped::scoped;
pub use script_values::{check_script_path, project_path, reading_script_values};
pub use shader::Shader;
pub use shape::{Shape, ShapePart};
pub use source::Source;
pub use texture::{Texture, TextureFormat};
pub use version::{FORMAT_VERSION, SCENE_VERSION, check_version};
