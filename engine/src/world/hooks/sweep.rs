//! A pass over every nut that has one type of component, as if each had a hook for it.

use super::{Pass, Runner};
use crate::base::Flag;
use crate::world::{Component, Context, HookState, Queue, RandomStream};
use std::marker::PhantomData;
use std::time::{Duration, Instant};

/// The most components in one job.
const CHUNK: usize = 256;

/// The estimated time of a chunk that has not been timed yet.
const FIRST_GUESS: Duration = Duration::from_micros(100);

/// A [`Sweep`] with its component type erased.
pub(super) trait AnySweep: Send + Sync {
    fn run(&mut self, pass: Pass<'_>, stream: RandomStream);
    /// Passes each chunk's queue to `take`, in the order of the slots.
    fn collect(&mut self, take: &mut dyn FnMut(&mut Queue));
}

pub(super) struct Sweep<C, F> {
    work: F,
    chunk_queues: Vec<ChunkQueue>,
    of: PhantomData<fn(&C)>,
}

#[repr(align(128))]
struct ChunkQueue {
    /// The number of a page, and how many of its components come before the chunk's.
    start: (usize, usize),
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
        let mut chunks = 0;
        for (number, page) in store.pages().iter().enumerate() {
            for skipped in (0..page.len()).step_by(CHUNK) {
                let start = (number, skipped);
                match self.chunk_queues.get_mut(chunks) {
                    Some(chunk) => chunk.start = start,
                    None => {
                        let queue = Queue::default();
                        self.chunk_queues.push(ChunkQueue { start, queue, spent: FIRST_GUESS });
                    }
                }
                chunks += 1;
            }
        }
        let (chunk_queues, paused) = (&mut self.chunk_queues[..chunks], world.time.is_paused());
        let cost: Duration = chunk_queues.iter().map(|chunk| chunk.spent).sum();
        jobs.for_each(
            chunk_queues,
            cost,
            |_, ChunkQueue { start: (number, skipped), queue, spent }| {
                let start = Instant::now();
                let mut runner = Runner::new(world, queue, false);
                for (slot, component) in
                    store.pages()[*number].iter(*number).skip(*skipped).take(CHUNK)
                {
                    let page = world.tree.page(slot);
                    if page.has(slot, Flag::Ticking)
                        && (!paused || page.has(slot, Flag::RunsPaused))
                    {
                        let mut state = HookState::new(world.tree.id(slot), runner.queue, stream);
                        runner.spatial = page.has(slot, Flag::Spatial);
                        runner.call(page, &mut state, |cx| (self.work)(cx, component));
                        runner.finish(&state);
                    }
                }
                *spent = start.elapsed();
            },
        );
    }

    fn collect(&mut self, take: &mut dyn FnMut(&mut Queue)) {
        self.chunk_queues.iter_mut().for_each(|chunk| take(&mut chunk.queue));
    }
}
