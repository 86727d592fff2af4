//! A file on disk, and how the editor last knew it, so that nobody else's change is overwritten.

use scurry::{Error, Folder};
use std::hash::{DefaultHasher, Hasher};
use std::time::SystemTime;

/// Stands for a file's contents.
pub type Digest = u64;

/// A file in the project.
#[derive(Clone)]
pub struct Link {
    /// As [`Folder::true_path`] spells it.
    pub path: String,
    /// Of what was last read or written. With none, there was no file.
    pub known: Option<Digest>,
    /// Whether the latest look found other contents than those.
    pub has_changed: bool,
    /// The time and the length at that look.
    stamp: Option<(SystemTime, u64)>,
}

impl Link {
    /// A link to a file that is taken not to exist.
    pub fn new(folder: &Folder, path: &str) -> Self {
        Self { path: folder.true_path(path), known: None, has_changed: false, stamp: None }
    }

    /// Reads the file, and has `take` accept its contents. Only then are those known.
    pub fn read<T>(
        &mut self,
        folder: &Folder,
        take: impl FnOnce(&str, Vec<u8>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let bytes: Vec<u8> = folder.read(&self.path)?;
        let known: Digest = digest(&bytes);
        take(&self.path, bytes).inspect(|_| (self.known, self.has_changed) = (Some(known), false))
    }

    /// Writes the file atomically, whatever is there.
    pub fn write(&mut self, folder: &Folder, bytes: &[u8]) -> Result<(), Error> {
        folder.write(&self.path, bytes)?;
        (self.known, self.has_changed) = (Some(digest(bytes)), false);
        Ok(())
    }

    /// Finds out whether the file has changed, by its contents. One that is gone has nothing to lose.
    pub fn compare(&mut self, folder: &Folder) -> bool {
        let found: Option<Digest> = folder.read(&self.path).ok().map(|bytes| digest(&bytes));
        self.has_changed =
            folder.path().join(&self.path).exists() && (found.is_none() || found != self.known);
        self.has_changed
    }

    /// Likewise, but only if its time or its length is new. False if neither is.
    pub fn glance(&mut self, folder: &Folder) -> bool {
        let facts: Option<std::fs::Metadata> = folder.path().join(&self.path).metadata().ok();
        let stamp: Option<(SystemTime, u64)> =
            facts.and_then(|it| Some((it.modified().ok()?, it.len())));
        std::mem::replace(&mut self.stamp, stamp) != stamp && self.compare(folder)
    }
}

fn digest(bytes: &[u8]) -> Digest {
    let mut hasher: DefaultHasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
