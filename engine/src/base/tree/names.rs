//! Names, and the index that finds a child by its name without a scan of its siblings.

use super::page::{BackLinks, NO_SLOT, index};
use super::{Flag, Tree};
use crate::base::random::mix;
use crate::base::store::BLOCK;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;
use std::hash::BuildHasher;

/// Each table grows on its own, so that no frame rehashes every name.
const SHARDS: usize = 64;

/// The oldest child of each name under each parent. Unnamed nuts are not in it.
pub(super) struct NameIndex([HashTable<Entry>; SHARDS]);

#[derive(Clone, Copy)]
struct Entry {
    slot: u32,
    /// Kept so that growing a table does not read the tree.
    key: u32,
    /// Whether the ring is in the order of the siblings. Renaming a nut can upset that.
    is_in_order: bool,
}

impl Default for NameIndex {
    fn default() -> Self {
        Self(std::array::from_fn(|_| HashTable::new()))
    }
}

/// Where a parent and a name belong in the index.
struct Address {
    shard: usize,
    key: u32,
}

impl Address {
    fn of(parent: u32, name: &str) -> Self {
        let hash = mix(FxBuildHasher.hash_one((parent, name)));
        Self { shard: hash as usize % SHARDS, key: (hash >> 32) as u32 }
    }
}

/// The table takes its bucket from the low bits and its tag from the high ones.
fn spread(key: u32) -> u64 {
    u64::from(key) << 32 | u64::from(key)
}

impl Tree {
    pub fn name(&self, slot: u32) -> &SmolStr {
        static UNNAMED: SmolStr = SmolStr::new_static("");
        self.page(slot).names.as_ref().map_or(&UNNAMED, |names| &names[index(slot)])
    }

    pub fn rename(&mut self, slot: u32, name: SmolStr) {
        if name.is_empty() && self.name(slot).is_empty() {
            return;
        }
        self.unindex_name(slot);
        let page = &mut self.pages[slot as usize / BLOCK];
        page.names.get_or_insert_with(|| self.spare_pages.names())[index(slot)] = name;
        self.index_name(slot);
    }

    /// The live children of a name, oldest first, and whether that is their order as siblings.
    pub(super) fn children_named(
        &self,
        parent: u32,
        name: &str,
    ) -> Option<(impl Iterator<Item = u32>, bool)> {
        let Entry { slot: oldest, is_in_order, .. } =
            self.entry(&Address::of(parent, name), parent, name)?;
        let next = move |&slot: &u32| {
            Some(self.back_links(slot).next_namesake).filter(|&next| next != oldest)
        };
        let ring = std::iter::successors(Some(oldest), next);
        Some((ring.filter(|&slot| self.has(slot, Flag::Live)), is_in_order))
    }

    pub(super) fn index_name(&mut self, slot: u32) {
        self.list_namesake(slot);
        let (parent, name) = (self.links(slot).parent, self.name(slot));
        if name.is_empty() {
            return;
        }
        let address = Address::of(parent, name);
        let oldest = self.entry(&address, parent, name).map(|entry| entry.slot);
        let newest = oldest.map_or(slot, |oldest| self.back_links(oldest).previous_namesake);
        let is_last = self.sibling_order(newest, slot).is_le();
        let (table, hash) = (&mut self.names.0[address.shard], spread(address.key));
        if oldest.is_none() {
            let entry = Entry { slot, key: address.key, is_in_order: true };
            table.insert_unique(hash, entry, |entry| spread(entry.key));
        } else if !is_last && let Some(entry) = table.find_mut(hash, |it| Some(it.slot) == oldest) {
            entry.is_in_order = false;
        }
        self.join_namesakes(newest, slot);
        self.join_namesakes(slot, oldest.unwrap_or(slot));
    }

    pub(super) fn unindex_name(&mut self, slot: u32) {
        self.unlist_namesake(slot);
        let BackLinks { previous_namesake: previous, next_namesake: next, .. } =
            *self.back_links(slot);
        if next == NO_SLOT {
            return;
        }
        self.join_namesakes(previous, next);
        self.back_links_mut(slot).next_namesake = NO_SLOT;
        let address = Address::of(self.links(slot).parent, self.name(slot));
        let table = &mut self.names.0[address.shard];
        match table.find_entry(spread(address.key), |entry| entry.slot == slot) {
            Ok(entry) if next == slot => drop(entry.remove()),
            Ok(mut entry) => entry.get_mut().slot = next,
            Err(_) => {}
        }
    }

    fn entry(&self, address: &Address, parent: u32, name: &str) -> Option<Entry> {
        let matches = |entry: &Entry| {
            entry.key == address.key
                && self.links(entry.slot).parent == parent
                && self.name(entry.slot) == name
        };
        self.names.0[address.shard].find(spread(address.key), matches).copied()
    }

    fn join_namesakes(&mut self, previous: u32, next: u32) {
        self.back_links_mut(previous).next_namesake = next;
        self.back_links_mut(next).previous_namesake = previous;
    }
}
