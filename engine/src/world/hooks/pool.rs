//! The fields of all nuts of one type, cut into chunks that each have a queue and an inbox.
//!
//! A chunk is a run of rows, and a row never moves. So the chunks' queues, taken in order, are in
//! row order, whatever the size of a chunk and whichever worker ran it.

use super::block::{Chunk, ChunkPlan};
use super::checkpoint::TrackedBlock;
use super::router::{MessageRouter, RoutedCall};
use super::{Call, MessageQuota, Pass, Runner};
use crate::base::{BLOCK, Flag, NutId};
use crate::world::types::Layers;
use crate::world::{HookState, Layered, Queue, RandomStream, ScriptHook, Stage};
use scurry_profiling::Zone;
use std::any::Any;
use std::time::{Duration, Instant};

/// Enough chunks that a slow chunk or a late worker evens out.
const CHUNKS_PER_WORKER: usize = 8;

/// The estimated time of a hook that has not been timed yet.
const FIRST_GUESS_NANOS: f32 = 1000.0;

/// One chunk's buffers. Aligned to cache lines, since neighbouring chunks run on other workers.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct ChunkState {
    queue: Queue,
    /// The chunk's calls. A sort key has the row in its high half, and the sending order below.
    inbox: Vec<(u64, Call)>,
    /// For each stage: the slot that each row's nut last looked up.
    prefetch_hints: [Vec<u32>; Stage::HOOKED.len()],
    spent: Duration,
    undelivered: u64,
}

pub(crate) struct Pool {
    kind: usize,
    pub(super) blocks: Vec<TrackedBlock>,
    chunks: Vec<ChunkState>,
    /// How many of `chunks` are needed for the rows in use.
    active_chunks: usize,
    rows_per_chunk: usize,
    /// The `"Chunk Size"` option, and the number of workers.
    sizing: (usize, usize),
    has_run: bool,
    /// The last measured time of a call, in nanoseconds: for each stage, then for the sync point.
    nanos_per_call: [f32; Stage::HOOKED.len() + 1],
}

impl Pool {
    pub fn new(kind: usize, chunk_size: usize, workers: usize) -> Self {
        Self {
            kind,
            blocks: Vec::new(),
            chunks: Vec::new(),
            active_chunks: 0,
            rows_per_chunk: BLOCK,
            sizing: (chunk_size, workers),
            has_run: false,
            nanos_per_call: [FIRST_GUESS_NANOS; _],
        }
    }

    #[inline]
    pub fn insert<L: Layers>(&mut self, row: u32, layers: L) {
        let (block, index) = (row as usize / BLOCK, row as usize % BLOCK);
        if block >= self.blocks.len() {
            self.grow::<L>(block);
        }
        let rows = self.rows(block);
        if index >= rows.len() {
            rows.resize_with(index + 1, || None);
        }
        rows[index] = Some(layers);
    }

    /// Adds blocks up to this one. A saved game skips rows, and only the last block may be short.
    #[cold]
    fn grow<L: Layers>(&mut self, block: usize) {
        for next in self.blocks.len()..=block {
            if let Some(last) = next.checked_sub(1) {
                self.rows::<L>(last).resize_with(BLOCK, || None);
            }
            self.blocks.push(TrackedBlock::new(Box::new(Vec::<Option<L>>::with_capacity(BLOCK))));
        }
    }

    #[inline]
    fn rows<L: Layers>(&mut self, block: usize) -> &mut Vec<Option<L>> {
        let block: &mut dyn Any = self.blocks[block].rows_mut();
        block.downcast_mut().expect("a pool holds one type")
    }

    pub fn remove(&mut self, row: u32) {
        self.blocks[row as usize / BLOCK].rows_mut().remove(row as usize % BLOCK);
    }

    pub fn get(&self, row: u32) -> Option<&dyn Layered> {
        self.blocks.get(row as usize / BLOCK)?.rows().get(row as usize % BLOCK)
    }

