//! Finds the texts on disk that a move must change.

use crate::document::{FileMoves, may_name_files};
use scurry::files::{Document, project_files};
use scurry::{Error, Folder};

/// A larger file of an unknown kind is taken to hold no paths.
const MAX_UNKNOWN_BYTES: u64 = 1 << 20;

/// A file whose text on disk must change.
pub(super) struct Mending {
    /// The file's path before the move.
    pub path: String,
    pub before: Vec<u8>,
    pub after: String,
}

impl Mending {
    /// The mendings of a whole project. Those of the files that move come first, so that no text
    /// names a new path before the file there is sound.
    pub fn all(folder: &Folder, moves: &FileMoves) -> Result<Vec<Self>, Error> {
        let mut paths = project_files(folder.path(), &[])?;
        paths.sort_by_cached_key(|path| moves.destination(path).is_none());
        Ok(paths.into_iter().filter_map(|path| Self::of(folder, moves, path)).collect())
    }

    pub fn of(folder: &Folder, moves: &FileMoves, path: String) -> Option<Self> {
        let (before, text) = read_text(folder, &path)?;
        Some(Self { after: moves.mend(&path, &text)?, path, before })
    }
}

/// A file's bytes and its text, if it may hold paths.
pub(super) fn read_text(folder: &Folder, path: &str) -> Option<(Vec<u8>, String)> {
    let is_small =
        || folder.path().join(path).metadata().is_ok_and(|it| it.len() <= MAX_UNKNOWN_BYTES);
    let is_known = may_name_files(path);
    let bytes = is_known.unwrap_or_else(is_small).then(|| folder.read(path).ok())??;
    // Only the JSON reader knows UTF-16.
    let decode = || Some(Document::parse(path, &bytes).ok()?.text().to_owned());
    let text = str::from_utf8(&bytes).ok().map(String::from).or_else(decode)?;
    (is_known.is_some() || decode().is_some()).then_some((bytes, text))
}
