//! Undo and redo.
//!
//! Every change to a tree is a [`Swap`], which exchanges its own value with the tree's. Applying a
//! swap again undoes it, so no command needs an inverse of its own.

use super::tree::{FileId, Key, NutData, Tree};
use rustc_hash::FxHashSet;
use scurry::Error;
use std::collections::VecDeque;
use std::sync::Arc;

/// Older undo steps are dropped.
const MAX_STEPS: usize = 1000;

/// A change notification, for views of the tree such as the mirror.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// This nut's properties.
    Properties(Key),
    /// Which children this nut has, or their order.
    Children(Key),
}

pub(super) enum Swap {
    NutData(Key, Arc<NutData>),
    Children(Key, Vec<Key>),
    Revision(FileId, Revision),
}

/// One state of a file.
#[derive(Clone, Default)]
pub(super) struct Revision {
    /// Unique among the file's states, so it tells whether the file is as it was saved.
    pub number: u64,
    /// The text that was read or typed. `None` after an edit of the tree.
    pub source: Option<Arc<Source>>,
}

/// A file's exact text.
pub(super) struct Source {
    pub text: String,
    /// The text's syntax error. The tree is then from the last text that parsed.
    pub error: Option<Error>,
}

/// The state that swaps act on.
#[derive(Default)]
pub(super) struct Contents {
    pub tree: Tree,
    /// Indexed by [`FileId`].
    pub revisions: Vec<Revision>,
    pub changes: Vec<Change>,
    /// Counts every swap.
    pub clock: u64,
}

/// One undo step.
struct Step {
    label: String,
    swaps: Vec<Swap>,
}

#[derive(Default)]
pub(super) struct History {
    done: VecDeque<Step>,
    undone: Vec<Step>,
    /// The open step, which swaps are added to, and the nuts whose former data it already holds.
    open: Option<(Step, FxHashSet<Key>)>,
}

impl Swap {
    fn make(&mut self, contents: &mut Contents) {
        contents.clock += 1;
        match self {
            Self::NutData(nut, data) => {
                contents.tree.swap_data(*nut, data);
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

    /// Whether undoing the swap would change nothing.
    fn is_no_op(&self, Contents { tree, revisions, .. }: &Contents) -> bool {
        match self {
            Self::NutData(nut, data) => data.is_same(tree.data(*nut)),
            Self::Children(nut, children) => tree.children(*nut) == children,
            Self::Revision(file, former) => revisions[file.0].source.as_ref().is_none_or(|now| {
                former.source.as_ref().is_some_and(|former| former.text == now.text)
            }),
        }
    }
}

impl Step {
    /// Undoes the step, which turns it into its own redo step.
    fn reverse(mut self, contents: &mut Contents) -> Self {
        self.swaps.reverse();
        self.swaps.iter_mut().for_each(|swap| swap.make(contents));
        self
    }
}

impl History {
    /// Applies a swap within the open step. The first swap gives the step its label.
    pub fn make(&mut self, label: &str, file: FileId, mut swap: Swap, contents: &mut Contents) {
        self.revise(label, file, None, contents);
        swap.make(contents);
        let (step, nut_data) = self.open_step(label);
        // A drag sets the same nuts in every frame, and undo needs only their first values.
        if !matches!(swap, Swap::NutData(nut, _) if !nut_data.insert(nut)) {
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

    /// Ends the open step. A step with no net effect is dropped.
    pub fn commit(&mut self, contents: &mut Contents) {
        let Some((step, _)) = self.open.take() else { return };
        if step.swaps.iter().all(|swap| swap.is_no_op(contents)) {
            step.reverse(contents);
            return;
        }
        self.undone.clear();
        if self.done.len() == MAX_STEPS {
            self.done.pop_front();
        }
        self.done.push_back(step);
    }

    /// Undoes the open step, and forgets it.
    pub fn roll_back(&mut self, contents: &mut Contents) {
        self.open.take().map(|(step, _)| step.reverse(contents));
    }

    pub fn undo(&mut self, contents: &mut Contents) {
        self.commit(contents);
        self.undone.extend(self.done.pop_back().map(|step| step.reverse(contents)));
    }

    pub fn redo(&mut self, contents: &mut Contents) {
        self.commit(contents);
        self.done.extend(self.undone.pop().map(|step| step.reverse(contents)));
    }

    /// The labels of the next undo and the next redo.
    pub fn labels(&self) -> [Option<&str>; 2] {
        let latest = self.open.as_ref().map(|(step, _)| step).or(self.done.back());
        [latest, self.undone.last()].map(|step| step.map(|it| it.label.as_str()))
    }
}
