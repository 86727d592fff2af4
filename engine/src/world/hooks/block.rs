//! A block: the fields of up to 1,024 nuts of one type. Only this code is compiled again for each
//! type. The loop that calls a type's hooks is here, so that the hooks can be inlined.

use super::Runner;
use super::checkpoint::{BlockCheckpoint, StoredRows};
use super::pool::ChunkState;
use crate::base::{Flag, NutId, drop_each};
use crate::world::types::Layers;
use crate::world::{HookState, Layered, RandomStream, Stage};
use scurry_jobs::JobPool;
use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

/// How to cut a block into chunks, and what to do with each.
pub(super) struct ChunkPlan<'a> {
    pub jobs: &'a JobPool,
    pub rows_per_chunk: usize,
    pub work: Duration,
    /// Takes a chunk's first row number, its rows and its state.
    pub job: &'a (dyn Fn(usize, &mut dyn Chunk, &mut ChunkState) + Sync),
}

pub(super) trait Block: Any + Send + Sync {
    fn get(&self, index: usize) -> Option<&dyn Layered>;
    fn get_mut(&mut self, index: usize) -> Option<&mut dyn Layered>;
    fn remove(&mut self, index: usize);
    fn drop_all(&mut self);
    fn checkpoint(&self) -> serde_json::Result<Arc<dyn BlockCheckpoint>>;
    /// Runs the plan's job on each of `chunks`, in parallel.
    fn divide(&mut self, first_row: usize, chunks: &mut [ChunkState], plan: &ChunkPlan<'_>);
}

/// The rows that one job has exclusive access to.
pub(super) trait Chunk {
    fn get_mut(&mut self, index: usize) -> Option<&mut dyn Layered>;
    /// Calls a stage's hook on each active nut. `prefetch_hints` holds, for each row, the slot that
    /// the nut last looked up. It stays empty until some nut looks another up.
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
        // Taken out first, so that the row is free even if the nut's destructor panics.
        drop(self[index].take());
    }

    fn drop_all(&mut self) {
        drop_each(self);
    }

    fn checkpoint(&self) -> serde_json::Result<Arc<dyn BlockCheckpoint>> {
        Ok(Arc::new(StoredRows::of(self)?))
    }

    fn divide(&mut self, first_row: usize, chunks: &mut [ChunkState], plan: &ChunkPlan<'_>) {
        run_halves(self, first_row, chunks, plan);
    }
}

fn run_halves<L: Layers>(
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
    // As trait objects, so that the job pool's code is not compiled again for each type.
    let low: &mut (dyn FnMut() + Send) = &mut || run_halves(low, first_row, low_chunks, plan);
    let high: &mut (dyn FnMut() + Send) =
        &mut || run_halves(high, first_row + middle, high_chunks, plan);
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
            Stage::FixedUpdate => L::run_hook_loop(
                #[inline(always)]
                move || tick::<L, 0>(self, ids, prefetch_hints, runner),
            ),
            Stage::Update => L::run_hook_loop(
                #[inline(always)]
                move || tick::<L, 1>(self, ids, prefetch_hints, runner),
            ),
            Stage::LateUpdate => L::run_hook_loop(
                #[inline(always)]
                move || tick::<L, 2>(self, ids, prefetch_hints, runner),
            ),
            Stage::First | Stage::Physics | Stage::Last => {}
        }
    }
}

/// A nut tends to read the same nut as in the last frame, such as its target or its leader. That
/// read misses the cache, and a hook is too long for the processor to overlap it with the next
/// hook's. So those nuts are prefetched, for this many rows at a time. No result changes.
const PREFETCH_ROWS: usize = 64;

#[inline(always)]
fn tick<L: Layers, const STAGE: usize>(
    rows: &mut [Option<L>],
    ids: &[NutId],
    prefetch_hints: &mut Vec<u32>,
    mut runner: Runner<'_>,
) {
    let (paused, len) = (runner.world.time.is_paused(), rows.len());
    for (first, rows) in (0..).step_by(PREFETCH_ROWS).zip(rows.chunks_mut(PREFETCH_ROWS)) {
        runner.prefetch(prefetch_hints.iter().skip(first).take(PREFETCH_ROWS));
        for ((row, &id), at) in rows.iter_mut().zip(&ids[first..]).zip(first..) {
            let Some(layers) = row else { continue };
            let page = runner.world.tree.page(id.slot);
            if page.has(id.slot, Flag::Ticking) && (!paused || page.has(id.slot, Flag::RunsPaused))
            {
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
