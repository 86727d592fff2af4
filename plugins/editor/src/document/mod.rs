//! What is being edited: a scene, and the other JSON files that are edited beside it, such as
//! materials and options.json. They share one history.
//!
//! This is plain data, and knows no engine, disk or widget. It holds what the files say and not
//! what the engine makes of it, so whatever this build does not know is saved as it was read.

mod command;
mod comments;
mod history;
mod read;
mod references;
mod tree;
mod write;

#[cfg(test)]
mod tests;

pub use command::{Command, Place};
pub use history::Change;
pub use references::Paths;
pub use tree::{Body, FileId, Key, Properties, Tree, assign, entry, stem};
pub use write::one_line;

use history::{Contents, History};
use rustc_hash::FxHashSet;
use scurry::Error;

/// Files, and the history of their edits. [`apply`](Self::apply) is the one way to change them.
#[derive(Default)]
pub struct Document {
    contents: Contents,
    history: History,
    /// By file.
    roots: Vec<Key>,
    /// The revision at which each file was last as it is on disk.
    saved: Vec<u64>,
    /// The names of the properties that are known to hold the path of a nut.
    reference_keys: FxHashSet<String>,
}

impl Document {
    /// A document of the scene with these contents. An error calls it by `name`.
    pub fn new(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let mut document: Self = Self::default();
        document.add_file(name, bytes).map(|_| document)
    }

    /// Adds a file that is one object.
    pub fn add_file(&mut self, name: &str, bytes: &[u8]) -> Result<FileId, Error> {
        let file: FileId = FileId(self.roots.len());
        let root: Key = self.read(file, name, bytes)?;
        self.roots.push(root);
        self.contents.revisions.push(0);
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

    /// What a save of a file writes.
    pub fn text(&self, file: FileId) -> String {
        self.tree().text(self.root_of(file))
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
        self.contents.revisions[file.0] == self.saved[file.0]
    }

    /// Notes that the disk has a file as it is now.
    pub fn mark_saved(&mut self, file: FileId) {
        self.seal();
        self.saved[file.0] = self.contents.revisions[file.0];
    }

    /// A number that grows with every change, an undo included.
    pub fn clock(&self) -> u64 {
        self.contents.clock
    }

    /// What has changed since the last call. A change may be listed more than once.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.contents.changes)
    }

    fn read(&mut self, file: FileId, name: &str, bytes: &[u8]) -> Result<Key, Error> {
        match self.contents.tree.read(file, name, bytes)?[..] {
            [root] => Ok(root),
            _ => Err(Error::custom("expected one object, in braces").in_file(name, None)),
        }
    }
}
