//! The state that all panels share: the open files, the selection and the mirror.

use crate::action::Action;
use crate::data_files::{self, OPTIONS};
use crate::document::{Change, Command, CopiedNuts, FileId, Key, NutData, Tree, assign};
use crate::message_log::MessageLog;
use crate::mirror::Mirror;
use crate::open_files::OpenFiles;
use crate::placement::Placement;
use crate::selection::Selection;
use rustc_hash::FxHashMap;
use scurry::files::{FileKind, project_files};
use scurry::{Error, NutRef, Property, PropertyKind, TypeInfo, World};
use serde_json::Value;
use std::sync::Arc;

pub struct Session {
    pub files: OpenFiles,
    pub selection: Selection,
    /// The material or the shape that the inspector shows while no nut is selected.
    pub selected_file: Option<String>,
    pub mirror: Mirror,
    pub log: MessageLog,
    /// The project's files, sorted.
    pub listing: Vec<String>,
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
}

/// The drag-and-drop payload.
pub enum Dragged {
    File(String),
    Nuts(Vec<Key>),
}

impl Session {
    pub fn new(log: MessageLog, world: &World) -> Self {
        let mut session = Self {
            files: OpenFiles::new(world.folder()),
            selection: Selection::default(),
            selected_file: None,
            mirror: Mirror::default(),
            log,
            listing: Vec::new(),
            requests: Vec::new(),
            clipboard: None,
            is_typing: false,
            outline: 0,
            applied: FxHashMap::default(),
        };
        session.list_files();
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

    /// Opens the tabs' materials and shapes as data files, so that typing in them applies live. A
    /// file that does not parse on disk stays plain text.
    pub fn parse_open_tabs(&mut self) {
        for path in self.files.tabs().to_vec() {
            if matches!(FileKind::of(&path), FileKind::Material | FileKind::Shape) {
                self.data_file(&path).ok();
            }
        }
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

    /// Has `open` replace the document, and reverts the former document's effects on the engine.
    pub fn replace_document(
        &mut self,
        world: &mut World,
        open: impl FnOnce(&mut OpenFiles) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let options = self.data_file(OPTIONS).ok().map(|root| self.tree().properties(root).clone());
        open(&mut self.files)?;
        (self.selection, self.outline) = (Selection::default(), self.outline + 1);
        self.clipboard.iter_mut().for_each(CopiedNuts::detach);
        self.applied.clear();
        self.mirror.clear(world);
        world.revert_resources();
        world.forget_errors();
        if let (Some(before), Ok(root)) = (options, self.data_file(OPTIONS)) {
            let after = self.tree().properties(root);
            self.check(data_files::apply(OPTIONS, &before, after, world));
        }
        let all = world.types().chain(world.component_types());
        all.for_each(|info| self.add_reference_keys(info));
        self.parse_open_tabs();
        self.reapply_unsaved(world);
        Ok(())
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

    /// Applies the unsaved data files again, after the engine has reverted to the files on disk.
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
        let changes = self.files.document.take_changes();
        let (mut data_files, mut is_reshaped) = (Vec::new(), false);
        for &change in &changes {
            match change {
                Change::Children(_) => is_reshaped = true,
                Change::Properties(nut) if self.tree().file(nut) != FileId::SCENE => {
                    data_files.push(self.tree().file(nut))
                }
                Change::Properties(nut) => {
                    let was = self.mirror.nut(nut, world).map(|live| live.name());
                    self.outline += u64::from(was != Some(self.tree().name(nut)));
                }
            }
        }
        data_files.dedup();
        data_files.into_iter().for_each(|file| self.apply_file(file, world));
        self.mirror.sync(&self.files.document, &changes, world);
        self.mirror.take_scripts().iter().for_each(|info| self.add_reference_keys(info));
        if is_reshaped {
            self.outline += 1;
            self.selection.retain(|nut| self.mirror.id(nut).is_some());
        }
    }

    fn apply_file(&mut self, file: FileId, world: &mut World) {
        let found = self.files.disk_files().find(|(it, _)| *it == file && file != FileId::SCENE);
        let Some((_, disk)) = found else { return };
        let now = Arc::clone(self.tree().data(self.files.document.root_of(file)));
        let before = self.applied.insert(file, Arc::clone(&now)).unwrap_or_default();
        self.check(data_files::apply(&disk.path, &before.properties, &now.properties, world));
    }
}
