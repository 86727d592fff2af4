//! Read access to the world as of the last sync point. Workers share it, and none can change it.

mod by_name;
mod grid;
mod near;
mod nut_ref;

pub(crate) use near::{Grids, GridsByType};
pub use nut_ref::NutRef;

use super::{Component, Kind, NutType, Snapshot, TypeInfo};
use crate::base::{Blocks, Error, Flag, IdPool, Input, NutId, Time, Window};
use scurry_assets::{Handle, Resource};
use std::any::TypeId;

/// Which nut is in each row of one type's pool.
#[derive(Clone, Default)]
pub(crate) struct RowTable {
    pub ids: Blocks<NutId>,
    pub rows: IdPool,
}

/// How full one pool is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PoolUse<'w> {
    /// The type of nut or the component that it holds.
    pub name: &'w str,
    /// Whether it holds a component.
    pub is_component: bool,
    /// The rows in use, with those of nuts that are being attached or are waiting to be freed.
    pub used: usize,
    /// The rows that the pool has room for. It grows by 1,024 at a time.
    pub capacity: usize,
}

impl RowTable {
    pub fn take_row(&mut self, wanted: Option<u32>) -> u32 {
        let row = self.rows.take_preferring(wanted);
        while row as usize >= self.ids.len() {
            self.ids.push(NutId::NONE);
        }
        row
    }
}

impl Snapshot {
    /// The unnamed nut above all others.
    pub fn root(&self) -> NutRef<'_> {
        self.at(NutId::ROOT.slot)
    }

    /// The nut with this id, unless it is gone, is detached or is still streaming in.
    #[inline(always)]
    pub fn nut(&self, id: NutId) -> Option<NutRef<'_>> {
        let page = self.tree.page_of(id)?;
        Some(NutRef { world: self, page, id }).filter(|nut| nut.is_in_sight())
    }

    /// Whether this nut has an id and is still streaming in, so that the game does not see it yet.
    pub fn is_attaching(&self, id: NutId) -> bool {
        self.tree.exists(id) && self.nut(id).is_none() && !self.is_detached(id)
    }

    /// Whether this nut, or one above it, is [out of the tree](crate::Edit::detach).
    pub fn is_detached(&self, id: NutId) -> bool {
        let is_dormant = |&slot: &u32| !self.tree.has(slot, Flag::Live);
        let is_top = |slot| self.tree.has(slot, Flag::Detached);
        self.tree.exists(id) && self.tree.lineage(id.slot).take_while(is_dormant).any(is_top)
    }

    /// Whether this frame has been played before, and is being played again after a rollback.
    /// Nothing may then reach the outside: no sound, no log line and no file. The game itself must
    /// not depend on this.
    pub fn is_resimulating(&self) -> bool {
        self.services.is_resimulating
    }

    /// The nut at a path from the root: names joined by `/`. See [`NutRef::find`].
    pub fn find(&self, path: &str) -> Option<NutRef<'_>> {
        self.root().find(path)
    }

    /// Every nut that is a `T` or is based on one, by type and then by place in the pool.
    pub fn all<T: NutType>(&self) -> impl Iterator<Item = NutRef<'_>> {
        self.all_of(TypeId::of::<T>())
    }

    /// Every nut that has the component `C`, with that component, in the order of their slots.
    pub fn all_with<C: Component>(&self) -> impl Iterator<Item = (NutRef<'_>, &C)> {
        let values = self.components.store::<C>().into_iter().flat_map(|store| store.iter());
        values.map(|(slot, value)| (self.at(slot), value)).filter(|(nut, _)| nut.is_in_sight())
    }

    /// The game's clock.
    #[inline]
    pub fn time(&self) -> &Time {
        &self.time
    }

    /// The name of the engine's state whose world this is.
    pub fn state(&self) -> &str {
        &self.state_name
    }

    /// The keyboard, the mouse, the pads and the actions, less what a GUI has
    /// [captured](crate::World::capture_input). [`Stage::First`](crate::Stage::First) sees it all.
    pub fn input(&self) -> &Input {
        self.services.inputs.current(self.time.in_fixed_step())
    }

    /// This frame's input, whatever is captured. It is what a GUI reads.
    pub fn raw_input(&self) -> &Input {
        &self.services.inputs.raw
    }

    /// The window, as the game has asked for it.
    pub fn window(&self) -> &Window {
        &self.services.window
    }

    /// Whether the game has asked for the mouse to be hidden and held in the window.
    pub fn is_mouse_locked(&self) -> bool {
        self.mouse_locked
    }

    /// The mesh, material, shape or scene at a path in the project. Unless it is in memory already,
    /// this reads the file and the frame waits. It is freed when its last handle goes.
    ///
    /// `builtin:cube`, `builtin:sphere`, `builtin:capsule` and `builtin:plane` need no file.
    pub fn load<T: Resource>(&self, path: &str) -> Result<Handle<T>, Error> {
        Ok(self.services.assets.load(path)?)
    }

    /// Whether a resource in memory was made from a file, so that hot reload would follow it.
    pub fn is_in_use(&self, path: &str) -> bool {
        self.services.assets.is_in_use(path)
    }

    /// The resources of one type that have been loaded and are still in memory, sorted by path.
    pub fn loaded<T: Resource>(&self) -> Vec<Handle<T>> {
        self.services.assets.loaded()
    }

    /// Every type of nut, in the order of registration.
    pub fn types(&self) -> impl Iterator<Item = &TypeInfo> {
        self.types.kinds.iter().map(|kind| &kind.info)
    }

    /// Every type of component, in the order of registration.
    pub fn component_types(&self) -> impl Iterator<Item = &TypeInfo> {
        self.types.components.iter().map(|kind| &kind.info)
    }

    /// How full each pool is.
    pub fn pools(&self) -> impl Iterator<Item = PoolUse<'_>> {
        let nuts = self.types().zip(&self.row_tables).map(|(info, row_table)| PoolUse {
            name: info.name(),
            is_component: false,
            used: row_table.rows.in_use(),
            capacity: row_table.ids.capacity(),
        });
        let components = self.component_types().zip(self.components.all());
        nuts.chain(components.map(|(info, store)| PoolUse {
            name: info.name(),
            is_component: true,
            used: store.len(),
            capacity: store.capacity(),
        }))
    }

    /// The nut in a slot, even a dormant or a destroyed one.
    #[inline]
    pub(crate) fn at(&self, slot: u32) -> NutRef<'_> {
        NutRef { world: self, page: self.tree.page(slot), id: self.tree.id(slot) }
    }

    /// Whether time passes for a nut: it is ready, and is not paused.
    #[inline]
    pub(crate) fn is_running(&self, slot: u32) -> bool {
        self.tree.has(slot, Flag::Ticking)
            && (!self.time.is_paused() || self.tree.has(slot, Flag::RunsPaused))
    }

    #[inline]
    pub(crate) fn kind(&self, slot: u32) -> &Kind {
        &self.types.kinds[self.tree.place(slot).kind as usize]
    }

    pub(crate) fn all_of(&self, rust_type: TypeId) -> impl Iterator<Item = NutRef<'_>> {
        let pools = self.types().zip(&self.row_tables);
        let pools = pools.filter(move |(info, _)| info.lineage.contains(&rust_type));
        let ids = pools.flat_map(|(_, row_table)| row_table.ids.iter().take(row_table.rows.end()));
        ids.filter_map(|&id| self.nut(id))
    }
}
