//! The sync point: where queued changes are made, and the hooks that they trigger are run.
//!
//! ```text
//! gather   publish own transforms, make own changes, line the queues up in source order
//! round    commit > features > extensions, watchers > destroyed > ready, deepest first > messages
//! ```
//!
//! Each pass of hooks ends with a `gather`, whose queues are the next round's work.

use super::hooks::{CallSink, Pass};
use super::state::SyncClock;
use super::{Call, Context, Entry, Hook, HookPass, Messages, Nut, Queue, Snapshot, World};
use crate::base::{ErrorKind, Flag, NutId, TypeMap};
use scurry_jobs::panic_message;
use scurry_profiling::zone;
use std::mem::{replace, take};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Takes a queue for the next round, and leaves an empty one in its place.
pub(crate) type Admit<'a> = dyn FnMut(&mut Queue) + 'a;

impl World {
    /// Runs rounds until nothing is left to do, or `"Max Sync Rounds"` is reached.
    pub(crate) fn sync(&mut self) {
        zone!("sync");
        let point = self.sync_clock.point.wrapping_add(1);
        let mut observers_notified = false;
        for round in 1..=self.services.options.max_sync_rounds {
            self.snapshot.sync_clock = SyncClock { point, round: round as u64 };
            self.round();
            let last = self.is_quiet() || round == self.services.options.max_sync_rounds;
            if last && !replace(&mut observers_notified, true) {
                self.notify_observers();
            }
            if self.is_quiet() {
                break;
            }
        }
        // Later hooks key their random numbers by this. They must not depend on the round count.
        self.snapshot.sync_clock.round = 0;
        if self.is_quiet() {
            if self.end_storms() {
                // Free the queues' buffers, which have grown to the size of the storm.
                self.scratch.spare_queues.clear();
            }
            return self.each_feature_then_sync(|feature, world| (feature.sync_ended)(world));
        }
        let rounds = self.services.options.max_sync_rounds;
        self.report_at(NutId::ROOT, ErrorKind::TooManyRounds, &[&rounds]);
    }

