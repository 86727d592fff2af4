//! Finds the nuts of a type around a point, through [grids](super::grid) that are built on demand.
//!
//! There is a grid for each type and each power of two of the radius. The first query after a
//! change builds it, while other queries wait. A stage whose hooks have done that once has the grid
//! built beforehand, on every worker, for as long as they use it.

use super::NutRef;
use super::grid::{Grid, Point, RUN};
use crate::base::{BLOCK, NutId};
use crate::world::{NutType, Registry, Snapshot, Stage};
use glam::Vec3;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use scurry_jobs::JobPool;
use std::any::TypeId;
use std::mem::take;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// The finest grid's cell size, in metres. Each size class doubles it, and the last has one cell.
const FINEST_CELL: f32 = 0.125;
const CLASSES: usize = 16;

const _: () = assert!(RUN == BLOCK, "a run of points is a block of rows");

/// The grids of one set of nuts.
#[derive(Default)]
pub(crate) struct Grids([LazyGrid; CLASSES]);

pub(crate) struct GridsByType {
    by_type: FxHashMap<TypeId, Grids>,
    is_any_built: AtomicBool,
    /// For each stage: the type and the size class of each grid that its hooks last used.
    usual: [Vec<(TypeId, usize)>; Stage::COUNT],
}

#[derive(Default)]
struct LazyGrid {
    built: OnceLock<Grid>,
    is_used: AtomicBool,
    /// The buffers of the previous grid, for reuse.
    spare: Mutex<Grid>,
}

impl Grids {
    /// Discards the grids, so that the next query sees spawned, moved and destroyed nuts.
    pub fn invalidate(&mut self) {
        self.0.iter_mut().for_each(LazyGrid::discard);
    }

    /// As [`Snapshot::near`], among the nuts of this set, which `nuts` lists if need be.
    pub fn near<'w, N: Iterator<Item = NutRef<'w>>>(
        &'w self,
        world: &'w Snapshot,
        centre: Vec3,
        radius: f32,
        nuts: impl FnOnce() -> N,
    ) -> impl Iterator<Item = NutRef<'w>> {
        let grid = class_of(radius).map(|class| {
            self.0[class].get_or_build(|grid| {
                let points = Vec::from_iter(nuts().map(point));
                let run = |at| points.iter().copied().skip(at * RUN).take(RUN);
                grid.build(None, cells_per_metre(class), points.len().div_ceil(RUN), run);
            })
        });
        world.within(grid, centre, radius)
    }
}

impl GridsByType {
    pub fn new(types: &Registry) -> Self {
        let lineages = types.kinds.iter().flat_map(|kind| &kind.info.lineage);
        let by_type = lineages.map(|&rust_type| (rust_type, Grids::default())).collect();
        Self { by_type, is_any_built: AtomicBool::new(false), usual: Default::default() }
    }

    #[inline]
    pub fn invalidate(&mut self) {
        if take(self.is_any_built.get_mut()) {
            self.by_type.values_mut().for_each(Grids::invalidate);
        }
    }

    /// Notes which grids a stage's hooks have just used. One that was built for them in vain is
    /// discarded, or a query during the commit would find it, and miss the moves since.
    pub fn note_usual(&mut self, stage: Stage) {
        let usual = &mut self.usual[stage as usize];
        usual.clear();
        if !*self.is_any_built.get_mut() {
            return;
        }
        for (&of, grids) in &mut self.by_type {
            for (class, lazy) in grids.0.iter_mut().enumerate() {
                if *lazy.is_used.get_mut() { usual.push((of, class)) } else { lazy.discard() }
            }
        }
    }
}

impl LazyGrid {
    fn discard(&mut self) {
        if let Some(grid) = self.built.take() {
            (*self.spare.get_mut(), *self.is_used.get_mut()) = (grid, false);
        }
    }

    #[inline]
    fn get_or_build(&self, build: impl FnOnce(&mut Grid)) -> &Grid {
        self.built.get_or_init(|| {
            let mut grid = take(&mut *self.spare.lock());
            build(&mut grid);
            grid
        })
    }
}

impl Snapshot {
    /// The nuts that are a `T`, or are based on one, within `radius` of a point in the world. Their
    /// order is the same on every run, but is not by distance.
    pub fn near<T: NutType>(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = NutRef<'_>> {
        self.near_any(TypeId::of::<T>(), centre, radius)
    }

