//! `scurry run`: plays a project or a pack.

use crate::{Subcommand, game};

pub const SUBCOMMAND: Subcommand = Subcommand {
    name: "run",
    arguments: "DIR [FLAGS]",
    help: "play a project or a pack, with the flags of any game",
    run: |parser| Ok(game(parser)?.run()),
};
