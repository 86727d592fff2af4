//! Attaches subtrees over several frames. The budgets count nuts and not time, so a level goes live
//! in the same frame on any machine.

use crate::base::{CowBox, ErrorKind, Flag, NutId};
use crate::features::physics::PhysicsNut;
use crate::features::scenes::{SceneInstance, SceneSource, Subtree};
use crate::features::scripting::Preloaded;
use crate::world::{Command, Edit, Entry, Target, World};
use scurry_profiling::zone;
use serde::{Deserialize, Serialize};
use std::mem::swap;
use std::sync::Arc;

/// A subtree within both this size and the budget goes live at the sync point that attaches it.
const MAX_AT_ONCE: usize = 256;

/// The command that attaches a subtree under its target, or in place of its target.
pub(crate) enum Attach {
    Under(Subtree),
    InPlace(Subtree),
}

/// A subtree that is being attached. Its root exists already, and is held dormant.
pub(super) struct Attachment {
    pub progress: Progress,
    /// What is left to commit. After a rollback or a load, it is read again when it is needed.
    subtree: Option<Subtree>,
    preloaded: Preloaded,
}

/// How far an attachment has got.
#[derive(Clone)]
pub(crate) struct Progress {
    pub cursor: Cursor,
    /// The nuts that have been made so far.
    pub instance: SceneInstance,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Cursor {
    pub root: NutId,
    /// The nut that the subtree replaces, or `NONE`.
    old: NutId,
    /// The index of the next change to commit, unless all have been.
    pub next: Option<usize>,
    restored: bool,
    /// How many of the nuts have had their scripts loaded, which starts once all are made.
    #[serde(default, skip_serializing_if = "is_zero")]
    preloaded: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// How much more may be attached in this frame.
struct Budget {
    nuts: usize,
    colliders: usize,
}

impl Progress {
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.cursor == other.cursor && self.instance.nuts.is_same(&other.instance.nuts)
    }
}

impl From<Progress> for Attachment {
    fn from(progress: Progress) -> Self {
        Self { progress, subtree: None, preloaded: Preloaded::default() }
    }
}

impl Attachment {
    fn new(subtree: Subtree, root: NutId, old: NutId) -> Self {
        let cursor = Cursor { root, old, next: Some(0), restored: subtree.restored, preloaded: 0 };
        let nuts = CowBox::new(Vec::with_capacity(subtree.spawns.len()));
        let instance = SceneInstance { source: Arc::clone(&subtree.source), nuts };
        Self { subtree: Some(subtree), ..Progress { cursor, instance }.into() }
    }
}

impl Budget {
    fn unlimited() -> Self {
        Self { nuts: usize::MAX, colliders: usize::MAX }
    }
}

impl Command for Attach {
    fn run(self, world: &mut World, target: NutId, _: &[Entry]) -> NutId {
        let (subtree, parent, old) = match (self, world.tree.parent(target.slot)) {
            (Self::Under(subtree), _) => (subtree, target, NutId::NONE),
            (Self::InPlace(subtree), Some(parent)) => (subtree, world.tree.id(parent), target),
            (Self::InPlace(_), None) => {
                world.report_at(target, ErrorKind::RootIsFixed, &[]);
                return NutId::NONE;
            }
        };
        let at_once = subtree.nut_count() <= MAX_AT_ONCE.min(world.services.options.attach_budget);
        world.begin_attachment(subtree, parent, old, at_once)
    }
}

impl World {
    /// Adds a subtree as the last child of `parent`, all at once however large it is. To spread a
    /// large one over frames, use [`Context::attach`](crate::Context::attach).
    pub fn attach(&mut self, parent: NutId, subtree: Subtree) -> Edit<'_> {
        let root = self.begin_attachment(subtree, parent, NutId::NONE, true);
        self.edit(root)
    }

    /// Attaches a subtree whose first change makes no nut, and stands for the root.
    pub(crate) fn attach_as_root(&mut self, mut subtree: Subtree) {
        self.report_all(subtree.diagnostics.drain(..));
        let mut attachment = Attachment::new(subtree, NutId::ROOT, NutId::NONE);
        self.advance(&mut attachment, &mut Budget::unlimited());
        for child in self.tree.children(NutId::ROOT.slot).collect::<Vec<u32>>() {
            self.wake(child);
        }
        self.resolve_links();
    }

