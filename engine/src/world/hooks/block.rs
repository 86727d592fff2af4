//! Up to 1,024 scripts of one type. This is the only code that is compiled anew for each type, and
//! the loop that calls its hooks is here, so that they can be inlined.

use super::Runner;
use super::pool::ChunkState;
use crate::base::id::NutId;
use crate::base::store::drop_each;
use crate::base::tree::Flag;
use crate::world::types::Layers;
use crate::world::{HookState, Layered, RandomStream, Stage};
use scurry_jobs::JobPool;
use std::any::Any;
use std::time::Duration;

/// How to cut a block into chunks, and what to do with each.
pub(super) struct ChunkPlan<'a> {
    pub jobs: &'a JobPool,
    pub rows_per_chunk: usize,
    pub work: Duration,
    /// Takes a chunk's first row, its rows and its desk.
    pub job: &'a (dyn Fn(usize, &mut dyn Chunk, &mut ChunkState) + Sync),
}

pub(super) trait Block: Any + Send + Sync {
    fn get(&self, index: usize) -> Option<&dyn Layered>;
    fn get_mut(&mut self, index: usize) -> Option<&mut dyn Layered>;
    fn remove(&mut self, index: usize);
    fn drop_all(&mut self);
    /// Runs the job on each chunk that has a desk.
    fn divide(&mut self, first_row: usize, chunks: &mut [ChunkState], plan: &ChunkPlan<'_>);
}

/// The rows that one job has to itself.
pub(super) trait Chunk {
    fn get_mut(&mut self, index: usize) -> Option<&mut dyn Layered>;
    /// Calls a stage's hook on each nut that gets hooks. `prefetch_hints` has, for each row, the slot of
    /// a nut that it looked up last time. It is empty until one does.
    fn tick(
        &mut self,
        stage: Stage,
        ids: &[NutId],
        prefetch_hints: &mut Vec<u32>,
        runner: Runner<'_>,
    );
}

impl<L: Layers> Block for Vec<Option<L>> {
    fn get(&self, index: usize) -> Option<&dyn Layered> {
        Some(self.as_slice().get(index)?.as_ref()?)
    }

    fn get_mut(&mut self, index: usize) -> Option<&mut dyn Layered> {
        Some(self.as_mut_slice().get_mut(index)?.as_mut()?)
    }

    fn remove(&mut self, index: usize) {
        // Taken out first, so that the row is free even if the script's destructor panics.
        drop(self[index].take());
    }

    fn drop_all(&mut self) {
        drop_each(self);
    }

    fn divide(&mut self, first_row: usize, chunks: &mut [ChunkState], plan: &ChunkPlan<'_>) {
        halve(self, first_row, chunks, plan);
    }
}

fn halve<L: Layers>(
    rows: &mut [Option<L>],
    first_row: usize,
    chunks: &mut [ChunkState],
    plan: &ChunkPlan<'_>,
) {
    if let [chunk] = chunks {
        let len = rows.len().min(plan.rows_per_chunk);
        return (plan.job)(first_row, &mut &mut rows[..len], chunk);
    }
    let middle = chunks.len() / 2 * plan.rows_per_chunk;
    let (low_chunks, high_chunks) = chunks.split_at_mut(chunks.len() / 2);
    let (low, high) = rows.split_at_mut(middle);
    // As trait objects, so that the pool's own code is not compiled again for each type.
    let low: &mut (dyn FnMut() + Send) = &mut || halve(low, first_row, low_chunks, plan);
    let high: &mut (dyn FnMut() + Send) =
        &mut || halve(high, first_row + middle, high_chunks, plan);
    plan.jobs.join(plan.work, low, high);
}

impl<L: Layers> Chunk for &mut [Option<L>] {
    fn get_mut(&mut self, index: usize) -> Option<&mut dyn Layered> {
        Some(self[index].as_mut()?)
    }

    fn tick(
        &mut self,
        stage: Stage,
        ids: &[NutId],
        prefetch_hints: &mut Vec<u32>,
        runner: Runner<'_>,
    ) {
        match stage {
            Stage::FixedUpdate => L::host(
                #[inline(always)]
                move || tick::<L, 0>(self, ids, prefetch_hints, runner),
            ),
            Stage::Update => L::host(
                #[inline(always)]
                move || tick::<L, 1>(self, ids, prefetch_hints, runner),
            ),
            Stage::LateUpdate => L::host(
                #[inline(always)]
                move || tick::<L, 2>(self, ids, prefetch_hints, runner),
            ),
            Stage::First | Stage::Physics | Stage::Last => {}
        }
    }
}

/// A script tends to look at the same nut as in the last frame: its target, or its leader. That read
/// misses the cache, and a hook is too long for the processor to overlap it with the next hook's. So
/// it is fetched ahead, for this many rows at a time. That changes no result.
const READ_AHEAD: usize = 64;

#[inline(always)]
fn tick<L: Layers, const STAGE: usize>(
    rows: &mut [Option<L>],
    ids: &[NutId],
    prefetch_hints: &mut Vec<u32>,
    mut runner: Runner<'_>,
) {
    let (paused, len) = (runner.world.time.is_paused(), rows.len());
    for (first, rows) in (0..).step_by(READ_AHEAD).zip(rows.chunks_mut(READ_AHEAD)) {
        runner.read_ahead(prefetch_hints.iter().skip(first).take(READ_AHEAD));
        for ((row, &id), at) in rows.iter_mut().zip(&ids[first..]).zip(first..) {
            let Some(layers) = row else { continue };
            let page = runner.world.tree.page(id.slot);
            if page.has(id.slot, Flag::Active) && (!paused || page.has(id.slot, Flag::RunsPaused)) {
                let mut state = HookState::new(id, runner.queue, RandomStream::STAGE);
                runner.call(page, &mut state, |cx| layers.tick(Stage::HOOKED[STAGE], cx));
                runner.finish(&state);
                match (state.looked_up.into_inner(), prefetch_hints.as_mut_slice().get_mut(at)) {
                    (0, _) => {}
                    (slot, Some(hint)) => *hint = slot,
                    (_, None) => prefetch_hints.resize(len, 0),
                }
            }
        }
    }
}
