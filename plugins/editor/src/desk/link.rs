//! A file on disk, and how the editor last knew it, so that nobody else's change is overwritten.

use crate::document::plain_text;
use scurry::{Error, Folder};
use std::hash::{DefaultHasher, Hasher};
use std::time::SystemTime;

/// Stands for a file's contents.
pub type Digest = u64;

const BYTE_ORDER_MARK: &str = "\u{feff}";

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
    /// Whether what was read had a byte-order mark, and carriage returns. A write keeps both.
    has_mark: bool,
    has_returns: bool,
}

impl Link {
    /// A link to a file that is taken not to exist.
    pub fn new(folder: &Folder, path: &str) -> Self {
        Self {
            path: folder.true_path(path),
            known: None,
            has_changed: false,
            stamp: None,
            has_mark: false,
            has_returns: false,
        }
    }

    /// Reads the file, and has `take` accept its contents. Only then are those known.
    pub fn read<T>(
        &mut self,
        folder: &Folder,
        take: impl FnOnce(&str, Vec<u8>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let bytes = folder.read(&self.path)?;
        let known = digest(&bytes);
        let has_mark = bytes.starts_with(BYTE_ORDER_MARK.as_bytes());
        let has_returns = bytes.windows(2).any(|pair| pair == b"\r\n");
        let taken = take(&self.path, bytes)?;
        (self.known, self.has_changed) = (Some(known), false);
        (self.has_mark, self.has_returns) = (has_mark, has_returns);
        Ok(taken)
    }

    /// Writes the file atomically, whatever is there, with the mark and the line endings that it had.
    pub fn write(&mut self, folder: &Folder, text: &str) -> Result<(), Error> {
        let mark = if self.has_mark { BYTE_ORDER_MARK } else { "" };
        let lines = plain_text(text).replace('\n', if self.has_returns { "\r\n" } else { "\n" });
        let bytes = &format!("{mark}{lines}").into_bytes();
        folder.write(&self.path, bytes)?;
        (self.known, self.has_changed) = (Some(digest(bytes)), false);
        Ok(())
    }

    /// Finds out whether the file has changed, by its contents. One that is gone has nothing to lose.
    pub fn compare(&mut self, folder: &Folder) -> bool {
        let found = folder.read(&self.path).ok().map(|bytes| digest(&bytes));
        self.has_changed =
            folder.path().join(&self.path).exists() && (found.is_none() || found != self.known);
        self.has_changed
    }

    /// Likewise, but only if its time or its length is new. False if neither is.
    pub fn glance(&mut self, folder: &Folder) -> bool {
        let facts = folder.path().join(&self.path).metadata().ok();
        let stamp = facts.and_then(|it| Some((it.modified().ok()?, it.len())));
        std::mem::replace(&mut self.stamp, stamp) != stamp && self.compare(folder)
    }
}

fn digest(bytes: &[u8]) -> Digest {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
