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
use super::queue::WriteEntry;
use super::{Column, InPlace, Queue, Refusal, Write};
use crate::base::{BLOCK, Flag, NutId};
use crate::world::Snapshot;
use parking_lot::Mutex;
use scurry_jobs::panic_message;
use scurry_profiling::zone;
use std::any::{Any, TypeId};
use std::array::from_fn;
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
    apply: fn(&mut Snapshot, &[Sorter], &mut Failures),
}

/// Only one job at a time takes each lock.
struct ColumnBuckets<V: Column> {
    /// One for each type of write.
    lanes: Vec<Box<dyn WriteLane<V>>>,
    /// For each bucket: the lane of each run of its writes, and the run's end in that lane.
    runs: [Mutex<Vec<(usize, usize)>>; BUCKETS],
    /// For each bucket: the slots written, if the column is followed.
    slots: [Mutex<Vec<u32>>; BUCKETS],
}

/// One sorter's writes of one type, by bucket.
struct BucketLane<W>([Mutex<Bucket<W>>; BUCKETS]);

struct Bucket<W> {
    writes: Vec<SortedWrite<W>>,
    made: usize,
}

struct SortedWrite<W> {
    source: NutId,
    slot: u32,
    write: Option<W>,
}

trait WriteLane<V: Column>: Any + Send + Sync {
    /// Makes a bucket's next writes, up to `end`. `pages` are the bucket's own.
    fn apply(&self, bucket: usize, end: usize, pages: &mut [V::Page], out: &mut Applied<'_>);
}

/// What the writes to one bucket have to tell.
struct Applied<'a> {
    slots: Option<&'a mut Vec<u32>>,
    failures: &'a mut Failures,
    pages_per_bucket: usize,
}

/// What is left for one thread to do.
#[derive(Default)]
pub(super) struct Outcome {
    /// The writes that are still to be run, in order, each with the index of its queue.
    pub left: Vec<(usize, WriteEntry)>,
    pub failures: Failures,
    pub made: u64,
}

type Failures = Vec<(NutId, Failure)>;

pub(super) enum Failure {
    /// A closure of this nut's has panicked, with this message.
    Panic(String),
    /// A write to the nut in this slot was refused.
    Refused(Refusal),
}

impl Failure {
    fn sort_key(&self) -> (bool, &str) {
        match self {
            Self::Panic(message) => (false, message),
            Self::Refused(Refusal(_, name)) => (true, name),
        }
    }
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
            for (index, queue) in (at * per_sorter..).zip(queues) {
                sorter[0].sort(world, selection, queue, index, index == last);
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
        // Which column came first depends on which types the sorters have met before.
        failures.sort_by(|(a, x), (b, y)| (x.sort_key(), a.slot).cmp(&(y.sort_key(), b.slot)));
        sorters[0].outcome.failures = failures;
        sorters.iter_mut().map(|sorter| &mut sorter.outcome)
    }
}

impl Sorter {
    fn sort(
        &mut self,
        world: &Snapshot,
        selection: Selection<'_>,
        Queue { own, writes, writes_made, command_lanes, .. }: &mut Queue,
        queue: usize,
        is_last: bool,
    ) {
        let entries = match selection {
            Selection::Own => &own.entries[..],
            Selection::Writes { end, .. } => {
                let end = if is_last { end } else { writes.len() };
                &writes[std::mem::replace(writes_made, end)..end]
            }
        };
        let mut sorting = Sorting { world, sorter: self, selection, queue, left_own: None };
        for batch in entries.chunks(PREFETCHED) {
            // Targets are scattered. In a short loop of their own, the cache misses overlap.
            if !matches!(selection, Selection::Own) {
                batch.iter().for_each(|entry| _ = black_box(world.tree.exists(entry.target)));
            }
            for run in batch.chunk_by(|a, b| a.payload.lane == b.payload.lane) {
                command_lanes.lane_mut(run[0].payload).sort(run, &mut sorting);
            }
        }
    }
}

impl Sorting<'_> {
    pub(super) fn leave(&mut self, entry: &WriteEntry) {
        self.left_own = matches!(self.selection, Selection::Own).then_some(entry.source);
        self.sorter.outcome.left.push((self.queue, *entry));
    }

    pub(super) fn add<W: Write>(&mut self, lane: &mut [InPlace<W>], entries: &[WriteEntry]) {
        if !W::Value::is_parallel(self.world) {
            return entries.iter().for_each(|entry| self.leave(entry));
        }
        let (tree, in_place) = (&self.world.tree, W::in_place(self.world));
        let shift = (pages_per_bucket(self.world) * BLOCK).ilog2();
        let Sorter { columns, outcome } = &mut *self.sorter;
        let (ColumnBuckets { lanes, runs, .. }, count) = column_of::<W::Value>(columns);
        let (number, BucketLane(buckets)) = lane_of::<W>(lanes);
        for entry @ &WriteEntry { source, target, payload, .. } in entries {
            let is_due = match self.selection {
                Selection::Own => tree.exists(target) && self.left_own != Some(source),
                Selection::Writes { first_queue, deaths, .. } => {
                    tree.exists(target) || deaths.is_after(first_queue + self.queue, entry)
                }
            };
            let slot = target.slot;
            let is_plain =
                |write: &mut W| is_due && !tree.has(slot, Flag::Watched) && in_place(write, slot);
            let write @ Some(_) = lane[payload.index as usize].0.take_if(is_plain) else {
                self.left_own = matches!(self.selection, Selection::Own).then_some(source);
                outcome.left.push((self.queue, *entry));
                continue;
            };
            let bucket = (slot >> shift) as usize;
            let (writes, runs) = (&mut buckets[bucket].get_mut().writes, runs[bucket].get_mut());
            writes.push(SortedWrite { source, slot, write });
            match runs.last_mut() {
                Some((lane, end)) if *lane == number => *end = writes.len(),
                _ => runs.push((number, writes.len())),
            }
            (*count, outcome.made) = (*count + 1, outcome.made + 1);
        }
    }
}

