//! The scene editor of the Scurry engine.

pub mod desk;
pub mod document;
