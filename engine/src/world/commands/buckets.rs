//! Makes many writes in parallel, with the result of making them one by one.
//!
//! ```text
//! sort    each sorter moves the writes of a run of queues into a bucket for each run of targets
//! apply   each run of targets takes its bucket from every sorter in turn, and so in source order
//! ```
//!
//! No two jobs of either step write to the same memory. A write that needs more than its value is
//! left in its queue, and so are all others to that value, so their order holds too.

use super::commit::Deaths;
use super::lanes::{Lane, LaneIndex, Lanes};
use super::queue::WriteEntry;
use super::{Column, InPlace, Queue, Write};
use crate::base::{BLOCK, Flag, NutId};
use crate::world::Snapshot;
use parking_lot::Mutex;
use scurry_jobs::panic_message;
use scurry_profiling::zone;
use std::any::{Any, TypeId};
use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

/// The most buckets for one column, and the most sorters.
const BUCKETS: usize = 64;
const MAX_SORTERS: usize = 48;
const MIN_WRITES_PER_SORTER: usize = 512;
const PREFETCHED: usize = 64;
/// The estimated time to sort one write, or to apply it.
const WRITE_COST: Duration = Duration::from_nanos(15);

/// The buffers of both steps, which are empty between uses.
#[derive(Default)]
pub(crate) struct Buckets(Vec<Sorter>);

#[derive(Default)]
#[repr(align(128))]
struct Sorter {
    columns: Vec<SortedColumn>,
    outcome: Outcome,
}

/// One sorter's writes to one column.
struct SortedColumn {
    value_type: TypeId,
    /// A `ColumnBuckets` of that type.
    buckets: Box<dyn Any + Send + Sync>,
    writes: usize,
    apply: fn(&mut Snapshot, &[Sorter], &mut Vec<Failure>),
}

/// Only one job at a time takes each lock.
type ColumnBuckets<V> = [Mutex<Bucket<V>>; BUCKETS];

struct Bucket<V: 'static> {
    writes: Vec<SortedWrite>,
    lanes: Lanes<dyn WriteLane<V>>,
}

#[derive(Clone, Copy)]
struct SortedWrite {
    source: NutId,
    index: u32,
    payload: LaneIndex,
}

trait WriteLane<V>: Lane {
    fn apply(&mut self, index: u32, value: &mut V);
}

/// What is left for one thread to do.
#[derive(Default)]
pub(super) struct Outcome {
    /// The writes that are still to be run, in order, each with the index of its queue.
    pub left: Vec<(usize, WriteEntry)>,
    pub failures: Vec<Failure>,
    pub made: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Failure {
    /// A closure of this nut's has panicked, with this message.
    Panic(NutId, String),
    /// The position of the nut in this slot would have overflowed.
    Overflow(u32),
}

/// Which entries of each queue are to be made.
#[derive(Clone, Copy)]
pub(super) enum Selection<'a> {
    Own,
    /// Those of `writes` up to this index in the last queue, and all that are left in the others.
    /// `first_queue` is the index that the first queue has in `deaths`.
    Writes {
        end: usize,
        first_queue: usize,
        deaths: &'a Deaths,
    },
}

/// A sorter at work on one queue.
pub(crate) struct Sorting<'a> {
    world: &'a Snapshot,
    sorter: &'a mut Sorter,
    selection: Selection<'a>,
    queue: usize,
    /// Once one of a nut's own commands is left, its later ones must be too.
    left_own: Option<NutId>,
}

impl Buckets {
    /// Makes what it can of `count` selected entries, and returns what is left, in order.
    pub(super) fn commit(
        &mut self,
        world: &mut Snapshot,
        queues: &mut [Queue],
        selection: Selection<'_>,
        count: usize,
    ) -> impl Iterator<Item = &mut Outcome> + use<'_> {
        let wanted = (count / MIN_WRITES_PER_SORTER).clamp(1, MAX_SORTERS);
        let (per_sorter, last) = (queues.len().div_ceil(wanted), queues.len() - 1);
        let in_use = queues.len().div_ceil(per_sorter);
        self.0.resize_with(self.0.len().max(in_use), Sorter::default);
        let (sorters, work) = (&mut self.0[..in_use], WRITE_COST * count as u32);
        let sort = |at, queues: &mut [Queue], sorter: &mut [Sorter]| {
            zone!("sort writes");
            for (queue, entries) in (at * per_sorter..).zip(queues) {
                let (world, sorter) = (&*world, &mut sorter[0]);
                Sorting { world, sorter, selection, queue, left_own: None }
                    .run(entries, queue == last);
            }
        };
        world.services.jobs.for_each_pair((queues, per_sorter), (sorters, 1), work, sort);

        let mut failures = std::mem::take(&mut sorters[0].outcome.failures);
        while let Some(column) = sorters.iter().flat_map(|it| &it.columns).find(|it| it.writes > 0)
        {
            let value_type = column.value_type;
            (column.apply)(world, sorters, &mut failures);
            let columns = sorters.iter_mut().flat_map(|sorter| &mut sorter.columns);
            columns.filter(|it| it.value_type == value_type).for_each(|it| it.writes = 0);
        }
        // Workers list them in any order.
        failures.sort_unstable();
        sorters[0].outcome.failures = failures;
        sorters.iter_mut().map(|sorter| &mut sorter.outcome)
    }
}

