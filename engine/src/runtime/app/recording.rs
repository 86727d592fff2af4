//! The file of `--record` and `--replay`: one JSON object to a line.
//!
//! ```text
//! {"format":"scurry-recording","version":3,"engine":"0.2.0 x86_64","options":{...}}
//! {"nanos":16666667,"input":[{"press":"W"}],"loads":[{"done":0}],"hash":"9f3c..."}    each frame
//! "end"
//! ```
//!
//! Each line is written as its frame ends, so a crash loses none but the last.

use crate::base::{Error, ErrorKind, Fields, InputEvent, fields_of, unwritable};
use crate::features::saves::{Outcome, SaveReads};
use crate::runtime::options::GameOptions;
use crate::world::{JobEvent, World};
use scurry_assets::json::same_name;
use scurry_assets::limits::MAX_FILE_BYTES;
use serde::{Deserialize, Serialize};
use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

const FORMAT: &str = "scurry-recording";
const VERSION: u32 = 3;
/// The first version that holds the saved games which its run read.
const VERSION_WITH_SAVES: u32 = 3;
const END: &[u8] = b"\"end\"";

/// Far above any real header. It keeps a file of another kind from filling the memory.
const MAX_HEADER_BYTES: u64 = 64 << 20;
/// Room for a saved game of the largest size, with every character escaped.
const MAX_FRAME_BYTES: u64 = 2 * MAX_FILE_BYTES + MAX_HEADER_BYTES;

/// Options that a recording leaves to the machine that replays it. Most cannot affect the result.
/// The rest name libraries and the save folder, which an untrusted recording must not choose.
const LOCAL_OPTIONS: &[&str] = &[
    "Modules",
    "Plugins",
    "Worker Count",
    "Background Workers",
    "Chunk Size",
    "Graphics API",
    "Icon",
    "Headless Drawing",
    "No-Op Device",
    "Error Texts",
    "Save Folder",
    "Former Save Folder",
    "Game Id",
];

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    /// The engine that made the recording. See [`this_engine`].
    #[serde(default)]
    engine: String,
    #[serde(default)]
    options: Fields,
    /// The player's profile as the run found it.
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    profile: Fields,
    /// The keys for which the command line has won over the profile.
    #[serde(default, rename = "set", skip_serializing_if = "Vec::is_empty")]
    set_by_flags: Vec<String>,
}

/// A frame's external inputs, and the world's hash after the frame.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Frame {
    pub nanos: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub input: Vec<InputEvent>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loads: Vec<JobEvent>,
    /// The first frame's also include the saves that the game read as it started.
    #[serde(default, skip_serializing_if = "SaveReads::is_empty")]
    pub saves: SaveReads,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<Outcome>,
    pub hash: String,
    /// What helps to tell where a replay differs.
    #[serde(default)]
    pub digest: String,
}

pub(super) struct Recorder {
    path: PathBuf,
    file: File,
}

pub(super) struct Replay {
    path: PathBuf,
    file: BufReader<File>,
    line: Vec<u8>,
    lines_read: u32,
    engine: String,
    has_diverged: bool,
    /// The first frame, which is read ahead for the saved games that the game's start needs.
    first: Option<Result<Next, Error>>,
    /// Whether the file holds the saved games that its run read. An older one does not.
    pub has_saves: bool,
    /// The recorded options, as keys and JSON.
    pub options: Vec<(String, String)>,
    pub profile: Fields,
    pub set_by_flags: Vec<String>,
}

/// The next entry of a recording.
pub(super) enum Next {
    Frame(Frame),
    End,
    /// The file stops short of its end mark.
    Truncated,
}

impl Recorder {
    pub fn create(path: &Path, world: &World, profile: Fields) -> Result<Self, Error> {
        let file = File::create(path).map_err(|cause| unwritable(path, &cause))?;
        let mut options =
            fields_of(&GameOptions::of(world)).map_err(|cause| unwritable(path, &cause))?;
        let settings = world.services.settings.of_worlds(&world.types.extensions);
        options.extend(settings.map_err(|cause| unwritable(path, &cause))?);
        options.retain(|key, value| !is_local(key) && !value.is_null());
        let mut set_by_flags = world.services.set_by_flags.clone();
        set_by_flags.retain(|key| !is_local(key));
        let mut recorder = Self { path: path.into(), file };
        let engine = this_engine();
        recorder.write(&Header {
            format: FORMAT.into(),
            version: VERSION,
            engine,
            options,
            profile,
            set_by_flags,
        })?;
        Ok(recorder)
    }

