//! What all panels share: the open files, the selection, and their likeness in the world.

use crate::action::Action;
use crate::desk::Desk;
use crate::document::{Body, Change, Clip, Command, FileId, Key, Tree, assign};
use crate::journal::Journal;
use crate::mirror::Mirror;
use crate::selection::Selection;
use crate::sheets;
use rustc_hash::FxHashMap;
use scurry::{Error, Property, PropertyKind, TypeInfo, World};
use scurry_assets::{FileKind, project_files};
use serde_json::Value;
use std::sync::Arc;

pub struct Session {
    pub desk: Desk,
    pub selection: Selection,
    /// The material or the shape that the inspector shows while no nut is selected.
    pub chosen_sheet: Option<String>,
    pub mirror: Mirror,
    pub journal: Journal,
    /// The project's files, sorted.
    pub files: Vec<String>,
    /// What is to be done once the panels are drawn.
    pub requests: Vec<Action>,
    /// The nuts that were cut or copied.
    pub clipboard: Option<Clip>,
    /// Keys are being typed in the text editor. The world does not follow the document meanwhile,
    /// since the engine would report each half-typed path and name.
    pub is_typing: bool,
    /// Counts the changes to the scene's shape, and to the names and types in it.
    pub outline: u64,
    /// What the engine was last given of each sheet.
    enacted: FxHashMap<FileId, Arc<Body>>,
}

/// What is dragged from one panel to another.
pub enum Dragged {
    File(String),
    Nuts(Vec<Key>),
}

impl Session {
    pub fn new(journal: Journal, world: &World) -> Self {
        let mut session = Self {
            desk: Desk::new(world.folder()),
            selection: Selection::default(),
            chosen_sheet: None,
            mirror: Mirror::default(),
            journal,
            files: Vec::new(),
            requests: Vec::new(),
            clipboard: None,
            is_typing: false,
            outline: 0,
            enacted: FxHashMap::default(),
        };
        session.list_files();
        session
    }

    pub fn tree(&self) -> &Tree {
        self.desk.document.tree()
    }

    /// Shows an error, if there is one.
    pub fn check<T>(&self, outcome: Result<T, Error>) -> Option<T> {
        outcome.inspect_err(|error| self.journal.report(error)).ok()
    }

    /// Carries out a command as a part of the open step, and returns the nuts that it made or moved.
    pub fn apply(&mut self, label: &str, command: Command) -> Option<Vec<Key>> {
        let outcome = self.desk.document.apply(label, command);
        self.check(outcome)
    }

    pub fn list_files(&mut self) {
        let listed = project_files(self.desk.folder.path(), &[]).map_err(Error::from);
        self.files = self.check(listed).unwrap_or_default();
    }

    /// The object in a sheet. The engine is taken to have it as the disk does when it is first read.
    pub fn sheet(&mut self, path: &str) -> Result<Key, Error> {
        let root = self.desk.sheet(path)?;
        let tree = self.desk.document.tree();
        self.enacted.entry(tree.file(root)).or_insert_with(|| Arc::clone(tree.body(root)));
        Ok(root)
    }

    /// Gives a file a tab in the text editor, and returns its place among the tabs.
    pub fn open_tab(&mut self, path: &str) -> Result<usize, Error> {
        self.desk.open_tab(path).inspect(|_| self.read_tabs_as_sheets())
    }

    /// Has the materials and shapes that have tabs join the document, so that what is typed in them
    /// is in force. One that does not parse on disk stays plain text.
    pub fn read_tabs_as_sheets(&mut self) {
        for path in self.desk.tabs().to_vec() {
            if matches!(FileKind::of(&path), FileKind::Material | FileKind::Shape) {
                self.sheet(&path).ok();
            }
        }
    }