    /// Spends a frame's budgets: on attachments, oldest first, and on their `ready` hooks.
    pub(crate) fn advance_attachments(&mut self) {
        let options = &self.services.options;
        let mut budget = Budget { nuts: options.attach_budget, colliders: options.collider_budget };
        while let Some(mut attachment) = self.streaming_mut().attachments.pop_front() {
            zone!("attach");
            let Cursor { root, next, .. } = attachment.progress.cursor;
            // Its root is gone if anything above it was destroyed.
            if !self.tree.exists(root) {
                continue;
            } else if next.is_none() && self.preload(&mut attachment, &budget) {
                self.streaming_mut().attachments.push_front(attachment);
                break;
            } else if next.is_none() {
                // A frame after the last nut or script, so that this frame has little else to do.
                let first = self.private.lifecycle.unready.len();
                self.go_live(attachment.progress);
                self.defer_ready(root, first);
            } else if self.can_advance(&mut attachment) {
                self.advance(&mut attachment, &mut budget);
                self.streaming_mut().attachments.push_front(attachment);
                break;
            } else {
                // Half a level is worse than none.
                self.destroy(root);
            }
        }
        self.advance_waking();
    }

    /// Loads the level's scripts while the budget lasts. Returns whether there was any to load.
    fn preload(&self, attachment: &mut Attachment, budget: &Budget) -> bool {
        let Attachment { progress: Progress { cursor, instance }, preloaded, .. } = attachment;
        let done = self.preload_scripts(&instance.nuts, cursor.preloaded, preloaded, budget.nuts);
        done.map(|done| cursor.preloaded = done).is_some()
    }

    /// Whether the rest of the subtree is at hand, and still fits under `"Max Nuts"`.
    fn can_advance(&mut self, Attachment { progress, subtree, .. }: &mut Attachment) -> bool {
        let SceneInstance { source, nuts } = &progress.instance;
        if subtree.is_none() {
            let read = self.loader().read_source(SceneSource::clone(source), None, None);
            *subtree = read.map_err(|error| self.report(error)).ok();
            for Subtree { queue, spawns, .. } in subtree.iter_mut() {
                for (&change, &nut) in spawns.iter().zip(nuts.iter()) {
                    queue.changes[change as usize].target = Target::Nut(nut);
                }
            }
        }
        subtree.as_ref().is_some_and(|subtree| {
            self.has_room(subtree.nut_count().saturating_sub(nuts.len()), subtree.root_kind)
        })
    }

    fn begin_attachment(
        &mut self,
        mut subtree: Subtree,
        parent: NutId,
        old: NutId,
        at_once: bool,
    ) -> NutId {
        self.report_all(subtree.diagnostics.drain(..));
        if !self.has_room(subtree.nut_count(), subtree.root_kind) {
            return NutId::NONE;
        }
        subtree.queue.changes[0].target = Target::Nut(parent);
        let root = self.commit(&mut subtree.queue, 0);
        if root == NutId::NONE {
            return root;
        }
        self.snapshot.tree.set(root.slot, Flag::Held, true);
        self.snapshot.tree.set(root.slot, Flag::Restored, subtree.restored);
        let mut attachment = Attachment::new(subtree, root, old);
        attachment.progress.instance.nuts.push(root);
        attachment.progress.cursor.next = Some(1);
        if at_once {
            self.advance(&mut attachment, &mut Budget::unlimited());
            self.go_live(attachment.progress);
        } else {
            self.streaming_mut().attachments.push_back(attachment);
        }
        root
    }

    /// Spawns nuts while the budget lasts.
    fn advance(&mut self, attachment: &mut Attachment, budget: &mut Budget) {
        let Progress { cursor, instance } = &mut attachment.progress;
        let (Some(subtree), Some(next)) = (&mut attachment.subtree, &mut cursor.next) else {
            return;
        };
        swap(&mut self.snapshot.tree.spare_pages, &mut subtree.spare_pages);
        let count_bodies = |world: &Self| world.components.of::<PhysicsNut>().len();
        let (mut bodies, nuts) = (count_bodies(self), &mut *instance.nuts);
        while *next < subtree.queue.changes.len() && budget.nuts > 0 && budget.colliders > 0 {
            let id = self.commit(&mut subtree.queue, *next);
            let is_spawn = subtree.spawns.get(nuts.len()) == Some(&(*next as u32));
            nuts.extend(is_spawn.then_some(id));
            *next += 1;
            if cursor.restored && is_spawn && id != NutId::NONE {
                self.snapshot.tree.set(id.slot, Flag::Restored, true);
            }
            budget.nuts -= usize::from(is_spawn || *next > subtree.first_link);
            let before = std::mem::replace(&mut bodies, count_bodies(self));
            budget.colliders -= bodies - before;
        }
        swap(&mut self.snapshot.tree.spare_pages, &mut subtree.spare_pages);
        // Freed now, or unmapping would delay the page faults of the frame in which it goes live.
        if *next >= subtree.queue.changes.len() {
            (attachment.subtree, cursor.next) = (None, None);
        }
    }

    fn go_live(&mut self, Progress { cursor: Cursor { root, old, .. }, instance }: Progress) {
        zone!("go live");
        if instance.source.has_files() {
            self.scenes_mut().instances.insert(root.slot, instance);
        }
        self.snapshot.tree.set(root.slot, Flag::Held, false);
        self.wake(root.slot);
        if self.tree.exists(old) {
            self.destroy(old);
        }
        self.resolve_links();
    }
}