    /// The nearest of the nuts that are [`near`](Self::near). This is several times as fast as
    /// comparing them, since it reads no nut but the one that it returns.
    pub fn nearest<T: NutType>(&self, centre: Vec3, radius: f32) -> Option<NutRef<'_>> {
        self.nearest_except(TypeId::of::<T>(), centre, radius, NutId::NONE)
    }

    #[inline]
    pub(crate) fn nearest_except(
        &self,
        of: TypeId,
        centre: Vec3,
        radius: f32,
        except: NutId,
    ) -> Option<NutRef<'_>> {
        let grid = self.grid(of, radius)?;
        let nearest = self.at(grid.nearest(centre, radius, |slot| slot != except.slot)?);
        if nearest.is_in_sight() {
            return Some(nearest);
        }
        let is_wanted = |slot| slot != except.slot && self.at(slot).is_in_sight();
        Some(self.at(grid.nearest(centre, radius, is_wanted)?))
    }

    #[inline]
    pub(super) fn near_any(
        &self,
        of: TypeId,
        centre: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = NutRef<'_>> {
        self.within(self.grid(of, radius), centre, radius)
    }

    /// Builds the grids that a stage's hooks are likely to use.
    pub(crate) fn prepare_grids(&self, stage: Stage) {
        for &(of, class) in &self.grids.usual[stage as usize] {
            let build =
                |grid: &mut Grid| self.build_grid(grid, of, class, Some(&self.services.jobs));
            self.grids.by_type[&of].0[class].get_or_build(build);
        }
    }

    #[inline]
    fn within<'w>(
        &'w self,
        grid: Option<&'w Grid>,
        centre: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = NutRef<'w>> {
        let slots = grid.into_iter().flat_map(move |grid| grid.within(centre, radius));
        // Code that holds `&mut World` may have destroyed a nut since the grid was built.
        slots.map(|slot| self.at(slot)).filter(|nut| nut.is_in_sight())
    }

    #[inline]
    fn grid(&self, of: TypeId, radius: f32) -> Option<&Grid> {
        let class = class_of(radius)?;
        let lazy = &self.grids.by_type.get(&of)?.0[class];
        // Only the first query writes, or every worker would fight for the flag's cache line.
        if !lazy.is_used.load(Relaxed) {
            lazy.is_used.store(true, Relaxed);
        }
        // With no workers: one that waited for the others could steal a hook that waits for the grid.
        Some(lazy.get_or_build(|grid| self.build_grid(grid, of, class, None)))
    }

    fn build_grid(&self, grid: &mut Grid, of: TypeId, class: usize, jobs: Option<&JobPool>) {
        self.grids.is_any_built.store(true, Relaxed);
        let blocks = || {
            let pools =
                self.types().zip(&self.row_tables).filter(|(it, _)| it.lineage.contains(&of));
            pools.map(|(_, table)| (table, table.rows.end().div_ceil(BLOCK)))
        };
        let run = |mut at: usize| {
            let is_here =
                |&(_, count): &(_, usize)| at.checked_sub(count).map(|rest| at = rest).is_none();
            let ids = blocks().find(is_here).map(|(table, _)| table.ids.run_from(at * BLOCK));
            ids.unwrap_or_default().iter().filter_map(|&id| self.nut(id)).map(point)
        };
        grid.build(jobs, cells_per_metre(class), blocks().map(|(_, count)| count).sum(), run);
    }
}

#[inline]
fn point(nut: NutRef<'_>) -> Point {
    Point { position: nut.global_position(), slot: nut.id.slot }
}

/// The finest size class whose cells are no smaller than a radius, unless that is no radius.
#[inline]
fn class_of(radius: f32) -> Option<usize> {
    // The exponent of the least power of two that is no smaller.
    let log2 =
        |number: f32| (number.abs().to_bits() as usize).div_ceil(1 << (f32::MANTISSA_DIGITS - 1));
    (radius >= 0.0).then(|| log2(radius).saturating_sub(log2(FINEST_CELL)).min(CLASSES - 1))
}

fn cells_per_metre(class: usize) -> f32 {
    if class + 1 == CLASSES { 0.0 } else { (FINEST_CELL * (1 << class) as f32).recip() }
}
