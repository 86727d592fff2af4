//! The editor's real interface in a headless engine. egui_kittest finds each widget by its name, and
//! the engine is given the input that a user's mouse and keys would make.

mod files;
mod focus;
mod harness;
mod hierarchy;
mod inspector;
mod panels;
mod play;
mod references;
mod scripts;
mod selection;
mod text;
mod viewport;
