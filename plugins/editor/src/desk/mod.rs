//! The files that are open, and their way to and from the disk.
//!
//! Opening writes nothing, each write is atomic, and a file that someone else has changed is
//! overwritten only on request. Like the document, this knows no widget and no world.

mod link;
mod recovery;
mod text;

#[cfg(test)]
mod tests;

pub use link::Link;
pub use recovery::{Claim, Draft, Drafts};
pub use text::is_script;

use crate::document::{Command, Document, FileId, Key};
use recovery::{Recovery, Role};
use scurry::{Error, Folder};
use std::sync::Arc;
use text::TextFile;

/// The editor's own folder in a project. Packs leave hidden folders out.
const HIDDEN: &str = ".scurry";

/// What a scene with no file is called.
const UNTITLED: &str = "Untitled";

/// What a new scene has, so that it shows something when it is played.
const NEW_SCENE: &str = r#"{"version": 1, "type": "Nut", "name": "Scene", "children": [
    {"type": "LightNut", "name": "Sun", "position": [-4, 5, 0], "yawPitchRoll": [-0.7, -0.75, 0],
     "lightType": "directional", "intensity": 0.7, "ambientIntensity": 0.45},
    {"type": "CameraNut", "name": "Camera", "position": [0, 4, -8], "yawPitchRoll": [0, -0.4, 0], "isActive": true}
]}"#;

/// Everything that is open in one project.
pub struct Desk {
    /// The project.
    pub folder: Folder,
    /// The scene and the sheets.
    pub document: Document,
    /// The paths of the files that the text editor shows.
    tabs: Vec<String>,
    /// Those of the tabs' files that are not in the document.
    texts: Vec<TextFile>,
    /// The document's files. A scene that has never been saved is not among them.
    links: Vec<(FileId, Link)>,
    recovery: Recovery,
    /// The document's clock, the unsaved texts and the files' digests, as the copy was last made.
    kept: Option<(u64, Vec<String>)>,
}

/// Why a save has not written everything.
#[derive(Debug)]
pub enum Unsaved {
    /// The scene needs a name. Nothing was written.
    Untitled,
    /// These files have changed on disk. Nothing was written.
    Conflict(Vec<String>),
    /// These could not be written, and are as they were. The others are saved.
    Failed(Vec<Error>),
}

impl Desk {
    /// A desk with a new scene.
    pub fn new(folder: Folder) -> Self {
        let (document, recovery) = (new_document(), Recovery::default());
        Self {
            folder,
            document,
            tabs: Vec::new(),
            texts: Vec::new(),
            links: Vec::new(),
            recovery,
            kept: None,
        }
    }

    /// Puts a scene's file, or else a new scene, in place of the document. Tabs stay open.
    pub fn open_scene(&mut self, path: Option<&str>) -> Result<(), Error> {
        let mut link = path.map(|path| Link::new(&self.folder, path));
        self.document = match &mut link {
            Some(link) => link.read(&self.folder, |name, bytes| Document::new(name, &bytes))?,
            None => new_document(),
        };
        (self.links, self.kept) = (Vec::from_iter(link.map(|it| (FileId::SCENE, it))), None);
        self.reconcile_tabs()
    }

    /// The scene's path, unless it has none yet.
    pub fn scene_path(&self) -> Option<&str> {
        self.files().find(|(file, _)| *file == FileId::SCENE).map(|(_, link)| link.path.as_str())
    }

    /// The scene's path, or what stands for it.
    pub fn scene_title(&self) -> &str {
        self.scene_path().map_or(UNTITLED, |path| path.trim_start_matches("./"))
    }

