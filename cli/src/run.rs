//! `scurry run`.

use crate::{Command, game};

pub const COMMAND: Command = Command {
    name: "run",
    arguments: "DIR [FLAGS]",
    help: "play a project or a pack, with the flags of any game",
    run: |parser| Ok(game(parser)?.run()),
};
