//! `scurry pack`: checks a project, and writes it as one file.

use crate::{Failure, Subcommand, app, missing, path_and_flags, print_line, report};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use lexopt::Parser;
use scurry::{PackSummary, Project};
use scurry_assets::PACK_FILE;
use std::path::Path;
use std::process::{ExitCode, Stdio};

pub const SUBCOMMAND: Subcommand = Subcommand {
    name: "pack",
    arguments: "DIR [--out FILE]",
    help: "write a project as one file for shipping, DIR/game.pack",
    run,
};

fn run(parser: Parser) -> Result<ExitCode, Failure> {
    let mut out = None;
    let dir = path_and_flags(parser, |flag, parser| {
        if flag == "out" {
            out = Some(parser.value()?.into());
        }
        Ok(flag == "out")
    })?;
    let project = app().project(dir.ok_or_else(|| missing("the project's folder"))?).open()?;
    let out = out.unwrap_or_else(|| project.path().join(PACK_FILE));
    print_line(format_args!("wrote {}: {}", out.display(), write(&project, &out)?));
    Ok(ExitCode::SUCCESS)
}

/// Writes a pack under a progress bar, prints the project's problems, and returns a summary.
pub fn write(project: &Project, out: &Path) -> Result<String, Failure> {
    let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {wide_msg}")
        .expect("the template is sound")
        .progress_chars("=> ");
    let bar = ProgressBar::new(1).with_style(style);
    bar.set_message("checking");
    let packed = project.pack(out, |done, all, path| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
        bar.set_message(path.to_owned());
    });
    bar.finish_and_clear();

    let (PackSummary { files, compressed_textures, bytes, .. }, problems) = packed?;
    problems.iter().for_each(report);
    let size = HumanBytes(bytes);
    Ok(format!("{size}, from {files} files; textures compressed: {compressed_textures}"))
}

/// Has a Rust game write its own pack. Only the game knows its types, and so can check its scenes.
pub fn write_by_game(executable: &Path, dir: &Path, out: &Path) -> Result<(), Failure> {
    let mut game = std::process::Command::new(executable);
    game.arg("--project").arg(dir).arg("--pack").arg(out);
    let status = (game.stdin(Stdio::null()).stdout(Stdio::null()).status())
        .map_err(|cause| Failure::at(executable, cause))?;
    if status.success() && out.is_file() {
        return Ok(());
    }
    Err(Failure::at(dir, format_args!("the game could not pack its project ({status})")))
}
