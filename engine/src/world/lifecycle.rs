//! The lifecycle of a nut.
//!
//! ```text
//! made      it has an id, a row and components, and is dormant
//! woken     others see it and it is drawn
//! readied   it gets hooks
//! detached  it is dormant again, until it is given a parent
//! killed    its id is dead, and only its `destroyed` hook can still read it
//! freed     its slot and its row can be given out again
//! ```

use super::{Blueprint, BuiltinNut, Changes, Command, Edit, Entry, Kind, NutType, Snapshot, World};
use crate::base::{ErrorKind, Flag, NutId, Place, Tree, Validity, ensure};
use scurry_jobs::panic_message;
use serde::Serialize;
use std::any::TypeId;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A frame frees at least one in this many dead nuts, so that deaths cannot outrun the budget.
const MIN_FREED_DIVISOR: usize = 16;

#[derive(Clone, Default, Serialize)]
pub(crate) struct Lifecycle {
    /// How many nuts are live or being attached, apart from the root.
    pub existing: usize,
    /// Woken nuts whose `ready` is due in this round.
    pub unready: Vec<NutId>,
    /// Killed nuts whose `destroyed` is due in this round.
    pub dying: Vec<NutId>,
    /// The slots of killed nuts that wait to be freed, children first.
    pub graveyard: VecDeque<u32>,
}

/// A nut's slot in the tree, and its row in its type's pool.
#[derive(Clone, Copy)]
pub(crate) struct SlotAndRow {
    pub slot: u32,
    pub row: u32,
}

impl Lifecycle {
    /// Whether no `ready` and no `destroyed` is due.
    pub fn is_quiet(&self) -> bool {
        self.unready.is_empty() && self.dying.is_empty()
    }

    pub fn validate(&self, tree: &Tree) -> Validity {
        tree.validate(self.graveyard.len())?;
        let linked = tree.subtree(NutId::ROOT.slot).skip(1);
        ensure(linked.count() == self.existing, 0, "the count of nuts is that of the tree")?;
        self.graveyard.iter().try_for_each(|&slot| {
            let is_dead = !tree.is_occupied(slot) && !tree.has(slot, Flag::Live);
            let keeps_slot = is_dead && tree.is_allocated(slot);
            ensure(keeps_slot, slot, "a destroyed nut keeps its slot until it is freed")
        })
    }
}

/// The command that spawns a nut under its target.
pub(crate) struct Spawn<T>(pub T);

