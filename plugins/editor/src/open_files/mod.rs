//! The open files: loading, saving and reloading.
//!
//! Opening writes nothing, each write is atomic, and a file changed outside the editor is
//! overwritten only on request. Like the document, this module knows no widget and no world.

mod autosave;
mod disk_file;
pub mod editor_folder;
mod journal;
mod mending;
mod moves;
mod recovery;
mod scenes;
mod text;

#[cfg(test)]
mod tests;

pub use disk_file::DiskFile;
pub use journal::take_back_abandoned_move;
pub use moves::{Moved, below};
pub use recovery::{Draft, Drafts, RecoveryFile};
pub use scenes::prefabs;
pub use text::is_script;

use crate::document::{Command, Document, FileId, Key};
use recovery::Recovery;
use scenes::{UNTITLED, new_scene};
use scurry::{Error, Folder};
use text::TextFile;

pub const OPTIONS: &str = "./options.json";

/// Everything that is open in one project.
pub struct OpenFiles {
    pub folder: Folder,
    /// The scenes and the data files.
    pub document: Document,
    /// The scenes that have tabs. The document's own scene is always among them.
    scenes: Vec<FileId>,
    /// The paths of the files that the text editor shows.
    tabs: Vec<String>,
    /// The open text files that are not in the document.
    texts: Vec<TextFile>,
    /// The document's files. A scene that has never been saved is not among them.
    disk_files: Vec<(FileId, DiskFile)>,
    recovery: Recovery,
    /// The document's clock, the unsaved texts and the files' digests at the last autosave.
    autosaved: Option<(u64, Vec<String>)>,
}

#[derive(Debug)]
pub enum SaveError {
    /// An [untitled](OpenFiles::untitled) scene needs a name. Nothing was written.
    Untitled,
    /// These files have changed on disk. Nothing was written.
    Conflict(Vec<String>),
    /// These writes failed and left their files untouched. The other files are saved.
    Failed(Vec<Error>),
}

impl OpenFiles {
    /// Starts with a new, untitled scene.
    pub fn new(folder: Folder) -> Self {
        Self {
            folder,
            document: Document::new("", &new_scene()).expect("the new scene is sound"),
            scenes: vec![FileId::FIRST],
            tabs: Vec::new(),
            texts: Vec::new(),
            disk_files: Vec::new(),
            recovery: Recovery::default(),
            autosaved: None,
        }
    }

    /// Each file of the document that has a path.
    pub fn disk_files(&self) -> impl Iterator<Item = (FileId, &DiskFile)> {
        self.disk_files.iter().map(|(file, disk)| (*file, disk))
    }

    /// The root object of a *data file*, any JSON file but a scene. Opens it if needed.
    pub fn data_file(&mut self, path: &str) -> Result<Key, Error> {
        self.open_file(path, false).map(|file| self.document.root_of(file))
    }

    /// Like `data_file`, for a file that is empty until it is first saved.
    pub fn optional_data_file(&mut self, path: &str) -> Result<Key, Error> {
        let disk = DiskFile::new(&self.folder, path);
        if self.file(&disk.path).is_none() && !self.folder.path().join(&disk.path).exists() {
            self.disk_files.push((self.document.add_file(&disk.path, b"{}")?, disk));
        }
        self.data_file(path)
    }

    /// The document's file at a canonical path, from [`Folder::true_path`].
    pub fn file(&self, path: &str) -> Option<FileId> {
        self.disk_files().find(|(_, disk)| disk.path == path).map(|(file, _)| file)
    }

    /// The names of the document's unsaved files, and of the unsaved text files if `with_texts`.
    pub fn unsaved(&self, with_texts: bool) -> Vec<&str> {
        let files =
            self.disk_files().filter(|(file, _)| !self.document.is_saved(*file)).map(|it| it.1);
        let texts = self.texts.iter().filter(|it| with_texts && !it.is_saved()).map(|it| &it.disk);
        let paths = files.chain(texts).map(|disk| disk.path.trim_start_matches("./"));
        self.untitled().map(|_| UNTITLED).chain(paths).collect()
    }

