//! `scurry check`.

use crate::{Command, game};

pub const COMMAND: Command = Command {
    name: "check",
    arguments: "DIR",
    help: "list every problem of a project, with file and line",
    run: |parser| Ok(game(parser)?.args(["--check"]).run()),
};
