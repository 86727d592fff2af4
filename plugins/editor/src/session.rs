//! The state that all panels share: the open files, the selection and the mirror.

use crate::action::Action;
use crate::data_files;
use crate::document::{Change, Command, CopiedNuts, FileId, Key, NutData, Tree, assign};
use crate::message_log::MessageLog;
use crate::mirror::{Mirror, PrefabWatcher};
use crate::open_files::{OPTIONS, OpenFiles};
use crate::placement::Placement;
use crate::playback::Playback;
use crate::selection::Selection;
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::files::{FileKind, project_files};
use scurry::{Error, NutId, NutRef, Property, PropertyKind, TypeInfo, World};
use serde_json::Value;
use std::sync::Arc;

pub struct Session {
    pub files: OpenFiles,
    pub selection: Selection,
    /// The material or the shape that the inspector shows while no nut is selected.
    pub selected_file: Option<String>,
    /// The game's nut that the inspector shows in play.
    pub selected_in_play: Option<NutId>,
    /// The nuts that the viewport leaves out, and those that it does not pick, with all below them.
    pub hidden: FxHashSet<Key>,
    pub locked: FxHashSet<Key>,
    pub mirror: Mirror,
    pub playback: Playback,
    pub log: MessageLog,
    /// The project's files, sorted.
    pub listing: Vec<String>,
    /// Counts the times that the files have been listed.
    pub listings: u64,
    /// The actions to perform once the panels are drawn.
    pub requests: Vec<Action>,
    pub clipboard: Option<CopiedNuts>,
    /// Keys are being typed in the text editor. The world is not synced meanwhile, since the engine
    /// would report each half-typed path and name.
    pub is_typing: bool,
    /// Counts the changes to the scene's structure, names and types.
    pub outline: u64,
    /// The contents of each data file that were last applied to the engine.
    applied: FxHashMap<FileId, Arc<NutData>>,
    /// The engine's [version](data_files::version) of each file just after that was applied.
    versions: FxHashMap<FileId, usize>,
    /// The selections of the scenes that are not shown.
    selections: FxHashMap<FileId, Selection>,
    prefabs: PrefabWatcher,
}

/// The drag-and-drop payload.
pub enum Dragged {
    /// A file or a folder.
    File(String),
    Nuts(Vec<Key>),
}

impl Session {
    pub fn new(log: MessageLog, world: &World) -> Self {
        let mut session = Self {
            files: OpenFiles::new(world.folder()),
            selection: Selection::default(),
            selected_file: None,
            selected_in_play: None,
            hidden: FxHashSet::default(),
            locked: FxHashSet::default(),
            mirror: Mirror::default(),
            playback: Playback::default(),
            log,
            listing: Vec::new(),
            listings: 0,
            requests: Vec::new(),
            clipboard: None,
            is_typing: false,
            outline: 0,
            applied: FxHashMap::default(),
            versions: FxHashMap::default(),
            selections: FxHashMap::default(),
            prefabs: PrefabWatcher::default(),
        };
        session.list_files();
        session.data_file(OPTIONS).ok();
        let all = world.types().chain(world.component_types());
        all.for_each(|info| session.add_reference_keys(info));
        session
    }

    pub fn tree(&self) -> &Tree {
        self.files.document.tree()
    }

