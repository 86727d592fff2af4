//! A nut's life.
//!
//! ```text
//! made      it has an id, a row and components, and is dormant
//! woken     others see it and it is drawn
//! readied   it gets hooks
//! killed    its id is dead, and only its `destroyed` hook can still read it
//! freed     its slot and its row can be given out again
//! ```

use super::{Changes, World};
use crate::edit::Edit;
use crate::error::ErrorKind;
use crate::id::NutId;
use crate::queue::{Deed, Entry};
use crate::scene::Seat;
use crate::snapshot::Snapshot;
use crate::tree::{Flag, Place};
use crate::types::{Blueprint, Builtin, Hook, NutType};
use scurry_jobs::panic_message;
use std::any::{TypeId, type_name};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A frame frees at least this part of the dead, so that no rate of dying outruns the budget.
const LEAST_FREED_SHARE: usize = 16;

#[derive(Default)]
pub(super) struct Life {
    /// The nuts that have an id, apart from the root.
    pub existing: usize,
    /// Woken nuts whose `ready` is due in this round.
    pub unready: Vec<NutId>,
    /// Streamed nuts whose `ready` waits for the budget, children first.
    pub backlog: VecDeque<NutId>,
    /// Killed nuts whose `destroyed` is due in this round.
    pub dying: Vec<u32>,
    /// Killed nuts, children first.
    graveyard: VecDeque<u32>,
    /// Empty between uses.
    pub scratch: Vec<u32>,
}

/// A new nut under the target.
pub(crate) struct Spawn<T>(pub T);

impl<T: NutType> Deed for Spawn<T> {
    #[inline]
    fn run(self, world: &mut World, parent: NutId, _: &[Entry]) -> NutId {
        let Some(kind) = world.types.index_of(TypeId::of::<T>()) else {
            world.refuse(NutId::ROOT, ErrorKind::Unregistered, &[&type_name::<T>(), &"register"]);
            return NutId::NONE;
        };
        let Some(id) = world.make::<T>(kind, parent, None, self.0.into_parts()) else {
            return NutId::NONE;
        };
        world.wake(id.slot);
        id
    }
}

