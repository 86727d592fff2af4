//! `scurry edit`: opens a project in the editor.

use crate::{Subcommand, game};
use scurry_editor::EditorPlugin;

pub const SUBCOMMAND: Subcommand = Subcommand {
    name: "edit",
    arguments: "DIR [FLAGS]",
    help: "open a project in the editor",
    run: |parser| Ok(game(parser)?.plugin(EditorPlugin).args(["--edit"]).run()),
};
