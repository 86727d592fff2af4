//! Copies of unsaved work, which outlive a crash.
//!
//! An editor has one file in the project's hidden folder, from its first edit until all is saved or
//! discarded. It holds a lock beside that file, which the system lets go however the editor ends.
//! So a file whose lock is free was left behind, and two editors keep out of each other's way.

use super::link::Digest;
use super::{HIDDEN, make_hidden_folder};
use scurry::{Error, Folder};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::thread::JoinHandle;

const PREFIX: &str = "unsaved-";

/// All that was unsaved.
#[derive(Serialize, Deserialize)]
pub struct Drafts {
    /// The scene that was open, unless it had no file yet.
    pub scene: Option<String>,
    /// The files that had edits.
    pub files: Vec<Draft>,
}

/// One file's unsaved contents.
#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub(super) role: Role,
    /// Its path. That of a scene with no file is empty.
    pub path: String,
    /// Of the contents that the edits began from.
    pub(super) base: Option<Digest>,
    pub(super) text: String,
}

/// What a file was open as.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Role {
    Scene,
    Sheet,
    Text,
}

/// A recovery file that no other editor has.
pub struct Claim {
    folder: Folder,
    path: String,
    lock: File,
}

/// Keeps one editor's copy.
#[derive(Default)]
pub(super) struct Recovery {
    claim: Option<Claim>,
    writer: Option<JoinHandle<Result<(), Error>>>,
}

impl Claim {
    /// The work that an editor has left behind in a project, if any has. A file that cannot be read
    /// stays where it is.
    pub fn left_behind(folder: &Folder) -> Option<(Self, Drafts)> {
        let entries = fs::read_dir(folder.path().join(HIDDEN)).ok()?.flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).find_map(|name| {
            let number = name.strip_prefix(PREFIX)?.strip_suffix(".json")?.parse().ok()?;
            let claim = Self::take(folder, number).ok()??;
            let drafts = serde_json::from_slice(&folder.read(&claim.path).ok()?).ok()?;
            Some((claim, drafts))
        })
    }

    /// Deletes the file.
    pub fn discard(self) {
        let file = self.folder.path().join(&self.path);
        fs::remove_file(&file).ok();
        drop(self.lock);
    }

    /// Nothing if another editor has that number.
    fn take(folder: &Folder, number: u32) -> Result<Option<Self>, Error> {
        let place = folder.place(&format!("{HIDDEN}/{PREFIX}{number}.lock"))?;
        let failed = |cause| Error::custom(cause).in_file(place.display(), None);
        let lock = File::options().append(true).create(true).open(&place).map_err(failed)?;
        // Where the system has no locks, going without is better than having no copy.
        let is_taken = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        let path = format!("{HIDDEN}/{PREFIX}{number}.json");
        Ok((!is_taken).then(|| Self { folder: folder.clone(), path, lock }))
    }

    fn fresh(folder: &Folder) -> Result<Self, Error> {
        make_hidden_folder(folder)?;
        let is_unused = |claim: &Self| !folder.path().join(&claim.path).exists();
        let mut number = 1;
        loop {
            match Self::take(folder, number)?.filter(is_unused) {
                Some(claim) => return Ok(claim),
                None => number += 1,
            }
        }
    }
}

impl Recovery {
    /// Goes on with a file that was left behind, so that its work is never without a copy.
    pub fn adopt(&mut self, claim: Claim) {
        self.clear();
        self.claim = Some(claim);
    }

    pub fn is_writing(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| !writer.is_finished())
    }

    /// Has another thread make the drafts and write them. The error may be that of the last call.
    pub fn keep(
        &mut self,
        folder: &Folder,
        drafts: impl FnOnce() -> Drafts + Send + 'static,
    ) -> Result<(), Error> {
        let former = self.finish();
        let claim = self.claim.take().map_or_else(|| Claim::fresh(folder), Ok)?;
        let (folder, path) = (folder.clone(), self.claim.insert(claim).path.clone());
        let write =
            move || folder.write(&path, &serde_json::to_vec(&drafts()).map_err(Error::custom)?);
        let thread = std::thread::Builder::new().name("recovery".into());
        self.writer = Some(thread.spawn(write).map_err(Error::custom)?);
        former
    }

    /// Waits until the copy is written.
    pub fn finish(&mut self) -> Result<(), Error> {
        let ended = self.writer.take().map(JoinHandle::join);
        ended
            .unwrap_or(Ok(Ok(())))
            .unwrap_or_else(|_| Err(Error::custom("the recovery thread panicked")))
    }

    /// Deletes the copy.
    pub fn clear(&mut self) {
        self.finish().ok();
        self.claim.take().into_iter().for_each(Claim::discard);
    }
}
