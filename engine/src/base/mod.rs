//! The lowest layer: ids, time, transforms, errors, containers, the tree, input and options.
//!
//! Nothing here knows of worlds, hooks or features.

pub(crate) mod disk;
pub(crate) mod error;
pub(crate) mod id;
pub(crate) mod input;
pub(crate) mod invariant;
pub(crate) mod options;
pub(crate) mod random;
pub(crate) mod serialize;
pub(crate) mod store;
pub(crate) mod time;
pub(crate) mod transform;
pub(crate) mod tree;
pub(crate) mod version;
pub(crate) mod window;
