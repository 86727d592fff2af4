//! Attaching subtrees, under budgets that count nuts and so give the same frames on any machine.

use super::Streaming;
use crate::base::error::ErrorKind;
use crate::base::id::NutId;
use crate::base::tree::Flag;
use crate::features::physics::PhysicsNut;
use crate::features::scenes::Subtree;
use crate::world::{Command, Edit, Entry, Target, World};
use scurry_profiling::zone;
use std::mem::swap;

/// A subtree of no more nuts than this, or than the budget, goes live at the sync point at which it
/// is attached.
const SMALL: usize = 256;

/// A subtree for the target.
pub(crate) enum Attach {
    Under(Subtree),
    InPlace(Subtree),
}

/// A subtree on its way in. Its root is made, and is held dormant.
pub(super) struct Attachment {
    subtree: Subtree,
    pub root: NutId,
    /// What it replaces, if anything.
    pub old: NutId,
    /// The first of its changes that is not made yet.
    pub next: usize,
    /// Its nuts that are not made yet.
    pub missing: usize,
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
        let at_once = subtree.nut_count() <= SMALL.min(world.services.options.attach_budget);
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
        subtree.diagnostics.drain(..).for_each(|flaw| self.report(flaw));
        let missing = subtree.nut_count();
        let mut attachment =
            Attachment { subtree, root: NutId::ROOT, old: NutId::NONE, next: 0, missing };
        self.advance(&mut attachment, &mut Budget { nuts: usize::MAX, colliders: usize::MAX });
        for child in self.tree.children(NutId::ROOT.slot).collect::<Vec<u32>>() {
            self.wake(child);
        }
        self.resolve_links();
    }

    /// Does a frame's share of attaching, oldest first, and of calling `ready` on what is in.
    pub(crate) fn advance_attachments(&mut self) {
        let mut budget = Budget {
            nuts: self.services.options.attach_budget,
            colliders: self.services.options.collider_budget,
        };
        while let Some(mut attachment) =
            self.snapshot.features.of_mut::<Streaming>().attachments.pop_front()
        {
            zone!("attach");
            // Its root is gone if anything above it was destroyed.
            if !self.tree.exists(attachment.root) {
                continue;
            }
            // Others may have taken its room meanwhile, and half a level is worse than none.
            if !self.has_room(attachment.missing, attachment.subtree.root_kind) {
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
        let mut due = self.services.options.ready_budget;
        while due > 0
            && let Some(id) = self.private.lifecycle.backlog.pop_front()
        {
            if self.tree.exists(id) && !self.tree.has(id.slot, Flag::Readied) {
                self.private.lifecycle.unready.push(id);
                due -= 1;
            }
        }
    }

    /// Moves the unready nuts from `first` on, which are in tree order, to the backlog.
    ///
    /// A body is simulated from now on, so bodies go first, each after what lies below it.
    fn defer_ready(&mut self, first: usize) {
        let (mut early, mut late): (Vec<NutId>, Vec<NutId>) = Default::default();
        let mut body_depth = None;
        for &id in &self.private.lifecycle.unready[first..] {
            let depth = self.tree.depth(id.slot);
            body_depth = (body_depth.filter(|&above| above < depth)).or(self
                .components
                .of::<PhysicsNut>()
                .contains(id.slot)
                .then_some(depth));
            if body_depth.is_some() { &mut early } else { &mut late }.push(id);
        }
        self.private.lifecycle.unready.truncate(first);
        self.private
            .lifecycle
            .backlog
            .extend(early.into_iter().rev().chain(late.into_iter().rev()));
    }

    fn begin_attachment(
        &mut self,
        mut subtree: Subtree,
        parent: NutId,
        old: NutId,
        at_once: bool,
    ) -> NutId {
        for flaw in subtree.diagnostics.drain(..) {
            self.report(flaw);
        }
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
        let missing = subtree.nut_count() - 1;
        let mut attachment = Attachment { subtree, root, old, next: 1, missing };
        if at_once {
            self.advance(&mut attachment, &mut Budget { nuts: usize::MAX, colliders: usize::MAX });
            self.go_live(&attachment);
        } else {
            self.snapshot.features.of_mut::<Streaming>().attachments.push_back(attachment);
        }
        root
    }

    /// Makes nuts while the budget lasts. True only if all were in before the call, so that the
    /// frame in which a level goes live has little else to do.
    fn advance(&mut self, attachment: &mut Attachment, budget: &mut Budget) -> bool {
        let Attachment { subtree, next, missing, .. } = attachment;
        let was_complete = *next >= subtree.queue.changes.len();
        swap(&mut self.snapshot.tree.spare_pages, &mut subtree.spare_pages);
        let count_bodies = |world: &Self| world.components.of::<PhysicsNut>().dense().len();
        let mut bodies = count_bodies(self);
        while *next < subtree.queue.changes.len() && budget.nuts > 0 && budget.colliders > 0 {
            let nuts = self.private.lifecycle.existing;
            let id = self.commit(&mut subtree.queue, *next);
            *next += 1;
            if subtree.restored && id != NutId::NONE {
                self.snapshot.tree.set(id.slot, Flag::Restored, true);
            }
            *missing -= self.private.lifecycle.existing - nuts;
            budget.nuts -=
                self.private.lifecycle.existing - nuts + usize::from(*next > subtree.first_link);
            let before = std::mem::replace(&mut bodies, count_bodies(self));
            budget.colliders -= bodies - before;
        }
        swap(&mut self.snapshot.tree.spare_pages, &mut subtree.spare_pages);
        // Now, since unmapping it would hold up the page faults of the frame in which it goes live.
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
