//! The files of saved games: what each is called, and what a listing shows of it.

use crate::base::{Error, ErrorKind, StateHasher, disk};
use crate::features::saves::format::GAME;
use percent_encoding::{AsciiSet, CONTROLS, percent_encode_byte, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const SUFFIX: &str = ".nut";
/// The most bytes in a name, and in a label.
const MAX_TEXT_BYTES: usize = 4096;
/// Enough of a file for its info, with every character escaped.
const HEAD_BYTES: u64 = 16 * MAX_TEXT_BYTES as u64;
/// A longer file name is cut short, well within what any file system allows.
const MAX_STEM_BYTES: usize = 200;
/// What some system forbids in a file's name.
const FORBIDDEN: &AsciiSet = &CONTROLS
    .add(b'/')
    .add(b'\\')
    .add(b':')
    .add(b'*')
    .add(b'?')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'|')
    .add(b'%');
/// The names that are devices on Windows. So are the last two with a digit after them.
const DEVICES: [&str; 8] = ["con", "prn", "aux", "nul", "conin$", "conout$", "com", "lpt"];

/// A saved game, as [`Snapshot::save_infos`](crate::Snapshot::save_infos) lists it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SaveInfo {
    /// The name that it was saved under.
    pub name: String,
    /// The label that the game gave it, which may be empty.
    pub label: String,
    /// When it was saved, in seconds since the start of 1970, UTC.
    pub time: u64,
    /// The state that loading it plays. It is empty for a saved game of 0.1.
    pub state: String,
}

impl SaveInfo {
    pub(super) fn now(name: &str, label: &str, state: &str) -> Self {
        Self {
            name: name.into(),
            label: label.into(),
            time: seconds(SystemTime::now()),
            state: state.into(),
        }
    }

    pub(super) fn all_in(folder: &Path) -> impl Iterator<Item = Self> {
        let files = fs::read_dir(folder).into_iter().flatten().flatten();
        files.filter_map(|file| Self::of_file(&file.path()))
    }

    /// A file that has been renamed, or is no saved game of today's, goes by its own name and time.
    fn of_file(path: &Path) -> Option<Self> {
        let stem = path.file_name()?.to_str()?.strip_suffix(SUFFIX)?;
        let read = || {
            let mut lines = BufReader::new(File::open(path).ok()?.take(HEAD_BYTES))
                .lines()
                .map_while(Result::ok);
            let key = format!("\"{GAME}\":");
            let line = lines.find(|line| line.trim_start().starts_with(&key))?;
            serde_json::from_str(line.trim().strip_prefix(&key)?.trim_end_matches(',')).ok()
        };
        let mut info: Self = read().unwrap_or_default();
        if stem_of(&info.name) != stem {
            info.name = stem.into();
        }
        if info.time == 0 {
            info.time = fs::metadata(path).and_then(|it| it.modified()).map_or(0, seconds);
        }
        Some(info)
    }
}

fn seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs()
}

pub(super) fn check_lengths(name: &str, label: &str) -> Result<(), Error> {
    if name.len().max(label.len()) > MAX_TEXT_BYTES {
        let cause = format!(
            "the name and the label of a saved game are at most {MAX_TEXT_BYTES} bytes each"
        );
        return Err(Error::new(ErrorKind::Unwritable, &[&cause]));
    }
    Ok(())
}

/// The file that a saved game of this name is written to.
pub(super) fn file_in(folder: &Path, name: &str) -> Result<PathBuf, Error> {
    disk::confined(folder, &format!("{}{SUFFIX}", stem_of(name)))
}

/// The files that a listing shows under this name, the one that it would be written to first.
pub(super) fn files_of(folder: &Path, name: &str) -> Vec<PathBuf> {
    let is_plain = !name.contains(['/', '\\']) && stem_of(name) != name;
    let as_spelled = disk::confined(folder, &format!("{name}{SUFFIX}"))
        .ok()
        .filter(|file| is_plain && SaveInfo::of_file(file).is_some_and(|info| info.name == name));
    file_in(folder, name).into_iter().chain(as_spelled).filter(|file| file.exists()).collect()
}

/// A file name that every system allows, and that no other name has. Most names stay as they are.
fn stem_of(name: &str) -> String {
    let mut stem = String::new();
    for character in name.chars() {
        match character.is_ascii() || character.is_control() {
            true => stem.extend(utf8_percent_encode(character.encode_utf8(&mut [0; 4]), FORBIDDEN)),
            false => stem.push(character),
        }
    }
    let device = stem.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_device = DEVICES[..6].contains(&&*device)
        || device.strip_suffix(char::is_numeric).is_some_and(|it| DEVICES[6..].contains(&it));
    if is_device || stem.starts_with(['.', ' ']) {
        stem.replace_range(..1, percent_encode_byte(stem.as_bytes()[0]));
    }
    if stem.is_empty() || stem.len() > MAX_STEM_BYTES {
        stem.truncate(stem.floor_char_boundary(MAX_STEM_BYTES));
        stem += &format!("%-{:016x}", StateHasher::of(name));
    }
    stem
}