    /// Each file of the document that has a path.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &Link)> {
        self.links.iter().map(|(file, link)| (*file, link))
    }

    /// The object in a *sheet*: a JSON file that is no scene. It joins the document if need be.
    pub fn sheet(&mut self, path: &str) -> Result<Key, Error> {
        self.sheet_file(path).map(|file| self.document.root_of(file))
    }

    /// The document's file at a path, which is spelled as [`Folder::true_path`] does.
    pub fn file(&self, path: &str) -> Option<FileId> {
        self.files().find(|(_, link)| link.path == path).map(|(file, _)| file)
    }

    /// The names of the document's files that have unsaved edits, and of the texts if `with_texts`.
    pub fn unsaved(&self, with_texts: bool) -> Vec<&str> {
        let is_due = self.scene_path().is_none() && !self.document.is_saved(FileId::SCENE);
        let files = self.files().filter(|(file, _)| !self.document.is_saved(*file)).map(|it| it.1);
        let texts = self.texts.iter().filter(|it| with_texts && !it.is_saved()).map(|it| &it.link);
        let paths = files.chain(texts).map(|link| link.path.trim_start_matches("./"));
        is_due.then_some(UNTITLED).into_iter().chain(paths).collect()
    }

    /// Writes every file that has edits, and a scene whose file is gone.
    pub fn save(&mut self, overwrite: bool) -> Result<(), Unsaved> {
        self.document.seal();
        if self.scene_path().is_none() && !self.document.is_saved(FileId::SCENE) {
            return Err(Unsaved::Untitled);
        }
        let Self { folder, document, texts, links, .. } = self;
        let is_due = |(file, link): &&mut (FileId, Link)| {
            let is_gone = *file == FileId::SCENE && !folder.path().join(&link.path).exists();
            is_gone || !document.is_saved(*file)
        };
        let mut files: Vec<&mut (FileId, Link)> = links.iter_mut().filter(is_due).collect();
        let mut texts: Vec<&mut TextFile> = texts.iter_mut().filter(|it| !it.is_saved()).collect();
        let all =
            files.iter_mut().map(|it| &mut it.1).chain(texts.iter_mut().map(|it| &mut it.link));
        let changed: Vec<String> =
            all.filter_map(|link| link.compare(folder).then(|| link.path.clone())).collect();
        if !changed.is_empty() && !overwrite {
            return Err(Unsaved::Conflict(changed));
        }
        let mut errors: Vec<Error> =
            texts.into_iter().filter_map(|it| it.write(folder).err()).collect();
        for (file, link) in files {
            let written = link.write(folder, &document.text(*file));
            errors.extend(written.map(|()| document.mark_saved(*file)).err());
        }
        errors.is_empty().then_some(()).ok_or(Unsaved::Failed(errors))
    }

    /// Writes the scene to a path, whatever is there, and makes that its file.
    pub fn save_scene_as(&mut self, path: &str) -> Result<(), Error> {
        let mut link = Link::new(&self.folder, path);
        if self.has_unsaved_text(&link.path) {
            let cause = "it has unsaved text. Save that, or close its tab";
            return Err(Error::custom(cause).in_file(&link.path, None));
        }
        link.write(&self.folder, &self.document.text(FileId::SCENE))?;
        self.document.mark_saved(FileId::SCENE);
        self.links.retain(|(file, _)| *file != FileId::SCENE);
        self.links.push((FileId::SCENE, link));
        self.reconcile_tabs()
    }

    /// Copies a file to the editor's trash folder, and returns its path there.
    pub fn copy_to_trash(&self, path: &str) -> Result<String, Error> {
        make_hidden_folder(&self.folder)?;
        let name = path.rsplit('/').next().unwrap_or(path);
        let mut free = (1..).map(|number: u32| format!("{HIDDEN}/trash/{number}-{name}"));
        let trashed = free.find(|it| !self.folder.path().join(it).exists()).unwrap_or_default();
        self.folder.write(&trashed, &self.folder.read(path)?).map(|()| trashed)
    }

    /// Likewise, and then removes the file.
    pub fn delete(&self, path: &str) -> Result<String, Error> {
        let (place, trashed) = (self.folder.place(path)?, self.copy_to_trash(path)?);
        std::fs::remove_file(place).map_err(|cause| Error::custom(cause).in_file(path, None))?;
        Ok(trashed)
    }

    /// Reads again the files that have changed on disk and have no edits. The others are marked.
    pub fn follow_disk(&mut self) -> Vec<Error> {
        let folder = self.folder.clone();
        self.reload_where(|link, is_saved| link.glance(&folder) && is_saved)
    }

    /// The paths of the open files that differ on disk from how they were read.
    pub fn changed_on_disk(&self) -> impl Iterator<Item = &str> {
        let all = self.files().map(|(_, link)| link).chain(self.texts.iter().map(|it| &it.link));
        all.filter(|link| link.has_changed).map(|link| link.path.as_str())
    }

    /// Takes a changed file as the disk has it. In the document, that is a step that can be undone.
    pub fn reload(&mut self, path: &str) -> Vec<Error> {
        self.reload_where(|link, _| link.path == path && link.has_changed)
    }

    /// Brings the recovery file up to date. With `waits`, it is written when this returns.
    pub fn keep_copy(&mut self, waits: bool) -> Result<(), Error> {
        if self.unsaved(true).is_empty() {
            self.discard_copy();
            return Ok(());
        }
        let texts = self.texts.iter().filter(|it| !it.is_saved()).map(|it| it.text.clone());
        let saved = self.files().filter_map(|(_, link)| link.known).map(|it| it.to_string());
        let now = Some((self.document.clock(), texts.chain(saved).collect()));
        if now != self.kept && (waits || !self.recovery.is_writing()) {
            self.kept = now;
            self.recovery.keep(&self.folder, self.drafts())?;
        }
        if self.recovery.is_writing() && !waits { Ok(()) } else { self.recovery.finish() }
    }

    /// Deletes the recovery file, as the work in it is saved or not wanted.
    pub fn discard_copy(&mut self) {
        self.recovery.clear();
        self.kept = None;
    }

    /// Takes up work that was left behind, as unsaved edits. After an error, its file is kept.
    pub fn recover(&mut self, claim: Claim, Drafts { scene, files }: Drafts) -> Result<(), Error> {
        if self.open_scene(scene.as_deref()).is_err() {
            self.open_scene(None)?;
        }
        for Draft { role, path, base, text } in files {
            let mut link = Link::new(&self.folder, &path);
            // Reading the file gives the link its line endings.
            link.read(&self.folder, |_, _| Ok(())).ok();
            link.known = base;
            let file = match role {
                Role::Scene => FileId::SCENE,
                Role::Sheet => {
                    self.sheet_file(&path).or_else(|_| self.document.add_file(&path, b"{}"))?
                }
                Role::Text => {
                    self.close_tab(&link.path);
                    self.tabs.push(link.path.clone());
                    let mut file = TextFile::new(link.clone());
                    file.read(&self.folder).ok();
                    (file.link, file.text) = (link, text);
                    self.texts.push(file);
                    continue;
                }
            };
            self.links.retain(|(known, _)| *known != file);
            self.links.extend((!path.is_empty()).then_some((file, link)));
            let command = Command::Replace { file, name: path.clone(), bytes: text.into() };
            self.document.apply("Recover", command)?;
            if self.document.syntax_error(file).is_some() {
                self.open_tab(&path).ok();
            }
        }
        self.document.seal();
        self.reconcile_tabs()?;
        self.recovery.adopt(claim);
        Ok(())
    }

    /// Reads the files that pass a test, which is also told whether they are saved.
    fn reload_where(&mut self, mut is_due: impl FnMut(&mut Link, bool) -> bool) -> Vec<Error> {
        let Self { folder, document, texts, links, .. } = self;
        let mut errors = Vec::new();
        for text in texts {
            let is_saved = text.is_saved();
            errors.extend(
                is_due(&mut text.link, is_saved).then(|| text.read(folder).err()).flatten(),
            );
        }
        for (file, link) in links {
            if is_due(link, document.is_saved(*file)) {
                document.seal();
                let read = link.read(folder, |name, bytes| {
                    document
                        .apply("Reload", Command::Replace { file: *file, name: name.into(), bytes })
                });
                errors.extend(read.map(|_| document.mark_saved(*file)).err());
                errors.extend(document.syntax_error(*file).cloned());
            }
        }
        errors
    }

    fn sheet_file(&mut self, path: &str) -> Result<FileId, Error> {
        let mut link = Link::new(&self.folder, path);
        let is_it =
            |(file, known): &(FileId, &Link)| *file != FileId::SCENE && known.path == link.path;
        if let Some((file, _)) = self.files().find(is_it) {
            return Ok(file);
        }
        let file = link.read(&self.folder, |name, bytes| self.document.add_file(name, &bytes))?;
        self.links.push((file, link));
        self.reconcile_tabs()?;
        Ok(file)
    }

    /// What makes the drafts of this moment. The text of a large scene takes longer than a frame.
    fn drafts(&self) -> impl FnOnce() -> Drafts + Send + use<> {
        let draft = |role, link: Option<&Link>, text: &str| {
            let path = link.map(|link| link.path.clone()).unwrap_or_default();
            Draft { role, path, base: link.and_then(|link| link.known), text: text.into() }
        };
        let untitled = self.scene_path().is_none().then_some((FileId::SCENE, None));
        let files = untitled.into_iter().chain(self.files().map(|(file, link)| (file, Some(link))));
        let tree = Arc::new(self.document.tree().clone());
        let of_file = |(file, link)| {
            let role = if file == FileId::SCENE { Role::Scene } else { Role::Sheet };
            (draft(role, link, ""), self.document.deferred_text(file, Arc::clone(&tree)))
        };
        let files: Vec<_> =
            files.filter(|(file, _)| !self.document.is_saved(*file)).map(of_file).collect();
        let texts = self.texts.iter().filter(|it| !it.is_saved());
        let texts: Vec<_> = texts.map(|it| draft(Role::Text, Some(&it.link), &it.text)).collect();
        let scene = self.scene_path().map(String::from);
        move || {
            let files = files.into_iter().map(|(draft, text)| Draft { text: text(), ..draft });
            Drafts { scene, files: files.chain(texts).collect() }
        }
    }
}

fn new_document() -> Document {
    Document::new(UNTITLED, NEW_SCENE.as_bytes()).expect("the new scene is sound")
}

/// Makes it, such that version control passes it by.
fn make_hidden_folder(folder: &Folder) -> Result<(), Error> {
    let path = format!("{HIDDEN}/.gitignore");
    if folder.path().join(&path).exists() { Ok(()) } else { folder.write(&path, b"*\n") }
}