    pub fn get_mut(&mut self, row: u32) -> Option<&mut dyn Layered> {
        self.blocks[row as usize / BLOCK].rows_mut().get_mut(row as usize % BLOCK)
    }

    /// About how long a stage's hooks will take, which is zero only if there are none to call.
    pub fn stage_work(&self, stage: Stage, pass: Pass<'_>) -> Duration {
        if !pass.world.types.kinds[self.kind].runs_in(stage) {
            return Duration::ZERO;
        }
        self.work(stage as usize, pass.world.row_tables[self.kind].rows.in_use())
    }

    /// About how long the routed calls will take, which is zero only if there are none.
    pub(super) fn call_work(&self, router: &MessageRouter) -> Duration {
        self.work(Stage::HOOKED.len(), router.count(self.kind))
    }

    /// Calls a stage's hook on every nut.
    pub fn tick(&mut self, stage: Stage, pass: Pass<'_>) {
        let (kind, row_table) =
            (&pass.world.types.kinds[self.kind], &pass.world.row_tables[self.kind]);
        let work = self.stage_work(stage, pass);
        if work.is_zero() {
            return;
        }
        self.plan_chunks(pass);
        self.run(
            pass,
            work,
            stage as usize,
            row_table.rows.in_use(),
            &|_| true,
            &|first_row, rows, chunk| {
                if kind.runs_in(stage) {
                    let _zone = Zone::named(kind.info.name());
                    rows.tick(
                        stage,
                        row_table.ids.run_from(first_row),
                        &mut chunk.prefetch_hints[stage as usize],
                        Runner::new(pass.world, &mut chunk.queue, kind.spatial),
                    );
                }
            },
        );
    }

    /// Makes the routed calls: by row, and for each row in the order they were sent.
    pub(super) fn deliver(&mut self, pass: Pass<'_>, router: &MessageRouter, queues: &[Queue]) {
        let (index, calls) = (self.kind, router.count(self.kind));
        let (kind, row_table) = (&pass.world.types.kinds[index], &pass.world.row_tables[index]);
        if calls == 0 {
            return;
        }
        self.run(
            pass,
            self.call_work(router),
            Stage::HOOKED.len(),
            calls,
            &|block| router.has_calls(index, block),
            &|first_row, rows, chunk| {
                let keyed =
                    |(&RoutedCall { row, call }, order)| (u64::from(row) << 32 | order, call);
                chunk.inbox.extend(router.for_chunk(index, first_row).zip(0..).map(keyed));
                chunk.inbox.sort_unstable_by_key(|&(key, _)| key);

                let _zone = (!chunk.inbox.is_empty()).then(|| Zone::named(kind.info.name()));
                let mut runner = Runner::new(pass.world, &mut chunk.queue, kind.spatial);
                for calls in chunk.inbox.chunk_by(|(a, _), (b, _)| a >> 32 == b >> 32) {
                    let row = (calls[0].0 >> 32) as usize;
                    if let Some(layers) = rows.get_mut(row - first_row) {
                        chunk.undelivered +=
                            call_nut(&mut runner, row_table.ids[row], layers, calls, queues);
                    }
                }
                chunk.inbox.clear();
            },
        );
    }

    /// Passes the last pass's queues to `take`, in order, and returns how many messages went
    /// unhandled.
    pub fn collect(&mut self, mut take: impl FnMut(&mut Queue)) -> u64 {
        let chunks = if std::mem::take(&mut self.has_run) { self.active_chunks } else { 0 };
        let empty = |chunk: &mut ChunkState| {
            take(&mut chunk.queue);
            std::mem::take(&mut chunk.undelivered)
        };
        self.chunks[..chunks].iter_mut().map(empty).sum()
    }

    /// Frees the chunks' buffers. Their queues are empty between passes.
    pub fn drop_scratch(&mut self) {
        (self.chunks, self.active_chunks) = (Vec::new(), 0);
    }

