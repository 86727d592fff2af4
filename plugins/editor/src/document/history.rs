//! Undo and redo.
//!
//! Every change to a tree is a [`Swap`], which holds what the tree does not. Making one again takes
//! it back, so no command needs an inverse of its own.

use super::tree::{Body, FileId, Key, Tree};
use rustc_hash::FxHashSet;
use scurry::Error;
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
    Revision(FileId, Revision),
}

/// One state of a file.
#[derive(Clone, Default)]
pub(super) struct Revision {
    /// No other state of the file has this number, so it tells whether the file is as it was saved.
    pub number: u64,
    /// The text that was read or typed. An edit of the tree outdates it, and leaves none.
    pub source: Option<Arc<Source>>,
}

/// A file's exact text.
pub(super) struct Source {
    pub text: String,
    /// Why the text does not parse. The tree is then that of the last text that did.
    pub error: Option<Error>,
}

/// What swaps are made on.
#[derive(Default)]
pub(super) struct Contents {
    pub tree: Tree,
    /// By file.
    pub revisions: Vec<Revision>,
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
    fn is_idle(&self, Contents { tree, revisions, .. }: &Contents) -> bool {
        match self {
            Self::Body(nut, body) => body.is_same(tree.body(*nut)),
            Self::Children(nut, children) => tree.children(*nut) == children,
            Self::Revision(file, former) => revisions[file.0].source.as_ref().is_none_or(|now| {
                former.source.as_ref().is_some_and(|former| former.text == now.text)
            }),
        }
    }
}

impl Step {
    /// Takes it back, and so turns it into the step that does it again.
    fn reverse(mut self, contents: &mut Contents) -> Self {
        self.swaps.reverse();
        self.swaps.iter_mut().for_each(|swap| swap.make(contents));
        self
    }
}

impl History {
    /// Makes a swap in a file, as a part of the open step. The first one gives that its label.
    pub fn make(&mut self, label: &str, file: FileId, mut swap: Swap, contents: &mut Contents) {
        self.revise(label, file, None, contents);
        swap.make(contents);
        let (step, bodies) = self.open_step(label);
        // A drag sets the same nuts in every frame, and only how it found them matters.
        if !matches!(swap, Swap::Body(nut, _) if !bodies.insert(nut)) {
            step.swaps.push(swap);
        }
    }

    /// Gives a file a new revision, as a part of the open step.
    pub fn revise(
        &mut self,
        label: &str,
        file: FileId,
        source: Option<Source>,
        contents: &mut Contents,
    ) {
        contents.clock += 1;
        let revision = Revision { number: contents.clock, source: source.map(Arc::new) };
        let former = std::mem::replace(&mut contents.revisions[file.0], revision);
        let (step, _) = self.open_step(label);
        if !step.swaps.iter().any(|it| matches!(it, Swap::Revision(known, _) if *known == file)) {
            step.swaps.insert(0, Swap::Revision(file, former));
        }
    }

    fn open_step(&mut self, label: &str) -> &mut (Step, FxHashSet<Key>) {
        let step = || (Step { label: label.into(), swaps: Vec::new() }, FxHashSet::default());
        self.open.get_or_insert_with(step)
    }

    /// Ends the open step. One that has come back to where it began is dropped.
    pub fn seal(&mut self, contents: &mut Contents) {
        let Some((step, _)) = self.open.take() else { return };
        if step.swaps.iter().all(|swap| swap.is_idle(contents)) {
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
        self.undone.extend(self.done.pop_back().map(|step| step.reverse(contents)));
    }

    pub fn redo(&mut self, contents: &mut Contents) {
        self.seal(contents);
        self.done.extend(self.undone.pop().map(|step| step.reverse(contents)));
    }

    /// The labels of what an undo and a redo would do.
    pub fn labels(&self) -> [Option<&str>; 2] {
        let latest = self.open.as_ref().map(|(step, _)| step).or(self.done.back());
        [latest, self.undone.last()].map(|step| step.map(|it| it.label.as_str()))
    }
}
