//! `scurry schema`: writes JSON schemas and Lua type definitions for text editors.

use crate::{Failure, Subcommand, app, path_and_flags, print_line};
use lexopt::Parser;
use std::process::ExitCode;

pub const SUBCOMMAND: Subcommand = Subcommand {
    name: "schema",
    arguments: "[DIR]",
    help: "write schemas and Lua types for editors, here or into DIR",
    run,
};

fn run(parser: Parser) -> Result<ExitCode, Failure> {
    let folder = path_and_flags(parser, |_, _| Ok(false))?.unwrap_or_else(|| ".".into());
    for path in app().open()?.write_schemas(&folder)? {
        print_line(format_args!("wrote {}", path.display()));
    }
    Ok(ExitCode::SUCCESS)
}
