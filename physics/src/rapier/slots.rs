//! The table from a body's id to its collider.
//!
//! The table is indexed by slot, since a level's ids come in order and a hash table would miss the
//! cache for each. Slots are sparse, so pages are allocated on first use. Changed by the thread
//! that applies, and read by any.

use std::sync::Arc;

use rapier3d::prelude::ColliderHandle;

use crate::BodyId;

const PAGE_SIZE: usize = 4096;

/// The generation that holds a slot, and its collider.
type Entry = Option<(u32, ColliderHandle)>;

#[derive(Clone, Default)]
pub(super) struct Slots {
    /// A page that has never been used is empty. Checkpoints share a page until it changes.
    pages: Vec<Arc<[Entry]>>,
}

impl Slots {
    pub(super) fn get(&self, id: BodyId) -> Option<ColliderHandle> {
        let (generation, handle) = self.entry(id)?;
        (generation == generation_of(id)).then_some(handle)
    }

    /// The collider in this id's slot, of whatever generation.
    pub(super) fn occupant(&self, id: BodyId) -> Option<ColliderHandle> {
        Some(self.entry(id)?.1)
    }

    /// Fills or empties this id's slot.
    pub(super) fn set(&mut self, id: BodyId, handle: Option<ColliderHandle>) {
        let (page, offset) = place(id);
        if self.pages.len() <= page {
            self.pages.resize_with(page + 1, Arc::default);
        }
        if self.pages[page].is_empty() {
            self.pages[page] = vec![None; PAGE_SIZE].into();
        }
        Arc::make_mut(&mut self.pages[page])[offset] =
            handle.map(|handle| (generation_of(id), handle));
    }

    fn entry(&self, id: BodyId) -> Entry {
        let (page, offset) = place(id);
        *self.pages.get(page)?.get(offset)?
    }
}

fn place(id: BodyId) -> (usize, usize) {
    let slot = id.0 as u32 as usize;
    (slot / PAGE_SIZE, slot % PAGE_SIZE)
}

fn generation_of(id: BodyId) -> u32 {
    (id.0 >> 32) as u32
}