    fn work(&self, which: usize, calls: usize) -> Duration {
        Duration::from_nanos((self.nanos_per_call[which].max(1.0) * calls as f32) as u64)
    }

    /// Cuts the rows into chunks for the next pass, and returns their number and their size.
    pub(super) fn plan_chunks(&mut self, pass: Pass<'_>) -> (usize, usize) {
        let rows = pass.world.row_tables[self.kind].rows.end();
        self.rows_per_chunk = match self.sizing {
            (0, 1) => BLOCK,
            (0, workers) => 1 << (rows / (workers * CHUNKS_PER_WORKER)).clamp(1, BLOCK).ilog2(),
            (chosen, _) => chosen,
        };
        self.active_chunks = rows.div_ceil(self.rows_per_chunk);
        if self.chunks.len() < self.active_chunks {
            self.chunks.resize_with(self.active_chunks, ChunkState::default);
        }
        (self.active_chunks, self.rows_per_chunk)
    }

    /// Runs a job on the chunks of each block that `has_work`, and measures the average time of its `calls`.
    fn run(
        &mut self,
        pass: Pass<'_>,
        work: Duration,
        which: usize,
        calls: usize,
        has_work: &(dyn Fn(usize) -> bool + Sync),
        job: &(dyn Fn(usize, &mut dyn Chunk, &mut ChunkState) + Sync),
    ) {
        let timed = |first_row, rows: &mut dyn Chunk, chunk: &mut ChunkState| {
            let start = Instant::now();
            job(first_row, rows, chunk);
            chunk.spent = start.elapsed();
        };
        let plan =
            ChunkPlan { jobs: pass.jobs, rows_per_chunk: self.rows_per_chunk, work, job: &timed };
        let chunks = &mut self.chunks[..self.active_chunks];
        let each_block =
            |at, block: &mut [TrackedBlock], chunks: &mut [ChunkState]| match has_work(at) {
                true => block[0].rows_mut().divide(at * BLOCK, chunks, &plan),
                false => chunks.iter_mut().for_each(|chunk| chunk.spent = Duration::ZERO),
            };
        pass.jobs.for_each_pair(
            (&mut self.blocks, 1),
            (chunks, BLOCK / self.rows_per_chunk),
            work,
            each_block,
        );
        let spent: Duration = chunks.iter().map(|chunk| chunk.spent).sum();
        self.nanos_per_call[which] = spent.as_nanos() as f32 / calls as f32;
        self.has_run = true;
    }
}

/// Makes one nut's calls, and returns how many of its messages went unhandled.
fn call_nut(
    runner: &mut Runner<'_>,
    id: NutId,
    layers: &mut dyn Layered,
    calls: &[(u64, Call)],
    queues: &[Queue],
) -> u64 {
    let page = runner.world.tree.page(id.slot);
    let stream = if matches!(calls[0].1, Call::Message { .. }) {
        RandomStream::MESSAGES
    } else {
        RandomStream::LIFECYCLE
    };
    let mut state = HookState::new(id, runner.queue, stream);
    let mut undelivered = 0;
    let quota = MessageQuota::new(runner, calls.len());
    for (handled, &(_, call)) in calls.iter().enumerate() {
        if quota.cuts_off(runner, id, handled) {
            undelivered += (calls.len() - handled) as u64;
            break;
        }
        let mut taken = false;
        if !state.stopped {
            runner.call(page, &mut state, |cx| {
                taken = true;
                match call {
                    Call::Ready if page.has(id.slot, Flag::Restored) => {
                        layers.event(ScriptHook::Restored, cx)
                    }
                    Call::Ready => layers.event(ScriptHook::Ready, cx),
                    Call::Destroyed => layers.event(ScriptHook::Destroyed, cx),
                    Call::Message { queue, payload } => {
                        taken = queues[queue as usize].message_lanes.lane(payload).deliver(
                            payload.index,
                            layers,
                            cx,
                        );
                    }
                }
            });
        }
        undelivered += u64::from(!taken);
    }
    runner.finish(&state);
    undelivered
}
