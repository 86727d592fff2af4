//! The `scurry` tool. Each command has a file of its own, and a line in [`COMMANDS`].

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

use lexopt::{Arg, Parser};
use scurry::App;
use scurry_assets::AssetError;
use scurry_assets::json::nearest;
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const COMMANDS: &[Command] = &[
    new::COMMAND,
    #[cfg(feature = "editor")]
    edit::COMMAND,
    run::COMMAND,
    check::COMMAND,
    inspect::COMMAND,
    pack::COMMAND,
    export::COMMAND,
    schema::COMMAND,
];

/// The exit code for a wrong command line, as in every game.
const USAGE: u8 = 64;

/// The exit code for a file that cannot be made, as in every game.
const UNWRITABLE: u8 = 34;

struct Command {
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    run: fn(Parser) -> Result<ExitCode, Failure>,
}

enum Failure {
    /// Not a mistake: the command line asks for the help.
    Help,
    Usage(lexopt::Error),
    Engine(scurry::Error),
    /// What the tool was to make, it could not.
    Output(String),
}

fn main() -> ExitCode {
    match dispatch(Parser::from_env()) {
        Ok(code) => code,
        Err(Failure::Help) => {
            say(help());
            ExitCode::SUCCESS
        }
        Err(Failure::Usage(cause)) => {
            complain(format_args!("error: {cause}\n\n{}", help()));
            USAGE.into()
        }
        Err(Failure::Output(cause)) => {
            complain(format_args!("error: {cause} [code {UNWRITABLE}]"));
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
            say(format_args!("scurry {}", scurry::VERSION));
            return Ok(ExitCode::SUCCESS);
        }
        Some(other) => return Err(unexpected(other)),
        None => return Err(Failure::Usage("name a command".into())),
    };
    let Some(command) = COMMANDS.iter().find(|command| command.name == name) else {
        let hint = nearest(&name, COMMANDS.iter().map(|command| command.name));
        let hint = hint.map(|meant| format!(" ({meant:?}?)")).unwrap_or_default();
        return Err(Failure::Usage(format!("there is no command {name:?}{hint}").into()));
    };
    (command.run)(parser)
}

fn help() -> String {
    let line = |Command { name, arguments, help, .. }: &Command| {
        format!("\n  scurry {:38} {help}", format!("{name} {arguments}"))
    };
    format!("usage:{}", COMMANDS.iter().map(line).collect::<String>())
}

/// A game with every type that the tool knows.
fn app() -> App {
    scurry_cli::add_plugins(App::new())
}

/// The game in the project that the next argument names, with all that follow as its flags.
fn game(mut parser: Parser) -> Result<App, Failure> {
    match parser.next()? {
        Some(Arg::Value(project)) => Ok(app().project(project).args(parser.raw_args()?)),
        Some(other) => Err(unexpected(other)),
        None => Err(missing("the project's folder")),
    }
}

/// Reads a command line of at most one path, and of flags that `take` says are its own.
fn path_and_flags(
    mut parser: Parser,
    mut take: impl FnMut(&str, &mut Parser) -> Result<bool, lexopt::Error>,
) -> Result<Option<PathBuf>, Failure> {
    let mut path = None;
    while let Some(arg) = parser.next()? {
        match arg {
            Arg::Value(value) if path.is_none() => path = Some(value.into()),
            Arg::Long(flag) => {
                let flag: String = flag.into();
                if !take(&flag, &mut parser)? {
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

/// Prints a line. Unlike `println!`, it does not panic when nobody reads.
fn say(line: impl Display) {
    writeln!(std::io::stdout(), "{line}").ok();
}

fn complain(line: impl Display) {
    writeln!(std::io::stderr(), "{line}").ok();
}

fn report(error: &scurry::Error) {
    match error.severity() {
        scurry::Severity::Warning => complain(format_args!("warning: {error}")),
        _ => complain(format_args!("error: {error} [code {}]", error.code())),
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