    pub fn write(&mut self, line: &impl Serialize) -> Result<(), Error> {
        let text = serde_json::to_string(line).map_err(Into::into);
        text.and_then(|text| self.file.write_all((text + "\n").as_bytes()))
            .map_err(|cause| unwritable(&self.path, &cause))
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.write(&"end")
    }
}

impl Replay {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(|cause| unreadable(path, &cause))?;
        let mut replay = Self {
            path: path.into(),
            file: BufReader::new(file),
            line: Vec::new(),
            lines_read: 0,
            engine: String::new(),
            has_diverged: false,
            first: None,
            has_saves: false,
            options: Vec::new(),
            profile: Fields::new(),
            set_by_flags: Vec::new(),
        };
        replay.read_line(MAX_HEADER_BYTES)?;
        let header = serde_json::from_slice::<Header>(replay.text()).ok();
        let Some(header) = header.filter(|header| header.format == FORMAT) else {
            let cause = "this is not a recording made by --record";
            return Err(replay.error(ErrorKind::Malformed, &[&cause]));
        };
        let Header { version, engine, options, profile, set_by_flags, .. } = header;
        if version > VERSION {
            return Err(replay.error(ErrorKind::NewerFormat, &[&version, &VERSION]));
        }
        (replay.engine, replay.profile, replay.set_by_flags) = (engine, profile, set_by_flags);
        replay.options = (options.into_iter())
            .filter(|(key, _)| !is_local(key))
            .map(|(key, value)| (key, value.to_string()))
            .collect();
        replay.has_saves = version >= VERSION_WITH_SAVES;
        replay.first = Some(replay.next());
        Ok(replay)
    }

    /// The saved games that the recorded run read as it started, and in its first frame.
    pub fn take_first_saves(&mut self) -> SaveReads {
        match &mut self.first {
            Some(Ok(Next::Frame(frame))) => std::mem::take(&mut frame.saves),
            _ => SaveReads::default(),
        }
    }

    pub fn next(&mut self) -> Result<Next, Error> {
        if let Some(first) = self.first.take() {
            return first;
        }
        self.read_line(MAX_FRAME_BYTES)?;
        match serde_json::from_slice(self.text()) {
            Ok(frame) => Ok(Next::Frame(frame)),
            Err(_) if self.text() == END => Ok(Next::End),
            Err(_) if !self.line.ends_with(b"\n") => Ok(Next::Truncated),
            Err(cause) => {
                let cause = cause.to_string();
                let cause = cause.split(" at line ").next().unwrap_or_default();
                let cause = format!("this is no frame of a recording: {cause}");
                Err(self.error(ErrorKind::Malformed, &[&cause]))
            }
        }
    }

    /// Handles a frame whose hash differs. Another engine version or platform need not give the
    /// same bits, so its recording plays on, after one warning.
    pub fn diverged(
        &mut self,
        frame: u64,
        place: impl FnOnce() -> Option<String>,
    ) -> Result<Option<Error>, Error> {
        if self.engine == this_engine() {
            let place = place().map(|place| format!(", in {place}")).unwrap_or_default();
            return Err(self.error(ErrorKind::ReplayDiverged, &[&frame, &place]));
        }
        let is_first = !std::mem::replace(&mut self.has_diverged, true);
        Ok(is_first.then(|| self.error(ErrorKind::ReplayOfOtherVersion, &[&frame, &self.engine])))
    }

    /// An error at the line that was read last.
    pub fn error(&self, kind: ErrorKind, details: &[&dyn std::fmt::Display]) -> Error {
        Error::new(kind, details).in_file(self.path.display(), Some(self.lines_read))
    }

    /// Places an error in the file's first line.
    pub fn in_header(&self, error: Error) -> Error {
        error.in_file(self.path.display(), Some(1))
    }

    fn read_line(&mut self, max_bytes: u64) -> Result<(), Error> {
        self.line.clear();
        self.lines_read += 1;
        let read = self.file.by_ref().take(max_bytes).read_until(b'\n', &mut self.line);
        read.map(drop).map_err(|cause| unreadable(&self.path, &cause))
    }

    fn text(&self) -> &[u8] {
        self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii()
    }
}

fn is_local(key: &str) -> bool {
    LOCAL_OPTIONS.iter().any(|local| same_name(local, key))
}

/// The engine's version and platform. Runs repeat exactly where both are the same. Linux and
/// Windows compute the same bits, so they count as one.
fn this_engine() -> String {
    let system = if matches!(OS, "linux" | "windows") { "" } else { OS };
    format!("{} {ARCH} {system}", crate::base::VERSION).trim_end().into()
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
    Error::new(ErrorKind::Unreadable, &[&format_args!("cannot read the recording: {cause}")])
        .in_file(path.display(), None)
}
