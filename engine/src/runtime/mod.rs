//! The top floor: setting a game up, its states, its devices, its loop and its project's files.

pub(crate) mod app;
pub(crate) mod device;
pub(crate) mod engine;
pub(crate) mod folder;
pub(crate) mod library_plugin;
pub(crate) mod options;
pub(crate) mod project;
pub(crate) mod report;
