//! Parses the command-line flags that every game takes.

use super::subcommands::Subcommand;
use crate::base::{Error, ErrorKind, suggestion};
use lexopt::{Arg, Parser, ValueExt};
use scurry_assets::json::Document;
use serde_json::Value;
use std::ffi::OsString;
use std::path::PathBuf;

const HELP: &str = "\
  --project DIR      the folder with options.json, where paths in files start; or a .pack
  --set 'Key=JSON'   override one option; may repeat
  --workers N        short for --set 'Worker Count=N'
  --headless         no window and no limiter; each frame is 1 / Target FPS long
  --frames N         quit after N frames
  --input FILE       play scripted input, such as [{\"frame\": 5, \"press\": \"W\"}]
  --record FILE      record the run
  --replay FILE      play a recording, and check the world's hash in every frame
  --verify-rollback N
                     after each frame, go back N frames, play them again and compare
  --screenshot FILE  save the last frame as a PNG, at Window Size
  --dump FILE        save the last frame's whole tree as a .nut file
  --report FILE      save frame times, counts and the world's hash as JSON
  --saves DIR        the folder of saved games, in place of Save Folder
  --scratch-saves    keep this run's saves in memory, and leave the real ones as they are
  --strict           end the run at any error that the engine would survive
  --tune             time the game at each worker count, and recommend one
  --write            with --tune: store that count in options.json
  --check            list every problem of the project, and do not play
  --schema [DIR]     write JSON Schemas of the project's files, for text editors
  --pack [FILE]      write the project as one file for shipping, game.pack
  --version          print the engine's version
  --help             print this";

/// A plugin's flag, which is short for `--set`.
pub(super) struct CustomFlag {
    /// The flag's name, followed by a placeholder if it takes a value.
    pub usage: String,
    pub option: String,
    /// The value that the option gets, if the flag takes none.
    pub value: Value,
    pub help: String,
}

/// The lines of `--help`.
pub(super) fn help(flags: &[CustomFlag]) -> String {
    let lines = flags.iter().map(|CustomFlag { usage, help, .. }| format!("\n  {usage:18} {help}"));
    lines.fold(HELP.into(), |all, line| all + &line)
}

#[derive(Default)]
pub(super) struct Args {
    pub project: Option<PathBuf>,
    pub overrides: Vec<(String, String)>,
    pub headless: bool,
    pub frames: Option<u64>,
    pub verify_rollback: Option<u64>,
    pub input: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub replay: Option<PathBuf>,
    pub screenshot: Option<PathBuf>,
    pub dump: Option<PathBuf>,
    pub report: Option<PathBuf>,
    pub saves: Option<PathBuf>,
    pub scratch_saves: bool,
    pub strict: bool,
    pub subcommand: Option<Subcommand>,
    pub tune: bool,
    pub write: bool,
    pub version: bool,
    pub help: bool,
}

impl Args {
    pub fn parse(&mut self, args: Vec<OsString>, flags: &[CustomFlag]) -> Result<(), Error> {
        self.read(Parser::from_args(args), flags)
            .map_err(|cause| Error::new(ErrorKind::Usage, &[&cause]))
    }

    /// The key of each override, and `Key.name` for each entry of one that is an object.
    pub fn overridden_keys(&self) -> Vec<String> {
        let mut keys = Vec::new();
        for (key, json) in &self.overrides {
            let value = Document::parse(key, json.as_bytes()).ok();
            let entries = value.iter().filter_map(|it| it.root().entries()).flatten();
            keys.extend(entries.map(|(name, _)| format!("{key}.{name}")).chain([key.clone()]));
        }
        keys
    }

    fn read(&mut self, mut parser: Parser, flags: &[CustomFlag]) -> Result<(), lexopt::Error> {
        while let Some(arg) = parser.next()? {
            match arg {
                Arg::Long("project") => self.project = Some(parser.value()?.into()),
                Arg::Long("set") => {
                    let setting = parser.value()?.string()?;
                    let (key, json) = setting
                        .split_once('=')
                        .ok_or_else(|| format!("--set needs Key=JSON, and got \"{setting}\""))?;
                    self.overrides.push((key.trim().into(), json.into()));
                }
                Arg::Long("workers") => {
                    let workers = count(&mut parser, "--workers")?;
                    self.overrides.push(("Worker Count".into(), workers.to_string()));
                }
                Arg::Long("headless") => self.headless = true,
                Arg::Long("frames") => self.frames = Some(count(&mut parser, "--frames")?),
                Arg::Long("verify-rollback") => {
                    self.verify_rollback = Some(count(&mut parser, "--verify-rollback")?)
                }
                Arg::Long("input") => self.input = Some(parser.value()?.into()),
                Arg::Long("record") => self.record = Some(parser.value()?.into()),
                Arg::Long("replay") => self.replay = Some(parser.value()?.into()),
                Arg::Long("screenshot") => self.screenshot = Some(parser.value()?.into()),
                Arg::Long("dump") => self.dump = Some(parser.value()?.into()),
                Arg::Long("report") => self.report = Some(parser.value()?.into()),
                Arg::Long("saves") => self.saves = Some(parser.value()?.into()),
                Arg::Long("scratch-saves") => self.scratch_saves = true,
                Arg::Long("strict") => self.strict = true,
                Arg::Long("check") => self.choose(Subcommand::Check)?,
                Arg::Long("schema") => {
                    self.choose(Subcommand::Schema(optional_path(&mut parser)))?
                }
                Arg::Long("pack") => self.choose(Subcommand::Pack(optional_path(&mut parser)))?,
                Arg::Long("tune") => self.tune = true,
                Arg::Long("write") => self.write = true,
                Arg::Long("version") | Arg::Short('V') => self.version = true,
                Arg::Long("help") | Arg::Short('h') => self.help = true,
                Arg::Long(name) => {
                    let CustomFlag { usage, option, value, .. } =
                        find_flag(&format!("--{name}"), flags)?;
                    let value = if usage.contains(' ') {
                        parser.value()?.string()?.into()
                    } else {
                        value.clone()
                    };
                    self.overrides.push((option.clone(), value.to_string()));
                }
                _ => return Err(arg.unexpected()),
            }
        }
        self.check().map_err(Into::into)
    }

    fn choose(&mut self, subcommand: Subcommand) -> Result<(), &'static str> {
        let is_first = self.subcommand.replace(subcommand).is_none();
        is_first.then_some(()).ok_or("give only one of --check, --schema and --pack")
    }

    fn check(&self) -> Result<(), &'static str> {
        let outputs = [&self.record, &self.screenshot, &self.dump, &self.report];
        let has_output = outputs.into_iter().any(Option::is_some);
        if self.write && !self.tune {
            Err("--write goes with --tune")
        } else if self.replay.is_some() && (self.input.is_some() || self.record.is_some()) {
            Err("a replay brings its own input, so --replay goes with neither --input nor --record")
        } else if self.tune && has_output {
            Err("--tune plays many runs, so it writes no recording, screenshot, dump or report")
        } else if self.subcommand.is_some() && (self.tune || has_output) {
            Err("--check, --schema and --pack play no frame, so there is none to tune or to save")
        } else if self.verify_rollback.is_some_and(|frames| !(1..=1000).contains(&frames)) {
            Err("--verify-rollback goes back from 1 to 1000 frames")
        } else if self.tune && self.frames == Some(0) {
            Err("--tune needs at least one frame to time")
        } else {
            Ok(())
        }
    }
}

fn find_flag<'f>(name: &str, flags: &'f [CustomFlag]) -> Result<&'f CustomFlag, String> {
    flags.iter().find(|flag| flag.usage.split(' ').next() == Some(name)).ok_or_else(|| {
        let help = help(flags);
        let known = help.lines().filter_map(|line| line.split_whitespace().next());
        format!("there is no flag {name}{}", suggestion(name, known))
    })
}

fn optional_path(parser: &mut Parser) -> Option<PathBuf> {
    parser.values().ok()?.next().map(PathBuf::from)
}

fn count(parser: &mut Parser, flag: &str) -> Result<u64, lexopt::Error> {
    let text = parser.value()?.string()?;
    text.parse().map_err(|_| format!("{flag} needs a whole number, and got \"{text}\"").into())
}
