//! `scurry check`: lists the errors and warnings of a project.

use crate::{Subcommand, game};

pub const SUBCOMMAND: Subcommand = Subcommand {
    name: "check",
    arguments: "DIR",
    help: "list every problem of a project, with file and line",
    run: |parser| Ok(game(parser)?.args(["--check"]).run()),
};
