//! The scene editor of the Scurry engine.
//!
//! A game that adds the [`EditorPlugin`] gets the flag `--edit`, which opens its project with its own
//! types. Put that behind a feature, so that the shipped game leaves the editor out:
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
//! Its parts depend on each other one way, from the top of this list down:
//!
//! | part | job |
//! |---|---|
//! | `workbench` | one frame, and what each action and each answer does |
//! | `dock`, `panels`, `viewport`, `form`, `menus`, `dialogs` | the widgets |
//! | `session`, `edits`, `mirror`, `sheets` | what the panels share, and the document's likeness in the world |
//! | `desk` | the open files, saving and recovery |
//! | `document` | the scene as plain data, its commands and their history |

mod action;
mod desk;
mod dialogs;
mod dock;
mod document;
mod edits;
mod form;
mod journal;
mod menus;
mod mirror;
mod panels;
mod placing;
mod plugin;
mod recipes;
mod selection;
mod session;
mod sheets;
mod viewport;
mod workbench;

pub use plugin::EditorPlugin;
