//! Reads a saved game of 0.1: a .nut file of one whole world, with the clock and the nuts' slots and
//! rows under `"$game"`. It knows no state and no ids.

use super::format::GAME;
use crate::base::{Error, Progress, Runs};
use crate::features::scenes::{ReadOptions, SavedLayers, Subtree};
use crate::world::{SlotAndRow, World};
use scurry_assets::json::Node;
use scurry_assets::{Scene, Shared};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::sync::Arc;

pub(super) struct NestedWorld {
    nuts: Subtree,
    header: Header,
}

#[derive(Deserialize)]
struct Header {
    #[serde(flatten)]
    clock: Progress,
    #[serde(default)]
    seating: Seating,
}

#[derive(Default, Deserialize)]
struct Seating {
    /// The slot and the row of each nut but the root, in tree order.
    slots: Runs,
    rows: Runs,
    /// The order within each store, which now follows from the slots.
    #[serde(default, rename = "components")]
    _stores: IgnoredAny,
}

impl NestedWorld {
    pub fn read(world: &World, game: &Arc<Scene>, root: Node<'_>) -> Result<Self, Error> {
        let header = root.get(GAME).ok_or_else(|| root.error("it is no saved game"))?.read()?;
        let mut source = world.loader().source(Arc::clone(game), None);
        source.options = ReadOptions { is_lenient: true, is_game: true, ..ReadOptions::default() };
        let (shared, of_nuts) = (&Shared::default(), Default::default());
        let saved = SavedLayers { game, shared, start: None, of_nuts };
        let nuts = world.loader().read_source(source, Some(&saved), None)?.restored();
        nuts.check_size(world.services.options.max_nuts)?;
        Ok(Self { nuts, header })
    }

    /// Puts the game into a world that has been emptied.
    pub fn build(self, world: &mut World) {
        self.header.seating.attach(world, self.nuts);
        world.snapshot.time.resume(self.header.clock);
        world.sync();
    }
}

impl Seating {
    /// Attaches the nuts to an empty world in this layout. If the layout does not match, as when a
    /// prefab has gained a nut, they take any free slots and rows.
    fn attach(&self, world: &mut World, nuts: Subtree) {
        let (count, max) = (nuts.nut_count(), world.services.options.max_nuts);
        let all = numbers(&self.slots).zip(numbers(&self.rows)).take(count + 1);
        let mut places: Vec<SlotAndRow> = all.map(|(slot, row)| SlotAndRow { slot, row }).collect();
        if places.len() != count || places.iter().any(|it| it.slot.max(it.row) as usize > max) {
            return world.attach_as_root(nuts);
        }
        places.reverse();
        world.scratch.reserved_places = places;
        world.attach_as_root(nuts);
        world.scratch.reserved_places = Vec::new();
    }
}

fn numbers(runs: &Runs) -> impl Iterator<Item = u32> {
    runs.numbers().map(|number| number.try_into().unwrap_or(u32::MAX))
}
