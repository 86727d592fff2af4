//! Attaches subtrees over several frames. The budgets count nuts and not time, so a level goes live
//! in the same frame on any machine.

use super::Streaming;
use crate::base::{ErrorKind, Flag, NutId};
use crate::features::physics::PhysicsNut;
use crate::features::scenes::Subtree;
use crate::world::{Command, Edit, Entry, Target, World};
use scurry_profiling::zone;
use std::mem::swap;

/// A subtree within both this size and the budget goes live at the sync point that attaches it.
const MAX_AT_ONCE: usize = 256;

/// The command that attaches a subtree under its target, or in place of its target.
pub(crate) enum Attach {
    Under(Subtree),
    InPlace(Subtree),
}

/// A subtree that is being attached. Its root exists already, and is held dormant.
pub(super) struct Attachment {
    subtree: Subtree,
    pub root: NutId,
    /// The nut that the subtree replaces, or `NONE`.
    pub old: NutId,
    /// The index of the next change to commit.
    pub next: usize,
    /// The number of nuts that are still to be spawned.
    pub nuts_left: usize,
}

/// How much more may be attached in this frame.
struct Budget {
    nuts: usize,
    colliders: usize,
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
        let nuts_left = subtree.nut_count();
        let mut attachment =
            Attachment { subtree, root: NutId::ROOT, old: NutId::NONE, next: 0, nuts_left };
        self.advance(&mut attachment, &mut Budget { nuts: usize::MAX, colliders: usize::MAX });
        for child in self.tree.children(NutId::ROOT.slot).collect::<Vec<u32>>() {
            self.wake(child);
        }
        self.resolve_links();
    }

    /// Spends a frame's budgets: on attachments, oldest first, and on the backlog of `ready` hooks.
    pub(crate) fn advance_attachments(&mut self) {
        let options = &self.services.options;
        let mut budget = Budget { nuts: options.attach_budget, colliders: options.collider_budget };
        while let Some(mut attachment) =
            self.snapshot.features.of_mut::<Streaming>().attachments.pop_front()
        {
            zone!("attach");
            // Its root is gone if anything above it was destroyed.
            if !self.tree.exists(attachment.root) {
                continue;
            }
            // Other spawns may have used up `"Max Nuts"`, and half a level is worse than none.
            if !self.has_room(attachment.nuts_left, attachment.subtree.root_kind) {
                self.destroy(attachment.root);
                continue;
            }
            if !self.advance(&mut attachment, &mut budget) {
                self.snapshot.features.of_mut::<Streaming>().attachments.push_front(attachment);
                break;
            }
            let first = self.private.lifecycle.unready.len();
            self.go_live(&attachment);
            self.defer_ready(first);
        }
        let mut ready_budget = self.services.options.ready_budget;
        while ready_budget > 0
            && let Some(id) = self.private.lifecycle.backlog.pop_front()
        {
            if self.tree.exists(id) && !self.tree.has(id.slot, Flag::Readied) {
                self.private.lifecycle.unready.push(id);
                ready_budget -= 1;
            }
        }
    }

    /// Moves the unready nuts from `first` on, which are in tree order, to the backlog.
    ///
    /// A body is simulated from now on, so bodies go first, each after its descendants.
    fn defer_ready(&mut self, first: usize) {
        let (mut early, mut late) = (Vec::new(), Vec::new());
        let mut body_depth = None;
        for &id in &self.private.lifecycle.unready[first..] {
            let depth = self.tree.depth(id.slot);
            let is_body = self.components.of::<PhysicsNut>().contains(id.slot);
            body_depth = body_depth.filter(|&above| above < depth).or(is_body.then_some(depth));
            if body_depth.is_some() { &mut early } else { &mut late }.push(id);
        }
        let lifecycle = &mut self.private.lifecycle;
        lifecycle.unready.truncate(first);
        lifecycle.backlog.extend(early.into_iter().rev().chain(late.into_iter().rev()));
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
        let nuts_left = subtree.nut_count() - 1;
        let mut attachment = Attachment { subtree, root, old, next: 1, nuts_left };
        if at_once {
            self.advance(&mut attachment, &mut Budget { nuts: usize::MAX, colliders: usize::MAX });
            self.go_live(&attachment);
        } else {
            self.snapshot.features.of_mut::<Streaming>().attachments.push_back(attachment);
        }
        root
    }

    /// Spawns nuts while the budget lasts. Returns true only if all existed before the call, so
    /// that the frame in which a level goes live has little else to do.
    fn advance(&mut self, attachment: &mut Attachment, budget: &mut Budget) -> bool {
        let Attachment { subtree, next, nuts_left, .. } = attachment;
        let was_complete = *next >= subtree.queue.changes.len();
        swap(&mut self.snapshot.tree.spare_pages, &mut subtree.spare_pages);
        let count_bodies = |world: &Self| world.components.of::<PhysicsNut>().dense().len();
        let mut bodies = count_bodies(self);
        while *next < subtree.queue.changes.len() && budget.nuts > 0 && budget.colliders > 0 {
            let nuts = self.nut_count();
            let id = self.commit(&mut subtree.queue, *next);
            *next += 1;
            if subtree.restored && id != NutId::NONE {
                self.snapshot.tree.set(id.slot, Flag::Restored, true);
            }
            let spawned = self.nut_count() - nuts;
            *nuts_left -= spawned;
            budget.nuts -= spawned + usize::from(*next > subtree.first_link);
            let before = std::mem::replace(&mut bodies, count_bodies(self));
            budget.colliders -= bodies - before;
        }
        swap(&mut self.snapshot.tree.spare_pages, &mut subtree.spare_pages);
        // Freed now, or unmapping would delay the page faults of the frame in which it goes live.
        if *next == subtree.queue.changes.len() {
            subtree.release();
        }
        was_complete
    }

    fn go_live(&mut self, attachment: &Attachment) {
        zone!("go live");
        self.snapshot.tree.set(attachment.root.slot, Flag::Held, false);
        self.wake(attachment.root.slot);
        if self.tree.exists(attachment.old) {
            self.destroy(attachment.old);
        }
        self.resolve_links();
    }
}
