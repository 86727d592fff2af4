//! The scripts of one type, cut into chunks that each have a desk: a queue out, and an inbox in.
//!
//! A chunk is a run of rows, and a row never moves. So the desks in order are the rows in order,
//! whatever the size of a chunk and whichever worker took it.

use super::block::{Block, Chunk, Division};
use super::post::{Call, Post, Posted};
use super::runner::{Pass, Runner};
use super::share::Share;
use crate::context::Turn;
use crate::id::NutId;
use crate::queue::Queue;
use crate::store::BLOCK;
use crate::tree::Flag;
use crate::types::{Event, Layered, Layers, Stage};
use scurry_profiling::Zone;
use std::any::Any;
use std::time::{Duration, Instant};

/// Enough that a slow chunk or a late worker evens out.
const CHUNKS_PER_WORKER: usize = 8;

/// What a hook is taken to cost before it has been timed.
const FIRST_GUESS_NANOS: f32 = 1000.0;

/// On cache lines of its own, since neighbours belong to other workers.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Desk {
    queue: Queue,
    /// Each call, with its row and then its place in the post as a key.
    inbox: Vec<(u64, Call)>,
    /// For each stage: whom each row looked up.
    habits: [Vec<u32>; Stage::HOOKED.len()],
    spent: Duration,
    undelivered: u64,
}

pub(crate) struct Pool {
    kind: usize,
    blocks: Vec<Box<dyn Block>>,
    desks: Vec<Desk>,
    /// How many of the desks the rows in use need.
    open_desks: usize,
    rows_per_chunk: usize,
    /// The `"Chunk Size"` option, and the number of workers.
    sizing: (usize, usize),
    has_run: bool,
    /// What a call took last time, in nanoseconds: for each stage, and then at the sync point.
    nanos_per_call: [f32; Stage::HOOKED.len() + 1],
}

impl Pool {
    pub fn new(kind: usize, chunk_size: usize, workers: usize) -> Self {
        Self {
            kind,
            blocks: Vec::new(),
            desks: Vec::new(),
            open_desks: 0,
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
            self.blocks.push(Box::new(Vec::<Option<L>>::with_capacity(BLOCK)));
        }
    }

    #[inline]
    fn rows<L: Layers>(&mut self, block: usize) -> &mut Vec<Option<L>> {
        let block: &mut dyn Any = &mut *self.blocks[block];
        block.downcast_mut().expect("a pool holds one type")
    }

    pub fn remove(&mut self, row: u32) {
        self.blocks[row as usize / BLOCK].remove(row as usize % BLOCK);
    }

    pub fn get(&self, row: u32) -> Option<&dyn Layered> {
        self.blocks[row as usize / BLOCK].get(row as usize % BLOCK)
    }

    pub fn get_mut(&mut self, row: u32) -> Option<&mut dyn Layered> {
        self.blocks[row as usize / BLOCK].get_mut(row as usize % BLOCK)
    }

    /// About how long a stage's hooks will take, which is zero only if there are none to call.
    pub fn stage_work(&self, stage: Stage, pass: Pass<'_>) -> Duration {
        if !pass.world.types.kinds[self.kind].runs_in(stage) {
            return Duration::ZERO;
        }
        self.work(stage as usize, pass.world.rosters[self.kind].rows.in_use())
    }

    /// About how long the posted calls will take, which is zero only if there are none.
    pub(super) fn post_work(&self, post: &Post) -> Duration {
        self.work(Stage::HOOKED.len(), post.count(self.kind))
    }

    /// Calls a stage's hook on every nut.
    pub fn tick(&mut self, stage: Stage, pass: Pass<'_>) {
        let (kind, roster) = (&pass.world.types.kinds[self.kind], &pass.world.rosters[self.kind]);
        let work = self.stage_work(stage, pass);
        if work.is_zero() {
            return;
        }
        self.lay_out(pass);
        self.run(pass, work, stage as usize, roster.rows.in_use(), &|first_row, rows, desk| {
            if kind.runs_in(stage) {
                let _zone = Zone::named(kind.info.name());
                rows.tick(
                    stage,
                    roster.ids.run_from(first_row),
                    &mut desk.habits[stage as usize],
                    Runner::new(pass.world, &mut desk.queue, kind.spatial),
                );
            }
        });
    }

