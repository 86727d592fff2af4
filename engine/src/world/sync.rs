//! The sync point: where queued changes are made, and the hooks that they trigger are run.
//!
//! ```text
//! gather   publish own transforms, make own changes, line the queues up in source order
//! round    commit > settle > extensions and watchers > destroyed > ready, deepest first > mail
//! ```
//!
//! Each pass of hooks ends with a gathering, and what that finds is the next round's work.

use super::World;
use crate::context::Context;
use crate::error::ErrorKind;
use crate::id::NutId;
use crate::queue::{DeedLane, Entry, Queue, Target};
use crate::scripts::{Call, Mailbox, Pass};
use crate::tree::Flag;
use crate::types::{Hook, Nut};
use scurry_jobs::panic_message;
use scurry_profiling::zone;
use std::mem::{replace, take};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Default)]
pub(super) struct Queues {
    /// Those of the next round, in source order.
    waiting: Vec<Queue>,
    /// Empty ones, with their buffers.
    spare: Vec<Queue>,
    /// An empty list, which takes turns with `waiting`.
    spare_list: Vec<Queue>,
}

impl Queues {
    /// Lines a queue up for the next round, and leaves an empty one in its place.
    pub fn admit(&mut self, queue: &mut Queue) {
        if !queue.is_empty() {
            let spare = self.spare.pop().unwrap_or_default();
            self.waiting.push(replace(queue, spare));
        }
    }
}

impl World {
    /// Runs rounds until nothing is left to do, or `"Max Sync Rounds"` is reached.
    pub(crate) fn sync(&mut self) {
        zone!("sync");
        let number = self.moment[0] + 1;
        let mut observers_told = false;
        for round in 1..=self.options.max_sync_rounds {
            self.snapshot.moment = [number, round as u64];
            self.round();
            let last = self.is_quiet() || round == self.options.max_sync_rounds;
            if last && !replace(&mut observers_told, true) {
                self.tell_observers();
            }
            if self.is_quiet() {
                break;
            }
        }
        // The hooks that follow key their random numbers by this, and other nuts decide the rounds.
        self.snapshot.moment[1] = 0;
        if self.is_quiet() {
            if self.end_storms() {
                // Their buffers have grown to the size of the storm.
                self.queues.spare.clear();
            }
            return self.check_bodies();
        }
        self.refuse(
            NutId::ROOT,
            ErrorKind::TooManyRounds,
            &[&self.options.max_sync_rounds.to_string()],
        );
    }

    /// Takes in what a pass has done. `others` lines up further queues, after those of the pools.
    pub(super) fn gather(&mut self, others: impl FnOnce(&mut Self)) {
        self.snapshot.tree.publish(&self.jobs);
        let first = self.queues.waiting.len();
        for pool in &mut self.scripts.pools {
            self.tally.dropped += pool.collect(|queue| self.queues.admit(queue));
        }
        others(self);

        let mut waiting = take(&mut self.queues.waiting);
        for Queue { own, deeds, .. } in &mut waiting[first..] {
            for entry in own.drain(..) {
                self.commit_entry(deeds.lane_mut(entry.stamp), entry, &[]);
            }
        }
        self.queues.waiting = waiting;
    }