impl World {
    /// Makes a nut under the root.
    pub fn spawn<T: NutType>(&mut self, nut: T) -> Edit<'_> {
        self.spawn_under(NutId::ROOT, nut)
    }

    /// Makes a nut as the last child of `parent`. If that is gone, the id is [`NutId::NONE`].
    pub fn spawn_under<T: NutType>(&mut self, parent: NutId, nut: T) -> Edit<'_> {
        let id = self.run_now(parent, Spawn(nut));
        self.edit(id)
    }

    /// How many nuts there are besides the root, with those that are still being attached.
    pub fn nut_count(&self) -> usize {
        self.life.existing
    }

    /// Makes a dormant nut, if there is room for one.
    #[inline]
    pub(crate) fn make<T: Blueprint>(
        &mut self,
        kind: u32,
        parent: NutId,
        seat: Option<Seat>,
        (layers, ground): (T::Layers, T::Ground),
    ) -> Option<NutId> {
        let (id, row) = self.enrol(kind, parent, seat)?;
        self.scripts.pools[kind as usize].insert(row, layers);
        ground.install(&mut self.snapshot.components, id.slot);
        Some(id)
    }

    /// Whether `count` more nuts fit. If not, it says so and names the type.
    pub(super) fn has_room(&mut self, count: usize, kind: u32) -> bool {
        let fits = self.life.existing + count <= self.options.max_nuts;
        if !fits {
            let name: String = self.types.kinds[kind as usize].info.name().into();
            self.refuse(
                NutId::ROOT,
                ErrorKind::TooManyNuts,
                &[&name, &self.options.max_nuts.to_string()],
            );
        }
        fits
    }

    /// Wakes a dormant nut and all below it, unless it or an ancestor is still being attached.
    pub(super) fn wake(&mut self, top: u32) {
        let Some(parent) = self.tree.parent(top) else { return };
        if self.tree.has(top, Flag::Live) || !self.tree.has(parent, Flag::Live) {
            return;
        }
        let mut next = Some(top);
        while let Some(slot) = next {
            let held = self.tree.has(slot, Flag::Held);
            if !held {
                self.wake_one(slot);
            }
            next = self.tree.step(top, slot, !held);
        }
        self.note(parent, Changes::CHILDREN);
    }

    pub(crate) fn destroy(&mut self, nut: NutId) {
        let Some(parent) = self.tree.parent(nut.slot) else {
            return self.refuse(nut, ErrorKind::RootIsFixed, &[]);
        };
        self.snapshot.tree.unlink(nut.slot);
        self.note(parent, Changes::CHILDREN);
        let mut doomed = std::mem::take(&mut self.life.scratch);
        doomed.extend(self.tree.subtree(nut.slot));
        for &slot in &doomed {
            self.kill(slot);
        }
        self.life.existing -= doomed.len();
        self.life.graveyard.extend(doomed.drain(..).rev());
        self.life.scratch = doomed;
    }

    /// Frees a frame's share of the dead.
    pub(super) fn free_dead(&mut self) {
        let dead = self.life.graveyard.len();
        self.free(self.options.free_budget.max(dead / LEAST_FREED_SHARE));
    }

    /// Frees up to `count` of the dead. A sync point must have followed their end.
    pub(super) fn free(&mut self, count: usize) {
        for _ in 0..count {
            let Some(slot) = self.life.graveyard.pop_front() else { return };
            let Place { kind, row } = self.tree.place(slot);
            // These run the game's destructors. What a panic leaves is dropped by the next try.
            while let Err(panic) = catch_unwind(AssertUnwindSafe(|| {
                self.scripts.pools[kind as usize].remove(row);
                self.drop_script(slot);
                self.snapshot.components.clear(slot);
            })) {
                self.disable(self.tree.id(slot), panic_message(&*panic));
            }
            self.snapshot.rosters[kind as usize].rows.release(row);
            self.snapshot.tree.free(slot);
        }
    }

    fn enrol(&mut self, kind: u32, parent: NutId, seat: Option<Seat>) -> Option<(NutId, u32)> {
        self.has_room(1, kind).then_some(())?;
        self.life.existing += 1;
        let Snapshot { tree, types, rosters, components, .. } = &mut self.snapshot;
        let (of, roster) = (&types.kinds[kind as usize], &mut rosters[kind as usize]);
        let row = roster.take_row(seat.map(|it| it.row));
        let id = tree.create(parent.slot, Place { kind, row }, of.spatial, seat.map(|it| it.slot));
        roster.ids[row as usize] = id;
        if !of.extra.is_empty() {
            components.extra.insert(id.slot, of.extra.clone());
        }
        Some((id, row))
    }

    /// Whether a nut's type is the game's own, or the nut has a script. Only such nuts get hooks.
    #[inline]
    pub(super) fn has_code(&self, slot: u32) -> bool {
        self.kind(slot).is_scripted() || self.tree.has(slot, Flag::Scripted)
    }

    #[inline]
    fn wake_one(&mut self, slot: u32) {
        let waits = self.has_code(slot);
        // A nut that is never ready gets no hook.
        let lives = !self.is_host();
        self.snapshot.tree.wake(slot, lives && !waits);
        if lives && waits {
            self.life.unready.push(self.tree.id(slot));
        }
        self.tell_physics(slot);
        self.watchers.touch(slot);
    }

    #[inline]
    pub(super) fn activate(&mut self, slot: u32) {
        self.snapshot.tree.set(slot, Flag::Readied, true);
        self.snapshot.tree.set(slot, Flag::Active, true);
    }

    #[inline]
    fn kill(&mut self, slot: u32) {
        self.note(slot, Changes::DESTROYED);
        self.snapshot.tree.kill(slot);
        self.tell_physics(slot);
        self.watchers.touch(slot);
        let gets_hooks = self.tree.has(slot, Flag::Readied) && !self.tree.has(slot, Flag::Disabled);
        if gets_hooks && self.may_have(slot, Hook::Destroyed) {
            self.life.dying.push(slot);
        }
    }

    /// Has physics look at a nut again, which has come or gone.
    #[inline]
    fn tell_physics(&mut self, slot: u32) {
        if self.tree.has(slot, Flag::Body) {
            self.snapshot.components.bodies.touch(slot);
        }
    }
}
