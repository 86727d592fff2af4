//! The resource cache and the file formats.
//!
//! This crate is internal to Scurry. Games use what `scurry` exports.
//!
//! [`Assets`] turns a path into a shared [`Handle`] of a [`Mesh`], a [`Model`], a [`Texture`], a
//! [`Material`], a [`Shape`], a [`Scene`] or any other [`Resource`]. [`json`] reads every JSON file
//! of a project. Nothing here knows the GPU or the tree, and only packing starts threads: a load
//! runs on the thread that asks for it.
//!
//! # Layers
//! Each module imports only from its own row and the rows above, and never in a cycle.
//!
//! | modules | job |
//! |---|---|
//! | `error`, `limits`, `path`, `file`, `text` and other single files | small utilities |
//! | `json`, `version` | the JSON reader |
//! | `vfs` | finds a path's file: mounted, on disk or in a pack |
//! | `cache` | handles, loading and hot reload, for any [`Resource`]; it names no resource type |
//! | `shader`, `texture`, `material`, `mesh`, `shape`, `model`, `scene`, `machine` | the built-in types |
//! | `saved` | the form in a saved game of resources made in code |
//! | `import` | OBJ, glTF and FBX files |
//! | `pack` | writes packs, and encodes each type for them |
//! | `loaders` | implements [`Resource`] for the built-in types, on all of the above |
//!
//! # Features
//! - `fbx` (default): FBX models, through ufbx, which needs a C compiler.
//! - `draco` and `meshopt` (default): compressed meshes in glTF files.
//! - `exr`, `ktx2` and `webp` (default): those image formats.

mod angles;
mod cache;
mod color;
mod error;
mod file;
mod import;
pub mod json;
pub mod limits;
mod loaders;
mod machine;
mod material;
mod mesh;
mod model;
mod pack;
mod path;
mod saved;
mod scene;
mod scoped;
mod script_values;
mod shader;
mod shape;
mod text;
mod texture;
mod version;
mod vfs;

#[cfg(test)]
mod tests;

pub use angles::{from_euler_angles, from_yaw_pitch_roll};
pub use cache::{
    Assets, Builtin, CacheStats, Embedded, Handle, Loans, PendingEdit, Reloaded, Resource,
    Revision, SHARED_PREFIX, Shared, Source, StandIns, WrittenEdit, identity, is_sole,
};
pub use error::{AssetError, ErrorKind};
pub use file::read_file;
pub use material::{
    AlphaMode, Mapping, Mappings, Maps, Material, TextureFilter, TextureWrap, Uniforms,
};
pub use mesh::{Figures, Mesh, Part, Vertex, companion};
pub use model::{Model, ModelAnimation, ModelCamera, ModelLight, ModelLightKind, ModelNode};
pub use pack::{PackSummary, Packer};
pub use path::{fold_case, is_model, without_dots};
pub use saved::{Base64, write as write_saved};
pub use scene::{Expansion, NutKey, Orphan, Prefabs, Scene, Steps};
pub use scoped::scoped;
pub use script_values::{
    check_script_path, is_reading_script_values, project_path, reading_script_values,
};
pub use shader::Shader;
pub use shape::{Shape, ShapePart};
pub use texture::{Texture, TextureFormat};
pub use version::{FORMAT_VERSION, SCENE_VERSION, check_version};
pub use vfs::{FileKind, PACK_FILE, project_files};
