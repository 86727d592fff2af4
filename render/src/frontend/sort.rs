//! Turns the list of visible objects into sorted, instanced draws.
//!
//! Opaque objects are never compared. They are counted into buckets, two to a batch (plain and
//! mirrored), and only the buckets that are not empty are sorted, by this key:
//!
//! ```text
//!  63     49    48    47              24 23               0
//! |  style  | mirrored |     material     |       mesh       |
//! ```
//!
//! The top two fields choose the pipeline. A mesh of several parts is sorted by its first, and each
//! part is a draw of the same objects. Transparent objects are then sorted by distance.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use scurry_profiling::zone;

use super::catalog::Catalog;
use crate::BatchId;
use crate::material::Style;
use crate::packet::{Draw, Sight};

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

fn sort_key(catalog: &Catalog, bucket: u32) -> u64 {
    const ID_MASK: u32 = (1 << 24) - 1;
    let batch = &catalog.batches()[bucket as usize / 2];
    (catalog.style(batch.material) as u64) << 49
        | u64::from(bucket % 2) << 48
        | u64::from(batch.material.0 & ID_MASK) << 24
        | u64::from(batch.mesh.0 & ID_MASK)
}

/// Adds a draw for each part of a bucket that `wanted` accepts. Returns whether it accepted all.
#[inline]
fn add_draws(
    draws: &mut Vec<Draw>,
    catalog: &Catalog,
    bucket: u32,
    objects: Range<u32>,
    wanted: impl Fn(Style) -> bool,
) -> bool {
    let batch = &catalog.batches()[bucket as usize / 2];
    let (mesh, mirrored) = (batch.mesh, bucket % 2 == 1);
    let mut is_all = true;
    let mut add = |material, part| match draws.last_mut() {
        _ if !wanted(catalog.style(material)) => is_all = false,
        Some(last)
            if (last.mesh, last.material, last.mirrored, last.part, last.objects.end)
                == (mesh, material, mirrored, part, objects.start) =>
        {
            last.objects.end = objects.end;
        }
        _ => draws.push(Draw { mirrored, material, mesh, part, objects: objects.clone() }),
    };
    add(batch.material, (!batch.others.is_empty()).then_some(0));
    (1..).zip(&batch.others).for_each(|(part, &material)| add(material, Some(part)));
    is_all
}

/// Scratch space for the sort.
#[derive(Default)]
pub(super) struct Sorter {
    /// For each bucket, its count and then its next place in the order. All 0 between frames.
    cursors: Vec<u32>,
    /// The key and the number of each bucket that is not empty.
    used: Vec<(u64, u32)>,
    /// The buckets with a transparent part, and their ranges in the draw order.
    clear_buckets: Vec<(u32, Range<u32>)>,
    /// The objects of those buckets, each with its distance from the camera.
    clear_objects: Vec<(f32, Seen)>,
}

impl Sorter {
    /// Writes a view's draws and draw order. Within a bucket, objects keep the order of `visible`.
    ///
    /// `distance` gives a slot's distance from the camera. Without it, transparent materials are
    /// sorted like opaque ones.
    pub fn sort(
        &mut self,
        seen: &[Seen],
        catalog: &Catalog,
        distance: Option<&dyn Fn(u32) -> f32>,
        sight: &mut Sight,
    ) {
        zone!("sort");
        let batches = catalog.batches().len();
        self.cursors.resize(2 * batches, 0);
        let cursors = &mut self.cursors;
        // Room for every batch, so that no turn of the camera allocates.
        self.used.clear();
        self.used.reserve(batches);
        sight.draws.clear();
        sight.draws.reserve(batches);

        for &Seen { bucket, .. } in seen {
            let count = &mut cursors[bucket as usize];
            *count += 1;
            if *count == 1 {
                self.used.push((sort_key(catalog, bucket), bucket));
            }
        }
        self.used.sort_unstable();

        let (mut end, mut clear) = (0, 0);
        let is_solid = |style| style != Style::Blended || distance.is_none();
        for &(_, bucket) in &self.used {
            let start = end;
            end += std::mem::replace(&mut cursors[bucket as usize], start);
            if !add_draws(&mut sight.draws, catalog, bucket, start..end, is_solid) {
                self.clear_buckets.push((bucket, start..end));
                clear += (end - start) as usize;
            }
        }

        let order = sight.order.rewrite(seen.len() + clear);
        for &Seen { slot, bucket } in seen {
            let place = cursors[bucket as usize];
            cursors[bucket as usize] = place + 1;
            order[place as usize] = slot;
        }
        for &(_, bucket) in &self.used {
            cursors[bucket as usize] = 0;
        }

        sight.blended.clear();
        let Some(distance) = distance else { return };
        for (bucket, Range { start, end }) in self.clear_buckets.drain(..) {
            let measure = |&slot| (distance(slot), Seen { slot, bucket });
            self.clear_objects.extend(order[start as usize..end as usize].iter().map(measure));
        }
        self.clear_objects
            .sort_unstable_by(|(a, x), (b, y)| b.total_cmp(a).then(x.slot.cmp(&y.slot)));
        for (place, (_, Seen { slot, bucket })) in (end..).zip(self.clear_objects.drain(..)) {
            order[place as usize] = slot;
            let is_clear = |style| style == Style::Blended;
            add_draws(&mut sight.blended, catalog, bucket, place..place + 1, is_clear);
        }
    }
}
