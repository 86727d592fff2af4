//! The virtual file system of a project: finds a path's file among the mounted files, on disk or in
//! a pack. It deals in paths and bytes, and knows no resources.

mod listing;
mod locator;
mod pack;
mod project;

pub(crate) use locator::{Located, Locator};
pub use pack::PACK_FILE;
pub(crate) use pack::{Blob, EntryKind, Header, MAGIC, PACK_VERSION, Pack, Record};
pub(crate) use pack::{cast_to_vec, join, sections};
pub use project::{FileKind, project_files};
