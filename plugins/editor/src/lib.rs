//! The scene editor of the Scurry engine.
//!
//! A game that adds the [`EditorPlugin`] gets the flag `--edit`, which opens its project with its
//! own types. Put the plugin behind a feature, so that the shipped game leaves the editor out:
//!
//! ```no_run
//! use scurry::prelude::*;
//!
//! fn main() -> ExitCode {
//!     let app = App::from_args();
//! # /*
//!     #[cfg(feature = "editor")]
//! # */
//!     let app = app.plugin(scurry_editor::EditorPlugin);
//!     app.run()
//! }
//! ```
//!
//! The editor uses only the engine's public API. Its modules depend one way, from the top down:
//!
//! | part | job |
//! |---|---|
//! | `workbench` | one frame, and what each action and each answer does |
//! | `dock`, `panels`, `viewport`, `form`, `menus`, `dialogs` | the widgets |
//! | `session`, `edits`, `mirror`, `data_files` | the panels' shared state, and the live nuts |
//! | `playback` | pausing, stepping and rewinding the game |
//! | `open_files` | the open files, saving, moving and recovery |
//! | `document` | the scenes as plain data, their commands and their history |

#![warn(unnameable_types)]

mod action;
mod data_files;
mod dialogs;
mod dock;
mod document;
mod edits;
mod form;
mod menus;
mod message_log;
mod mirror;
mod open_files;
mod panels;
mod placement;
mod playback;
mod plugin;
mod selection;
mod session;
mod style;
mod templates;
mod viewport;
mod workbench;

pub use plugin::EditorPlugin;
