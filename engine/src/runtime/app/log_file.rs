//! The log of a shipped game, which lies beside its saved games, for a player to send in.

use parking_lot::Mutex;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

const NAME: &str = "log.txt";
/// The log of the run before, since a player starts a game again before looking for why it ended.
const FORMER_NAME: &str = "log.previous.txt";

/// The most bytes of a log. Past them, only errors are added, up to twice as many.
const LIMIT: usize = 4 << 20;

#[derive(Clone, Default)]
pub(super) struct LogFile(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    sink: Sink,
    written: usize,
}

enum Sink {
    /// The lines from before the game knew its folder.
    Waiting(Vec<u8>),
    Open(File),
    None,
}

impl Default for Sink {
    fn default() -> Self {
        Self::Waiting(Vec::new())
    }
}

impl LogFile {
    /// Starts the file in a folder, with the lines so far. With no folder, there is no file.
    pub fn open(&self, folder: Option<&Path>) {
        let mut state = self.0.lock();
        let (Sink::Waiting(lines), Some(folder)) =
            (std::mem::replace(&mut state.sink, Sink::None), folder)
        else {
            return;
        };
        match create(folder, &lines) {
            Ok(file) => state.sink = Sink::Open(file),
            Err(cause) => {
                drop(state);
                log::warn!("{}: the log cannot be written: {cause}", folder.join(NAME).display());
            }
        }
    }

    /// Adds a line, unbuffered, so that a crash loses none. `line` is called only if it is kept.
    pub fn add(&self, level: log::Level, line: impl FnOnce() -> String) {
        let limit = if level == log::Level::Error { 2 * LIMIT } else { LIMIT };
        let has_room = |state: &State| !matches!(state.sink, Sink::None) && state.written < limit;
        if !has_room(&self.0.lock()) {
            return;
        }
        let line = line();
        let State { sink, written } = &mut *self.0.lock();
        *written += line.len();
        match sink {
            Sink::Waiting(lines) => lines.extend(line.bytes()),
            Sink::Open(file) => drop(file.write_all(line.as_bytes())),
            Sink::None => {}
        }
    }
}

fn create(folder: &Path, lines: &[u8]) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    fs::rename(folder.join(NAME), folder.join(FORMER_NAME)).ok();
    let mut file = File::create(folder.join(NAME))?;
    writeln!(file, "Made with Scurry {}", crate::base::VERSION)?;
    file.write_all(lines).map(|()| file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use log::Level::{Error, Info};

    #[test]
    fn a_log_has_its_early_lines_keeps_the_one_before_and_ends_at_its_limit() {
        let folder = tempfile::tempdir().unwrap();
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        for run in ["first\n", "second\n"] {
            let log = LogFile::default();
            log.add(Info, || run.into());
            log.open(Some(folder.path()));
            log.add(Info, || "x".repeat(LIMIT));
            log.add(Info, || "chatter".into());
            log.add(Error, || "fatal".into());
        }
        assert!(read(FORMER_NAME).contains("\nfirst\nx") && read(NAME).contains("\nsecond\nx"));
        assert!(read(NAME).ends_with("xfatal"));
    }
}
