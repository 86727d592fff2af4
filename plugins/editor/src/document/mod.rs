//! The editor's model: scenes, and the *data files* that are edited beside them, such as materials
//! and options.json. One scene is *the* scene, which commands arrange and whose history undoes.
//!
//! A document is plain data, and knows no engine, disk or widget. It holds the files' JSON and not
//! the engine's types, so anything unknown to this build is saved as it was read.
//!
//! A file is edited as a tree or as text, and the two never disagree. Typing brings the tree up to
//! date, and an edit of the tree has the text written anew. While the text does not parse, it is
//! kept as typed and the tree refuses edits.

mod clipboard;
mod command;
mod comments;
mod file_moves;
mod file_paths;
mod history;
mod instances;
mod model_names;
mod overrides;
mod paths;
mod read;
mod references;
mod transaction;
mod tree;
mod write;

#[cfg(test)]
mod tests;

pub use clipboard::CopiedNuts;
pub use command::{Command, Place};
pub use file_moves::FileMoves;
pub use file_paths::{may_name_files, names_file};
pub use history::Change;
pub use overrides::is_overridden;
pub use paths::Paths;
pub use read::plain_text;
pub use tree::{FileId, Key, NutData, Properties, Tree, assign, entry, is_among, stem};
pub use write::one_line;

use history::{Contents, History, Revision, Source};
use instances::InwardPath;
use references::{Reference, ReferenceKeys};
use rustc_hash::FxHashMap;
use scurry::Error;
use std::ops::Deref;
use std::sync::Arc;

/// The saved revision of a file whose contents on disk match none of its revisions.
const NEVER: u64 = u64::MAX;

/// Files, and the history of their edits. [`apply`](Self::apply) is the one way to change them.
#[derive(Default)]
pub struct Document {
    contents: Contents,
    history: History,
    /// Indexed by [`FileId`].
    roots: Vec<Key>,
    /// Each file's revision number when it was last read or saved, or [`NEVER`].
    saved: Vec<u64>,
    /// The parts that have keys, by their parents and their steps.
    parts: FxHashMap<(Key, String), Key>,
    reference_keys: ReferenceKeys,
    /// The references whose targets were removed. Pasting such a target repairs them.
    dangling: Vec<Reference>,
    /// The same for overrides and paths in other scenes.
    orphans: Vec<InwardPath>,
    warnings: Vec<Error>,
}

impl Document {
    /// Starts with a scene. `path` is its file's canonical path, or empty if it has none.
    pub fn new(path: &str, bytes: &[u8]) -> Result<Self, Error> {
        let mut document = Self::default();
        document.add_scene(path, bytes).map(|_| document)
    }

    pub fn add_scene(&mut self, path: &str, bytes: &[u8]) -> Result<FileId, Error> {
        self.add(FileId { index: self.roots.len(), is_scene: true }, path, bytes)
    }

    /// Adds a data file, which holds one JSON object.
    pub fn add_file(&mut self, path: &str, bytes: &[u8]) -> Result<FileId, Error> {
        self.add(FileId { index: self.roots.len(), is_scene: false }, path, bytes)
    }

    fn add(&mut self, file: FileId, path: &str, bytes: &[u8]) -> Result<FileId, Error> {
        let (source, root) = self.contents.tree.read_file(file, path, bytes)?;
        if let Some(error) = source.error {
            return Err(error);
        }
        self.roots.extend(root);
        self.contents.revisions.push(Revision { number: 0, source: Some(Arc::new(source)) });
        self.contents.paths.push(path.into());
        self.saved.push(0);
        Ok(file)
    }

    pub fn tree(&self) -> &Tree {
        &self.contents.tree
    }

    /// The scene that is being edited.
    pub fn scene(&self) -> FileId {
        self.history.scene
    }

    /// Ends the open undo step, and goes on with another scene.
    pub fn set_scene(&mut self, scene: FileId) {
        self.commit();
        self.history.scene = scene;
    }

    /// Each file with its path, which may be empty.
    fn all_files(&self) -> impl Iterator<Item = (FileId, &str)> {
        let files = self.roots.iter().map(|&root| self.tree().file(root));
        files.zip(self.contents.paths.iter().map(String::as_str))
    }

    /// Records where a file has been saved, or with an empty path that it has no place any more.
    pub fn set_path(&mut self, file: FileId, path: &str) {
        self.contents.paths[file.index] = path.into();
    }

    /// The key of the part that is one step below an instance, or below another part.
    pub fn part(&mut self, parent: Key, step: &str) -> Key {
        let tree = &mut self.contents.tree;
        *self.parts.entry((parent, step.into())).or_insert_with(|| tree.add_part(parent, step))
    }

