//! The open scenes. Some have tabs. Others are open because an edit elsewhere can reach them: a
//! prefab that overrides are applied to, or a scene whose overrides follow its prefab.

use super::{DiskFile, OpenFiles};
use crate::document::{Command, Document, FileId, Key};
use rustc_hash::FxHashSet;
use scurry::Error;
use scurry::files::{FileKind, SCENE_VERSION};

/// The title of a scene with no file.
pub(super) const UNTITLED: &str = "Untitled";

/// A new scene has a light and a camera, so that it shows something when it is played.
pub(super) fn new_scene() -> Vec<u8> {
    let children = r#"[
    {"type": "LightNut", "name": "Sun", "position": [-4, 5, 0], "yawPitchRoll": [-0.7, -0.75, 0],
     "lightType": "directional", "intensity": 0.7, "ambientIntensity": 0.45},
    {"type": "CameraNut", "name": "Camera", "position": [0, 4, -8], "yawPitchRoll": [0, -0.4, 0], "isActive": true}
]"#;
    format!(
        r#"{{"version": {SCENE_VERSION}, "type": "Nut", "name": "Scene", "children": {children}}}"#
    )
    .into()
}

impl OpenFiles {
    /// The scenes that have tabs, in order.
    pub fn scenes(&self) -> &[FileId] {
        &self.scenes
    }

    /// Shows a scene file, or else a new scene, in a tab of its own. It takes the place of a new
    /// scene that was never edited.
    pub fn open_scene(&mut self, path: Option<&str>) -> Result<(), Error> {
        let scene = match path {
            Some(path) => self.open_file(path, true)?,
            None => self.document.add_scene("", &new_scene())?,
        };
        let former = self.document.scene();
        if self.path(former).is_none() && self.document.labels() == [None; 2] {
            self.scenes.retain(|it| *it != former);
        }
        self.show_scene(scene);
        Ok(())
    }

    /// Makes an open scene the one that is edited, and gives it a tab if it has none.
    pub fn show_scene(&mut self, scene: FileId) {
        if !self.scenes.contains(&scene) {
            self.scenes.push(scene);
        }
        self.document.set_scene(scene);
    }

    /// Reads a scene into the document, without a tab.
    pub fn scene_file(&mut self, path: &str) -> Result<FileId, Error> {
        self.open_file(path, true)
    }

    /// Closes a scene's tab, and drops its unsaved edits. The last tab gives way to a new scene.
    pub fn close_scene(&mut self, scene: FileId) -> Result<(), Error> {
        self.document.retract_unsaved(scene);
        let Self { folder, document, disk_files, .. } = self;
        if let Some((_, disk)) = disk_files.iter_mut().find(|(file, _)| *file == scene)
            && !document.is_saved(scene)
        {
            let replace = |name: &str, bytes| {
                document
                    .apply("Discard", Command::Replace { file: scene, name: name.into(), bytes })
            };
            // A file that is gone has nothing to go back to.
            disk.read(folder, replace).ok();
        }
        self.document.mark_saved(scene);
        let at = self.scenes.iter().position(|it| *it == scene).unwrap_or_default();
        self.scenes.retain(|it| *it != scene);
        if self.document.scene() == scene {
            let neighbour = self.scenes.get(at).or(self.scenes.last()).copied();
            let next = neighbour.map_or_else(|| self.document.add_scene("", &new_scene()), Ok)?;
            self.show_scene(next);
        }
        Ok(())
    }

    /// The canonical path of a file of the document. A new scene has none.
    pub fn path(&self, file: FileId) -> Option<&str> {
        self.disk_files().find(|(it, _)| *it == file).map(|(_, disk)| disk.path.as_str())
    }

    /// A file's path, or "Untitled".
    pub fn title(&self, file: FileId) -> &str {
        self.path(file).map_or(UNTITLED, |path| path.trim_start_matches("./"))
    }

    pub fn scene_path(&self) -> Option<&str> {
        self.path(self.document.scene())
    }

    pub fn scene_title(&self) -> &str {
        self.title(self.document.scene())
    }

    /// The scenes that have edits and no file.
    pub fn untitled(&self) -> impl Iterator<Item = FileId> {
        let scenes = self.scenes.iter().copied();
        scenes.filter(|&scene| self.path(scene).is_none() && !self.document.is_saved(scene))
    }

    /// Writes the scene to a new path, overwriting any file there, and keeps editing it there.
    pub fn save_scene_as(&mut self, path: &str) -> Result<(), Error> {
        let (mut disk, scene) = (DiskFile::new(&self.folder, path), self.document.scene());
        let other = self.file(&disk.path).filter(|it| *it != scene);
        if self.file(&disk.path) != Some(scene) && !self.is_saved(&disk.path) {
            let cause = "it has unsaved edits. Save those, or close its tab";
            return Err(Error::custom(cause).in_file(&disk.path, None));
        }
        disk.write(&self.folder, &self.document.text(scene))?;
        self.document.mark_saved(scene);
        self.document.set_path(scene, &disk.path);
        other.into_iter().for_each(|other| self.document.set_path(other, ""));
        self.scenes.retain(|it| Some(*it) != other);
        self.disk_files.retain(|(file, _)| *file != scene && Some(*file) != other);
        self.disk_files.push((scene, disk));
        self.reconcile_tabs()
    }

    /// The canonical paths of these prefabs and of all that they place, directly or indirectly.
    pub fn with_nested(&self, mut stack: Vec<String>) -> FxHashSet<String> {
        let mut found = FxHashSet::default();
        while let Some(path) = stack.pop().map(|it| self.folder.true_path(&it)) {
            if !found.insert(path.clone()) || FileKind::of(&path) != FileKind::Scene {
                continue;
            } else if let Some(file) = self.file(&path) {
                stack.extend(prefabs(&self.document, self.document.root_of(file)));
            } else if let Ok(read) =
                self.folder.read(&path).and_then(|it| Document::new(&path, &it))
            {
                stack.extend(prefabs(&read, read.root()));
            }
        }
        found
    }

    /// Opens the scenes among `listing` that place a prefab, directly or indirectly, so that
    /// their overrides follow its nuts. One that cannot be read is left alone.
    pub fn open_users(&mut self, prefab: &str, listing: &[String]) {
        let mut scenes = listing.to_vec();
        scenes.retain(|path| FileKind::of(path) == FileKind::Scene);
        let mut stack = vec![self.folder.true_path(prefab)];
        while let Some(prefab) = stack.pop() {
            for user in self.users(&prefab, &scenes) {
                scenes.retain(|path| *path != user);
                stack.extend(self.scene_file(&user).ok().map(|_| user));
            }
        }
    }
}

/// The paths of the prefabs that a subtree places, each once.
pub fn prefabs(document: &Document, top: Key) -> Vec<String> {
    let paths = document.tree().subtree(top).filter_map(|nut| document.tree().prefab(nut));
    FxHashSet::from_iter(paths).into_iter().map(String::from).collect()
}
