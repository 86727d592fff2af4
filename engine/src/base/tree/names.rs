//! Names, and the index that finds a child by its name without a scan of its siblings.

use super::page::{BackLinks, NO_SLOT, index};
use super::{Flag, Tree};
use crate::base::random::mix;
use crate::base::{BLOCK, CowBox};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;
use std::hash::BuildHasher;

/// The index is split into tables that grow separately, so that no frame rehashes every name.
const SHARDS: usize = 64;

/// Maps a parent and a name to the oldest such child. Unnamed nuts are not indexed.
#[derive(Clone)]
pub(super) struct NameIndex([CowBox<HashTable<NameEntry>>; SHARDS]);

#[derive(Clone, Copy)]
struct NameEntry {
    slot: u32,
    /// Part of the hash, stored so that growing a table does not read the tree.
    key: u32,
    /// Whether the ring of namesakes is in sibling order. Renaming a nut can break that order.
    is_in_order: bool,
}

impl Default for NameIndex {
    fn default() -> Self {
        Self(std::array::from_fn(|_| CowBox::default()))
    }
}

/// The hash of a parent and a name, split into a table's index and a key in that table.
struct NameHash {
    shard: usize,
    key: u32,
}

impl NameHash {
    fn of(parent: u32, name: &str) -> Self {
        let hash = mix(FxBuildHasher.hash_one((parent, name)));
        Self { shard: hash as usize % SHARDS, key: (hash >> 32) as u32 }
    }
}

/// Widens a key to a hash. The table takes its bucket from the low bits and its tag from the high.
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

    /// The live children with this name, oldest first, and whether that is their sibling order.
    pub(super) fn children_named(
        &self,
        parent: u32,
        name: &str,
    ) -> Option<(impl Iterator<Item = u32>, bool)> {
        let NameEntry { slot: oldest, is_in_order, .. } =
            self.entry(&NameHash::of(parent, name), parent, name)?;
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
        let name_hash = NameHash::of(parent, name);
        let oldest = self.entry(&name_hash, parent, name).map(|entry| entry.slot);
        let newest = oldest.map_or(slot, |oldest| self.back_links(oldest).previous_namesake);
        let is_last = self.sibling_order(newest, slot).is_le();
        let (table, hash) = (&mut self.names.0[name_hash.shard], spread(name_hash.key));
        if oldest.is_none() {
            let entry = NameEntry { slot, key: name_hash.key, is_in_order: true };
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
        let name_hash = NameHash::of(self.links(slot).parent, self.name(slot));
        let table = &mut self.names.0[name_hash.shard];
        match table.find_entry(spread(name_hash.key), |entry| entry.slot == slot) {
            Ok(entry) if next == slot => drop(entry.remove()),
            Ok(mut entry) => entry.get_mut().slot = next,
            Err(_) => {}
        }
    }

    fn entry(&self, name_hash: &NameHash, parent: u32, name: &str) -> Option<NameEntry> {
        let matches = |entry: &NameEntry| {
            entry.key == name_hash.key
                && self.links(entry.slot).parent == parent
                && self.name(entry.slot) == name
        };
        self.names.0[name_hash.shard].find(spread(name_hash.key), matches).copied()
    }

    fn join_namesakes(&mut self, previous: u32, next: u32) {
        self.back_links_mut(previous).next_namesake = next;
        self.back_links_mut(next).previous_namesake = previous;
    }
}
