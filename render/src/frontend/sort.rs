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
//! part is a draw of the same objects. Transparent and faded parts are then sorted by the distance
//! of their centres.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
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

/// Adds a draw, or extends the last one if the new one continues it.
#[inline]
fn add_draw(draws: &mut Vec<Draw>, draw: Draw) {
    let key = |it: &Draw| (it.mesh, it.material, it.mirrored, it.part);
    match draws.last_mut() {
        Some(last) if key(last) == key(&draw) && last.objects.end == draw.objects.start => {
            last.objects.end = draw.objects.end;
        }
        _ => draws.push(draw),
    }
}

/// One transparent part of one object.
struct BlendedPart {
    distance: f32,
    slot: u32,
    /// An index into [`Sorter::blended_draws`].
    draw: u32,
}

/// Scratch space for the sort.
#[derive(Default)]
pub(super) struct Sorter {
    /// For each bucket, its count and then its next place in the order. All 0 between frames.
    cursors: Vec<u32>,
    /// The key and the number of each bucket that is not empty.
    used: Vec<(u64, u32)>,
    /// The draws that must be blended, before they are split and sorted by distance.
    blended_draws: Vec<Draw>,
    blended_parts: Vec<BlendedPart>,
}

impl Sorter {
    /// Writes a view's draws and draw order. Within a bucket, objects keep the order of `visible`.
    ///
    /// `distance` gives the distance from the camera of a point in a slot's own space. Without it,
    /// transparent materials are sorted like opaque ones.
    pub fn sort(
        &mut self,
        visible: &[VisibleObject],
        catalog: &Catalog,
        distance: Option<&dyn Fn(u32, Vec3) -> f32>,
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

        let mut end = 0;
        self.blended_draws.clear();
        for &(_, bucket) in &self.used {
            let start = end;
            end += std::mem::replace(&mut cursors[bucket as usize], start);
            let batch = &catalog.batches()[bucket as usize / BUCKETS_PER_BATCH];
            let (mesh, mirrored) = (batch.mesh, bucket & MIRRORED != 0);
            for (part, material) in batch.parts() {
                let draw = Draw { mirrored, material, mesh, part, objects: start..end };
                match catalog.class(material) {
                    _ if distance.is_none() => add_draw(&mut culled.draws, draw),
                    _ if bucket & FADED != 0 => self.blended_draws.push(draw),
                    MaterialClass::Blended => self.blended_draws.push(draw),
                    MaterialClass::Glass => {
                        self.blended_draws.push(draw.clone());
                        add_draw(&mut culled.draws, draw);
                    }
                    _ => add_draw(&mut culled.draws, draw),
                }
            }
        }

        let blended: usize = self.blended_draws.iter().map(|draw| draw.objects.len()).sum();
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
        for (draw, Draw { mesh, part, objects, .. }) in (0..).zip(&self.blended_draws) {
            let center = catalog.center(*mesh, *part);
            let measure = |&slot| BlendedPart { distance: distance(slot, center), slot, draw };
            let slots = &order[objects.start as usize..objects.end as usize];
            self.blended_parts.extend(slots.iter().map(measure));
        }
        self.blended_parts.sort_unstable_by(|a, b| {
            b.distance.total_cmp(&a.distance).then((a.slot, a.draw).cmp(&(b.slot, b.draw)))
        });
        for (place, BlendedPart { slot, draw, .. }) in (end..).zip(self.blended_parts.drain(..)) {
            order[place as usize] = slot;
            let draw = Draw { objects: place..place + 1, ..self.blended_draws[draw as usize] };
            add_draw(&mut culled.blended, draw);
        }
    }
}
