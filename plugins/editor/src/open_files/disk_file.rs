//! Tracks the last known contents of a file on disk, so that outside changes are not overwritten.

use crate::document::plain_text;
use scurry::{Error, Folder};
use std::hash::{DefaultHasher, Hasher};
use std::time::SystemTime;

/// A hash of a file's contents.
pub type Digest = u64;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Default)]
pub struct DiskFile {
    /// The canonical path, from [`Folder::true_path`].
    pub path: String,
    /// The digest of the contents last read or written. `None` if there was no file.
    pub known: Option<Digest>,
    /// Whether the last check found contents that differ from `known`.
    pub has_changed: bool,
    /// The modification time and the length at the last poll.
    stamp: Option<(SystemTime, u64)>,
    /// Whether the file had a byte-order mark and CRLF line endings. A write preserves both.
    has_bom: bool,
    has_crlf: bool,
}

impl DiskFile {
    /// Starts out assuming that the file does not exist.
    pub fn new(folder: &Folder, path: &str) -> Self {
        Self { path: folder.true_path(path), ..Self::default() }
    }

    /// Reads the file and passes it to `take`. The contents become `known` only if `take` succeeds.
    pub fn read<T>(
        &mut self,
        folder: &Folder,
        take: impl FnOnce(&str, Vec<u8>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let bytes = folder.read(&self.path)?;
        let known = digest(&bytes);
        let has_bom = bytes.starts_with(BYTE_ORDER_MARK.as_bytes());
        let has_crlf = bytes.windows(2).any(|pair| pair == b"\r\n");
        let taken = take(&self.path, bytes)?;
        (self.known, self.has_changed) = (Some(known), false);
        (self.has_bom, self.has_crlf) = (has_bom, has_crlf);
        Ok(taken)
    }

    /// Overwrites the file atomically, with its former byte-order mark and line endings.
    pub fn write(&mut self, folder: &Folder, text: &str) -> Result<(), Error> {
        let mark = if self.has_bom { BYTE_ORDER_MARK } else { "" };
        let lines = plain_text(text).replace('\n', if self.has_crlf { "\r\n" } else { "\n" });
        let bytes = &format!("{mark}{lines}").into_bytes();
        folder.write(&self.path, bytes)?;
        (self.known, self.has_changed) = (Some(digest(bytes)), false);
        Ok(())
    }

    /// Takes note of the editor's own rewriting of the file, unless that began from an outside change.
    pub fn follow(&mut self, before: &[u8], after: &[u8]) {
        if self.known == Some(digest(before)) {
            self.known = Some(digest(after));
        }
    }

    /// Checks whether the contents have changed on disk. A deleted file counts as unchanged.
    pub fn compare(&mut self, folder: &Folder) -> bool {
        let found = folder.read(&self.path).ok().map(|bytes| digest(&bytes));
        self.has_changed =
            folder.path().join(&self.path).exists() && (found.is_none() || found != self.known);
        self.has_changed
    }

    /// Like `compare`, but returns false at once if the time and the length are unchanged.
    pub fn poll(&mut self, folder: &Folder) -> bool {
        let metadata = folder.path().join(&self.path).metadata().ok();
        let stamp = metadata.and_then(|it| Some((it.modified().ok()?, it.len())));
        std::mem::replace(&mut self.stamp, stamp) != stamp && self.compare(folder)
    }
}

pub fn digest(bytes: &[u8]) -> Digest {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

/// The error of an operation on a project's file.
pub fn failed(cause: std::io::Error, path: &str) -> Error {
    Error::custom(cause).in_file(path, None)
}
