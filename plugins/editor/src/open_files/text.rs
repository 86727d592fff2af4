//! The tabs of the text editor.
//!
//! Every open file has one owner. Scenes and data files belong to the document, and a tab
//! only shows the document's text. Any other file with a tab is a [`TextFile`].

use super::OpenFiles;
use super::disk_file::DiskFile;
use crate::document::{Command, FileId, plain_text};
use scurry::{Error, Folder};

/// Larger files are refused, because the text widget lays out the whole file after each key.
const MAX_BYTES: usize = 1 << 20;

/// A script, a shader or any other text that is not in the document.
pub(super) struct TextFile {
    pub disk: DiskFile,
    /// The edited text, with no byte-order mark and with LF line endings.
    pub text: String,
    pub saved: String,
}

impl TextFile {
    pub fn new(disk: DiskFile) -> Self {
        Self { disk, text: String::new(), saved: String::new() }
    }

    pub fn is_saved(&self) -> bool {
        self.text == self.saved
    }

    pub fn read(&mut self, folder: &Folder) -> Result<(), Error> {
        let text = self.disk.read(folder, |path, bytes| {
            check_size(path, bytes.len())?;
            String::from_utf8(bytes)
                .map_err(|_| Error::custom("it is not UTF-8 text").in_file(path, None))
        })?;
        self.saved = plain_text(&text);
        self.text.clone_from(&self.saved);
        Ok(())
    }

    pub fn write(&mut self, folder: &Folder) -> Result<(), Error> {
        self.disk.write(folder, &self.text)?;
        self.saved.clone_from(&self.text);
        Ok(())
    }
}

impl OpenFiles {
    /// The paths of the files that have a tab, in the order of their opening.
    pub fn tabs(&self) -> &[String] {
        &self.tabs
    }

    /// Opens a tab for a file unless it has one, and returns its index in [`tabs`](Self::tabs).
    pub fn open_tab(&mut self, path: &str) -> Result<usize, Error> {
        let path = self.folder.true_path(path);
        if let Some(at) = self.tabs.iter().position(|tab| *tab == path) {
            return Ok(at);
        }
        self.read_for_tab(&path)?;
        check_size(&path, self.text(&path).len())?;
        self.tabs.push(path);
        Ok(self.tabs.len() - 1)
    }

    /// Closes a tab. Edits to the document's files are kept, and other unsaved text is dropped.
    pub fn close_tab(&mut self, path: &str) {
        self.tabs.retain(|tab| tab != path);
        self.texts.retain(|file| file.disk.path != path);
    }

    /// Whether a file has unsaved text that only its tab holds.
    pub fn has_unsaved_text(&self, path: &str) -> bool {
        self.text_file(path).is_some_and(|file| !file.is_saved())
    }

    /// Whether an open file has no unsaved edits of any kind.
    pub fn is_saved(&self, path: &str) -> bool {
        let file = self.file(path);
        file.map_or_else(|| !self.has_unsaved_text(path), |file| self.document.is_saved(file))
    }

    /// An open file's text, with every edit that has been made to it.
    pub fn text(&self, path: &str) -> String {
        match self.file(path) {
            Some(file) => self.document.text(file),
            None => self.text_file(path).map(|file| file.text.clone()).unwrap_or_default(),
        }
    }

    /// Replaces an open file's text. For a file in the document, this joins the open undo step.
    pub fn set_text(&mut self, path: &str, text: String) -> Result<(), Error> {
        if let Some(file) = self.file(path) {
            let command = Command::Replace { file, name: path.into(), bytes: text.into() };
            self.document.apply("Typing", command)?;
        } else if let Some(file) = self.texts.iter_mut().find(|file| file.disk.path == path) {
            file.text = text;
        }
        Ok(())
    }

    /// Gives each tab's file one owner again, after files have joined or left the document. Unsaved
    /// text enters the document as an undo step, and a tab whose file cannot be read is closed.
    pub(super) fn reconcile_tabs(&mut self) -> Result<(), Error> {
        for path in self.tabs.clone() {
            match self.file(&path) {
                Some(file) => self.take_over(file, &path)?,
                None if self.read_for_tab(&path).is_err() => self.close_tab(&path),
                None => {}
            }
        }
        Ok(())
    }

    /// Transfers a file that the document has just opened from its [`TextFile`] to the document.
    fn take_over(&mut self, file: FileId, path: &str) -> Result<(), Error> {
        let taken = self.texts.extract_if(.., |text| text.disk.path == path).last();
        let Some(TextFile { disk, text, .. }) = taken.filter(|text| !text.is_saved()) else {
            return Ok(());
        };
        // Keep the tab's digest: the edits began from it, and the disk may have changed since.
        self.disk_files.retain(|(known, _)| *known != file);
        self.disk_files.push((file, disk));
        self.document.commit();
        self.set_text(path, text)?;
        self.document.commit();
        Ok(())
    }

    /// Reads a file as text, unless it is open.
    fn read_for_tab(&mut self, path: &str) -> Result<(), Error> {
        if self.file(path).is_none() && self.text_file(path).is_none() {
            let mut file = TextFile::new(DiskFile::new(&self.folder, path));
            file.read(&self.folder)?;
            self.texts.push(file);
        }
        Ok(())
    }

    fn text_file(&self, path: &str) -> Option<&TextFile> {
        self.texts.iter().find(|file| file.disk.path == path)
    }
}

fn check_size(path: &str, bytes: usize) -> Result<(), Error> {
    match bytes {
        ..=MAX_BYTES => Ok(()),
        _ => Err(Error::custom("the text editor opens files of up to 1 MiB").in_file(path, None)),
    }
}

pub fn is_script(path: &str) -> bool {
    path.ends_with(".lua") || path.ends_with(".luau")
}