    /// Runs a closure now, as a hook of a nut that is a `T` or is based on one. So it can borrow what
    /// no queued change can. What it queues is made at the next sync point, or in the next round of
    /// this one.
    ///
    /// It is not run for a nut that is gone, disabled or not yet ready. If it panics, the nut is
    /// disabled.
    pub fn run_hook<T: Nut, R>(
        &mut self,
        nut: NutId,
        hook: impl FnOnce(&mut T, &mut Context<'_>) -> R,
    ) -> Option<R> {
        (self.tree.exists(nut) && self.tree.has(nut.slot, Flag::Active)).then_some(())?;
        let mut queue = self.queues.spare.pop().unwrap_or_default();
        let result = self.scripts.call_one(&self.snapshot, nut, &mut queue, hook);
        self.snapshot.tree.publish(&self.jobs);
        for entry in queue.own.drain(..) {
            self.commit_entry(queue.deeds.lane_mut(entry.stamp), entry, &[]);
        }
        match queue.is_empty() {
            true => self.queues.spare.push(queue),
            false => self.queues.waiting.push(queue),
        }
        result
    }

    /// Makes the change at this index of a queue, and notes there which nut it changed or made.
    #[inline]
    pub(super) fn commit(&mut self, queue: &mut Queue, at: usize) -> NutId {
        let entry = queue.changes[at];
        let id = self.commit_entry(queue.deeds.lane_mut(entry.stamp), entry, &queue.changes);
        queue.changes[at].target = Target::Nut(id);
        id
    }

    #[inline]
    fn commit_entry(&mut self, lane: &mut dyn DeedLane, entry: Entry, earlier: &[Entry]) -> NutId {
        let target = entry.target.resolve(earlier);
        if !self.tree.exists(target) {
            self.tally.dropped += 1;
            return NutId::NONE;
        }
        self.tally.made += 1;
        catch_unwind(AssertUnwindSafe(|| lane.run(entry.stamp.index, self, target, earlier)))
            .unwrap_or_else(|panic| {
                self.disable(entry.source, panic_message(&*panic));
                NutId::NONE
            })
    }

    fn is_quiet(&self) -> bool {
        let has_work = |queue: &Queue| !queue.changes.is_empty() || !queue.mail.is_empty();
        self.watchers.is_quiet()
            && !has_work(&self.outbox)
            && !self.queues.waiting.iter().any(has_work)
    }

    fn round(&mut self) {
        let mut queues = replace(&mut self.queues.waiting, take(&mut self.queues.spare_list));
        for queue in &mut queues {
            zone!("commit");
            for at in 0..queue.changes.len() {
                self.commit(queue, at);
            }
        }
        // What `World::run_hook` has lined up meanwhile is not committed yet, and waits for the next round.
        let called = self.queues.waiting.len();
        self.queues.admit(&mut self.outbox);
        queues.extend(self.queues.waiting.drain(called..));
        self.settle();

        if self.follow_scenes() | self.tell_watchers() {
            self.settle();
        }
        self.call_destroyed();
        self.ration_messages(&mut queues);
        self.call_ready(&queues);
        self.deliver_mail(&queues);

        // In reverse, so that in a steady game each chunk gets the same buffers back.
        while let Some(mut queue) = queues.pop() {
            // What was never taken out is dropped here, by the game's own destructors.
            while let Err(panic) = catch_unwind(AssertUnwindSafe(|| queue.clear())) {
                self.disable(NutId::ROOT, panic_message(&*panic));
            }
            self.queues.spare.push(queue);
        }
        self.queues.spare_list = queues;
    }

    /// Brings global transforms, bodies and `near` up to date.
    pub(super) fn settle(&mut self) {
        self.snapshot.tree.settle(&self.jobs);
        self.follow_bodies();
        self.snapshot.grids.invalidate();
    }

    fn call_destroyed(&mut self) {
        let mut dying = take(&mut self.life.dying);
        self.call_each(&dying, Call::Destroyed);
        dying.drain(..).for_each(|slot| self.post_to_script(slot, Call::Destroyed));
        self.call_scripts(&[]);
        self.life.dying = dying;
    }

    fn call_ready(&mut self, queues: &[Queue]) {
        let mut unready = take(&mut self.life.unready);
        // Mail does not wait for the budget, and no nut gets any before it is ready.
        if !self.life.backlog.is_empty() {
            let mut targets = Vec::new();
            for queue in queues {
                let all = queue.mail.iter().map(|letter| letter.target.resolve(&queue.changes));
                targets.extend(all.filter(|&id| self.awaits_ready(id)));
            }
            targets.sort_unstable();
            targets.dedup();
            unready.extend(
                targets
                    .iter()
                    .flat_map(|id| self.tree.subtree(id.slot))
                    .map(|slot| self.tree.id(slot)),
            );
        }

        unready.retain(|&id| self.nut(id).is_some());
        unready.sort_unstable_by_key(|id| self.tree.depth(id.slot));
        let mut wave = take(&mut self.life.scratch);
        while let Some(depth) = unready.last().map(|id| self.tree.depth(id.slot)) {
            while let Some(id) = unready.pop_if(|id| self.tree.depth(id.slot) == depth) {
                if self.awaits_ready(id) {
                    self.activate(id.slot);
                    let is_restored = self.tree.has(id.slot, Flag::Restored);
                    let hook = if is_restored { Hook::Restored } else { Hook::Ready };
                    if !self.kind(id.slot).can_skip(hook) {
                        wave.push(id.slot);
                    }
                }
                self.post_to_script(id.slot, Call::Ready);
            }
            self.call_each(&wave, Call::Ready);
            self.call_scripts(&[]);
            wave.clear();
        }
        (self.life.unready, self.life.scratch) = (unready, wave);
    }

    fn awaits_ready(&self, id: NutId) -> bool {
        self.nut(id).is_some() && !self.tree.has(id.slot, Flag::Readied)
    }

    fn deliver_mail(&mut self, queues: &[Queue]) {
        let letters: usize = queues.iter().map(|queue| queue.mail.len()).sum();
        if letters == 0 {
            return;
        }
        let pass = Pass { world: &self.snapshot, jobs: &self.jobs };
        let post = |numbers: Range<usize>, mailbox: &mut Mailbox<'_>| {
            for (Queue { mail, changes, .. }, queue) in
                queues[numbers.clone()].iter().zip(numbers.start as u32..)
            {
                for &Entry { target, stamp, .. } in mail {
                    let id = target.resolve(changes);
                    if pass
                        .world
                        .tree
                        .page_of(id)
                        .is_some_and(|page| page.has(id.slot, Flag::Active))
                    {
                        mailbox.post(pass.world.tree.place(id.slot), Call::Letter { queue, stamp });
                    }
                }
            }
        };
        let posted = self.scripts.call(pass, queues, (queues.len(), letters), post);
        self.tally.made += posted as u64;
        self.tally.dropped += (letters - posted) as u64;
        self.gather(|_| {});
        self.settle();
        self.mail_scripts(queues);
    }

    /// Runs one hook on each of these nuts, as a pass of its own.
    fn call_each(&mut self, slots: &[u32], call: Call) {
        if slots.is_empty() {
            return;
        }
        let pass = Pass { world: &self.snapshot, jobs: &self.jobs };
        self.scripts.call(pass, &[], (slots.len(), slots.len()), |share, mailbox| {
            slots[share].iter().for_each(|&nut| mailbox.post(pass.world.tree.place(nut), call));
        });
        self.gather(|_| {});
        self.settle();
    }
}
