//! Runs a game: set-up, options, the main loop, game states, the window and the project's files.
//! This is the engine's top layer, which no other folder imports.

pub(crate) mod app;
pub(crate) mod device;
pub(crate) mod engine;
pub(crate) mod folder;
pub(crate) mod library_plugin;
mod module_requests;
pub(crate) mod options;
pub(crate) mod project;
pub(crate) mod report;
