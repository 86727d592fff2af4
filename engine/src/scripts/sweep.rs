//! A pass over every nut that has one type of component, as if each had a hook for it.

use super::runner::{Pass, Runner};
use crate::context::{Context, Turn};
use crate::queue::Queue;
use crate::tree::Flag;
use crate::types::Component;
use std::marker::PhantomData;
use std::time::{Duration, Instant};

/// The components in one job. It divides a block of their store.
const CHUNK: usize = 256;

/// What a chunk is taken to cost before it has been timed.
const FIRST_GUESS: Duration = Duration::from_micros(100);

/// A [`Sweep`], whatever its component.
pub(super) trait AnySweep: Send + Sync {
    /// `salt` tells its random numbers from those of other tasks.
    fn run(&mut self, pass: Pass<'_>, salt: u32);
    /// Hands over its queues, in the order of the store.
    fn collect(&mut self, take: &mut dyn FnMut(&mut Queue));
}

pub(super) struct Sweep<C, F> {
    work: F,
    desks: Vec<Desk>,
    of: PhantomData<fn(&C)>,
}

#[repr(align(128))]
struct Desk {
    queue: Queue,
    spent: Duration,
}

impl<C, F> Sweep<C, F> {
    pub fn new(work: F) -> Self {
        Self { work, desks: Vec::new(), of: PhantomData }
    }
}

impl<C: Component, F: Fn(&mut Context<'_>, &C) + Send + Sync> AnySweep for Sweep<C, F> {
    fn run(&mut self, Pass { world, jobs }: Pass<'_>, salt: u32) {
        let Some(store) = world.components.store() else { return };
        let chunks = store.count().div_ceil(CHUNK);
        if self.desks.len() < chunks {
            self.desks.resize_with(chunks, || Desk { queue: Queue::default(), spent: FIRST_GUESS });
        }
        let (desks, paused) = (&mut self.desks[..chunks], world.time.is_paused());
        let cost: Duration = desks.iter().map(|desk| desk.spent).sum();
        jobs.for_each(desks, cost, |chunk, Desk { queue, spent }| {
            let start = Instant::now();
            let mut runner = Runner::new(world, queue, false);
            for &(slot, ref component) in store.run_from(chunk * CHUNK).iter().take(CHUNK) {
                let page = world.tree.page(slot);
                if page.has(slot, Flag::Active) && (!paused || page.has(slot, Flag::RunsPaused)) {
                    let mut turn = Turn::new(world.tree.id(slot), runner.queue, salt);
                    runner.spatial = page.has(slot, Flag::Spatial);
                    runner.call(page, &mut turn, |cx| (self.work)(cx, component));
                    runner.finish(&turn);
                }
            }
            *spent = start.elapsed();
        });
    }

    fn collect(&mut self, take: &mut dyn FnMut(&mut Queue)) {
        self.desks.iter_mut().for_each(|desk| take(&mut desk.queue));
    }
}
