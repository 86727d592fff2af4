//! Autosaves of unsaved work, for recovery after a crash.
//!
//! Each editor has one recovery file in the project's hidden folder, from its first edit until all
//! is saved or discarded. It holds a lock file, which the system releases however the editor ends.
//! So a file with a free lock was abandoned, and two editors never share a file.

use super::disk_file::Digest;
use super::editor_folder;
use scurry::{Error, Folder};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::thread::JoinHandle;

const PREFIX: &str = "unsaved-";

/// The contents of a recovery file.
#[derive(Serialize, Deserialize)]
pub struct Drafts {
    /// The scene that was open, unless it had no file yet.
    pub scene: Option<String>,
    pub files: Vec<Draft>,
}

/// One file's unsaved contents.
#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub(super) role: Role,
    /// Empty for a scene with no file.
    pub path: String,
    /// The digest of the contents that the edits began from.
    pub(super) base: Option<Digest>,
    pub(super) text: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Role {
    Scene,
    #[serde(rename = "Sheet")]
    Data,
    Text,
}

/// A recovery file that this editor has locked.
pub struct RecoveryFile {
    folder: Folder,
    path: String,
    lock: File,
}

/// Writes one editor's autosaves.
#[derive(Default)]
pub(super) struct Recovery {
    file: Option<RecoveryFile>,
    writer: Option<JoinHandle<Result<(), Error>>>,
}

impl RecoveryFile {
    /// Locks and reads an abandoned recovery file, if any. An unreadable file is left in place.
    pub fn find_abandoned(folder: &Folder) -> Option<(Self, Drafts)> {
        let entries = fs::read_dir(folder.path().join(editor_folder::path(""))).ok()?.flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).find_map(|name| {
            let number = name.strip_prefix(PREFIX)?.strip_suffix(".json")?.parse().ok()?;
            let file = Self::take(folder, number).ok()??;
            let drafts = serde_json::from_slice(&folder.read(&file.path).ok()?).ok()?;
            Some((file, drafts))
        })
    }

    pub fn discard(self) {
        let file = self.folder.path().join(&self.path);
        fs::remove_file(&file).ok();
        drop(self.lock);
    }

    /// `None` if another editor has locked this number.
    fn take(folder: &Folder, number: u32) -> Result<Option<Self>, Error> {
        let lock = editor_folder::lock_file(folder, &format!("{PREFIX}{number}.lock"))?;
        // On a system without file locks, an unlocked autosave is better than none.
        let is_taken = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        let path = editor_folder::path(&format!("{PREFIX}{number}.json"));
        Ok((!is_taken).then(|| Self { folder: folder.clone(), path, lock }))
    }

    fn fresh(folder: &Folder) -> Result<Self, Error> {
        editor_folder::make(folder)?;
        let is_unused = |file: &Self| !folder.path().join(&file.path).exists();
        let mut number = 1;
        loop {
            match Self::take(folder, number)?.filter(is_unused) {
                Some(file) => return Ok(file),
                None => number += 1,
            }
        }
    }
}

impl Recovery {
    /// Takes over an abandoned recovery file, so that its work is never without a copy.
    pub fn adopt(&mut self, file: RecoveryFile) {
        self.clear();
        self.file = Some(file);
    }

    pub fn is_writing(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| !writer.is_finished())
    }

    /// Builds and writes the drafts on another thread. The error may be the previous write's.
    pub fn keep(
        &mut self,
        folder: &Folder,
        drafts: impl FnOnce() -> Drafts + Send + 'static,
    ) -> Result<(), Error> {
        let former = self.finish();
        let file = self.file.take().map_or_else(|| RecoveryFile::fresh(folder), Ok)?;
        let (folder, path) = (folder.clone(), self.file.insert(file).path.clone());
        let write =
            move || folder.write(&path, &serde_json::to_vec(&drafts()).map_err(Error::custom)?);
        let thread = std::thread::Builder::new().name("recovery".into());
        self.writer = Some(thread.spawn(write).map_err(Error::custom)?);
        former
    }

    /// Waits until the autosave is written.
    pub fn finish(&mut self) -> Result<(), Error> {
        let Some(writer) = self.writer.take() else { return Ok(()) };
        writer.join().unwrap_or_else(|_| Err(Error::custom("the recovery thread panicked")))
    }

    /// The path of the recovery file, if there is one, once no autosave is writing it.
    pub fn settled_path(&mut self) -> Option<&str> {
        self.finish().ok();
        self.file.as_ref().map(|file| file.path.as_str())
    }

    /// Deletes the recovery file.
    pub fn clear(&mut self) {
        self.finish().ok();
        self.file.take().into_iter().for_each(RecoveryFile::discard);
    }
}
