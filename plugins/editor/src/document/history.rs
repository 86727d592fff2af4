//! Undo and redo.
//!
//! Every change to a tree is a [`Swap`], which holds what the tree does not. Making one again takes
//! it back, so no command needs an inverse of its own.

use super::tree::{Body, FileId, Key, Tree};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::sync::Arc;

/// Older steps are forgotten.
const MOST_STEPS: usize = 1000;

/// What has changed in a tree, for whoever keeps a picture of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// This nut's properties.
    Properties(Key),
    /// Which children this nut has, or their order.
    Children(Key),
}

pub(super) enum Swap {
    Body(Key, Arc<Body>),
    Children(Key, Vec<Key>),
    /// The number of a file's contents, by which it is known to be as it was saved.
    Revision(FileId, u64),
}

/// What swaps are made on.
#[derive(Default)]
pub(super) struct Contents {
    pub tree: Tree,
    /// By file.
    pub revisions: Vec<u64>,
    pub changes: Vec<Change>,
    /// Counts every swap.
    pub clock: u64,
}

/// What one undo takes back.
struct Step {
    label: String,
    swaps: Vec<Swap>,
}

#[derive(Default)]
pub(super) struct History {
    done: VecDeque<Step>,
    undone: Vec<Step>,
    /// The step that swaps are being added to, and the nuts whose former bodies it has.
    open: Option<(Step, FxHashSet<Key>)>,
}

impl Swap {
    fn make(&mut self, contents: &mut Contents) {
        contents.clock += 1;
        match self {
            Self::Body(nut, body) => {
                contents.tree.swap_body(*nut, body);
                contents.changes.push(Change::Properties(*nut));
            }
            Self::Children(nut, children) => {
                contents.tree.swap_children(*nut, children);
                contents.changes.push(Change::Children(*nut));
            }
            Self::Revision(file, revision) => {
                std::mem::swap(&mut contents.revisions[file.0], revision)
            }
        }
    }

    /// Whether taking it back would change nothing.
    fn is_idle(&self, tree: &Tree) -> bool {
        match self {
            Self::Body(nut, body) => {
                let now: &Body = tree.body(*nut);
                body.properties.iter().eq(&now.properties) && body.comments.0 == now.comments.0
            }
            Self::Children(nut, children) => tree.children(*nut) == children,
            Self::Revision(..) => true,
        }
    }
}

impl Step {
    /// Takes it back, and so turns it into the step that does it again.
    fn reverse(mut self, contents: &mut Contents) -> Self {
        self.swaps.reverse();
        self.swaps.iter_mut().for_each(|swap: &mut Swap| swap.make(contents));
        self
    }
}

impl History {
    /// Makes a swap in a file, as a part of the open step. The first one gives that its label.
    pub fn make(&mut self, label: &str, file: FileId, mut swap: Swap, contents: &mut Contents) {
        let (step, bodies): &mut (Step, FxHashSet<Key>) = (self.open).get_or_insert_with(|| {
            (Step { label: label.into(), swaps: Vec::new() }, Default::default())
        });
        let is_noted = |it: &Swap| matches!(it, Swap::Revision(known, _) if *known == file);
        if !step.swaps.iter().any(is_noted) {
            step.swaps.insert(0, Swap::Revision(file, contents.revisions[file.0]));
        }
        swap.make(contents);
        contents.revisions[file.0] = contents.clock;
        // A drag sets the same nuts in every frame, and only how it found them matters.
        if !matches!(swap, Swap::Body(nut, _) if !bodies.insert(nut)) {
            step.swaps.push(swap);
        }
    }

    /// Ends the open step. One that has come back to where it began is dropped.
    pub fn seal(&mut self, contents: &mut Contents) {
        let Some((step, _)) = self.open.take() else { return };
        if step.swaps.iter().all(|swap: &Swap| swap.is_idle(&contents.tree)) {
            step.reverse(contents);
            return;
        }
        self.undone.clear();
        if self.done.len() == MOST_STEPS {
            self.done.pop_front();
        }
        self.done.push_back(step);
    }

    /// Takes back the open step, and forgets it.
    pub fn abandon(&mut self, contents: &mut Contents) {
        self.open.take().map(|(step, _)| step.reverse(contents));
    }

    pub fn undo(&mut self, contents: &mut Contents) {
        self.seal(contents);
        self.undone.extend(self.done.pop_back().map(|step: Step| step.reverse(contents)));
    }

    pub fn redo(&mut self, contents: &mut Contents) {
        self.seal(contents);
        self.done.extend(self.undone.pop().map(|step: Step| step.reverse(contents)));
    }

    /// The labels of what an undo and a redo would do.
    pub fn labels(&self) -> [Option<&str>; 2] {
        let latest: Option<&Step> = self.open.as_ref().map(|(step, _)| step).or(self.done.back());
        [latest, self.undone.last()].map(|step: Option<&Step>| step.map(|it| it.label.as_str()))
    }
}
