//! Stores the nuts' own fields, in a pool for each type, and runs their hooks and the game's tasks.

mod block;
mod checkpoint;
mod pool;
mod quota;
mod router;
mod runner;
mod sweep;
mod task;

pub(crate) use checkpoint::PoolsCheckpoint;
pub(crate) use quota::{FEW_MESSAGES, MessageQuota};
pub(crate) use router::{Call, CallSink};
pub(crate) use runner::{Pass, Runner, disable};
pub use task::Task;
pub(crate) use task::{TaskSlot, Tasks};

use super::{Context, HookState, Layered, Nut, Queue, RandomStream, Snapshot, Stage};
use crate::base::{Flag, NutId, Place};
use pool::Pool;
use router::MessageRouter;
use std::ops::Range;
use std::time::Duration;

#[derive(Default)]
pub(crate) struct NutPools {
    /// In the order that the types were registered.
    pub pools: Vec<Pool>,
    router: MessageRouter,
}

impl NutPools {
    /// Creates a pool for each of `kinds` types, with the root's row in the first.
    pub fn new(kinds: usize, chunk_size: usize, workers: usize) -> Self {
        let mut pools = Vec::from_iter((0..kinds).map(|kind| Pool::new(kind, chunk_size, workers)));
        pools[0].insert(0, ());
        Self { pools, router: MessageRouter::default() }
    }

    /// The fields of the nut at a place.
    pub fn get(&self, Place { kind, row }: Place) -> &dyn Layered {
        self.pools[kind as usize].get(row).expect("a nut has its row until it is freed")
    }

    pub fn drop_scratch(&mut self) {
        self.router = MessageRouter::default();
        self.pools.iter_mut().for_each(Pool::drop_scratch);
    }

    /// Calls a closure as a hook of one nut. `None` if the nut is not a `T`, or the closure panics.
    pub fn call_one<T: Nut, R>(
        &mut self,
        world: &Snapshot,
        nut: NutId,
        queue: &mut Queue,
        hook: impl FnOnce(&mut T, &mut Context<'_>) -> R,
    ) -> Option<R> {
        let Place { kind, row } = world.tree.place(nut.slot);
        let stack = self.pools[kind as usize].get_mut(row)?.stack_mut::<T>()?;
        let (mut state, mut result) = (HookState::new(nut, queue, RandomStream::DIRECT_CALL), None);
        let spatial = world.tree.has(nut.slot, Flag::Spatial);
        let mut runner = Runner::new(world, queue, spatial);
        runner.call(world.tree.page(nut.slot), &mut state, |cx| {
            stack.call(cx, |nut, cx| result = Some(hook(nut, cx)));
        });
        runner.finish(&state);
        result
    }

    /// About how long a stage's hooks will take.
    pub fn stage_work(&self, stage: Stage, pass: Pass<'_>) -> Duration {
        self.pools.iter().map(|pool| pool.stage_work(stage, pass)).sum()
    }

    /// Calls a stage's hook on every nut.
    pub fn tick(&mut self, stage: Stage, pass: Pass<'_>) {
        let work = |pool: &Pool| pool.stage_work(stage, pass);
        each(&mut self.pools, pass, work, |pool| pool.tick(stage, pass));
    }

    /// Makes the calls that `fill` pushes, and returns how many there were. `extent` is the number
    /// of `fill`'s sources and an estimate of their calls. `queues` holds the messages.
    pub fn call(
        &mut self,
        pass: Pass<'_>,
        queues: &[Queue],
        extent: (usize, usize),
        fill: impl Fn(Range<usize>, &mut CallSink<'_>) + Sync,
    ) -> usize {
        let Self { pools, router } = self;
        router.sort(pass, pools.iter_mut().map(|pool| pool.plan_chunks(pass)), extent, fill);
        let work = |pool: &Pool| pool.call_work(router);
        each(pools, pass, work, |pool| pool.deliver(pass, router, queues));
        (0..pools.len()).map(|kind| router.count(kind)).sum()
    }
}

/// Runs a job on every pool, in parallel.
fn each(
    pools: &mut [Pool],
    pass: Pass<'_>,
    work: impl Fn(&Pool) -> Duration,
    job: impl Fn(&mut Pool) + Sync,
) {
    // Each pool parallelises its own chunks, so only work that can overlap the largest pool counts.
    let (sum, most): (Duration, Duration) = pools
        .iter()
        .map(work)
        .fold(Default::default(), |(sum, most), work| (sum + work, most.max(work)));
    pass.jobs.for_each(pools, sum - most, |_, pool| job(pool));
}
