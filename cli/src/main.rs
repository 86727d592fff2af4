//! The `scurry` tool. Each subcommand has a file of its own, and a line in [`SUBCOMMANDS`].

mod cargo;
mod check;
#[cfg(feature = "editor")]
mod edit;
mod export;
mod files;
mod inspect;
mod new;
mod notices;
mod pack;
mod preflight;
mod run;
mod schema;
mod staging;
mod target;
mod windows;

use lexopt::{Arg, Parser};
use scurry::App;
use scurry_assets::AssetError;
use scurry_assets::json::suggestion;
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const SUBCOMMANDS: &[Subcommand] = &[
    new::SUBCOMMAND,
    #[cfg(feature = "editor")]
    edit::SUBCOMMAND,
    run::SUBCOMMAND,
    check::SUBCOMMAND,
    inspect::SUBCOMMAND,
    pack::SUBCOMMAND,
    export::SUBCOMMAND,
    schema::SUBCOMMAND,
];

/// The exit code for a wrong command line, as in every game.
const USAGE: u8 = 64;

/// The exit code for a file that cannot be written, as in every game.
const UNWRITABLE: u8 = 34;

struct Subcommand {
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    run: fn(Parser) -> Result<ExitCode, Failure>,
}

enum Failure {
    /// Not an error: the command line asks for the help text.
    Help,
    Usage(lexopt::Error),
    Engine(scurry::Error),
    /// The tool could not produce its output. Holds the message.
    Output(String),
}

fn main() -> ExitCode {
    match dispatch(Parser::from_env()) {
        Ok(code) => code,
        Err(Failure::Help) => {
            print_line(help());
            ExitCode::SUCCESS
        }
        Err(Failure::Usage(cause)) => {
            eprint_line(format_args!("error: {cause}\n\n{}", help()));
            USAGE.into()
        }
        Err(Failure::Output(cause)) => {
            eprint_line(format_args!("error: {cause} [code {UNWRITABLE}]"));
            UNWRITABLE.into()
        }
        Err(Failure::Engine(error)) => {
            report(&error);
            error.code().into()
        }
    }
}

fn dispatch(mut parser: Parser) -> Result<ExitCode, Failure> {
    let name = match parser.next()? {
        Some(Arg::Value(name)) if name == "help" => return Err(Failure::Help),
        Some(Arg::Value(name)) => name.to_string_lossy().into_owned(),
        Some(Arg::Long("version") | Arg::Short('V')) => {
            print_line(format_args!("scurry {}", scurry::VERSION));
            return Ok(ExitCode::SUCCESS);
        }
        Some(other) => return Err(unexpected(other)),
        None => return Err(Failure::Usage("name a command".into())),
    };
    let Some(command) = SUBCOMMANDS.iter().find(|command| command.name == name) else {
        let hint = suggestion(&name, SUBCOMMANDS.iter().map(|command| command.name));
        return Err(Failure::Usage(format!("there is no command {name:?}{hint}").into()));
    };
    (command.run)(parser)
}

fn help() -> String {
    let line = |Subcommand { name, arguments, help, .. }: &Subcommand| {
        format!("\n  scurry {:38} {help}", format!("{name} {arguments}"))
    };
    format!("usage:{}", SUBCOMMANDS.iter().map(line).collect::<String>())
}

/// A game with every type that the tool knows.
fn app() -> App {
    scurry_cli::add_plugins(App::new())
}

/// The game whose project is the next argument. The remaining arguments are the game's flags.
fn game(mut parser: Parser) -> Result<App, Failure> {
    match parser.next()? {
        Some(Arg::Value(project)) => Ok(app().project(project).args(parser.raw_args()?)),
        Some(other) => Err(unexpected(other)),
        None => Err(missing("the project's folder")),
    }
}

/// Parses at most one path, and long flags. `parse_flag` returns false for an unknown flag.
fn path_and_flags(
    mut parser: Parser,
    mut parse_flag: impl FnMut(&str, &mut Parser) -> Result<bool, lexopt::Error>,
) -> Result<Option<PathBuf>, Failure> {
    let mut path = None;
    while let Some(arg) = parser.next()? {
        match arg {
            Arg::Value(value) if path.is_none() => path = Some(value.into()),
            Arg::Long(flag) => {
                let flag = flag.to_owned();
                if !parse_flag(&flag, &mut parser)? {
                    return Err(unexpected(Arg::Long(&flag)));
                }
            }
            other => return Err(unexpected(other)),
        }
    }
    Ok(path)
}

fn unexpected(arg: Arg<'_>) -> Failure {
    match arg {
        Arg::Long("help") | Arg::Short('h') => Failure::Help,
        other => other.unexpected().into(),
    }
}

fn missing(what: &str) -> Failure {
    Failure::Usage(format!("name {what}").into())
}

/// Prints to stdout. Unlike `println!`, this does not panic on a closed pipe.
fn print_line(line: impl Display) {
    writeln!(std::io::stdout(), "{line}").ok();
}

fn eprint_line(line: impl Display) {
    writeln!(std::io::stderr(), "{line}").ok();
}

fn report(error: &scurry::Error) {
    match error.severity() {
        scurry::Severity::Warning => eprint_line(format_args!("warning: {error}")),
        _ => eprint_line(format_args!("error: {error} [code {}]", error.code())),
    }
}

impl Failure {
    fn at(path: &Path, cause: impl Display) -> Self {
        Self::Output(format!("{}: {cause}", path.display()))
    }
}

impl From<lexopt::Error> for Failure {
    fn from(cause: lexopt::Error) -> Self {
        Self::Usage(cause)
    }
}

impl From<scurry::Error> for Failure {
    fn from(error: scurry::Error) -> Self {
        Self::Engine(error)
    }
}

impl From<AssetError> for Failure {
    fn from(cause: AssetError) -> Self {
        Self::Engine(cause.into())
    }
}
