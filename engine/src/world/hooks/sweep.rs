//! A pass over every nut that has one type of component, as if each had a hook for it.

use super::{Pass, Runner};
use crate::base::Flag;
use crate::world::{Component, Context, HookState, Queue, RandomStream};
use std::marker::PhantomData;
use std::time::{Duration, Instant};

/// The components in one job. Must divide the size of a store's block.
const CHUNK: usize = 256;

/// The estimated time of a chunk that has not been timed yet.
const FIRST_GUESS: Duration = Duration::from_micros(100);

/// A [`Sweep`] with its component type erased.
pub(super) trait AnySweep: Send + Sync {
    fn run(&mut self, pass: Pass<'_>, stream: RandomStream);
    /// Passes each chunk's queue to `take`, in the order of the store.
    fn collect(&mut self, take: &mut dyn FnMut(&mut Queue));
}

pub(super) struct Sweep<C, F> {
    work: F,
    chunk_queues: Vec<ChunkQueue>,
    of: PhantomData<fn(&C)>,
}

#[repr(align(128))]
struct ChunkQueue {
    queue: Queue,
    spent: Duration,
}

impl<C, F> Sweep<C, F> {
    pub fn new(work: F) -> Self {
        Self { work, chunk_queues: Vec::new(), of: PhantomData }
    }
}

impl<C: Component, F: Fn(&mut Context<'_>, &C) + Send + Sync> AnySweep for Sweep<C, F> {
    fn run(&mut self, Pass { world, jobs }: Pass<'_>, stream: RandomStream) {
        let Some(store) = world.components.store() else { return };
        let chunks = store.dense().len().div_ceil(CHUNK);
        if self.chunk_queues.len() < chunks {
            self.chunk_queues
                .resize_with(chunks, || ChunkQueue { queue: Queue::default(), spent: FIRST_GUESS });
        }
        let (chunk_queues, paused) = (&mut self.chunk_queues[..chunks], world.time.is_paused());
        let cost: Duration = chunk_queues.iter().map(|chunk| chunk.spent).sum();
        jobs.for_each(chunk_queues, cost, |chunk, ChunkQueue { queue, spent }| {
            let start = Instant::now();
            let mut runner = Runner::new(world, queue, false);
            for &(slot, ref component) in store.dense().run_from(chunk * CHUNK).iter().take(CHUNK) {
                let page = world.tree.page(slot);
                if page.has(slot, Flag::Ticking) && (!paused || page.has(slot, Flag::RunsPaused)) {
                    let mut state = HookState::new(world.tree.id(slot), runner.queue, stream);
                    runner.spatial = page.has(slot, Flag::Spatial);
                    runner.call(page, &mut state, |cx| (self.work)(cx, component));
                    runner.finish(&state);
                }
            }
            *spent = start.elapsed();
        });
    }

    fn collect(&mut self, take: &mut dyn FnMut(&mut Queue)) {
        self.chunk_queues.iter_mut().for_each(|chunk| take(&mut chunk.queue));
    }
}
