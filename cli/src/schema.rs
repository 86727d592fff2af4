//! `scurry schema`.

use crate::{Command, Failure, app, path_and_flags, say};
use lexopt::Parser;
use std::process::ExitCode;

pub const COMMAND: Command = Command {
    name: "schema",
    arguments: "[DIR]",
    help: "write schemas and Lua types for editors, here or into DIR",
    run,
};

fn run(parser: Parser) -> Result<ExitCode, Failure> {
    let folder = path_and_flags(parser, |_, _| Ok(false))?.unwrap_or_else(|| ".".into());
    for path in app().open()?.write_schemas(&folder)? {
        say(format_args!("wrote {}", path.display()));
    }
    Ok(ExitCode::SUCCESS)
}
