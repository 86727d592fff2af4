//! Calls one hook on one nut, and contains its panic.

use crate::base::{Error, ErrorKind, NutId, Page, TransformFields, WriteMarks};
use crate::world::{Context, HookState, Queue, Snapshot, command};
use scurry_jobs::{JobPool, panic_message};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What every chunk of a pass shares.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'w> {
    pub world: &'w Snapshot,
    pub jobs: &'w JobPool,
}

impl<'w> Pass<'w> {
    pub fn new(world: &'w Snapshot) -> Self {
        Self { world, jobs: &world.services.jobs }
    }
}

/// Runs the hooks of one chunk.
pub(crate) struct Runner<'w> {
    pub world: &'w Snapshot,
    pub queue: &'w mut Queue,
    marks: WriteMarks<'w>,
    /// Whether the current nut has a transform.
    pub spatial: bool,
}

impl<'w> Runner<'w> {
    pub fn new(world: &'w Snapshot, queue: &'w mut Queue, spatial: bool) -> Self {
        Self { world, queue, marks: WriteMarks::new(&world.tree), spatial }
    }

    /// Prefetches what hooks are likely to read of the nuts in these slots.
    #[inline(never)]
    pub fn prefetch<'a>(&self, slots: impl Iterator<Item = &'a u32>) {
        slots.for_each(|&slot| self.world.tree.page(slot).prefetch_position(slot));
    }

    /// Calls `hook`. If it panics, rolls back its commands and writes, and returns the panic.
    #[inline(always)]
    pub fn try_call(
        &mut self,
        page: &Page,
        state: &mut HookState,
        hook: impl FnOnce(&mut Context<'_>),
    ) -> Result<(), Box<dyn Any + Send>> {
        let mark = self.queue.mark();
        let written = state.written;
        let earlier =
            (written != TransformFields::NONE).then(|| page.local(state.id.slot, written));
        state.first_own_of_hook = mark.own;

        let mut cx = Context { world: self.world, page, queue: self.queue, state, base: &mut () };
        let outcome = catch_unwind(AssertUnwindSafe(|| hook(&mut cx)));
        if outcome.is_err() {
            self.queue.roll_back(mark);
            (state.written, state.stopped) = (written, true);
            if let Some(earlier) = earlier {
                page.restore(state.id.slot, written, &earlier);
            }
        }
        outcome
    }

    /// Calls a nut's hook, and disables the nut if that panics.
    #[inline(always)]
    pub fn call(
        &mut self,
        page: &Page,
        state: &mut HookState,
        hook: impl FnOnce(&mut Context<'_>),
    ) {
        if let Err(panic) = self.try_call(page, state, hook) {
            disable(self.queue, state.id, &*panic);
        }
    }

    /// Ends a nut's calls in this pass, and marks its transform writes for publishing.
    #[inline(always)]
    pub fn finish(&mut self, state: &HookState) {
        if state.written == TransformFields::NONE {
        } else if self.spatial {
            self.marks.add(state.id.slot, state.written);
        } else {
            self.queue.report(state.id, Error::of(ErrorKind::NoTransform));
        }
    }
}

#[cold]
pub(crate) fn disable(queue: &mut Queue, id: NutId, panic: &(dyn Any + Send)) {
    // Deactivate before the round's next pass. The error is reported later, in source order.
    queue.change_own(id, command(|world, id| world.snapshot.tree.deactivate(id.slot)));
    let message: String = panic_message(panic).into();
    queue.defer(id, move |world| world.disable(id, &message));
}
