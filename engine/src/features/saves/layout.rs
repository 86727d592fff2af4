//! The slots and rows of a saved game's nuts, so that loading restores the same memory layout.
//!
//! Rows decide the order of commands and messages, slots seed random numbers, and the free ones are
//! where the next nuts go. With a different layout, a loaded game would soon diverge.

use crate::base::{Flag, NutId};
use crate::features::scenes::Subtree;
use crate::world::{SlotAndRow, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedLayout {
    /// The slot and the row of each nut but the root, in tree order.
    slots: Runs,
    rows: Runs,
    /// The slots in each store, by the name of its component.
    components: BTreeMap<String, Runs>,
}

/// A run-length encoded list: the first and the last of each run of consecutive numbers.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Runs(Vec<[u32; 2]>);

impl SavedLayout {
    pub fn of(world: &World) -> Self {
        let is_live = |&slot: &u32| world.tree.has(slot, Flag::Live);
        let slots = || world.tree.subtree(NutId::ROOT.slot).skip(1).filter(is_live);
        let stores = world.component_types().zip(world.components.all());
        Self {
            slots: slots().collect(),
            rows: slots().map(|slot| world.tree.place(slot).row).collect(),
            components: (stores.filter(|(_, store)| store.len() > 1))
                .map(|(info, store)| {
                    (info.name().into(), store.slots().into_iter().filter(is_live).collect())
                })
                .collect(),
        }
    }

    /// Attaches the nuts to an empty world in this layout. If the layout does not match, as when a
    /// prefab has gained a nut, they take any free slots and rows.
    pub fn attach(&self, world: &mut World, nuts: Subtree) {
        let (count, max) = (nuts.nut_count(), world.services.options.max_nuts);
        let all = self.slots.numbers().zip(self.rows.numbers()).take(count + 1);
        let mut places: Vec<SlotAndRow> = all.map(|(slot, row)| SlotAndRow { slot, row }).collect();
        if places.len() != count || places.iter().any(|it| it.slot.max(it.row) as usize > max) {
            return world.attach_as_root(nuts);
        }
        places.reverse();
        world.scratch.reserved_places = places;
        world.attach_as_root(nuts);
        world.scratch.reserved_places = Vec::new();

        let snapshot = &mut world.snapshot;
        for (kind, store) in snapshot.types.components.iter().zip(snapshot.components.all_mut()) {
            if let Some(slots) = self.components.get(kind.info.name()) {
                store.arrange(&mut slots.numbers().take(count + 1));
            }
        }
    }
}

impl Runs {
    fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|&[first, last]| first..=last)
    }
}

impl FromIterator<u32> for Runs {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut runs: Vec<[u32; 2]> = Vec::new();
        for number in numbers {
            match runs.last_mut() {
                Some([_, last]) if *last + 1 == number => *last = number,
                _ => runs.push([number; 2]),
            }
        }
        Self(runs)
    }
}
