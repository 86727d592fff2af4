//! `scurry export`: makes a folder with a game's executable, pack, libraries and licences.

use crate::staging::{self, Staging};
use crate::target::Target;
use crate::{
    Failure, Subcommand, app, cargo, files, missing, notices, pack, path_and_flags, preflight,
    print_line, windows,
};
use lexopt::{Parser, ValueExt};
use scurry_assets::PACK_FILE;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

pub const SUBCOMMAND: Subcommand = Subcommand {
    name: "export",
    arguments: "DIR --out OUT [--profile NAME] [--target TUPLE] [--player FILE]",
    help: "make a folder to ship: an executable, its pack and the licences",
    run,
};

/// A folder with this file is an earlier export, and so may be overwritten.
const MARKER_FILE: &str = "licenses/scurry.txt";

fn run(parser: Parser) -> Result<ExitCode, Failure> {
    let (mut out, mut profile) = (None, cargo::EXPORT_PROFILE.into());
    let (mut tuple, mut chosen_player) = (None, None);
    let dir = path_and_flags(parser, |flag, parser| {
        match flag {
            "out" => out = Some(parser.value()?.into()),
            "profile" => profile = parser.value()?.string()?,
            "target" => tuple = Some(parser.value()?.string()?),
            "player" => chosen_player = Some(parser.value()?.into()),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let dir = dir.ok_or_else(|| missing("the project's folder"))?;
    let out: PathBuf = out.ok_or_else(|| missing("the folder to make, with --out"))?;
    let project = app().project(&dir).open()?;
    let target = Target::named(tuple, &dir);
    let libraries = project.libraries_named(target.library_affixes());
    for library in &libraries {
        if !is_within_project(library) {
            let cause = "a library must be within the project to be shipped with it";
            return Err(Failure::at(library, cause));
        } else if !dir.join(library).is_file() {
            return Err(Failure::at(&dir.join(library), "options.json names this missing library"));
        }
    }
    let is_export = out.join(MARKER_FILE).is_file() && !out.join("options.json").exists();
    if out.is_file() || !(is_export || staging::is_vacant(&out)) {
        return Err(Failure::at(&out, "this holds something other than an earlier export"));
    }

    let is_rust = dir.join("Cargo.toml").is_file();
    let icon = project.icon()?;
    let (executable, third_party) = if is_rust {
        if let commands @ [_, ..] = &target.missing_tools(&dir)?[..] {
            let cause =
                format!("to build for {}, run:\n  {}\n", target.tuple(), commands.join("\n  "));
            return Err(Failure::at(&dir, cause));
        }
        preflight::require_files(&project, &out)?;
        let executable = cargo::build(&dir, &profile, &target)?;
        (executable, notices::third_party(&cargo::linked_packages(&dir, &target, &[])?))
    } else {
        let player = chosen_player.map_or_else(|| player(&dir, &target), Ok)?;
        (player, include_str!("../licenses/third-party.txt").into())
    };

    let staging = Staging::new(&out)?;
    let staged = staging.path();
    let (pack_file, licenses) = (staged.join(PACK_FILE), staged.join("licenses"));
    match is_rust {
        // Another system's executable cannot run here.
        true if target.0.is_some() => {
            pack::write_by_game(&cargo::build(&dir, "dev", &Target::default())?, &dir, &pack_file)?
        }
        true => pack::write_by_game(&executable, &dir, &pack_file)?,
        false => print_line(format_args!("packed {}", pack::write(&project, &pack_file)?)),
    }
    files::write(&staged.join(MARKER_FILE), include_str!("../licenses/scurry.txt"))?;
    files::write(&licenses.join("third-party.txt"), third_party)?;
    for license in files::list(&dir).iter().filter(|file| notices::is_terms(file)) {
        files::copy(license, &licenses.join(license.file_name().unwrap_or_default()))?;
    }
    for library in &libraries {
        files::copy(&dir.join(library), &staged.join(library))?;
    }
    let name = files::name_of(&dir)? + target.executable_suffix();
    match target.is_windows() {
        true => files::write(&staged.join(&name), windows::as_game(&executable, icon.as_deref())?)?,
        false => files::copy(&executable, &staged.join(&name))?,
    }
    staging.commit()?;
    print_line(format_args!("exported {}", out.join(name).display()));
    Ok(ExitCode::SUCCESS)
}

/// The executable for a project with no Rust of its own.
fn player(dir: &Path, target: &Target) -> Result<PathBuf, Failure> {
    let tool = std::env::current_exe().unwrap_or_default();
    let player = tool.with_file_name(format!("scurry-player{}", target.executable_suffix()));
    // Only its suffix tells that a player beside the tool is for another system.
    let is_distinct = target.is_windows() != cfg!(windows);
    match &target.0 {
        None if player.is_file() => Ok(player),
        None => Err(Failure::at(&player, "this is missing. It is installed along with the tool")),
        Some(_) if is_distinct && player.is_file() => Ok(player),
        Some(tuple) => {
            let mut commands = target.missing_tools(dir)?;
            let verb =
                if is_distinct { "install --path cli" } else { "build --release -p scurry-cli" };
            commands.push(format!("cargo {verb} --locked --bin scurry-player --target {tuple}"));
            let cause = format!(
                "a game without Rust needs the player for {tuple}. In Scurry's checkout, run:\n  {}\n\
                A player that is not installed beside the tool is given with --player",
                commands.join("\n  ")
            );
            Err(Failure::at(dir, cause))
        }
    }
}

fn is_within_project(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