    /// The root of the scene.
    pub fn root(&self) -> Key {
        self.root_of(self.scene())
    }

    pub fn root_of(&self, file: FileId) -> Key {
        self.roots[file.index]
    }

    /// The given nuts that are in the scene with no ancestor among them, in tree order. Never the root.
    pub fn topmost(&self, nuts: &[Key]) -> Vec<Key> {
        self.tree().topmost(self.root(), nuts)
    }

    /// A file's text, as the text editor shows it and a save writes it.
    pub fn text(&self, file: FileId) -> String {
        self.deferred_text(file, self.tree())()
    }

    /// Like `text`, for another thread with a clone of the tree: a large scene outlasts a frame.
    pub fn deferred_text<T: Deref<Target = Tree>>(
        &self,
        file: FileId,
        tree: T,
    ) -> impl FnOnce() -> String + use<T> {
        let (source, root) =
            (self.contents.revisions[file.index].source.clone(), self.root_of(file));
        move || source.map_or_else(|| tree.text(root), |source| source.text.clone())
    }

    pub fn syntax_error(&self, file: FileId) -> Option<&Error> {
        let Source { error, .. } = self.contents.revisions[file.index].source.as_deref()?;
        error.as_ref()
    }

    /// Refuses to edit a file's tree while its text does not parse, since the text would be lost.
    pub fn check_editable(&self, file: FileId) -> Result<(), Error> {
        let rejection = |error| Error::custom(format_args!("mend or undo the text first: {error}"));
        self.syntax_error(file).map(rejection).map_or(Ok(()), Err)
    }

    /// The paths between the nuts of the scene.
    pub fn paths(&self) -> Paths<'_> {
        Paths::new(self.tree(), self.root())
    }

    /// Notes that properties of this name hold the path of a nut, or a list of such paths.
    pub fn add_reference_key(&mut self, key: &str) {
        self.reference_keys.of_values.insert(key.into());
    }

    /// Notes that properties of this name are maps whose keys are the paths of nuts.
    pub fn add_reference_map(&mut self, key: &str) {
        self.reference_keys.of_maps.insert(key.into());
    }

    /// Ends the open undo step. All commands between two calls are undone together.
    pub fn commit(&mut self) {
        self.history.commit(&mut self.contents);
    }

    /// Undoes the open step, and leaves no trace of it in the history.
    pub fn roll_back(&mut self) {
        self.history.roll_back(&mut self.contents);
    }

    pub fn undo(&mut self) {
        self.history.undo(&mut self.contents);
    }

    /// Redoes the last undone step, if nothing has been edited since.
    pub fn redo(&mut self) {
        self.history.redo(&mut self.contents);
    }

    /// The labels of the next undo and the next redo.
    pub fn labels(&self) -> [Option<&str>; 2] {
        self.history.labels()
    }

    /// For the next undo and the next redo: the other scene whose step it would reverse, if any.
    pub fn obstacles(&self) -> [Option<FileId>; 2] {
        self.history.obstacles()
    }

    /// Whether a file is as it was when it was read or [saved](Self::mark_saved).
    pub fn is_saved(&self, file: FileId) -> bool {
        self.contents.revisions[file.index].number == self.saved[file.index]
    }

    /// Records that a file's current state is on disk.
    pub fn mark_saved(&mut self, file: FileId) {
        self.commit();
        self.saved[file.index] = self.contents.revisions[file.index].number;
    }

    /// Records that the disk has contents that no undo or redo would give the file.
    pub fn mark_unsaved(&mut self, file: FileId) {
        self.saved[file.index] = NEVER;
    }

    /// Takes back a file's steps since it was saved, with their effects on other files, as far as
    /// no later step stands in the way.
    pub fn retract_unsaved(&mut self, file: FileId) {
        while self.contents.revisions[file.index].number > self.saved[file.index]
            && self.history.retract(file, &mut self.contents)
        {}
    }

    /// The moves of files that commands, undos and redos have made since the last call.
    pub fn take_moves(&mut self) -> Vec<FileMoves> {
        std::mem::take(&mut self.contents.moves)
    }

    /// A number that grows with every change, an undo included.
    pub fn clock(&self) -> u64 {
        self.contents.clock
    }

    /// The changes since the last call. A change may be listed more than once.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.contents.changes)
    }

    /// A warning for each reference that the commands since the last call have left dangling.
    pub fn take_warnings(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.warnings)
    }
}
