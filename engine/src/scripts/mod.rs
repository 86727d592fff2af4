//! The scripts of all nuts, in a pool for each type, and the passes that run their hooks.

mod block;
mod pool;
mod post;
mod runner;
mod sweep;
mod task;

pub(crate) use pool::Pool;
pub(crate) use post::{Call, Mailbox};
pub(crate) use runner::Pass;
pub use task::Task;
pub(crate) use task::{TaskSlot, Tasks};

use crate::queue::Queue;
use crate::types::Stage;
use post::Post;
use std::ops::Range;
use std::time::Duration;

pub(crate) struct Scripts {
    /// In the order that the types were registered.
    pub pools: Vec<Pool>,
    post: Post,
}

impl Scripts {
    /// Pools for so many types, with the root's script in the first.
    pub fn new(kinds: usize, chunk_size: usize, workers: usize) -> Self {
        let mut pools: Vec<Pool> =
            (0..kinds).map(|kind: usize| Pool::new(kind, chunk_size, workers)).collect();
        pools[0].insert(0, ());
        Self { pools, post: Post::default() }
    }

    /// About how long a stage's hooks will take.
    pub fn stage_work(&self, stage: Stage, pass: Pass<'_>) -> Duration {
        self.pools.iter().map(|pool: &Pool| pool.stage_work(stage, pass)).sum()
    }

    /// Calls a stage's hook on every nut.
    pub fn tick(&mut self, stage: Stage, pass: Pass<'_>) {
        let work = |pool: &Pool| -> Duration { pool.stage_work(stage, pass) };
        each(&mut self.pools, pass, work, |pool: &mut Pool| pool.tick(stage, pass));
    }

    /// Makes the calls that `fill` posts, and returns how many there were. `extent` is how many
    /// sources `fill` has, and about how many calls they hold. Letters are in `queues`.
    pub fn call(
        &mut self,
        pass: Pass<'_>,
        queues: &[Queue],
        extent: (usize, usize),
        fill: impl Fn(Range<usize>, &mut Mailbox<'_>) + Sync,
    ) -> usize {
        let Self { pools, post }: &mut Self = self;
        post.sort(pass, pools.iter_mut().map(|pool: &mut Pool| pool.lay_out(pass)), extent, fill);
        each(
            pools,
            pass,
            |pool: &Pool| pool.post_work(post),
            |pool: &mut Pool| pool.deliver(pass, post, queues),
        );
        (0..pools.len()).map(|kind: usize| post.count(kind)).sum()
    }
}

/// Runs a job on every pool, side by side.
fn each(
    pools: &mut [Pool],
    pass: Pass<'_>,
    work: impl Fn(&Pool) -> Duration,
    job: impl Fn(&mut Pool) + Sync,
) {
    // A pool shares out its own chunks, so only what can overlap the largest counts here.
    let (sum, most): (Duration, Duration) = pools
        .iter()
        .map(work)
        .fold(Default::default(), |(sum, most), work| (sum + work, most.max(work)));
    pass.jobs.for_each(pools, sum - most, |_, pool: &mut Pool| job(pool));
}
