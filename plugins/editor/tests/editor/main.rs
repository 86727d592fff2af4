//! The editor's real interface in a headless engine. egui_kittest finds each widget by its name, and
//! the engine is given the input that a user's mouse and keys would make.

mod adding;
mod assets;
mod files;
mod focus;
mod forms;
mod harness;
mod hierarchy;
mod inspector;
mod panels;
mod play;
mod prefabs;
mod references;
mod rewinding;
mod scripts;
mod selection;
mod text;
mod viewport;
mod workspace;
