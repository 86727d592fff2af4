//! The editor's model: a scene, and the *data files* that are edited beside it, such as materials
//! and options.json. They share one undo history.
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
mod history;
mod paths;
mod read;
mod references;
mod tree;
mod write;

#[cfg(test)]
mod tests;

pub use clipboard::CopiedNuts;
pub use command::{Command, Place};
pub use history::Change;
pub use paths::Paths;
pub use read::plain_text;
pub use tree::{FileId, Key, NutData, Properties, Tree, assign, entry, stem};
pub use write::one_line;

use history::{Contents, History, Revision, Source};
use references::{Reference, ReferenceKeys};
use scurry::Error;
use std::ops::Deref;
use std::sync::Arc;

/// Files, and the history of their edits. [`apply`](Self::apply) is the one way to change them.
#[derive(Default)]
pub struct Document {
    contents: Contents,
    history: History,
    /// Indexed by [`FileId`].
    roots: Vec<Key>,
    /// Each file's revision number when it was last read or saved.
    saved: Vec<u64>,
    reference_keys: ReferenceKeys,
    /// The references whose targets were removed. Pasting such a target repairs them.
    dangling: Vec<Reference>,
    warnings: Vec<Error>,
}

impl Document {
    /// Parses a scene. `name` is the file's name in errors.
    pub fn new(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let mut document = Self::default();
        document.add_file(name, bytes).map(|_| document)
    }

    /// Adds a file that holds one JSON object.
    pub fn add_file(&mut self, name: &str, bytes: &[u8]) -> Result<FileId, Error> {
        let file = FileId(self.roots.len());
        let (source, root) = self.contents.tree.read_file(file, name, bytes)?;
        if let Some(error) = source.error {
            return Err(error);
        }
        self.roots.extend(root);
        self.contents.revisions.push(Revision { number: 0, source: Some(Arc::new(source)) });
        self.saved.push(0);
        Ok(file)
    }

    pub fn tree(&self) -> &Tree {
        &self.contents.tree
    }

    /// The root of the scene.
    pub fn root(&self) -> Key {
        self.root_of(FileId::SCENE)
    }

    pub fn root_of(&self, file: FileId) -> Key {
        self.roots[file.0]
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
        let (source, root) = (self.contents.revisions[file.0].source.clone(), self.root_of(file));
        move || source.map_or_else(|| tree.text(root), |source| source.text.clone())
    }

    pub fn syntax_error(&self, file: FileId) -> Option<&Error> {
        let Source { error, .. } = self.contents.revisions[file.0].source.as_deref()?;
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

    /// Notes that properties of this name hold the path of a nut.
    pub fn add_reference_key(&mut self, key: &str) {
        if !self.reference_keys.contains(key) {
            self.reference_keys.insert(key.into());
        }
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

    /// Whether a file is as it was when it was read or [saved](Self::mark_saved).
    pub fn is_saved(&self, file: FileId) -> bool {
        self.contents.revisions[file.0].number == self.saved[file.0]
    }

    /// Records that a file's current state is on disk.
    pub fn mark_saved(&mut self, file: FileId) {
        self.commit();
        self.saved[file.0] = self.contents.revisions[file.0].number;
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
