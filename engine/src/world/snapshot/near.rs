//! Finds the nuts of a type around a point, through spatial hash grids that are built on demand.
//!
//! There is a grid for each type and each power of two of the radius. The first query after a
//! change builds it, in time linear in the nuts of that type, while other queries wait.

use super::NutRef;
use crate::world::{NutType, Registry, Snapshot};
use glam::{IVec3, Vec3, Vec3A};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// The finest grid's cell size, in metres. Each size class doubles it, and the last has one cell.
const FINEST_CELL: f32 = 0.125;
const CLASSES: usize = 16;

pub(crate) struct Grids {
    by_type: FxHashMap<TypeId, [LazyGrid; CLASSES]>,
    any_built: AtomicBool,
}

#[derive(Default)]
struct LazyGrid {
    built: OnceLock<Grid>,
    /// The buffers of the previous grid, for reuse.
    spare: Mutex<Grid>,
}

#[derive(Default)]
struct Grid {
    cells_per_metre: f32,
    /// Where each bucket's points start. The number of buckets is a power of two.
    starts: Vec<u32>,
    points: Vec<Point>,
    unsorted: Vec<Point>,
}

#[derive(Clone, Copy, Default)]
struct Point {
    position: Vec3,
    slot: u32,
}

impl Grids {
    pub fn new(types: &Registry) -> Self {
        let lineages = types.kinds.iter().flat_map(|kind| &kind.info.lineage);
        let by_type = lineages.map(|&rust_type| (rust_type, Default::default())).collect();
        Self { by_type, any_built: AtomicBool::new(false) }
    }

    /// Discards the grids, so that the next query sees spawned, moved and destroyed nuts.
    #[inline]
    pub fn invalidate(&mut self) {
        if std::mem::take(self.any_built.get_mut()) {
            for lazy in self.by_type.values_mut().flatten() {
                if let Some(grid) = lazy.built.take() {
                    *lazy.spare.get_mut() = grid;
                }
            }
        }
    }
}

impl Grid {
    fn fill<'w>(&mut self, class: usize, nuts: impl Iterator<Item = NutRef<'w>>) {
        scurry_profiling::zone!("build near grid");
        self.cells_per_metre = if class + 1 == CLASSES { 0.0 } else { cell_size(class).recip() };
        let mut unsorted = std::mem::take(&mut self.unsorted);
        unsorted.clear();
        unsorted
            .extend(nuts.map(|nut| Point { position: nut.global_position(), slot: nut.id.slot }));

        self.starts.clear();
        self.starts.resize(unsorted.len().next_power_of_two() + 1, 0);
        for point in &unsorted {
            let bucket = self.bucket(self.cell(point.position));
            self.starts[bucket] += 1;
        }
        for bucket in 1..self.starts.len() {
            self.starts[bucket] += self.starts[bucket - 1];
        }
        self.points.resize(unsorted.len(), Point::default());
        for point in unsorted.iter().rev() {
            let bucket = self.bucket(self.cell(point.position));
            self.starts[bucket] -= 1;
            self.points[self.starts[bucket] as usize] = *point;
        }
        self.unsorted = unsorted;
    }

    #[inline]
    fn cell(&self, position: Vec3) -> IVec3 {
        (Vec3A::from(position) * self.cells_per_metre).floor().as_ivec3()
    }

    /// Hashes a cell so that neighbours along X are neighbours in memory.
    #[inline]
    fn bucket(&self, cell: IVec3) -> usize {
        let row =
            (cell.y as u32).wrapping_mul(0x9e37_79b1) ^ (cell.z as u32).wrapping_mul(0x85eb_ca6b);
        (row ^ row >> 15).wrapping_add(cell.x as u32) as usize & (self.starts.len() - 2)
    }

    #[inline]
    fn within(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = u32> {
        let (low, high) = (self.cell(centre - radius), self.cell(centre + radius));
        let rows = (low.z..=high.z).flat_map(move |z| (low.y..=high.y).map(move |y| (y, z)));
        let cells = rows.flat_map(move |(y, z)| (low.x..=high.x).map(move |x| IVec3::new(x, y, z)));
        cells.flat_map(move |cell| {
            let bucket = self.bucket(cell);
            let points =
                &self.points[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
            // Two cells may share a bucket, and a point must come only once.
            let inside = move |point: &&Point| {
                point.position.distance_squared(centre) <= radius * radius
                    && self.cell(point.position) == cell
            };
            points.iter().filter(inside).map(|point| point.slot)
        })
    }
}

fn cell_size(class: usize) -> f32 {
    FINEST_CELL * (1 << class) as f32
}

impl Snapshot {
    /// The nuts that are a `T`, or are based on one, within `radius` of a point in the world. Their
    /// order is the same on every run, but is not by distance.
    pub fn near<T: NutType>(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = NutRef<'_>> {
        self.near_any(TypeId::of::<T>(), centre, radius)
    }

    #[inline]
    pub(super) fn near_any(
        &self,
        of: TypeId,
        centre: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = NutRef<'_>> {
        let grid = self.grid(of, radius);
        let slots = grid.into_iter().flat_map(move |grid| grid.within(centre, radius));
        // Code that holds `&mut World` may have destroyed a nut since the grid was built.
        slots.map(|slot| self.at(slot)).filter(|nut| nut.is_in_sight())
    }

    fn grid(&self, rust_type: TypeId, radius: f32) -> Option<&Grid> {
        let class =
            (0..CLASSES - 1).find(|&class| cell_size(class) >= radius).unwrap_or(CLASSES - 1);
        let lazy = &self.grids.by_type.get(&rust_type).filter(|_| radius >= 0.0)?[class];
        Some(lazy.built.get_or_init(|| {
            self.grids.any_built.store(true, Relaxed);
            let mut grid: Grid = std::mem::take(&mut lazy.spare.lock());
            grid.fill(class, self.all_of(rust_type));
            grid
        }))
    }
}