    /// Sets a value in a sheet, unless the engine refuses it.
    pub fn set_in_sheet(
        &mut self,
        path: &str,
        address: Vec<String>,
        value: Option<Value>,
        world: &mut World,
    ) -> Result<(), Error> {
        let nut = self.sheet(path)?;
        self.desk.document.check_editable(self.tree().file(nut))?;
        let mut after = self.tree().properties(nut).clone();
        assign(&mut after, &address, value.clone());
        sheets::enact(path, self.tree().properties(nut), &after, world)?;
        let label = format!("Set {}", address.join("."));
        self.desk.document.apply(&label, Command::Set { nut, address, value }).map(drop)
    }

    /// Has `open` put another document on the desk, and takes back what the former one had changed.
    pub fn replace_document(
        &mut self,
        world: &mut World,
        open: impl FnOnce(&mut Desk) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let options =
            self.sheet(sheets::OPTIONS).ok().map(|root| self.tree().properties(root).clone());
        open(&mut self.desk)?;
        (self.selection, self.outline) = (Selection::default(), self.outline + 1);
        self.clipboard.iter_mut().for_each(Clip::detach);
        self.enacted.clear();
        self.mirror.clear(world);
        world.revert_resources();
        world.forget_errors();
        if let (Some(before), Ok(root)) = (options, self.sheet(sheets::OPTIONS)) {
            self.check(sheets::enact(
                sheets::OPTIONS,
                &before,
                self.tree().properties(root),
                world,
            ));
        }
        let all = world.types().chain(world.component_types());
        all.for_each(|info| self.learn(info));
        self.read_tabs_as_sheets();
        self.restore_sheets(world);
        Ok(())
    }

    /// Notes which of a type's properties hold the path of a nut, at any depth.
    fn learn(&mut self, info: &TypeInfo) {
        let mut due: Vec<&Property> = info.properties().iter().collect();
        while let Some(property) = due.pop() {
            if property.kind == PropertyKind::Nut {
                self.desk.document.add_reference_key(&property.name);
            }
            due.extend(&property.fields);
        }
    }

    /// Gives the engine the unsaved sheets again, after it has gone back to the files.
    pub fn restore_sheets(&mut self, world: &mut World) {
        let unsaved =
            self.desk.files().map(|(file, _)| file).filter(|it| !self.desk.document.is_saved(*it));
        Vec::from_iter(unsaved).into_iter().for_each(|file| self.enact(file, world));
    }

    /// Brings the editor's world and the selection up to date with the document.
    pub fn follow(&mut self, world: &mut World) {
        if self.is_typing {
            return;
        }
        self.desk.document.take_warnings().iter().for_each(|it| self.journal.report(it));
        let changes = self.desk.document.take_changes();
        let (mut sheets, mut is_reshaped) = (Vec::new(), false);
        for &change in &changes {
            match change {
                Change::Children(_) => is_reshaped = true,
                Change::Properties(nut) if self.tree().file(nut) != FileId::SCENE => {
                    sheets.push(self.tree().file(nut))
                }
                Change::Properties(nut) => {
                    let was = self.mirror.nut(nut, world).map(|live| live.name());
                    self.outline += u64::from(was != Some(self.tree().name(nut)));
                }
            }
        }
        sheets.dedup();
        sheets.into_iter().for_each(|file| self.enact(file, world));
        self.mirror.follow(&self.desk.document, &changes, world);
        self.mirror.take_scripts().iter().for_each(|info| self.learn(info));
        if is_reshaped {
            self.outline += 1;
            self.selection.retain(|nut| self.mirror.id(nut).is_some());
        }
    }

    fn enact(&mut self, file: FileId, world: &mut World) {
        let Some((_, link)) =
            self.desk.files().find(|(it, _)| *it == file && file != FileId::SCENE)
        else {
            return;
        };
        let now = Arc::clone(self.tree().body(self.desk.document.root_of(file)));
        let before = self.enacted.insert(file, Arc::clone(&now)).unwrap_or_default();
        self.check(sheets::enact(&link.path, &before.properties, &now.properties, world));
    }
}
