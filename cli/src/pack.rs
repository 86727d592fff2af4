//! `scurry pack`.

use crate::{Command, Failure, app, missing, path_and_flags, report, say};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use lexopt::Parser;
use scurry::{PackSummary, Project};
use scurry_assets::PACK_FILE;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub const COMMAND: Command = Command {
    name: "pack",
    arguments: "DIR [--out FILE]",
    help: "write a project as one file for shipping, DIR/game.pack",
    run,
};

fn run(parser: Parser) -> Result<ExitCode, Failure> {
    let mut out: Option<PathBuf> = None;
    let dir: Option<PathBuf> = path_and_flags(parser, |flag: &str, parser: &mut Parser| {
        if flag == "out" {
            out = Some(parser.value()?.into());
        }
        Ok(flag == "out")
    })?;
    let project: Project =
        app().project(dir.ok_or_else(|| missing("the project's folder"))?).open()?;
    write(&project, &out.unwrap_or_else(|| project.path().join(PACK_FILE)))?;
    Ok(ExitCode::SUCCESS)
}

/// Shows its progress, and then what it wrote.
pub fn write(project: &Project, out: &Path) -> Result<(), Failure> {
    let style: ProgressStyle = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {wide_msg}")
        .expect("the template is sound")
        .progress_chars("=> ");
    let bar: ProgressBar = ProgressBar::new(1).with_style(style);
    bar.set_message("checking");
    let packed = project.pack(out, |done: usize, all: usize, path: &str| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
        bar.set_message(path.to_owned());
    });
    bar.finish_and_clear();

    let (PackSummary { files, compressed_textures, bytes, .. }, problems) = packed?;
    problems.iter().for_each(report);
    let (out, size) = (out.display(), HumanBytes(bytes));
    say(format_args!(
        "wrote {out}: {size}, from {files} files; textures compressed: {compressed_textures}"
    ));
    Ok(())
}
