//! The objects that a pose may deform: their bounds, and whether any view sees them.
//!
//! A batch is culled with the greatest radius of its objects, so no cull reads anything more for
//! them. That radius has room to spare, since a change to it takes objects out of their trees.

use super::catalog::Catalog;
use super::objects::Objects;
use crate::BatchId;

/// A batch's new radius is this many times what it needs.
const HEADROOM: f32 = 1.1;
/// A radius shrinks once it is this many times what is needed.
const MAX_EXCESS: f32 = 1.5;

#[derive(Default)]
pub(super) struct Poses {
    slots: Vec<u32>,
    /// For each of `slots`.
    seen: Vec<bool>,
    /// Scratch: a radius for each run of objects of one batch.
    needs: Vec<(BatchId, f32)>,
}

impl Poses {
    pub fn expect(
        &mut self,
        posed: impl Iterator<Item = (u32, f32)>,
        objects: &Objects,
        catalog: &mut Catalog,
    ) {
        self.slots.clear();
        self.needs.clear();
        for (slot, radius) in posed {
            self.slots.push(slot);
            let Some(batch) = objects.batch(slot) else { continue };
            // A model's meshes recur in turn, so its batches are among the last few.
            match self.needs.iter_mut().rev().take(16).find(|(known, _)| *known == batch) {
                Some((_, need)) => *need = need.max(radius),
                None => self.needs.push((batch, radius)),
            }
        }
        self.needs.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        self.needs.dedup_by_key(|(batch, _)| *batch);
        for &(batch, need) in &self.needs {
            if !(need..=need * MAX_EXCESS).contains(&catalog.radii()[batch.index()]) {
                catalog.set_radius(batch, need * HEADROOM);
            }
        }
        self.seen.clear();
        self.seen.resize(self.slots.len(), false);
    }

    /// Notes those that the latest cull found visible.
    pub fn note_visible(&mut self, objects: &Objects) {
        for (seen, &slot) in self.seen.iter_mut().zip(&self.slots) {
            *seen = *seen || objects.is_visible(slot);
        }
    }

    pub fn seen(&self) -> &[bool] {
        &self.seen
    }
}
