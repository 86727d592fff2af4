//! A spatial hash grid of points, which can be built on every worker.
//!
//! Each row of cells along X belongs to one of a few *shards*, which are hash tables of their own.
//! Building is two counting sorts: runs of the points by shard, and then each shard by bucket.

use glam::{IVec3, Vec3, Vec3A};
use scurry_jobs::JobPool;
use std::ops::Range;
use std::time::Duration;

const MAX_SHARDS: usize = 64;
/// The points in one run, and about the fewest that justify another shard.
pub(super) const RUN: usize = 1024;
/// Points beyond this many cells from the origin share the last cell.
const MAX_CELL: f32 = (1 << 22) as f32;
/// Widens a distance by more than the error of computing it.
const ROUNDING_MARGIN: f32 = 1.0001;
/// The estimated time of either sort for one point.
const POINT_COST: Duration = Duration::from_nanos(10);

#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    pub position: Vec3,
    pub slot: u32,
}

#[derive(Default)]
pub(super) struct Grid {
    cells_per_metre: f32,
    /// The lowest and the highest cell that hold a point.
    bounds: (IVec3, IVec3),
    /// Their number is a power of two.
    shards: Vec<Sorted>,
    runs: Vec<Run>,
}

/// Points by bucket. Each bucket keeps the order in which its points were given.
#[derive(Default)]
#[repr(align(128))]
struct Sorted {
    /// Where each bucket's points start, and where the last one's end.
    starts: Vec<u32>,
    points: Vec<Point>,
    /// The points as they were given, each with its bucket.
    unsorted: Vec<(u32, Point)>,
}

#[derive(Default)]
struct Run {
    by_shard: Sorted,
    bounds: (IVec3, IVec3),
}

const NO_BOUNDS: (IVec3, IVec3) = (IVec3::MAX, IVec3::MIN);

impl Grid {
    /// Fills the grid with `runs` runs of points, each of which `points_of` gives for its number.
    /// With no `jobs`, this thread does it all.
    pub fn build<P: Iterator<Item = Point>>(
        &mut self,
        jobs: Option<&JobPool>,
        cells_per_metre: f32,
        runs: usize,
        points_of: impl Fn(usize) -> P + Sync,
    ) {
        scurry_profiling::zone!("build near grid");
        let (shards, work) =
            (runs.next_power_of_two().min(MAX_SHARDS), POINT_COST * (runs * RUN) as u32);
        self.cells_per_metre = cells_per_metre;
        self.runs.resize_with(runs, Run::default);
        self.shards.resize_with(shards, Sorted::default);
        for_each(jobs, &mut self.runs, work, |at, Run { by_shard, bounds }| {
            *bounds = NO_BOUNDS;
            let keyed = points_of(at).map(|point| {
                let cell = cell_of(point.position, cells_per_metre);
                *bounds = (bounds.0.min(cell), bounds.1.max(cell));
                (shard_of(row_hash(cell.y, cell.z), shards), point)
            });
            by_shard.sort(shards, keyed);
        });
        let runs = &self.runs;
        let join = |(low, high): (IVec3, IVec3), run: &Run| {
            (low.min(run.bounds.0), high.max(run.bounds.1))
        };
        self.bounds = runs.iter().fold(NO_BOUNDS, join);
        for_each(jobs, &mut self.shards, work, |at, shard| {
            let parts = || runs.iter().map(|run| run.by_shard.buckets(at..at + 1));
            let buckets = parts().map(<[Point]>::len).sum::<usize>().next_power_of_two();
            let keyed = parts().flatten().map(|&point| {
                let cell = cell_of(point.position, cells_per_metre);
                (bucket_of(row_hash(cell.y, cell.z), cell.x, buckets), point)
            });
            shard.sort(buckets, keyed);
        });
    }

