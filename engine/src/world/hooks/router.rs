//! Sorts the calls of a sync point by the chunk that must make them.
//!
//! Each sorter does a counting sort of one run of the calls. A chunk then reads its part of every
//! sorter in order, which preserves the order of the calls. So neither step is serial, and workers
//! share no cache line.

use super::Pass;
use crate::base::{BLOCK, Place};
use crate::world::commands::LaneIndex;
use std::ops::Range;
use std::time::Duration;

const SORTERS_PER_WORKER: usize = 2;

/// The fewest calls that justify another sorter. `CALL_COST` is the time to sort one call.
const MIN_CALLS_PER_SORTER: usize = 1024;
const CALL_COST: Duration = Duration::from_nanos(15);

/// A hook to call on one nut at the sync point.
#[derive(Clone, Copy, Default)]
pub(crate) enum Call {
    #[default]
    Ready,
    Destroyed,
    /// A message in one of the round's queues.
    Message {
        queue: u32,
        payload: LaneIndex,
    },
}

#[derive(Clone, Copy, Default)]
pub(super) struct RoutedCall {
    pub row: u32,
    pub call: Call,
}

#[derive(Default)]
pub(crate) struct MessageRouter {
    sorters: Vec<Sorter>,
    in_use: usize,
    /// One for each type, and a final sentinel that ends the last type's range.
    chunk_ranges: Vec<ChunkRange>,
}

/// Where one type's chunks start, in a numbering of all types' chunks.
#[derive(Clone, Copy)]
struct ChunkRange {
    first_chunk: u32,
    /// `row >> shift` is the row's chunk within its type.
    shift: u32,
}

#[derive(Default)]
#[repr(align(128))]
struct Sorter {
    unsorted: Vec<(u32, RoutedCall)>,
    sorted: Vec<RoutedCall>,
    /// Where each chunk's calls start, and where the last one's end.
    starts: Vec<u32>,
}

/// Takes calls in the order that they are to be made.
pub(crate) struct CallSink<'a> {
    sorter: &'a mut Sorter,
    chunk_ranges: &'a [ChunkRange],
}

impl CallSink<'_> {
    #[inline]
    pub fn push(&mut self, Place { kind, row }: Place, call: Call) {
        let ChunkRange { first_chunk, shift } = self.chunk_ranges[kind as usize];
        let chunk = first_chunk + (row >> shift);
        self.sorter.starts[chunk as usize] += 1;
        self.sorter.unsorted.push((chunk, RoutedCall { row, call }));
    }
}

impl MessageRouter {
    /// Sorts about `calls` calls, which `fill` pushes for any range of its `sources`. `chunks` has
    /// each pool's number of chunks, and their size.
    pub(super) fn sort(
        &mut self,
        pass: Pass<'_>,
        chunks: impl Iterator<Item = (usize, usize)>,
        (sources, calls): (usize, usize),
        fill: impl Fn(Range<usize>, &mut CallSink<'_>) + Sync,
    ) {
        let mut total = 0;
        self.chunk_ranges.clear();
        for (count, size) in chunks.chain([(0, 1)]) {
            self.chunk_ranges.push(ChunkRange { first_chunk: total, shift: size.ilog2() });
            total += count as u32;
        }
        let most = sources.min(pass.jobs.workers() * SORTERS_PER_WORKER);
        let in_use = (calls / MIN_CALLS_PER_SORTER).min(most).max(1);
        self.sorters.resize_with(self.sorters.len().max(in_use), Sorter::default);
        self.in_use = in_use;

        let work = CALL_COST * calls as u32;
        pass.jobs.for_each(&mut self.sorters[..in_use], work, |at, sorter| {
            scurry_profiling::zone!("sort calls");
            sorter.starts.clear();
            sorter.starts.resize(total as usize + 1, 0);
            let range = at * sources / in_use..(at + 1) * sources / in_use;
            fill(range, &mut CallSink { sorter, chunk_ranges: &self.chunk_ranges });
            sorter.sort();
        });
    }

    /// How many calls there are for the nuts of one type.
    pub(super) fn count(&self, kind: usize) -> usize {
        let chunks = self.chunk_ranges[kind].first_chunk..self.chunk_ranges[kind + 1].first_chunk;
        self.runs(chunks).map(<[RoutedCall]>::len).sum()
    }

    /// Whether there is any call for a block of one type's rows.
    pub(super) fn has_calls(&self, kind: usize, block: usize) -> bool {
        let ChunkRange { first_chunk, shift } = self.chunk_ranges[kind];
        let end = self.chunk_ranges[kind + 1].first_chunk;
        let start_of = |block| (first_chunk + ((block * BLOCK) as u32 >> shift)).min(end);
        self.runs(start_of(block)..start_of(block + 1)).any(|run| !run.is_empty())
    }

    /// The calls for the chunk that has this row, in the order they were pushed.
    pub(super) fn for_chunk(&self, kind: usize, row: usize) -> impl Iterator<Item = &RoutedCall> {
        let ChunkRange { first_chunk, shift } = self.chunk_ranges[kind];
        let chunk = first_chunk + (row as u32 >> shift);
        self.runs(chunk..chunk + 1).flatten()
    }

    fn runs(&self, Range { start, end }: Range<u32>) -> impl Iterator<Item = &[RoutedCall]> {
        self.sorters[..self.in_use].iter().map(move |Sorter { sorted, starts, .. }| {
            &sorted[starts[start as usize] as usize..starts[end as usize] as usize]
        })
    }
}

impl Sorter {
    fn sort(&mut self) {
        let mut end = 0;
        for count in &mut self.starts {
            end += *count;
            *count = end;
        }
        self.sorted.resize(self.unsorted.len(), RoutedCall::default());
        for (chunk, routed) in self.unsorted.drain(..).rev() {
            self.starts[chunk as usize] -= 1;
            self.sorted[self.starts[chunk as usize] as usize] = routed;
        }
    }
}
