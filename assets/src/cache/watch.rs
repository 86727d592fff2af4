//! Detects changed files by polling their size and modification time.
//!
//! Polling needs no thread of its own and no support from the file system. It also sees a file that
//! is saved by renaming, or whose folder does not exist yet.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Assets, Reloaded};

/// A file's size and modification time, or `None` if it is missing.
type Stamp = Option<(u64, Option<SystemTime>)>;

#[derive(Default)]
pub(super) struct FileStamps(Mutex<FxHashMap<PathBuf, Versions>>);

#[derive(Default)]
struct Versions {
    /// The oldest version from which a live resource may have been built.
    loaded: Stamp,
    /// The version at the last poll.
    seen: Stamp,
}

impl FileStamps {
    /// Records the file's version. Call it before reading, so that a change during the read counts.
    pub fn note(&self, file: &Path) {
        let now = stamp(file);
        self.0.lock().entry(file.to_owned()).or_insert(Versions { loaded: now, seen: now });
    }

    /// Whether the file has changed since it was loaded, and not since the last poll.
    fn is_due(&self, file: &Path, now: Stamp) -> bool {
        let all = &mut self.0.lock();
        let Versions { loaded, seen } = all.entry(file.to_owned()).or_default();
        std::mem::replace(seen, now) == now && std::mem::replace(loaded, now) != now
    }
}

impl Assets {
    /// From now on, records the version of each file that is read.
    pub fn watch(&self) {
        self.0.stamps.get_or_init(FileStamps::default);
    }

    /// [Reloads](Self::reload) the files changed on disk, if the cache is [watched](Self::watch).
    ///
    /// A change counts once two calls in a row have seen it, so a file that is still being written
    /// is left for later.
    pub fn reload_changed(&self) -> Reloaded {
        let Some(stamps) = self.0.stamps.get() else { return Reloaded::default() };
        let in_any_case =
            |file: &Path| stamp(&self.locator().locate(&file.to_string_lossy()).ok()?.on_disk);
        let mut files = self.files();
        files.retain(|file| stamps.is_due(file, stamp(file).or_else(|| in_any_case(file))));
        if files.is_empty() { Reloaded::default() } else { self.reload(files) }
    }
}

fn stamp(file: &Path) -> Stamp {
    fs::metadata(file).ok().map(|found| (found.len(), found.modified().ok()))
}
