//! The scripts of all nuts, in a pool for each type, and the passes that run their hooks.

mod block;
mod files;
mod language;
mod machines;
mod owner;
mod pool;
mod post;
mod runner;
mod share;
mod sweep;
mod task;

pub use files::ScriptFiles;
pub(crate) use language::{Language, SCRIPT, each_nut, read_property};
pub use language::{Machine, Script, ScriptContext, ScriptHandle, ScriptHook};
pub(crate) use machines::Machines;
pub use owner::Owner;
pub(crate) use owner::{QUALIFIER, unqualified};
pub(crate) use pool::Pool;
pub(crate) use post::{Call, Mailbox};
pub(crate) use runner::Pass;
pub(crate) use share::FEW_MESSAGES;
pub use task::Task;
pub(crate) use task::Tasks;

use crate::context::{Context, Turn};
use crate::id::NutId;
use crate::queue::Queue;
use crate::snapshot::Snapshot;
use crate::tree::{Flag, Place};
use crate::types::{Nut, Stage};
use post::Post;
use runner::Runner;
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
            (0..kinds).map(|kind| Pool::new(kind, chunk_size, workers)).collect();
        pools[0].insert(0, ());
        Self { pools, post: Post::default() }
    }

    /// Calls a closure as a hook of one nut, unless that is not a `T` or the closure panics.
    pub fn call_one<T: Nut, R>(
        &mut self,
        world: &Snapshot,
        nut: NutId,
        queue: &mut Queue,
        hook: impl FnOnce(&mut T, &mut Context<'_>) -> R,
    ) -> Option<R> {
        let Place { kind, row } = world.tree.place(nut.slot);
        let stack = self.pools[kind as usize].get_mut(row)?.stack_mut::<T>()?;
        // No task and no letter has this salt.
        let (mut turn, mut result) = (Turn::new(nut, queue, u32::MAX), None);
        let spatial = world.tree.has(nut.slot, Flag::Spatial);
        let mut runner = Runner::new(world, queue, spatial);
        runner.call(world.tree.page(nut.slot), &mut turn, |cx| {
            stack.call(cx, |nut, cx| result = Some(hook(nut, cx)));
        });
        runner.finish(&turn);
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

    /// Makes the calls that `fill` posts, and returns how many there were. `extent` is how many
    /// sources `fill` has, and about how many calls they hold. Letters are in `queues`.
    pub fn call(
        &mut self,
        pass: Pass<'_>,
        queues: &[Queue],
        extent: (usize, usize),
        fill: impl Fn(Range<usize>, &mut Mailbox<'_>) + Sync,
    ) -> usize {
        let Self { pools, post } = self;
        post.sort(pass, pools.iter_mut().map(|pool| pool.lay_out(pass)), extent, fill);
        each(pools, pass, |pool| pool.post_work(post), |pool| pool.deliver(pass, post, queues));
        (0..pools.len()).map(|kind| post.count(kind)).sum()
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
    pass.jobs.for_each(pools, sum - most, |_, pool| job(pool));
}