impl<T: NutType> Command for Spawn<T> {
    #[inline]
    fn run(self, world: &mut World, parent: NutId, _: &[Entry]) -> NutId {
        let Some(kind) = world.types.index_of(TypeId::of::<T>()) else {
            world.report_unregistered::<T>(NutId::ROOT, "register");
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
        self.private.lifecycle.existing
    }

    /// Makes a dormant nut, if there is room for one.
    #[inline]
    pub(crate) fn make<T: Blueprint>(
        &mut self,
        kind: u32,
        parent: NutId,
        reserved: Option<SlotAndRow>,
        (layers, builtin): (T::Layers, T::Builtin),
    ) -> Option<NutId> {
        let (id, row) = self.allocate_nut(kind, parent, reserved)?;
        self.private.pools.pools[kind as usize].insert(row, layers);
        builtin.install(&mut self.snapshot.components, id.slot);
        Some(id)
    }

    /// Whether `count` more nuts fit under `"Max Nuts"`. If not, reports an error for this type.
    pub(crate) fn has_room(&mut self, count: usize, kind: u32) -> bool {
        let max_nuts = self.services.options.max_nuts;
        let fits = self.private.lifecycle.existing + count <= max_nuts;
        if !fits {
            let name = self.types.kinds[kind as usize].info.name.clone();
            self.report_at(NutId::ROOT, ErrorKind::TooManyNuts, &[&name, &max_nuts]);
        }
        fits
    }

    /// Wakes a dormant nut and all below it, unless it or an ancestor is still being attached.
    pub(crate) fn wake(&mut self, top: u32) {
        let Some(parent) = self.tree.parent(top) else { return };
        if self.tree.has(top, Flag::Live) || !self.tree.has(parent, Flag::Live) {
            return;
        }
        // In a host's world no nut becomes ready, and so none gets a hook.
        let (runs_code, is_tracked) = (!self.is_host(), self.components.tracks_lifecycle());
        let Self { snapshot: Snapshot { tree, types, components, .. }, private, .. } = self;
        let mut next = Some(top);
        while let Some(slot) = next {
            let held = tree.has(slot, Flag::Held) || tree.has(slot, Flag::Detached);
            if !held {
                // A nut that was out of the tree when its game was loaded has yet to hear of that.
                let is_back = tree.has(slot, Flag::Readied) && !tree.has(slot, Flag::Restored);
                let needs_ready = !is_back && has_code(tree, &types.kinds, slot);
                tree.wake(slot, runs_code && !needs_ready);
                if runs_code && needs_ready {
                    private.lifecycle.unready.push(tree.id(slot));
                } else if is_back && tree.has(slot, Flag::Disabled) {
                    tree.deactivate(slot);
                }
                if is_tracked {
                    components.touch_lifecycle(slot);
                }
                private.watchers.touch(slot);
            }
            next = tree.step(top, slot, !held);
        }
        if self.tree.has(top, Flag::Live) {
            self.private.tree_changes.woke.push(self.tree.id(top));
        }
        self.note(parent, Changes::CHILDREN);
    }

    /// Moves a nut under the root, so that it outlives its former parent, and makes it dormant.
    pub(crate) fn detach(&mut self, nut: NutId) {
        if nut == NutId::ROOT {
            return self.report_at(nut, ErrorKind::RootIsFixed, &[]);
        } else if self.is_attaching(nut) {
            return self.report_at(nut, ErrorKind::NotOutYet, &[]);
        }
        let was_live = self.tree.has(nut.slot, Flag::Live);
        let live = self.tree.subtree(nut.slot).filter(|&slot| self.tree.has(slot, Flag::Live));
        for slot in Vec::from_iter(live) {
            self.snapshot.tree.sleep(slot);
            self.snapshot.components.touch_lifecycle(slot);
            self.private.watchers.touch(slot);
        }
        self.snapshot.tree.set(nut.slot, Flag::Detached, true);
        self.move_under(nut, NutId::ROOT);
        self.private.tree_changes.detached.extend(was_live.then_some(nut));
    }

    pub(crate) fn destroy(&mut self, nut: NutId) {
        let Some(parent) = self.tree.parent(nut.slot) else {
            return self.report_at(nut, ErrorKind::RootIsFixed, &[]);
        };
        self.snapshot.tree.unlink(nut.slot);
        self.note(parent, Changes::CHILDREN);
        self.private.tree_changes.killed.push(nut);
        let mut doomed = std::mem::take(&mut self.scratch.slots);
        doomed.extend(self.tree.subtree(nut.slot));
        let is_tracked = self.components.tracks_lifecycle();
        doomed.iter().for_each(|&slot| self.kill(slot, is_tracked));
        self.private.lifecycle.existing -= doomed.len();
        self.private.lifecycle.graveyard.extend(doomed.drain(..).rev());
        self.scratch.slots = doomed;
    }

    /// Frees as many destroyed nuts as a frame's budget allows.
    pub(super) fn free_dead(&mut self) {
        let dead = self.private.lifecycle.graveyard.len();
        self.free(self.services.options.free_budget.max(dead / MIN_FREED_DIVISOR));
    }

    /// Frees up to `count` destroyed nuts. A sync point must have run since they were destroyed.
    pub(crate) fn free(&mut self, count: usize) {
        // A feature has destroyed these since that sync point, and their last hooks need their slots.
        if !self.private.lifecycle.dying.is_empty() {
            return;
        }
        let mut nuts = std::mem::take(&mut self.scratch.ids);
        let graveyard = &mut self.private.lifecycle.graveyard;
        let due = graveyard.drain(..count.min(graveyard.len()));
        nuts.extend(due.map(|slot| self.snapshot.tree.id(slot)));
        if !nuts.is_empty() {
            self.clear_components(&nuts);
        }
        for NutId { slot, .. } in nuts.drain(..) {
            let Place { kind, row } = self.tree.place(slot);
            // This runs the game's destructors.
            let remove = || self.private.pools.pools[kind as usize].remove(row);
            if let Err(panic) = catch_unwind(AssertUnwindSafe(remove)) {
                self.disable(self.tree.id(slot), panic_message(&*panic));
            }
            self.snapshot.row_tables[kind as usize].rows.release(row);
            self.snapshot.tree.free(slot);
        }
        self.scratch.ids = nuts;
    }

    /// Destroys every nut without calling `destroyed`, runs a sync point, and frees them all.
    pub(crate) fn clear(&mut self) {
        let root = NutId::ROOT.slot;
        for slot in Vec::from_iter(self.tree.subtree(root).skip(1)) {
            self.snapshot.tree.set(slot, Flag::Disabled, true);
        }
        while let Some(child) = self.tree.first_child(root) {
            self.destroy(self.tree.id(child));
        }
        self.clear_components(&[NutId::ROOT]);
        self.private.watchers.touch(root);
        self.sync();
        self.free(usize::MAX);
    }

    /// Runs `work` with every live nut in sight, ready or not.
    #[inline]
    pub(crate) fn unveiled<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let veils = std::mem::take(&mut self.snapshot.veils);
        let result = work(self);
        self.snapshot.veils |= veils;
        result
    }

