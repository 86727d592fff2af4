//! Turns the list of what is seen into sorted, instanced draws.
//!
//! Objects are never compared. They are counted into buckets, two to a batch (plain and mirrored),
//! and only the buckets that are not empty are sorted, by this key:
//!
//! ```text
//!  63    60 59        48 47              24 23               0
//! |  pass  |  pipeline  |     material     |       mesh       |
//! ```
//!
//! There is one pass. Pipeline 1 is pipeline 0 with the winding turned round.

use bytemuck::{Pod, Zeroable};
use scurry_profiling::zone;

use super::catalog::Batch;
use crate::packet::Draw;
use crate::{BatchId, Packet};

/// An object that is seen.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Seen {
    slot: u32,
    bucket: u32,
}

impl Seen {
    #[inline(always)]
    pub fn new(slot: u32, batch: BatchId, mirrored: bool) -> Self {
        Self { slot, bucket: 2 * batch.0 + u32::from(mirrored) }
    }
}

fn sort_key(batch: &Batch, mirrored: bool) -> u64 {
    const ID_MASK: u32 = (1 << 24) - 1;
    u64::from(mirrored) << 48
        | u64::from(batch.material.0 & ID_MASK) << 24
        | u64::from(batch.mesh.0 & ID_MASK)
}

/// The buffers of the sort.
#[derive(Default)]
pub(super) struct Sorter {
    /// For each bucket, its count and then its next place in the order. All 0 between frames.
    cursors: Vec<u32>,
    /// The key and the number of each bucket that is not empty.
    used: Vec<(u64, u32)>,
}

impl Sorter {
    /// Writes the packet's draws and order. Within a bucket, objects keep the order of `seen`.
    pub fn sort(&mut self, seen: &[Seen], batches: &[Batch], packet: &mut Packet) {
        zone!("sort");
        let of =
            |bucket: u32| -> (&Batch, bool) { (&batches[bucket as usize / 2], bucket % 2 == 1) };
        self.cursors.resize(2 * batches.len(), 0);
        let cursors: &mut [u32] = &mut self.cursors;
        // Room for every batch, so that no turn of the camera allocates.
        self.used.clear();
        self.used.reserve(batches.len());
        packet.draws.clear();
        packet.draws.reserve(batches.len());

        for &Seen { bucket, .. } in seen {
            let count: &mut u32 = &mut cursors[bucket as usize];
            *count += 1;
            if *count == 1 {
                let (batch, mirrored): (&Batch, bool) = of(bucket);
                self.used.push((sort_key(batch, mirrored), bucket));
            }
        }
        self.used.sort_unstable();

        let mut end: u32 = 0;
        for &(_, bucket) in &self.used {
            let (&Batch { mesh, material }, mirrored): (&Batch, bool) = of(bucket);
            let start: u32 = end;
            end += std::mem::replace(&mut cursors[bucket as usize], start);
            match packet.draws.last_mut() {
                Some(last)
                    if (last.mesh, last.material, last.mirrored) == (mesh, material, mirrored) =>
                {
                    last.objects.end = end;
                }
                _ => packet.draws.push(Draw { mirrored, material, mesh, objects: start..end }),
            }
        }

        let order: &mut [u32] = packet.order.rewrite(seen.len());
        for &Seen { slot, bucket } in seen {
            let place: u32 = cursors[bucket as usize];
            cursors[bucket as usize] = place + 1;
            order[place as usize] = slot;
        }
        for &(_, bucket) in &self.used {
            cursors[bucket as usize] = 0;
        }
    }
}
