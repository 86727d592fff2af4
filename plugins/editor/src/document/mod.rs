//! What is being edited: a scene, and the other JSON files that are edited beside it, such as
//! materials and options.json. They share one history.
//!
//! This is plain data, and knows no engine, disk or widget. It holds what the files say and not
//! what the engine makes of it, so whatever this build does not know is saved as it was read.
//!
//! A file is edited as a tree or as text, and the two never disagree. Typing brings the tree up to
//! date, and an edit of the tree has the text written anew. While the text does not parse, it is
//! kept as typed and the tree refuses edits.

mod clip;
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

pub use clip::Clip;
pub use command::{Command, Place};
pub use history::Change;
pub use paths::Paths;
pub use read::plain_text;
pub use tree::{Body, FileId, Key, Properties, Tree, assign, entry, stem};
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
    /// By file.
    roots: Vec<Key>,
    /// The revision at which each file was last as it is on disk.
    saved: Vec<u64>,
    reference_keys: ReferenceKeys,
    /// The references whose nuts were removed. Pasting such a nut mends them.
    severed: Vec<Reference>,
    warnings: Vec<Error>,
}

impl Document {
    /// A document of the scene with these contents. An error calls it by `name`.
    pub fn new(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let mut document = Self::default();
        document.add_file(name, bytes).map(|_| document)
    }

    /// Adds a file that is one object.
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

    /// The nuts of all its files.
    pub fn tree(&self) -> &Tree {
        &self.contents.tree
    }

    /// The root of the scene.
    pub fn root(&self) -> Key {
        self.root_of(FileId::SCENE)
    }

    /// The object that a file is.
    pub fn root_of(&self, file: FileId) -> Key {
        self.roots[file.0]
    }

    /// What the text editor shows of a file, and what a save writes.
    pub fn text(&self, file: FileId) -> String {
        self.deferred_text(file, self.tree())()
    }

    /// Likewise, for another thread that has a clone of the tree: writing a large scene takes
    /// longer than a frame.
    pub fn deferred_text<T: Deref<Target = Tree>>(
        &self,
        file: FileId,
        tree: T,
    ) -> impl FnOnce() -> String + use<T> {
        let (source, root) = (self.contents.revisions[file.0].source.clone(), self.root_of(file));
        move || source.map_or_else(|| tree.text(root), |source| source.text.clone())
    }

    /// Why a file's text does not parse, if it does not.
    pub fn syntax_error(&self, file: FileId) -> Option<&Error> {
        let Source { error, .. } = self.contents.revisions[file.0].source.as_deref()?;
        error.as_ref()
    }

    /// Refuses a file whose tree cannot be edited, as that would write over text that does not parse.
    pub fn check_editable(&self, file: FileId) -> Result<(), Error> {
        let refusal = |error| Error::custom(format_args!("mend or undo the text first: {error}"));
        self.syntax_error(file).map(refusal).map_or(Ok(()), Err)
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

    /// Ends the open step, so that the next command starts another. All between two calls is one.
    pub fn seal(&mut self) {
        self.history.seal(&mut self.contents);
    }

    /// Takes back the open step, as if it had never been made.
    pub fn abandon(&mut self) {
        self.history.abandon(&mut self.contents);
    }

    /// Takes back the latest step, if there is one.
    pub fn undo(&mut self) {
        self.history.undo(&mut self.contents);
    }

    /// Makes the step again that was last taken back, if nothing has been edited since.
    pub fn redo(&mut self) {
        self.history.redo(&mut self.contents);
    }

    /// The labels of the steps that an undo and a redo would be of.
    pub fn labels(&self) -> [Option<&str>; 2] {
        self.history.labels()
    }

    /// Whether a file is as it was when it was read or [saved](Self::mark_saved).
    pub fn is_saved(&self, file: FileId) -> bool {
        self.contents.revisions[file.0].number == self.saved[file.0]
    }

    /// Notes that the disk has a file as it is now.
    pub fn mark_saved(&mut self, file: FileId) {
        self.seal();
        self.saved[file.0] = self.contents.revisions[file.0].number;
    }

    /// A number that grows with every change, an undo included.
    pub fn clock(&self) -> u64 {
        self.contents.clock
    }

    /// What has changed since the last call. A change may be listed more than once.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.contents.changes)
    }

    /// What the commands since the last call have broken: a warning for each path left without a nut.
    pub fn take_warnings(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.warnings)
    }
}
