//! Turns the list of visible objects into sorted, instanced draws.
//!
//! Opaque objects are never compared. They are counted into buckets, four to a batch (mirrored or
//! not, and faded or not), and only the buckets in use are sorted, by this key:
//!
//! ```text
//!  63     49    48    47              24 23               0
//! |  style  | mirrored |     material     |       mesh       |
//! ```
//!
//! The top two fields choose the pipeline. A mesh of several parts is sorted by its first, and each
//! part is a draw of the same objects. Transparent and faded objects are then sorted by distance.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use scurry_profiling::zone;

use super::catalog::Catalog;
use crate::BatchId;
use crate::material::MaterialClass;
use crate::packet::{Draw, ViewDraws};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct VisibleObject {
    pub slot: u32,
    bucket: u32,
}

/// A bucket is a batch's number, and then these two bits.
const MIRRORED: u32 = 1;
const FADED: u32 = 2;
const BUCKETS_PER_BATCH: usize = 4;

impl VisibleObject {
    #[inline(always)]
    pub fn new(slot: u32, batch: BatchId, mirrored: bool, faded: bool) -> Self {
        let kind = u32::from(mirrored) * MIRRORED + u32::from(faded) * FADED;
        Self { slot, bucket: BUCKETS_PER_BATCH as u32 * batch.0 + kind }
    }

    pub fn batch(self) -> usize {
        self.bucket as usize / BUCKETS_PER_BATCH
    }
}

fn sort_key(catalog: &Catalog, bucket: u32) -> u64 {
    const ID_MASK: u32 = (1 << 24) - 1;
    let batch = &catalog.batches()[bucket as usize / BUCKETS_PER_BATCH];
    (catalog.class(batch.material) as u64) << 49
        | u64::from(bucket & MIRRORED) << 48
        | u64::from(batch.material.0 & ID_MASK) << 24
        | u64::from(batch.mesh.0 & ID_MASK)
}

/// Adds a draw for each part of a bucket that `wanted` accepts, given whether the part is blended.
/// Returns whether it accepted all.
#[inline]
fn add_draws(
    draws: &mut Vec<Draw>,
    catalog: &Catalog,
    bucket: u32,
    objects: Range<u32>,
    wanted: impl Fn(bool) -> bool,
) -> bool {
    let batch = &catalog.batches()[bucket as usize / BUCKETS_PER_BATCH];
    let (mesh, mirrored) = (batch.mesh, bucket & MIRRORED != 0);
    let is_blended =
        |material| bucket & FADED != 0 || catalog.class(material) == MaterialClass::Blended;
    let mut is_all = true;
    let mut add = |material, part| match draws.last_mut() {
        _ if !wanted(is_blended(material)) => is_all = false,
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
    blended_buckets: Vec<(u32, Range<u32>)>,
    /// The objects of those buckets, each with its distance from the camera.
    blended_objects: Vec<(f32, VisibleObject)>,
}

impl Sorter {
    /// Writes a view's draws and draw order. Within a bucket, objects keep the order of `visible`.
    ///
    /// `distance` gives a slot's distance from the camera. Without it, transparent materials are
    /// sorted like opaque ones.
    pub fn sort(
        &mut self,
        visible: &[VisibleObject],
        catalog: &Catalog,
        distance: Option<&dyn Fn(u32) -> f32>,
        culled: &mut ViewDraws,
    ) {
        zone!("sort");
        let batches = catalog.batches().len();
        self.cursors.resize(BUCKETS_PER_BATCH * batches, 0);
        let cursors = &mut self.cursors;
        // Room for every batch, so that no turn of the camera allocates.
        self.used.clear();
        self.used.reserve(batches);
        culled.draws.clear();
        culled.draws.reserve(batches);

        for &VisibleObject { bucket, .. } in visible {
            let count = &mut cursors[bucket as usize];
            *count += 1;
            if *count == 1 {
                self.used.push((sort_key(catalog, bucket), bucket));
            }
        }
        self.used.sort_unstable();

        let (mut end, mut blended) = (0, 0);
        let is_opaque = |is_blended: bool| !is_blended || distance.is_none();
        for &(_, bucket) in &self.used {
            let start = end;
            end += std::mem::replace(&mut cursors[bucket as usize], start);
            if !add_draws(&mut culled.draws, catalog, bucket, start..end, is_opaque) {
                self.blended_buckets.push((bucket, start..end));
                blended += (end - start) as usize;
            }
        }

        let order = culled.order.rewrite(visible.len() + blended);
        for &VisibleObject { slot, bucket } in visible {
            let place = cursors[bucket as usize];
            cursors[bucket as usize] = place + 1;
            order[place as usize] = slot;
        }
        for &(_, bucket) in &self.used {
            cursors[bucket as usize] = 0;
        }

        culled.blended.clear();
        let Some(distance) = distance else { return };
        for (bucket, Range { start, end }) in self.blended_buckets.drain(..) {
            let measure = |&slot| (distance(slot), VisibleObject { slot, bucket });
            self.blended_objects.extend(order[start as usize..end as usize].iter().map(measure));
        }
        self.blended_objects
            .sort_unstable_by(|(a, x), (b, y)| b.total_cmp(a).then(x.slot.cmp(&y.slot)));
        for (place, (_, VisibleObject { slot, bucket })) in
            (end..).zip(self.blended_objects.drain(..))
        {
            order[place as usize] = slot;
            add_draws(&mut culled.blended, catalog, bucket, place..place + 1, |is_blended| {
                is_blended
            });
        }
    }
}
