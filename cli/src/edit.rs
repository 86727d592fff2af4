//! `scurry edit`.

use crate::{Command, game};
use scurry_editor::EditorPlugin;

pub const COMMAND: Command = Command {
    name: "edit",
    arguments: "DIR [FLAGS]",
    help: "open a project in the editor",
    run: |parser| Ok(game(parser)?.plugin(EditorPlugin).args(["--edit"]).run()),
};