    /// The slots within a radius, by cell and then in the order in which they were given.
    #[inline]
    pub fn within(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = u32> {
        let (low, high) = self.cells_around(centre, radius);
        let rows = (low.z..=high.z).flat_map(move |z| (low.y..=high.y).map(move |y| (y, z)));
        let cells = rows.flat_map(move |(y, z)| (low.x..=high.x).map(move |x| IVec3::new(x, y, z)));
        cells.flat_map(move |cell| {
            let (shard, bucket) = self.find(cell);
            // Two cells may share a bucket, and a point must come only once.
            let inside = move |point: &&Point| {
                point.position.distance_squared(centre) <= radius * radius
                    && cell_of(point.position, self.cells_per_metre) == cell
            };
            shard.buckets(bucket..bucket + 1).iter().filter(inside).map(|point| point.slot)
        })
    }

    /// The nearest slot within a radius that is `wanted`. Of two as near, the lower.
    #[inline]
    pub fn nearest(&self, centre: Vec3, radius: f32, wanted: impl Fn(u32) -> bool) -> Option<u32> {
        // The bits of a square sort as it does, so one integer orders by distance and then by slot.
        let key = |square: f32, slot: u32| u64::from(square.to_bits()) << 32 | u64::from(slot);
        let limit = key(radius * radius, u32::MAX);
        let nearer = |best: u64, point: &Point| {
            let key = key(point.position.distance_squared(centre), point.slot);
            best.min(if wanted(point.slot) { key } else { limit })
        };
        let (low, high) = self.cells_around(centre, radius);
        if high.cmplt(low).any() {
            return None;
        }
        // The centre's own row usually has a point so near that most other rows can be skipped.
        let own = cell_of(centre, self.cells_per_metre).max(low).min(high);
        let mut best = self.fold_row(own.with_x(low.x), high.x, limit, nearer);
        let reach = f32::from_bits((best >> 32) as u32).sqrt() * ROUNDING_MARGIN;
        let (low, high) = self.cells_around(centre, reach.min(radius));
        for z in low.z..high.z + 1 {
            for y in low.y..high.y + 1 {
                if (y, z) != (own.y, own.z) && low.x <= high.x {
                    best = self.fold_row(IVec3::new(low.x, y, z), high.x, best, nearer);
                }
            }
        }
        (best < limit).then_some(best as u32)
    }

    /// Folds the points of the cells from `first` to `last_x`, and some others.
    #[inline(always)]
    fn fold_row(
        &self,
        first: IVec3,
        last_x: i32,
        from: u64,
        fold: impl Fn(u64, &Point) -> u64,
    ) -> u64 {
        // A row's cells have neighbouring buckets, which wrap round at the table's end.
        let (shard, start) = self.find(first);
        let (end, count) = (start + (last_x - first.x) as usize + 1, shard.starts.len() - 1);
        let folded = shard.buckets(start..end.min(count)).iter().fold(from, &fold);
        if end <= count {
            return folded;
        }
        shard.buckets(0..(end - count).min(start)).iter().fold(folded, &fold)
    }

    #[inline]
    fn cells_around(&self, centre: Vec3, radius: f32) -> (IVec3, IVec3) {
        // No radius exceeds a cell. `min` also takes the NaN of an infinite one in a single cell.
        let reach = (radius * self.cells_per_metre).min(1.0);
        let centre = Vec3A::from(centre) * self.cells_per_metre;
        (rounded(centre - reach).max(self.bounds.0), rounded(centre + reach).min(self.bounds.1))
    }

    /// A cell's shard, and its bucket there.
    #[inline]
    fn find(&self, cell: IVec3) -> (&Sorted, usize) {
        let row = row_hash(cell.y, cell.z);
        let shard = &self.shards[shard_of(row, self.shards.len())];
        (shard, bucket_of(row, cell.x, shard.starts.len() - 1))
    }
}

impl Sorted {
    fn sort(&mut self, buckets: usize, keyed: impl Iterator<Item = (usize, Point)>) {
        let Self { starts, points, unsorted } = self;
        starts.clear();
        starts.resize(buckets + 1, 0);
        keyed.for_each(|(bucket, point)| {
            starts[bucket] += 1;
            unsorted.push((bucket as u32, point));
        });
        let mut end = 0;
        for count in &mut *starts {
            end += *count;
            *count = end;
        }
        points.resize(unsorted.len(), Point::default());
        for (bucket, point) in unsorted.drain(..).rev() {
            starts[bucket as usize] -= 1;
            points[starts[bucket as usize] as usize] = point;
        }
    }

    #[inline]
    fn buckets(&self, Range { start, end }: Range<usize>) -> &[Point] {
        &self.points[self.starts[start] as usize..self.starts[end] as usize]
    }
}

fn for_each<T: Send>(
    jobs: Option<&JobPool>,
    items: &mut [T],
    work: Duration,
    job: impl Fn(usize, &mut T) + Sync,
) {
    match jobs {
        Some(jobs) => jobs.for_each(items, work, job),
        None => items.iter_mut().enumerate().for_each(|(at, item)| job(at, item)),
    }
}

#[inline]
fn cell_of(position: Vec3, cells_per_metre: f32) -> IVec3 {
    rounded(Vec3A::from(position) * cells_per_metre)
}

/// The nearest whole numbers, up to `MAX_CELL`. Adding a large constant leaves them in a float's low
/// bits, which is several times as fast as a cast.
#[inline]
fn rounded(cells: Vec3A) -> IVec3 {
    const SHIFT: f32 = 3.0 * MAX_CELL;
    let shifted = cells.max(Vec3A::splat(-MAX_CELL)).min(Vec3A::splat(MAX_CELL)) + SHIFT;
    IVec3::from(shifted.to_array().map(|it| it.to_bits().wrapping_sub(SHIFT.to_bits()) as i32))
}

#[inline]
fn row_hash(y: i32, z: i32) -> u32 {
    (y as u32).wrapping_mul(0x9e37_79b1) ^ (z as u32).wrapping_mul(0x85eb_ca6b)
}

#[inline]
fn shard_of(row: u32, shards: usize) -> usize {
    (row >> (u32::BITS - MAX_SHARDS.ilog2())) as usize & (shards - 1)
}

/// Neighbours along X are neighbours in memory.
#[inline]
fn bucket_of(row: u32, x: i32, buckets: usize) -> usize {
    (row ^ row >> 15).wrapping_add(x as u32) as usize & (buckets - 1)
}
