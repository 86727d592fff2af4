//! `scurry export`.

use crate::{Command, Failure, app, cargo, files, missing, notices, pack, path_and_flags, say};
use lexopt::{Parser, ValueExt};
use scurry::Project;
use scurry_assets::PACK_FILE;
use std::env::consts::EXE_SUFFIX;
use std::path::{Component, Path, PathBuf};
use std::process::{ExitCode, ExitStatus, Stdio};

pub const COMMAND: Command = Command {
    name: "export",
    arguments: "DIR --out OUT [--profile NAME]",
    help: "make a folder to ship: an executable, its pack and the licences",
    run,
};

/// What tells an earlier export from any other folder.
const MARK: &str = "licenses/scurry.txt";

fn run(parser: Parser) -> Result<ExitCode, Failure> {
    let (mut out, mut profile): (Option<PathBuf>, String) = (None, "release".into());
    let dir: Option<PathBuf> = path_and_flags(parser, |flag: &str, parser: &mut Parser| {
        match flag {
            "out" => out = Some(parser.value()?.into()),
            "profile" => profile = parser.value()?.string()?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let dir: PathBuf = dir.ok_or_else(|| missing("the project's folder"))?;
    let out: PathBuf = out.ok_or_else(|| missing("the folder to make, with --out"))?;
    let project: Project = app().project(&dir).open()?;
    let libraries: Vec<PathBuf> = project.libraries();
    if let Some(stray) = libraries.iter().find(|library: &&PathBuf| !is_within(library)) {
        return Err(Failure::at(
            stray,
            "a library must be within the project to be shipped with it",
        ));
    }
    let is_export: bool = out.join(MARK).is_file() && !out.join("options.json").exists();
    if !is_export && !files::list(&out).is_empty() {
        return Err(Failure::at(&out, "this folder holds something other than an earlier export"));
    }

    let is_rust: bool = dir.join("Cargo.toml").is_file();
    let (executable, third_party): (PathBuf, String) = match is_rust {
        true => (cargo::build(&dir, &profile)?, notices::third_party(&cargo::dependencies(&dir)?)),
        false => (player()?, include_str!("../licenses/third-party.txt").into()),
    };
    files::make_folder(&out)?;
    match is_rust {
        true => have_it_pack(&executable, &dir, &out.join(PACK_FILE))?,
        false => pack::write(&project, &out.join(PACK_FILE))?,
    }
    files::write(&out.join(MARK), include_str!("../licenses/scurry.txt"))?;
    files::write(&out.join("licenses/third-party.txt"), third_party)?;
    for own in files::list(&dir).iter().filter(|file: &&PathBuf| notices::is_terms(file)) {
        files::copy(own, &out.join("licenses").join(own.file_name().unwrap_or_default()))?;
    }
    for library in &libraries {
        files::copy(&dir.join(library), &out.join(library))?;
    }
    let game: PathBuf = out.join(files::name_of(&dir)? + EXE_SUFFIX);
    files::copy(&executable, &game)?;
    say(format_args!("exported {}", game.display()));
    Ok(ExitCode::SUCCESS)
}

/// The executable for a project with no Rust of its own.
fn player() -> Result<PathBuf, Failure> {
    let tool: PathBuf = std::env::current_exe().unwrap_or_default();
    let player: PathBuf = tool.with_file_name(format!("scurry-player{EXE_SUFFIX}"));
    match player.is_file() {
        true => Ok(player),
        false => Err(Failure::at(&player, "this is missing. It is installed along with the tool")),
    }
}

/// Only the game itself knows its types, and so can check its scenes.
fn have_it_pack(executable: &Path, dir: &Path, pack: &Path) -> Result<(), Failure> {
    let mut game: std::process::Command = std::process::Command::new(executable);
    game.arg("--project").arg(dir).arg("--pack").arg(pack).stdin(Stdio::null());
    let status: ExitStatus = game.status().map_err(|cause| Failure::at(executable, cause))?;
    match status.success() && pack.is_file() {
        true => Ok(()),
        false => {
            Err(Failure::at(dir, format_args!("the game could not pack its project ({status})")))
        }
    }
}

fn is_within(path: &Path) -> bool {
    path.components()
        .all(|part: Component<'_>| matches!(part, Component::Normal(_) | Component::CurDir))
}