    /// A nut's placement and its live nut, if it is mirrored and has a transform.
    pub fn placement<'w>(&self, nut: Key, world: &'w World) -> Option<(Placement, NutRef<'w>)> {
        let live = self.mirror.nut(nut, world)?;
        Some((Placement::of(nut, live)?, live))
    }

    /// The game's nut at the path of the selected one.
    pub fn counterpart_of_selection(&self, world: &World) -> Option<NutId> {
        let path = self.files.document.paths().between(None, self.selection.primary()?);
        world.find(&path).map(NutRef::id)
    }

    pub fn is_locked(&self, nut: Key) -> bool {
        !self.locked.is_empty() && self.tree().ancestors(nut).any(|it| self.locked.contains(&it))
    }

    /// Hides a nut in the viewport, or shows it again. The scene's file does not change.
    pub fn set_hidden(&mut self, nut: Key, is_hidden: bool) {
        if is_hidden {
            self.hidden.insert(nut);
        } else if self.hidden.remove(&nut) {
            self.mirror.invalidate(self.tree().whole(nut));
        }
    }

    pub fn set_locked(&mut self, nut: Key, is_locked: bool) {
        _ = if is_locked { self.locked.insert(nut) } else { self.locked.remove(&nut) };
    }

    /// Logs the error of a failed outcome.
    pub fn check<T>(&self, outcome: Result<T, Error>) -> Option<T> {
        outcome.inspect_err(|error| self.log.report(error)).ok()
    }

    /// Executes a command within the open undo step, and returns the nuts that it made or moved.
    pub fn apply(&mut self, label: &str, command: Command) -> Option<Vec<Key>> {
        let outcome = self.files.document.apply(label, command);
        self.check(outcome)
    }

    pub fn list_files(&mut self) {
        let listed = project_files(self.files.folder.path(), &[]).map_err(Error::from);
        self.listing = self.check(listed).unwrap_or_default();
        self.listings += 1;
    }

    /// A data file's root. On first opening, the engine is assumed to have the disk's version.
    pub fn data_file(&mut self, path: &str) -> Result<Key, Error> {
        let root = self.files.data_file(path)?;
        let tree = self.files.document.tree();
        self.applied.entry(tree.file(root)).or_insert_with(|| Arc::clone(tree.data(root)));
        Ok(root)
    }

    /// Opens a file in the text editor, and returns its tab's index.
    pub fn open_tab(&mut self, path: &str) -> Result<usize, Error> {
        self.files.open_tab(path).inspect(|_| self.parse_open_tabs())
    }

    /// Opens the tabs' materials, shapes and scenes in the document, so that typing in them applies
    /// live. A file that does not parse on disk stays plain text.
    pub fn parse_open_tabs(&mut self) {
        for path in self.files.tabs().to_vec() {
            match FileKind::of(&path) {
                FileKind::Material | FileKind::Shape => drop(self.data_file(&path)),
                FileKind::Scene => drop(self.files.scene_file(&path)),
                _ => {}
            }
        }
    }

    /// Lists the parts of an instance, so that they have keys and live nuts.
    pub fn list_parts(&mut self, instance: Key, world: &World) {
        let is_new = self.mirror.list_parts(instance, &mut self.files.document, world);
        self.outline += u64::from(is_new);
    }

    /// Sets a value in a data file, unless the engine refuses it.
    pub fn set_in_file(
        &mut self,
        path: &str,
        address: Vec<String>,
        value: Option<Value>,
        world: &mut World,
    ) -> Result<(), Error> {
        let nut = self.data_file(path)?;
        self.files.document.check_editable(self.tree().file(nut))?;
        let mut after = self.tree().properties(nut).clone();
        assign(&mut after, &address, value.clone());
        data_files::apply(path, self.tree().properties(nut), &after, world)?;
        let label = format!("Set {}", address.join("."));
        self.files.document.apply(&label, Command::Set { nut, address, value }).map(drop)
    }

    /// Has `change` open, close or move scenes, and then mirrors whichever is to be shown.
    pub fn change_scenes<T>(
        &mut self,
        world: &mut World,
        change: impl FnOnce(&mut OpenFiles) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let former = self.files.document.scene();
        let outcome = change(&mut self.files);
        let scene = self.files.document.scene();
        if scene == former && outcome.is_err() {
            return outcome;
        } else if scene != former {
            self.selections.insert(former, std::mem::take(&mut self.selection));
            self.selection = self.selections.remove(&scene).unwrap_or_default();
            self.clipboard.iter_mut().for_each(CopiedNuts::detach);
        }
        self.list_files();
        if let Some(path) = self.files.scene_path().map(String::from) {
            self.files.open_users(&path, &self.listing);
        }
        self.rebuild(world);
        outcome
    }

    /// Builds the whole scene again, from the files on disk and the unsaved ones.
    pub fn rebuild(&mut self, world: &mut World) {
        self.mirror.clear(world);
        self.prefabs = PrefabWatcher::default();
        world.revert_resources();
        world.forget_errors();
        self.parse_open_tabs();
        self.reapply_unsaved(world);
        self.is_typing = false;
        self.sync(world);
    }

    /// Has the engine read files that have just been written, and any prefab that was missing.
    pub fn reload(&mut self, paths: &[String], world: &mut World) {
        world.reload_files(paths);
        self.prefabs.retry(world);
    }

    /// Notes which of a type's properties hold the path of a nut, at any depth.
    fn add_reference_keys(&mut self, info: &TypeInfo) {
        let mut stack: Vec<&Property> = info.properties().iter().collect();
        while let Some(property) = stack.pop() {
            if property.kind == PropertyKind::Nut {
                self.files.document.add_reference_key(&property.name);
            }
            stack.extend(&property.fields);
        }
    }

    /// Applies the unsaved files again, after the engine has reverted to the files on disk.
    pub fn reapply_unsaved(&mut self, world: &mut World) {
        let files = self.files.disk_files().map(|(file, _)| file);
        let unsaved = files.filter(|it| !self.files.document.is_saved(*it));
        Vec::from_iter(unsaved).into_iter().for_each(|file| self.apply_file(file, world));
    }

    /// Brings the editor's world and the selection up to date with the document.
    pub fn sync(&mut self, world: &mut World) {
        if self.is_typing {
            return;
        }
        self.files.document.take_warnings().iter().for_each(|it| self.log.report(it));
        let (scene, mut others) = (self.files.document.scene(), Vec::new());
        let mut changes = self.files.document.take_changes();
        changes.retain(|&(Change::Children(nut) | Change::Properties(nut))| {
            let file = self.tree().file(nut);
            others.extend((file != scene && !others.contains(&file)).then_some(file));
            file == scene
        });
        others.extend(self.take_overwritten(world));
        others.into_iter().for_each(|file| self.apply_file(file, world));
        let mut is_reshaped = self.mirror.id(self.files.document.root()).is_none();
        for &change in &changes {
            match change {
                Change::Children(_) => is_reshaped = true,
                Change::Properties(nut) => {
                    let was = self.mirror.nut(nut, world).map(|live| live.name());
                    self.outline += u64::from(was != Some(self.tree().name(nut)));
                }
            }
        }
        self.mirror.invalidate_instances(&self.prefabs.take_changed());
        self.mirror.sync(&self.files.document, &changes, world);
        self.prefabs.watch(self.mirror.take_prefabs(), &self.files, world);
        self.mirror.take_scripts().iter().for_each(|info| self.add_reference_keys(info));
        let changed = match is_reshaped {
            true => Vec::from_iter(self.tree().subtree(self.files.document.root())),
            false => {
                changes.iter().map(|&(Change::Children(it) | Change::Properties(it))| it).collect()
            }
        };
        for nut in changed {
            self.mirror.find_references(nut, &mut self.files.document, world);
        }
        if self.mirror.relist_parts(&mut self.files.document, world) || is_reshaped {
            self.outline += 1;
            let mut parts = self.selection.all().to_vec();
            parts.retain(|&nut| self.tree().part(nut).is_some());
            parts.into_iter().for_each(|part| self.list_parts(self.tree().whole(part), world));
            self.selection.retain(|nut| self.mirror.has(nut, self.files.document.tree()));
        }
        for id in self.hidden.iter().filter_map(|&nut| self.mirror.id(nut)) {
            if world.nut(id).is_some_and(|live| !live.is_hidden()) {
                world.edit(id).modify_appearance(|it| it.hidden = true);
            }
        }
    }

    /// The unsaved files whose edits hot reload has replaced with the disk's contents.
    fn take_overwritten(&mut self, world: &World) -> Vec<FileId> {
        let files = &self.files;
        self.versions.retain(|file, _| !files.document.is_saved(*file));
        let version = |file| data_files::version(files.path(file)?, world);
        let stale = self.versions.extract_if(|file, known| version(*file) != Some(*known));
        stale.map(|(file, _)| file).collect()
    }

    /// Applies any file to the engine, except the scene that the mirror shows.
    fn apply_file(&mut self, file: FileId, world: &mut World) {
        let document = &self.files.document;
        let Some(path) = self.files.path(file).filter(|_| file != document.scene()) else { return };
        if file.is_scene {
            data_files::apply_prefab(path, &document.text(file), world);
        } else {
            let now = Arc::clone(document.tree().data(document.root_of(file)));
            let before = self.applied.insert(file, Arc::clone(&now)).unwrap_or_default();
            self.check(data_files::apply(path, &before.properties, &now.properties, world));
        }
        self.versions.extend(data_files::version(path, world).map(|version| (file, version)));
    }
}