    /// Drops what the features and the component stores hold of these nuts.
    fn clear_components(&mut self, nuts: &[NutId]) {
        self.each_feature(|feature, world| (feature.nuts_freed)(world, nuts));
        for (nut, panic) in self.snapshot.components.clear(nuts) {
            self.disable(nut, &panic);
        }
    }

    fn allocate_nut(
        &mut self,
        kind: u32,
        parent: NutId,
        reserved: Option<SlotAndRow>,
    ) -> Option<(NutId, u32)> {
        self.has_room(1, kind).then_some(())?;
        self.private.lifecycle.existing += 1;
        let Snapshot { tree, types, row_tables, components, .. } = &mut self.snapshot;
        let (of, row_table) = (&types.kinds[kind as usize], &mut row_tables[kind as usize]);
        let row = row_table.take_row(reserved.map(|it| it.row));
        let id =
            tree.create(parent.slot, Place { kind, row }, of.spatial, reserved.map(|it| it.slot));
        row_table.ids[row as usize] = id;
        if !of.extra.is_empty() {
            components.extra.insert(id.slot, of.extra.clone());
        }
        Some((id, row))
    }

    /// Whether a nut's type is the game's own, or the nut has a script. Only such nuts get hooks.
    #[inline]
    pub(crate) fn has_code(&self, slot: u32) -> bool {
        has_code(&self.tree, &self.types.kinds, slot)
    }

    #[inline]
    pub(super) fn activate(&mut self, slot: u32) {
        let tree = &mut self.snapshot.tree;
        tree.set(slot, Flag::Readied, true);
        tree.set(slot, Flag::Active, true);
        // A streamed nut is seen from now on, and ticks once all of its level is ready.
        tree.set(slot, Flag::Ticking, !tree.has(slot, Flag::Veiled));
        tree.set(slot, Flag::Veiled, false);
    }

    #[inline]
    fn kill(&mut self, slot: u32, is_tracked: bool) {
        self.note(slot, Changes::DESTROYED);
        self.snapshot.tree.kill(slot);
        if is_tracked {
            self.snapshot.components.touch_lifecycle(slot);
        }
        self.private.watchers.touch(slot);
        let gets_hooks = self.tree.has(slot, Flag::Readied) && !self.tree.has(slot, Flag::Disabled);
        if gets_hooks && self.has_code(slot) {
            self.private.lifecycle.dying.push(self.tree.id(slot));
        }
    }
}

#[inline(always)]
fn has_code(tree: &Tree, kinds: &[Kind], slot: u32) -> bool {
    kinds[tree.place(slot).kind as usize].has_rust_code() || tree.has(slot, Flag::Scripted)
}