    /// Makes the posted calls: by row, and for each row in the order they were posted.
    pub(super) fn deliver(&mut self, pass: Pass<'_>, post: &Post, queues: &[Queue]) {
        let (index, calls) = (self.kind, post.count(self.kind));
        let (kind, roster) = (&pass.world.types.kinds[index], &pass.world.rosters[index]);
        if calls == 0 {
            return;
        }
        self.run(
            pass,
            self.post_work(post),
            Stage::HOOKED.len(),
            calls,
            &|first_row, rows, desk| {
                let keyed = |(&Posted { row, call }, order)| (u64::from(row) << 32 | order, call);
                desk.inbox.extend(post.for_chunk(index, first_row).zip(0..).map(keyed));
                desk.inbox.sort_unstable_by_key(|&(key, _)| key);

                let _zone = (!desk.inbox.is_empty()).then(|| Zone::named(kind.info.name()));
                let mut runner = Runner::new(pass.world, &mut desk.queue, kind.spatial);
                for calls in desk.inbox.chunk_by(|(a, _), (b, _)| a >> 32 == b >> 32) {
                    let row = (calls[0].0 >> 32) as usize;
                    if let Some(layers) = rows.get_mut(row - first_row) {
                        desk.undelivered +=
                            take_turn(&mut runner, roster.ids[row], layers, calls, queues);
                    }
                }
                desk.inbox.clear();
            },
        );
    }

    /// Hands over the queues that the last pass wrote to, in order, and returns how many letters
    /// nobody took.
    pub fn collect(&mut self, mut take: impl FnMut(&mut Queue)) -> u64 {
        let desks = if std::mem::take(&mut self.has_run) { self.open_desks } else { 0 };
        let empty = |desk: &mut Desk| {
            take(&mut desk.queue);
            std::mem::take(&mut desk.undelivered)
        };
        self.desks[..desks].iter_mut().map(empty).sum()
    }

    fn work(&self, which: usize, calls: usize) -> Duration {
        Duration::from_nanos((self.nanos_per_call[which].max(1.0) * calls as f32) as u64)
    }

    /// Cuts the rows into chunks for the next pass, and returns their number and their size.
    pub(super) fn lay_out(&mut self, pass: Pass<'_>) -> (usize, usize) {
        let rows = pass.world.rosters[self.kind].rows.end();
        self.rows_per_chunk = match self.sizing {
            (0, 1) => BLOCK,
            (0, workers) => 1 << (rows / (workers * CHUNKS_PER_WORKER)).clamp(1, BLOCK).ilog2(),
            (chosen, _) => chosen,
        };
        self.open_desks = rows.div_ceil(self.rows_per_chunk);
        if self.desks.len() < self.open_desks {
            self.desks.resize_with(self.open_desks, Desk::default);
        }
        (self.open_desks, self.rows_per_chunk)
    }

    /// Runs a job on every chunk, and learns what one of its `calls` costs.
    fn run(
        &mut self,
        pass: Pass<'_>,
        work: Duration,
        which: usize,
        calls: usize,
        job: &(dyn Fn(usize, &mut dyn Chunk, &mut Desk) + Sync),
    ) {
        let timed = |first_row, rows: &mut dyn Chunk, desk: &mut Desk| {
            let start = Instant::now();
            job(first_row, rows, desk);
            desk.spent = start.elapsed();
        };
        let division =
            Division { jobs: pass.jobs, rows_per_chunk: self.rows_per_chunk, work, job: &timed };
        let desks = &mut self.desks[..self.open_desks];
        let each_block = |at, block: &mut [Box<dyn Block>], desks: &mut [Desk]| {
            block[0].divide(at * BLOCK, desks, &division);
        };
        pass.jobs.for_each_pair(
            (&mut self.blocks, 1),
            (desks, BLOCK / self.rows_per_chunk),
            work,
            each_block,
        );
        let spent: Duration = desks.iter().map(|desk| desk.spent).sum();
        self.nanos_per_call[which] = spent.as_nanos() as f32 / calls as f32;
        self.has_run = true;
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.blocks.iter_mut().for_each(|block| block.drop_all());
    }
}

/// Makes one nut's calls, and returns how many of its letters it did not take.
fn take_turn(
    runner: &mut Runner<'_>,
    id: NutId,
    layers: &mut dyn Layered,
    calls: &[(u64, Call)],
    queues: &[Queue],
) -> u64 {
    let page = runner.world.tree.page(id.slot);
    let salt = if matches!(calls[0].1, Call::Letter { .. }) { 1 } else { 2 };
    let mut turn = Turn::new(id, runner.queue, salt);
    let mut undelivered = 0;
    let share = Share::new(runner, calls.len());
    for (handled, &(_, call)) in calls.iter().enumerate() {
        if share.cuts_off(runner, id, handled) {
            undelivered += (calls.len() - handled) as u64;
            break;
        }
        let mut taken = false;
        if !turn.stopped {
            runner.call(page, &mut turn, |cx| {
                taken = true;
                match call {
                    Call::Ready if page.has(id.slot, Flag::Restored) => {
                        layers.event(Event::Restored, cx)
                    }
                    Call::Ready => layers.event(Event::Ready, cx),
                    Call::Destroyed => layers.event(Event::Destroyed, cx),
                    Call::Letter { queue, stamp } => {
                        taken = queues[queue as usize].parcels.lane(stamp).deliver(
                            stamp.index,
                            layers,
                            cx,
                        );
                    }
                }
            });
        }
        undelivered += u64::from(!taken);
    }
    runner.finish(&turn);
    undelivered
}