    /// Writes every file that has edits, and each shown scene whose file is gone.
    pub fn save(&mut self, overwrite: bool) -> Result<(), SaveError> {
        self.document.commit();
        if self.untitled().next().is_some() {
            return Err(SaveError::Untitled);
        }
        let Self { folder, document, scenes, texts, disk_files, .. } = self;
        let is_needed = |(file, disk): &&mut (FileId, DiskFile)| {
            let is_gone = scenes.contains(file) && !folder.path().join(&disk.path).exists();
            is_gone || !document.is_saved(*file)
        };
        let mut files: Vec<_> = disk_files.iter_mut().filter(is_needed).collect();
        let mut texts: Vec<_> = texts.iter_mut().filter(|it| !it.is_saved()).collect();
        let all =
            files.iter_mut().map(|it| &mut it.1).chain(texts.iter_mut().map(|it| &mut it.disk));
        let changed: Vec<String> =
            all.filter_map(|disk| disk.compare(folder).then(|| disk.path.clone())).collect();
        if !changed.is_empty() && !overwrite {
            return Err(SaveError::Conflict(changed));
        }
        let mut errors: Vec<_> =
            texts.into_iter().filter_map(|it| it.write(folder).err()).collect();
        for (file, disk) in files {
            let written = disk.write(folder, &document.text(*file));
            errors.extend(written.map(|()| document.mark_saved(*file)).err());
        }
        errors.is_empty().then_some(()).ok_or(SaveError::Failed(errors))
    }

    /// Reloads the files that changed on disk and have no edits. Edited files are only flagged.
    pub fn reload_changed(&mut self) -> Vec<Error> {
        let folder = self.folder.clone();
        self.reload_where(|disk, is_saved| disk.poll(&folder) && is_saved)
    }

    /// The paths of the open files that differ on disk from how they were read.
    pub fn changed_on_disk(&self) -> impl Iterator<Item = &str> {
        let all =
            self.disk_files().map(|(_, disk)| disk).chain(self.texts.iter().map(|it| &it.disk));
        all.filter(|disk| disk.has_changed).map(|disk| disk.path.as_str())
    }

    /// Reloads a file that changed on disk. For a file in the document, this can be undone.
    pub fn reload(&mut self, path: &str) -> Vec<Error> {
        self.reload_where(|disk, _| disk.path == path && disk.has_changed)
    }

    /// Reloads the files that pass a test, which also gets whether the file is saved.
    fn reload_where(
        &mut self,
        mut is_needed: impl FnMut(&mut DiskFile, bool) -> bool,
    ) -> Vec<Error> {
        let Self { folder, document, texts, disk_files, .. } = self;
        let mut errors = Vec::new();
        for text in texts {
            let is_saved = text.is_saved();
            if is_needed(&mut text.disk, is_saved) {
                errors.extend(text.read(folder).err());
            }
        }
        for (file, disk) in disk_files {
            if is_needed(disk, document.is_saved(*file)) {
                document.commit();
                let read = disk.read(folder, |name, bytes| {
                    document
                        .apply("Reload", Command::Replace { file: *file, name: name.into(), bytes })
                });
                errors.extend(read.map(|_| document.mark_saved(*file)).err());
                errors.extend(document.syntax_error(*file).cloned());
            }
        }
        errors
    }

    /// Reads a scene or a data file into the document, unless it is there.
    fn open_file(&mut self, path: &str, is_scene: bool) -> Result<FileId, Error> {
        let mut disk = DiskFile::new(&self.folder, path);
        let is_it = |(file, known): &(FileId, &DiskFile)| {
            file.is_scene == is_scene && known.path == disk.path
        };
        if let Some((file, _)) = self.disk_files().find(is_it) {
            return Ok(file);
        }
        let add = if is_scene { Document::add_scene } else { Document::add_file };
        let file = disk.read(&self.folder, |path, bytes| add(&mut self.document, path, &bytes))?;
        self.disk_files.push((file, disk));
        self.reconcile_tabs()?;
        Ok(file)
    }
}
