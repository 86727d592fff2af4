//! The commit: makes the queued changes, with the result of making them in source order.
//!
//! Commands run on one thread, in order. Writes to other nuts wait meanwhile, until a command comes
//! that could tell the difference, or the last has run. Then they are made together, and if there
//! are many, in [buckets](super::buckets). A nut that was destroyed while its writes waited still
//! gets those that came first, for its `destroyed` hook to see.
//!
//! The edits of a nut that has just been spawned are commands, and not writes. Its memory is in this
//! thread's cache, so making such an edit costs less than handing it to another worker.

use super::buckets::{Failure, Selection};
use super::queue::WriteEntry;
use super::{CommandLane, Entry, LaneIndex, Queue, Reach, Refusal, Target};
use crate::base::{Flag, NutId};
use crate::world::World;
use rustc_hash::FxHashMap;
use scurry_jobs::panic_message;
use scurry_profiling::zone;
use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Fewer writes than this are made one by one.
const MIN_BUCKETED: usize = 1024;

/// For each nut that this commit has destroyed: the index of the queue, and of the change, that did.
#[derive(Default)]
pub(crate) struct Deaths(FxHashMap<NutId, (usize, u32)>);

impl Deaths {
    /// Whether a write's target was destroyed later than that write.
    pub(super) fn is_after(&self, queue: usize, write: &WriteEntry) -> bool {
        self.0.get(&write.target).is_some_and(|&death| death >= (queue, write.changes_before))
    }
}

impl World {
    /// Commits the nuts' commands to themselves.
    pub(crate) fn commit_own(&mut self, queues: &mut [Queue]) {
        let count = queues.iter().map(|queue| queue.own.len()).sum();
        let commit = |world: &mut Self, queue: &mut Queue, _, entry: WriteEntry| {
            world.commit_write(queue, entry, world.tree.exists(entry.target));
        };
        if count >= MIN_BUCKETED {
            self.commit_in_buckets(queues, Selection::Own, count, commit);
        } else {
            for queue in &mut *queues {
                (0..queue.own.len()).for_each(|at| commit(self, queue, 0, queue.own.entries[at]));
            }
        }
        queues.iter_mut().for_each(|queue| queue.own.entries.clear());
    }

    /// Commits a round's changes and writes.
    pub(crate) fn commit_queues(&mut self, queues: &mut [Queue]) {
        zone!("commit");
        let has_writes = queues.iter().any(|queue| !queue.writes.is_empty());
        let (mut deaths, mut first_unwritten) = (take(&mut self.scratch.deaths), 0);
        for index in 0..queues.len() {
            for at in 0..queues[index].changes.len() {
                let Entry { source, reach, .. } = queues[index].changes[at];
                if has_writes && reach == Reach::World {
                    self.commit_writes(&mut queues[..=index], first_unwritten, at as u32, &deaths);
                    first_unwritten = index;
                }
                let buried = self.private.lifecycle.graveyard.len();
                // What a streamed nut queues in `ready` sees its level as that hook did.
                match self.veils && !self.tree.has(source.slot, Flag::Ticking) {
                    true => self.unveiled(|world| world.commit(&mut queues[index], at)),
                    false => self.commit(&mut queues[index], at),
                };
                if has_writes && reach == Reach::NoValues {
                    let killed = self.private.lifecycle.graveyard.range(buried..);
                    deaths.0.extend(killed.map(|&slot| (self.tree.id(slot), (index, at as u32))));
                }
            }
        }
        if has_writes {
            self.commit_writes(queues, first_unwritten, u32::MAX, &deaths);
            deaths.0.clear();
        }
        self.scratch.deaths = deaths;
    }

    /// Commits the command at this index of a queue, and records which nut it changed or made.
    #[inline]
    pub(crate) fn commit(&mut self, queue: &mut Queue, at: usize) -> NutId {
        let Entry { source, target, payload, .. } = queue.changes[at];
        let target = Some(target.resolve(&queue.changes)).filter(|&id| self.tree.exists(id));
        let lane = queue.command_lanes.lane_mut(payload);
        let id = self.run_command(lane, payload, source, target, &queue.changes);
        queue.changes[at].target = Target::Nut(id);
        id
    }

    /// Makes the waiting writes of the queues from `first_queue` on, up to one change of the last.
    fn commit_writes(
        &mut self,
        queues: &mut [Queue],
        first_queue: usize,
        change: u32,
        deaths: &Deaths,
    ) {
        let queues = &mut queues[first_queue..];
        let Some((last, others)) = queues.split_last() else { return };
        let is_earlier = |write: &WriteEntry| write.changes_before <= change;
        let of_last = last.writes[last.writes_made..].partition_point(is_earlier);
        let (end, last) = (last.writes_made + of_last, others.len());
        let of_others: usize = others.iter().map(|it| it.writes.len() - it.writes_made).sum();
        let commit = |world: &mut Self, queue: &mut Queue, index, entry: WriteEntry| {
            let is_due =
                world.tree.exists(entry.target) || deaths.is_after(first_queue + index, &entry);
            world.commit_write(queue, entry, is_due);
        };
        if of_others + of_last >= MIN_BUCKETED {
            let selection = Selection::Writes { end, first_queue, deaths };
            return self.commit_in_buckets(queues, selection, of_others + of_last, commit);
        }
        for (index, queue) in queues.iter_mut().enumerate() {
            let end = if index == last { end } else { queue.writes.len() };
            for at in std::mem::replace(&mut queue.writes_made, end)..end {
                commit(self, queue, index, queue.writes[at]);
            }
        }
    }

    /// Makes `count` selected writes. `commit` takes each that needs the world, with its queue and
    /// that queue's index.
    fn commit_in_buckets(
        &mut self,
        queues: &mut [Queue],
        selection: Selection<'_>,
        count: usize,
        commit: impl Fn(&mut Self, &mut Queue, usize, WriteEntry),
    ) {
        let mut buckets = take(&mut self.scratch.buckets);
        for outcome in buckets.commit(&mut self.snapshot, queues, selection, count) {
            self.snapshot.services.change_counts.made += take(&mut outcome.made);
            for (nut, failure) in outcome.failures.drain(..) {
                match failure {
                    Failure::Panic(message) => self.disable(nut, &message),
                    Failure::Refused(Refusal(kind, name)) => {
                        self.report_at(self.tree.id(nut.slot), kind, &[&name]);
                    }
                }
            }
            for (index, entry) in outcome.left.drain(..) {
                commit(self, &mut queues[index], index, entry);
            }
        }
        self.scratch.buckets = buckets;
    }

    #[inline]
    fn commit_write(&mut self, queue: &mut Queue, entry: WriteEntry, is_due: bool) {
        let WriteEntry { source, target, payload, .. } = entry;
        let lane = queue.command_lanes.lane_mut(payload);
        self.run_command(lane, payload, source, is_due.then_some(target), &[]);
    }

    /// Runs a command and contains its panic. With no target, it is dropped.
    #[inline]
    fn run_command(
        &mut self,
        lane: &mut dyn CommandLane,
        payload: LaneIndex,
        source: NutId,
        target: Option<NutId>,
        earlier: &[Entry],
    ) -> NutId {
        let Some(target) = target else {
            self.snapshot.services.change_counts.dropped += 1;
            return NutId::NONE;
        };
        self.snapshot.services.change_counts.made += 1;
        catch_unwind(AssertUnwindSafe(|| lane.run(payload.index, self, target, earlier)))
            .unwrap_or_else(|panic| {
                self.disable(source, panic_message(&*panic));
                NutId::NONE
            })
    }
}