impl<W: Write> WriteLane<W::Value> for BucketLane<W> {
    fn apply(
        &self,
        bucket: usize,
        end: usize,
        pages: &mut [<W::Value as Column>::Page],
        out: &mut Applied<'_>,
    ) {
        let Bucket { writes, made } = &mut *self.0[bucket].lock();
        let run = &mut writes[std::mem::replace(made, end)..end];
        if let Some(slots) = &mut out.slots {
            slots.extend(run.iter().map(|it| it.slot));
        }
        for &mut SortedWrite { source, slot, ref mut write } in run {
            let Some(write) = write.take() else { continue };
            let page = &mut pages[(slot as usize / BLOCK) & (out.pages_per_bucket - 1)];
            let failure = match catch_unwind(AssertUnwindSafe(|| write.apply(page, slot))) {
                Ok(Ok(())) => continue,
                Ok(Err(refusal)) => (NutId { slot, ..NutId::NONE }, Failure::Refused(refusal)),
                Err(panic) => (source, Failure::Panic(panic_message(&*panic).into())),
            };
            out.failures.push(failure);
        }
        if end == writes.len() {
            writes.clear();
            *made = 0;
        }
    }
}

fn pages_per_bucket(world: &Snapshot) -> usize {
    world.tree.page_count().div_ceil(BUCKETS).next_power_of_two()
}

/// A sorter's buckets for one column, and the count of the writes in them.
fn column_of<V: Column>(columns: &mut Vec<SortedColumn>) -> (&mut ColumnBuckets<V>, &mut usize) {
    let value_type = TypeId::of::<V>();
    let at = columns.iter().position(|it| it.value_type == value_type).unwrap_or_else(|| {
        let (runs, slots) = (from_fn(|_| Mutex::default()), from_fn(|_| Mutex::default()));
        let buckets = Box::new(ColumnBuckets::<V> { lanes: Vec::new(), runs, slots });
        columns.push(SortedColumn { value_type, buckets, writes: 0, apply: apply::<V> });
        columns.len() - 1
    });
    let SortedColumn { buckets, writes, .. } = &mut columns[at];
    (buckets.downcast_mut().expect("a column holds its own type"), writes)
}

/// A column's lane for one type of write, and its index.
fn lane_of<W: Write>(lanes: &mut Vec<Box<dyn WriteLane<W::Value>>>) -> (usize, &mut BucketLane<W>) {
    let is_wanted = |lane: &dyn Any| lane.is::<BucketLane<W>>();
    let at = lanes.iter().position(|lane| is_wanted(&**lane)).unwrap_or_else(|| {
        let empty = |_| Mutex::new(Bucket { writes: Vec::new(), made: 0 });
        lanes.push(Box::new(BucketLane::<W>(from_fn(empty))));
        lanes.len() - 1
    });
    let lane: &mut dyn Any = &mut *lanes[at];
    (at, lane.downcast_mut().expect("a lane holds its own type"))
}

/// Makes every sorter's writes to one column.
fn apply<V: Column>(world: &mut Snapshot, sorters: &[Sorter], failures: &mut Failures) {
    let (mut used, mut count) = ([None; MAX_SORTERS], 0);
    for (sorter, used) in sorters.iter().zip(&mut used) {
        for column in sorter.columns.iter().filter(|it| it.value_type == TypeId::of::<V>()) {
            *used = column.buckets.downcast_ref::<ColumnBuckets<V>>();
            count += column.writes;
        }
    }
    let (is_followed, pages_per_bucket) = (V::is_followed(world), pages_per_bucket(world));
    let job = |bucket: usize, pages: &mut [V::Page], failures: &mut [Vec<_>]| {
        zone!("apply writes");
        for ColumnBuckets { lanes, runs, slots } in used.iter().flatten() {
            let mut slots = is_followed.then(|| slots[bucket].lock());
            let (slots, failures) = (slots.as_deref_mut(), &mut failures[0]);
            let mut out = Applied { slots, failures, pages_per_bucket };
            for (lane, end) in runs[bucket].lock().drain(..) {
                lanes[lane].apply(bucket, end, pages, &mut out);
            }
        }
    };
    let (mut by_bucket, work) = ([const { Vec::new() }; BUCKETS], WRITE_COST * count as u32);
    V::with_pages(world, |pages, jobs| {
        jobs.for_each_pair((pages, pages_per_bucket), (&mut by_bucket, 1), work, job);
    });
    failures.extend(by_bucket.into_iter().flatten());
    for buckets in used.iter().flatten().take_while(|_| is_followed) {
        buckets.slots.iter().for_each(|slots| V::changed(world, slots.lock().drain(..)));
    }
}