impl Sorting<'_> {
    fn run(mut self, queue: &mut Queue, is_last: bool) {
        let entries = match self.selection {
            Selection::Own => &queue.own[..],
            Selection::Writes { end, .. } => {
                let end = if is_last { end } else { queue.writes.len() };
                &queue.writes[std::mem::replace(&mut queue.writes_made, end)..end]
            }
        };
        for run in entries.chunk_by(|a, b| a.payload.lane == b.payload.lane) {
            queue.command_lanes.lane_mut(run[0].payload).sort(run, &mut self);
        }
    }

    pub(super) fn leave(&mut self, entry: &WriteEntry) {
        self.left_own = matches!(self.selection, Selection::Own).then_some(entry.source);
        self.sorter.outcome.left.push((self.queue, *entry));
    }

    pub(super) fn add<W: Write>(&mut self, lane: &mut [InPlace<W>], entries: &[WriteEntry]) {
        let Some((blocks, locate)) = W::Value::locator(self.world) else {
            return entries.iter().for_each(|entry| self.leave(entry));
        };
        let (tree, shift) = (&self.world.tree, (blocks_per_bucket(blocks) * BLOCK).ilog2());
        let Sorter { columns, outcome } = &mut *self.sorter;
        let (buckets, count) = column_of::<W::Value>(columns);
        // Targets are scattered. In a short loop of their own, the cache misses overlap.
        let prefetch = |batch: &&[WriteEntry]| {
            batch.iter().for_each(|it| {
                _ = black_box(tree.exists(it.target) && locate(it.target.slot).is_some())
            });
        };
        let entries = entries.chunks(PREFETCHED).inspect(prefetch).flatten();
        for entry @ &WriteEntry { source, target, payload, .. } in entries {
            let is_due = match self.selection {
                Selection::Own => tree.exists(target) && self.left_own != Some(source),
                Selection::Writes { first_queue, deaths, .. } => {
                    tree.exists(target) || deaths.is_after(first_queue + self.queue, entry)
                }
            };
            let is_plain = is_due && !tree.has(target.slot, Flag::Watched);
            let index = is_plain.then(|| locate(target.slot)).flatten();
            let is_in_place = |write: &mut W| index.is_some() && write.is_in_place();
            let Some((write, index)) =
                lane[payload.index as usize].0.take_if(is_in_place).zip(index)
            else {
                self.left_own = matches!(self.selection, Selection::Own).then_some(source);
                outcome.left.push((self.queue, *entry));
                continue;
            };
            let bucket = buckets[(index >> shift) as usize].get_mut();
            let payload = bucket.lanes.push(Some(write), |lane| lane);
            bucket.writes.push(SortedWrite { source, index, payload });
            (*count, outcome.made) = (*count + 1, outcome.made + 1);
        }
    }
}

impl<W: Write> WriteLane<W::Value> for Vec<Option<W>> {
    fn apply(&mut self, index: u32, value: &mut W::Value) {
        if let Some(write) = self[index as usize].take() {
            write.apply(value);
        }
    }
}

fn blocks_per_bucket(blocks: usize) -> usize {
    blocks.div_ceil(BUCKETS).next_power_of_two()
}

/// A sorter's buckets for one column, and the count of the writes in them.
fn column_of<V: Column>(columns: &mut Vec<SortedColumn>) -> (&mut ColumnBuckets<V>, &mut usize) {
    let value_type = TypeId::of::<V>();
    let at = columns.iter().position(|it| it.value_type == value_type).unwrap_or_else(|| {
        let empty = |_| Bucket::<V> { writes: Vec::new(), lanes: Lanes::default() }.into();
        let buckets = Box::<ColumnBuckets<V>>::new(std::array::from_fn(empty));
        columns.push(SortedColumn { value_type, buckets, writes: 0, apply: apply::<V> });
        columns.len() - 1
    });
    let SortedColumn { buckets, writes, .. } = &mut columns[at];
    (buckets.downcast_mut().expect("a column holds its own type"), writes)
}

/// Makes every sorter's writes to one column.
fn apply<V: Column>(world: &mut Snapshot, sorters: &[Sorter], failures: &mut Vec<Failure>) {
    let (mut used, mut count) = ([None; MAX_SORTERS], 0);
    for (sorter, used) in sorters.iter().zip(&mut used) {
        for column in sorter.columns.iter().filter(|it| it.value_type == TypeId::of::<V>()) {
            *used = column.buckets.downcast_ref::<ColumnBuckets<V>>();
            count += column.writes;
        }
    }
    let in_order = |at: usize| used.iter().flatten().map(move |buckets| buckets[at].lock());
    let is_followed = V::is_followed(world);
    let (failures, (blocks, jobs)) = (Mutex::new(failures), V::blocks(world));
    let per_bucket = blocks_per_bucket(blocks.len());
    let job = |at, blocks: &mut [V::Block], _: &mut [()]| {
        zone!("apply writes");
        for mut bucket in in_order(at) {
            let Bucket { writes, lanes } = &mut *bucket;
            for &SortedWrite { source, index, payload } in &*writes {
                let block = &mut blocks[(index as usize / BLOCK) & (per_bucket - 1)];
                let write = |value: &mut V| lanes.lane_mut(payload).apply(payload.index, value);
                match catch_unwind(AssertUnwindSafe(|| V::change(block, index, write))) {
                    Ok(true) => {}
                    Ok(false) => failures.lock().push(Failure::Overflow(index)),
                    Err(panic) => {
                        failures.lock().push(Failure::Panic(source, panic_message(&*panic).into()));
                    }
                }
            }
            lanes.clear();
            if !is_followed {
                writes.clear();
            }
        }
    };
    let work = WRITE_COST * count as u32;
    jobs.for_each_pair((blocks, per_bucket), (&mut [(); BUCKETS], 1), work, job);
    for mut bucket in (0..BUCKETS).take_while(|_| is_followed).flat_map(in_order) {
        V::changed(world, bucket.writes.drain(..).map(|write| write.index));
    }
}
