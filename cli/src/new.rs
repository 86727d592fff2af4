//! `scurry new`: writes a new Rust or Lua project from the templates.

use crate::files::{self, name_of};
use crate::{Failure, Subcommand, app, missing, path_and_flags, print_line};
use lexopt::{Parser, ValueExt};
use scurry::Project;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub const SUBCOMMAND: Subcommand = Subcommand {
    name: "new",
    arguments: "DIR [--lua] [--engine PLACE]",
    help: "make a game, in Rust or in Lua",
    run,
};

/// The path and text of each file. A `{{name}}` in the text is a placeholder.
type Template = &'static [(&'static str, &'static str)];

const COMMON: Template = &[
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

/// The checkout's folders for the crates that a game depends on. Each is also a placeholder.
const CRATES: [&str; 4] = ["engine", "plugins/audio", "plugins/gui", "plugins/editor"];

/// Where Cargo gets the engine from.
enum EngineSource {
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
    let source = EngineSource::new(engine)?;
    let template = || COMMON.iter().chain(if lua { LUA } else { RUST });
    let mut paths =
        template().map(|(file, _)| *file).chain(["schemas", "Cargo.lock"]).map(|it| dir.join(it));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::at(&taken, "this is in the way, so nothing was written"));
    }

    files::make_folder(&dir.join("schemas"))?;
    let placeholders = placeholders(&name_of(&dir)?, lua, &source);
    for (file, text) in template() {
        let fill = |text: String, (placeholder, value): &(&str, String)| {
            text.replace(&["{{", placeholder, "}}"].concat(), value)
        };
        files::write(&dir.join(file), placeholders.iter().fold(text.to_string(), fill))?;
    }
    // With the engine's own lock file, Cargo takes the versions that the engine was tested with.
    if let (false, EngineSource::Checkout(checkout)) = (lua, &source) {
        files::copy(&checkout.join("Cargo.lock"), &dir.join("Cargo.lock"))?;
    }
    let app = app();
    let app = if lua { app } else { app.define("Spinner", "MeshNut", json!({"speed": 0.0})) };
    app.open()?.write_schemas(&dir.join("schemas"))?;

    let play = if lua { "scurry run ." } else { "cargo run" };
    print_line(format_args!("made {}. In that folder, `{play}` plays it", dir.display()));
    Ok(ExitCode::SUCCESS)
}

fn placeholders(name: &str, lua: bool, source: &EngineSource) -> Vec<(&'static str, String)> {
    let spinner = match lua {
        true => r#""type": "MeshNut", "script": "Resources/spinner.lua""#,
        false => r#""type": "Spinner""#,
    };
    let project = [
        ("spinner", spinner.into()),
        ("crate", crate_name(name)),
        ("id", quoted(&Project::new_game_id(name))),
        ("title", quoted(name)),
    ];
    CRATES.map(|folder| (folder, source.dependency(folder))).into_iter().chain(project).collect()
}

/// The package name closest to `name` that Cargo accepts for an executable.
fn crate_name(name: &str) -> String {
    const RESERVED: [&str; 5] = ["build", "deps", "examples", "incremental", "serde"];
    let name = name.to_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let mut words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let is_valid = |first: &&str| {
        first.starts_with(char::is_alphabetic) && *first != "scurry" && !RESERVED.contains(&&*name)
    };
    if !words.first().is_some_and(is_valid) {
        words.insert(0, "game");
    }
    words.join("-")
}

/// Quotes text as a JSON string, which is also a valid TOML string.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

impl EngineSource {
    /// Defaults to the checkout that this tool was built in, or to the registry if that is gone.
    fn new(place: Option<String>) -> Result<Self, Failure> {
        let checkout = |place: &Path| {
            let is_checkout = place.join("engine/Cargo.toml").is_file();
            is_checkout.then(|| std::path::absolute(place).ok()).flatten().map(Self::Checkout)
        };
        match place {
            Some(url) if url.contains("://") => Ok(Self::Git(url)),
            Some(place) => checkout(Path::new(&place)).ok_or_else(|| {
                Failure::at(Path::new(&place), "this is neither a checkout of Scurry nor a git URL")
            }),
            None => {
                let build_root = Path::new(env!("CARGO_MANIFEST_DIR")).parent();
                Ok(build_root.and_then(checkout).unwrap_or(Self::Registry))
            }
        }
    }

    /// The keys of a Cargo dependency on the crate in `folder`.
    fn dependency(&self, folder: &str) -> String {
        match self {
            Self::Checkout(root) => {
                format!("path = {}", quoted(&root.join(folder).to_string_lossy()))
            }
            Self::Git(url) => format!("git = {}", quoted(url)),
            Self::Registry => format!("version = {}", quoted(scurry::VERSION)),
        }
    }
}
