//! Copies the unsaved work to the [recovery file](super::recovery), and takes it back from there.

use super::recovery::{Draft, Drafts, RecoveryFile, Role};
use super::text::TextFile;
use super::{DiskFile, OpenFiles};
use crate::document::{Command, FileId};
use scurry::Error;
use std::sync::Arc;

impl OpenFiles {
    /// Updates the recovery file. With `waits`, blocks until the file is written.
    pub fn autosave(&mut self, waits: bool) -> Result<(), Error> {
        if self.unsaved(true).is_empty() {
            self.discard_autosave();
            return Ok(());
        }
        let texts = self.texts.iter().filter(|it| !it.is_saved()).map(|it| it.text.clone());
        let saved = self.disk_files().filter_map(|(_, disk)| disk.known).map(|it| it.to_string());
        let now = Some((self.document.clock(), texts.chain(saved).collect()));
        if now != self.autosaved && (waits || !self.recovery.is_writing()) {
            self.autosaved = now;
            self.recovery.keep(&self.folder, self.drafts())?;
        }
        if self.recovery.is_writing() && !waits { Ok(()) } else { self.recovery.finish() }
    }

    /// Deletes the recovery file, once its work is saved or discarded.
    pub fn discard_autosave(&mut self) {
        self.recovery.clear();
        self.autosaved = None;
    }

    /// Restores a recovery file's work as unsaved edits. After an error, the file is kept.
    pub fn recover(
        &mut self,
        recovered: RecoveryFile,
        Drafts { scene, files }: Drafts,
    ) -> Result<(), Error> {
        self.open_scene(scene.as_deref()).ok();
        let shown = scene.and(self.scene_path().map(String::from));
        for Draft { role, path, base, text } in files {
            let mut disk = DiskFile::new(&self.folder, &path);
            // Read the file only to detect its line endings.
            disk.read(&self.folder, |_, _| Ok(())).ok();
            disk.known = base;
            let file = match role {
                Role::Scene => {
                    if path.is_empty() || self.open_scene(Some(&path)).is_err() {
                        self.open_scene(None)?;
                    }
                    self.document.scene()
                }
                Role::Data => self
                    .open_file(&path, false)
                    .or_else(|_| self.document.add_file(&path, b"{}"))?,
                Role::Text => {
                    self.close_tab(&disk.path);
                    self.tabs.push(disk.path.clone());
                    let mut file = TextFile::new(disk.clone());
                    file.read(&self.folder).ok();
                    (file.disk, file.text) = (disk, text);
                    self.texts.push(file);
                    continue;
                }
            };
            self.disk_files.retain(|(known, _)| *known != file);
            self.disk_files.extend((!path.is_empty()).then_some((file, disk)));
            self.document.set_path(file, &path);
            let command = Command::Replace { file, name: path.clone(), bytes: text.into() };
            self.document.apply("Recover", command)?;
            if self.document.syntax_error(file).is_some() {
                self.open_tab(&path).ok();
            }
        }
        self.document.commit();
        shown.iter().try_for_each(|path| self.open_scene(Some(path)))?;
        self.reconcile_tabs()?;
        self.recovery.adopt(recovered);
        Ok(())
    }

    /// Snapshots the unsaved work for another thread: serialising a large scene outlasts a frame.
    fn drafts(&self) -> impl FnOnce() -> Drafts + Send + use<> {
        let draft = |role, disk: Option<&DiskFile>, text: &str| {
            let path = disk.map(|disk| disk.path.clone()).unwrap_or_default();
            Draft { role, path, base: disk.and_then(|disk| disk.known), text: text.into() }
        };
        let untitled = self.untitled().map(|file| (file, None));
        let files = untitled.chain(self.disk_files().map(|(file, disk)| (file, Some(disk))));
        let tree = Arc::new(self.document.tree().clone());
        let of_file = |(file, disk): (FileId, _)| {
            let role = if file.is_scene { Role::Scene } else { Role::Data };
            (draft(role, disk, ""), self.document.deferred_text(file, Arc::clone(&tree)))
        };
        let files: Vec<_> =
            files.filter(|(file, _)| !self.document.is_saved(*file)).map(of_file).collect();
        let texts = self.texts.iter().filter(|it| !it.is_saved());
        let texts: Vec<_> = texts.map(|it| draft(Role::Text, Some(&it.disk), &it.text)).collect();
        let scene = self.scene_path().map(String::from);
        move || {
            let files = files.into_iter().map(|(draft, text)| Draft { text: text(), ..draft });
            Drafts { scene, files: files.chain(texts).collect() }
        }
    }
}
