//! `scurry new`.

use crate::files::{self, name_of};
use crate::{Command, Failure, app, missing, path_and_flags, say};
use lexopt::{Parser, ValueExt};
use scurry::Project;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub const COMMAND: Command = Command {
    name: "new",
    arguments: "DIR [--lua] [--engine PLACE]",
    help: "make a game, in Rust or in Lua",
    run,
};

/// Each file's place, and its text. What stands in double braces is filled in.
type Template = &'static [(&'static str, &'static str)];

const ANY: Template = &[
    ("options.json", include_str!("../templates/options.json")),
    ("Resources/main.nut", include_str!("../templates/main.nut")),
    ("Resources/stage.nut", include_str!("../templates/stage.nut")),
    (".vscode/settings.json", include_str!("../templates/settings.json")),
    (".gitignore", include_str!("../templates/gitignore")),
];
const RUST: Template = &[
    ("Cargo.toml", include_str!("../templates/rust/manifest.toml")),
    ("src/main.rs", include_str!("../templates/rust/main.rs")),
    ("src/spinner.rs", include_str!("../templates/rust/spinner.rs")),
];
const LUA: Template = &[("Resources/spinner.lua", include_str!("../templates/lua/spinner.lua"))];

/// The folders of the crates that a game depends on.
const CRATES: [&str; 4] = ["engine", "plugins/audio", "plugins/gui", "plugins/editor"];

/// Where Cargo gets the engine from.
enum Origin {
    Checkout(PathBuf),
    Git(String),
    Registry,
}

fn run(parser: Parser) -> Result<ExitCode, Failure> {
    let (mut lua, mut engine) = (false, None);
    let dir = path_and_flags(parser, |flag, parser| {
        match flag {
            "lua" => lua = true,
            "engine" => engine = Some(parser.value()?.string()?),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let dir = dir.ok_or_else(|| missing("the game's folder"))?;
    if lua && engine.is_some() {
        return Err(Failure::Usage("--engine is for a game in Rust".into()));
    }
    let origin = Origin::new(engine)?;
    let template = || ANY.iter().chain(if lua { LUA } else { RUST });
    let mut places =
        template().map(|(file, _)| *file).chain(["schemas", "Cargo.lock"]).map(|it| dir.join(it));
    if let Some(taken) = places.find(|place| place.symlink_metadata().is_ok()) {
        return Err(Failure::at(&taken, "this is in the way, so nothing was written"));
    }

    files::make_folder(&dir.join("schemas"))?;
    let blanks = blanks(&name_of(&dir)?, lua, &origin);
    for (file, text) in template() {
        let fill = |text: String, (blank, value): &(&str, String)| {
            text.replace(&["{{", blank, "}}"].concat(), value)
        };
        files::write(&dir.join(file), blanks.iter().fold(text.to_string(), fill))?;
    }
    // With the engine's own lock file, Cargo takes the versions that the engine was tested with.
    if let (false, Origin::Checkout(checkout)) = (lua, &origin) {
        files::copy(&checkout.join("Cargo.lock"), &dir.join("Cargo.lock"))?;
    }
    let app = app();
    let app = if lua { app } else { app.define("Spinner", "MeshNut", json!({"speed": 0.0})) };
    app.open()?.write_schemas(&dir.join("schemas"))?;

    let play = if lua { "scurry run ." } else { "cargo run" };
    say(format_args!("made {}. In that folder, `{play}` plays it", dir.display()));
    Ok(ExitCode::SUCCESS)
}

fn blanks(name: &str, lua: bool, origin: &Origin) -> Vec<(&'static str, String)> {
    let spinner = match lua {
        true => r#""type": "MeshNut", "script": "Resources/spinner.lua""#,
        false => r#""type": "Spinner""#,
    };
    let own = [
        ("spinner", spinner.into()),
        ("crate", crate_name(name)),
        ("id", quoted(&Project::new_game_id(name))),
        ("title", quoted(name)),
    ];
    CRATES.map(|folder| (folder, origin.of(folder))).into_iter().chain(own).collect()
}

/// The nearest name that Cargo takes for a program.
fn crate_name(name: &str) -> String {
    const TAKEN: [&str; 5] = ["build", "deps", "examples", "incremental", "serde"];
    let name = name.to_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let is_fit = |first: &&str| {
        first.starts_with(char::is_alphabetic) && *first != "scurry" && !TAKEN.contains(&&*name)
    };
    if !words.first().is_some_and(is_fit) {
        words.insert(0, "game");
    }
    words.join("-")
}

/// As a string of JSON, which is one of TOML too.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

impl Origin {
    /// With no place named, it is the checkout that this tool was built in, if that is still there.
    fn new(place: Option<String>) -> Result<Self, Failure> {
        let checkout = |place: &Path| {
            let is_whole = place.join("engine/Cargo.toml").is_file();
            is_whole.then(|| std::path::absolute(place).ok()).flatten().map(Self::Checkout)
        };
        match place {
            Some(url) if url.contains("://") => Ok(Self::Git(url)),
            Some(place) => checkout(Path::new(&place)).ok_or_else(|| {
                Failure::at(Path::new(&place), "this is neither a checkout of Scurry nor a git URL")
            }),
            None => {
                let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).parent();
                Ok(built_in.and_then(checkout).unwrap_or(Self::Registry))
            }
        }
    }

    fn of(&self, folder: &str) -> String {
        match self {
            Self::Checkout(root) => {
                format!("path = {}", quoted(&root.join(folder).to_string_lossy()))
            }
            Self::Git(url) => format!("git = {}", quoted(url)),
            Self::Registry => format!("version = {}", quoted(scurry::VERSION)),
        }
    }
}