    /// Collects a pass's transform writes and queues, and commits nuts' changes to themselves.
    /// `others` adds the queues of tasks or of a feature, after those of the pools.
    pub(crate) fn gather(&mut self, others: impl FnOnce(&mut TypeMap, &mut Admit<'_>)) {
        let Self { snapshot: Snapshot { tree, features, services, .. }, private, scratch } = self;
        tree.publish(&services.jobs);
        let first = private.waiting.len();
        let mut admit = |queue: &mut Queue| {
            if !queue.is_empty() {
                private
                    .waiting
                    .push(replace(queue, scratch.spare_queues.pop().unwrap_or_default()));
            }
        };
        for pool in &mut private.pools.pools {
            services.change_counts.dropped += pool.collect(&mut admit);
        }
        others(features, &mut admit);

        let mut waiting = take(&mut self.private.waiting);
        self.commit_own(&mut waiting[first..]);
        self.private.waiting = waiting;
    }

    /// Runs a closure now, as a hook of a nut that is a `T` or is based on one. So it can borrow
    /// what no queued change can. What it queues is made at the next sync point, or in the next
    /// round of this one.
    ///
    /// It is not run for a nut that is gone, disabled or not yet ready. If it panics, the nut is
    /// disabled.
    pub fn run_hook<T: Nut, R>(
        &mut self,
        nut: NutId,
        hook: impl FnOnce(&mut T, &mut Context<'_>) -> R,
    ) -> Option<R> {
        (self.tree.exists(nut) && self.tree.has(nut.slot, Flag::Active)).then_some(())?;
        let mut queue = self.scratch.spare_queues.pop().unwrap_or_default();
        let result = self.private.pools.call_one(&self.snapshot, nut, &mut queue, hook);
        self.snapshot.tree.publish(&self.snapshot.services.jobs);
        self.commit_own(std::slice::from_mut(&mut queue));
        match queue.is_empty() {
            true => self.scratch.spare_queues.push(queue),
            false => self.private.waiting.push(queue),
        }
        result
    }

    fn is_quiet(&self) -> bool {
        self.private.watchers.is_quiet()
            && self.private.held.is_empty()
            && self.private.lifecycle.is_quiet()
            && !self.private.outbox.has_work()
            && !self.private.waiting.iter().any(Queue::has_work)
    }

    fn round(&mut self) {
        if !self.private.held.is_empty() {
            self.release_held();
        }
        let mut queues = replace(&mut self.private.waiting, take(&mut self.scratch.queue_list));
        self.commit_queues(&mut queues);
        if !self.private.outbox.is_empty() {
            let spare = self.scratch.spare_queues.pop().unwrap_or_default();
            queues.push(replace(&mut self.private.outbox, spare));
        }
        self.sync_features();

        if self.unveiled(|world| world.sync_scene_extensions() | world.notify_watchers()) {
            self.sync_features();
        }
        self.call_destroyed();
        self.set_message_quota(&mut queues);
        let has_veiled = self.veils;
        self.unveiled(|world| world.call_ready(&queues, has_veiled));
        self.deliver_messages(&queues);
        self.recycle(queues);
    }

    /// Empties a round's queues, and keeps their buffers.
    pub(super) fn recycle(&mut self, mut queues: Vec<Queue>) {
        // In reverse, so that in a steady game each chunk gets the same buffers back.
        while let Some(mut queue) = queues.pop() {
            // Messages and skipped commands are dropped here, which runs the game's destructors.
            while let Err(panic) = catch_unwind(AssertUnwindSafe(|| queue.clear())) {
                self.disable(NutId::ROOT, panic_message(&*panic));
            }
            self.scratch.spare_queues.push(queue);
        }
        self.scratch.queue_list = queues;
    }

    pub(super) fn after_hooks(&mut self, pass: HookPass<'_>) {
        self.each_feature_then_sync(|feature, world| (feature.after_hooks)(world, pass));
    }

    fn call_destroyed(&mut self) {
        if self.private.lifecycle.dying.is_empty() {
            return;
        }
        let mut dying = take(&mut self.private.lifecycle.dying);
        let mut slots = take(&mut self.scratch.slots);
        let has_hook = |&slot: &u32| !self.kind(slot).can_skip(Hook::Destroyed);
        slots.extend(dying.iter().map(|nut| nut.slot).filter(has_hook));
        self.call_each(slots, Call::Destroyed);
        self.after_hooks(HookPass::Destroyed(&dying));
        // A feature may have destroyed more, which are the next round's work.
        dying.clear();
        dying.append(&mut self.private.lifecycle.dying);
        self.private.lifecycle.dying = dying;
    }

    fn call_ready(&mut self, queues: &[Queue], has_veiled: bool) {
        let mut unready = take(&mut self.private.lifecycle.unready);
        // A nut must be ready before it gets a message, so recipients skip the ready budget.
        if has_veiled {
            let mut targets = Vec::new();
            for queue in queues {
                let all =
                    queue.messages.iter().map(|message| message.target.resolve(&queue.changes));
                targets.extend(all.filter(|&id| self.awaits_ready(id)));
            }
            targets.sort_unstable();
            targets.dedup();
            let below = targets.iter().flat_map(|id| self.tree.subtree(id.slot));
            unready
                .extend(below.map(|slot| self.tree.id(slot)).filter(|&id| self.awaits_ready(id)));
        }

        unready.retain(|&id| self.nut(id).is_some());
        unready.sort_unstable_by_key(|id| (self.tree.depth(id.slot), id.slot));
        unready.dedup();
        while let Some(depth) = unready.last().map(|id| self.tree.depth(id.slot)) {
            let first = unready.partition_point(|id| self.tree.depth(id.slot) < depth);
            let mut slots = take(&mut self.scratch.slots);
            for &id in &unready[first..] {
                if self.awaits_ready(id) {
                    self.activate(id.slot);
                    let is_restored = self.tree.has(id.slot, Flag::Restored);
                    let hook = if is_restored { Hook::Restored } else { Hook::Ready };
                    if !self.kind(id.slot).can_skip(hook) {
                        slots.push(id.slot);
                    }
                }
            }
            self.call_each(slots, Call::Ready);
            self.after_hooks(HookPass::Ready(&unready[first..]));
            for id in unready.drain(first..) {
                self.snapshot.tree.set(id.slot, Flag::Restored, false);
            }
        }
        unready.append(&mut self.private.lifecycle.unready);
        self.private.lifecycle.unready = unready;
    }

    fn awaits_ready(&self, id: NutId) -> bool {
        self.nut(id).is_some() && !self.tree.has(id.slot, Flag::Readied)
    }

    fn deliver_messages(&mut self, queues: &[Queue]) {
        let messages: usize = queues.iter().map(|queue| queue.messages.len()).sum();
        if messages == 0 {
            return;
        }
        let pass = Pass::new(&self.snapshot);
        let route = |numbers: Range<usize>, sink: &mut CallSink<'_>| {
            for (Queue { messages, changes, .. }, queue) in
                queues[numbers.clone()].iter().zip(numbers.start as u32..)
            {
                // Targets are scattered. In a short loop of their own, the cache misses overlap.
                let prefetch = |batch: &&[Entry]| {
                    batch
                        .iter()
                        .for_each(|it| pass.world.tree.prefetch_place(it.target.resolve(changes)));
                };
                for &Entry { target, payload, .. } in
                    messages.chunks(64).inspect(prefetch).flatten()
                {
                    let id = target.resolve(changes);
                    if pass
                        .world
                        .tree
                        .page_of(id)
                        .is_some_and(|page| page.has(id.slot, Flag::Active))
                    {
                        sink.push(pass.world.tree.place(id.slot), Call::Message { queue, payload });
                    }
                }
            }
        };
        let routed = self.private.pools.call(pass, queues, (queues.len(), messages), route);
        self.snapshot.services.change_counts.made += routed as u64;
        self.snapshot.services.change_counts.dropped += (messages - routed) as u64;
        self.gather(|_, _| {});
        self.sync_features();
        self.after_hooks(HookPass::Messages(Messages(queues)));
    }

    /// Runs one hook on each of these nuts, as a pass of its own. `slots` returns to the scratch.
    fn call_each(&mut self, mut slots: Vec<u32>, call: Call) {
        let (pass, count) = (Pass::new(&self.snapshot), slots.len());
        if count > 0 {
            self.private.pools.call(pass, &[], (count, count), |range, sink| {
                slots[range].iter().for_each(|&slot| sink.push(pass.world.tree.place(slot), call));
            });
        }
        slots.clear();
        self.scratch.slots = slots;
        if count > 0 {
            self.gather(|_, _| {});
            self.sync_features();
        }
    }
}
