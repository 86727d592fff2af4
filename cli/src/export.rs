//! `scurry export`: makes a folder with a game's executable, pack, libraries and licences.

use crate::staging::{self, Staging};
use crate::{
    Failure, Subcommand, app, cargo, files, missing, notices, pack, path_and_flags, preflight,
    print_line,
};
use lexopt::{Parser, ValueExt};
use scurry_assets::PACK_FILE;
use std::env::consts::EXE_SUFFIX;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

pub const SUBCOMMAND: Subcommand = Subcommand {
    name: "export",
    arguments: "DIR --out OUT [--profile NAME]",
    help: "make a folder to ship: an executable, its pack and the licences",
    run,
};

/// A folder with this file is an earlier export, and so may be overwritten.
const MARKER_FILE: &str = "licenses/scurry.txt";

fn run(parser: Parser) -> Result<ExitCode, Failure> {
    let (mut out, mut profile) = (None, cargo::EXPORT_PROFILE.into());
    let dir = path_and_flags(parser, |flag, parser| {
        match flag {
            "out" => out = Some(parser.value()?.into()),
            "profile" => profile = parser.value()?.string()?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let dir = dir.ok_or_else(|| missing("the project's folder"))?;
    let out: PathBuf = out.ok_or_else(|| missing("the folder to make, with --out"))?;
    let project = app().project(&dir).open()?;
    let libraries = project.libraries();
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
    let (executable, third_party) = if is_rust {
        preflight::require_files(&project, &out)?;
        (cargo::build(&dir, &profile)?, notices::third_party(&cargo::linked_packages(&dir, &[])?))
    } else {
        (player()?, include_str!("../licenses/third-party.txt").into())
    };

    let staging = Staging::new(&out)?;
    let staged = staging.path();
    let (pack_file, licenses) = (staged.join(PACK_FILE), staged.join("licenses"));
    match is_rust {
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
    let name = files::name_of(&dir)? + EXE_SUFFIX;
    files::copy(&executable, &staged.join(&name))?;
    staging.commit()?;
    print_line(format_args!("exported {}", out.join(name).display()));
    Ok(ExitCode::SUCCESS)
}

/// The executable for a project with no Rust of its own.
fn player() -> Result<PathBuf, Failure> {
    let tool = std::env::current_exe().unwrap_or_default();
    let player = tool.with_file_name(format!("scurry-player{EXE_SUFFIX}"));
    match player.is_file() {
        true => Ok(player),
        false => Err(Failure::at(&player, "this is missing. It is installed along with the tool")),
    }
}

fn is_within_project(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
