//! .nut files: from a file to a detached subtree, on this thread or another, and from the tree back.

mod dump;
mod extensions;
mod loader;
mod promise;
mod subtree;

pub(crate) use loader::Loader;
pub(crate) use promise::Pending;
pub use promise::Promise;
pub use subtree::Subtree;
pub(crate) use subtree::{ReadComponent, ReadNut, read_component, read_nut};
