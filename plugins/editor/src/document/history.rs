//! Undo and redo.
//!
//! Every change to a tree is a [`Swap`], which exchanges its own value with the tree's. Applying a
//! swap again undoes it, so no command needs an inverse of its own.
//!
//! Each scene has its own history, yet materials, settings and prefabs can be edited from any. So
//! all steps are in one list, each with the scene that it belongs to. Steps that changed no common
//! file can be undone in any order. Otherwise the later one is undone first, whoever's it is.

use super::file_moves::FileMoves;
use super::tree::{FileId, Key, NutData, Tree};
use rustc_hash::FxHashSet;
use scurry::Error;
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
    /// Moves files, and becomes the moves that take them back.
    Moves(FileMoves),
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
    /// Each file's canonical path, which is empty until it has one. Indexed by [`FileId`].
    pub paths: Vec<String>,
    pub changes: Vec<Change>,
    /// The moves that the disk has yet to follow.
    pub moves: Vec<FileMoves>,
    /// Counts every swap.
    pub clock: u64,
}

/// One undo step.
struct Step {
    label: String,
    /// The scene in whose history the step is.
    scene: FileId,
    swaps: Vec<Swap>,
}

#[derive(Default)]
pub(super) struct History {
    /// The scene that is being edited.
    pub scene: FileId,
    done: Vec<Step>,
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
                std::mem::swap(&mut contents.revisions[file.index], revision)
            }
            Self::Moves(moves) => {
                for path in &mut contents.paths {
                    moves.destination(path).into_iter().for_each(|to| *path = to.into());
                }
                contents.moves.push(std::mem::replace(moves, moves.reversed()));
            }
        }
    }

    /// Whether undoing the swap would change nothing.
    fn is_no_op(&self, Contents { tree, revisions, .. }: &Contents) -> bool {
        match self {
            Self::NutData(nut, data) => data.is_same(tree.data(*nut)),
            Self::Children(nut, children) => tree.children(*nut) == children,
            Self::Revision(file, former) => {
                revisions[file.index].source.as_ref().is_none_or(|now| {
                    former.source.as_ref().is_some_and(|former| former.text == now.text)
                })
            }
            Self::Moves(_) => false,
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

    /// The files that the step changes. Their revisions come before all other swaps, or after.
    fn files(&self) -> impl Iterator<Item = FileId> {
        let file =
            |swap: &Swap| if let Swap::Revision(file, _) = swap { Some(*file) } else { None };
        self.swaps.iter().map_while(file).chain(self.swaps.iter().rev().map_while(file))
    }

    fn changes(&self, file: FileId) -> bool {
        self.files().any(|it| it == file)
    }

    /// A move is the last swap to be made in its step.
    fn moves_files(&self) -> bool {
        [self.swaps.first(), self.swaps.last()].iter().any(|it| matches!(it, Some(Swap::Moves(_))))
    }

    /// Whether the order of two steps matters. Any step may name a file that another one moves.
    fn overlaps(&self, other: &Self) -> bool {
        self.moves_files() || other.moves_files() || self.files().any(|file| other.changes(file))
    }
}

/// The index of the step to reverse next for a scene: its last, unless a later one overlaps that.
fn next_of(scene: FileId, steps: &[Step]) -> Option<usize> {
    let own = steps.iter().rposition(|step| step.scene == scene || step.changes(scene))?;
    let follow =
        |at: usize, later: usize| if steps[later].overlaps(&steps[at]) { later } else { at };
    Some((own + 1..steps.len()).fold(own, follow))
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

    /// Ends the open step with a move of files.
    pub fn move_files(&mut self, label: &str, moves: FileMoves, contents: &mut Contents) {
        let mut swap = Swap::Moves(moves);
        swap.make(contents);
        self.open_step(label).0.swaps.push(swap);
        self.commit(contents);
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
        let former = std::mem::replace(&mut contents.revisions[file.index], revision);
        let (step, _) = self.open_step(label);
        if !step.swaps.iter().any(|it| matches!(it, Swap::Revision(known, _) if *known == file)) {
            step.swaps.insert(0, Swap::Revision(file, former));
        }
    }

    fn open_step(&mut self, label: &str) -> &mut (Step, FxHashSet<Key>) {
        let step = || Step { label: label.into(), scene: self.scene, swaps: Vec::new() };
        self.open.get_or_insert_with(|| (step(), FxHashSet::default()))
    }

    /// Ends the open step. A step with no net effect is dropped.
    pub fn commit(&mut self, contents: &mut Contents) {
        let Some((mut step, _)) = self.open.take() else { return };
        if step.swaps.iter().all(|swap| swap.is_no_op(contents)) {
            step.reverse(contents);
            return;
        }
        // A scene that is reloaded or typed in while another is shown keeps that step as its own.
        let only = step.files().next().filter(|first| step.files().all(|it| it == *first));
        step.scene = only.filter(|it| it.is_scene && !step.moves_files()).unwrap_or(step.scene);
        self.forget_redos_of(&step);
        if self.done.len() == MAX_STEPS {
            self.done.remove(0);
        }
        self.done.push(step);
    }

    /// Drops the undone steps that a new step replaces, and those that were built on them.
    fn forget_redos_of(&mut self, new: &Step) {
        let mut dropped = Vec::new();
        for at in (0..self.undone.len()).rev() {
            let step = &self.undone[at];
            if step.scene == new.scene || dropped.iter().chain([new]).any(|it| it.overlaps(step)) {
                dropped.push(self.undone.remove(at));
            }
        }
    }

    /// Undoes the open step, and forgets it.
    pub fn roll_back(&mut self, contents: &mut Contents) {
        self.open.take().map(|(step, _)| step.reverse(contents));
    }

    pub fn undo(&mut self, contents: &mut Contents) {
        self.commit(contents);
        let step = next_of(self.scene, &self.done).map(|at| self.done.remove(at));
        self.undone.extend(step.map(|it| Step { scene: self.scene, ..it.reverse(contents) }));
    }

    pub fn redo(&mut self, contents: &mut Contents) {
        self.commit(contents);
        let step = next_of(self.scene, &self.undone).map(|at| self.undone.remove(at));
        self.done.extend(step.map(|step| step.reverse(contents)));
    }

    /// Undoes and forgets the last step that changed a file. Returns false if there is none, or if
    /// that would move files or undo another step first.
    pub fn retract(&mut self, file: FileId, contents: &mut Contents) -> bool {
        self.commit(contents);
        let Some(at) = self.done.iter().rposition(|step| step.changes(file)) else { return false };
        let is_free = !self.done[at].moves_files()
            && !self.done[at + 1..].iter().any(|later| later.overlaps(&self.done[at]));
        if is_free {
            let step = self.done.remove(at).reverse(contents);
            self.forget_redos_of(&step);
        }
        is_free
    }

    /// The scenes whose steps the next undo and the next redo must reverse first, if they must.
    pub fn obstacles(&self) -> [Option<FileId>; 2] {
        [&self.done, &self.undone].map(|steps| {
            let step = &steps[next_of(self.scene, steps)?];
            (step.scene != self.scene && !step.changes(self.scene)).then_some(step.scene)
        })
    }

    /// The labels of the next undo and the next redo.
    pub fn labels(&self) -> [Option<&str>; 2] {
        let [done, undone] =
            [&self.done, &self.undone].map(|steps| next_of(self.scene, steps).map(|at| &steps[at]));
        let latest = self.open.as_ref().map(|(step, _)| step).or(done);
        [latest, undone].map(|step| step.map(|it| it.label.as_str()))
    }
}
