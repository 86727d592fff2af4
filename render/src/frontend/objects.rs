//! The pages of objects, and the two parallel passes over them: cull and gather.
//!
//! The cull counts each page's visible objects. Prefix sums of the counts give each page its range
//! in the gather's lists, so the lists are in slot order however workers were scheduled.

use std::time::Duration;

use scurry_jobs::JobPool;
use scurry_profiling::zone;

use super::looks::Looks;
use super::page::{CullCounts, CullParams, Page};
use super::sort::VisibleObject;
use crate::packet::Instance;
use crate::scratch::Scratch;
use crate::{BatchId, PAGE, TransformSource};

/// A frame rebuilds one in this many of the trees that are due.
const REBUILD_SHARE: usize = 4;
/// A frame rebuilds at least about this many trees, so that the backlog drains.
const MIN_REBUILDS: usize = 8;

/// The most jobs in a gather. The job list lives on the stack.
const GATHER_JOBS: usize = 64;
/// The fewest objects in a gather job.
const MIN_GATHERED: usize = 512;

// Rough costs, from which the pool decides whether a pass is worth sharing out.
const PAGE_NANOS: usize = 600;
const TEST_NANOS: usize = 3;
const REBUILD_NANOS: usize = 50_000;
const LIST_NANOS: usize = 4;
const SEND_NANOS: usize = 15;

/// A page, with the counts that the serial steps read, so that they need not touch the page.
#[derive(Default)]
struct Entry {
    /// Allocated for the page's first object, and never freed.
    page: Option<Box<Page>>,
    objects: u16,
    counts: CullCounts,
}

impl Entry {
    /// The estimated time to cull this page.
    fn nanos(&self) -> usize {
        usize::from(self.objects > 0) * PAGE_NANOS + usize::from(self.counts.tested) * TEST_NANOS
    }
}

#[derive(Default)]
pub(super) struct Objects {
    entries: Vec<Entry>,
    /// The calls of `set` since the latest cull.
    sets: usize,
}

/// A run of pages, with their ranges of the two output lists.
#[derive(Default)]
struct GatherJob<'a> {
    first_page: usize,
    entries: &'a mut [Entry],
    visible: &'a mut [VisibleObject],
    instances: &'a mut [Instance],
}

impl Objects {
    #[inline]
    pub fn set(&mut self, slot: u32, batch: Option<BatchId>) -> Option<BatchId> {
        let (number, index) = (slot as usize / PAGE, slot as usize % PAGE);
        if number >= self.entries.len() {
            batch?;
            self.entries.resize_with(number + 1, Entry::default);
        }
        let entry = &mut self.entries[number];
        let page: &mut Page = match batch {
            Some(_) => entry.page.get_or_insert_with(Page::new),
            None => entry.page.as_mut()?,
        };
        let former = page.set(index, batch);
        entry.objects = entry.objects + u16::from(batch.is_some()) - u16::from(former.is_some());
        self.sets += 1;
        former
    }

    #[inline]
    pub fn batch(&self, slot: u32) -> Option<BatchId> {
        self.entries.get(slot as usize / PAGE)?.page.as_ref()?.batch(slot as usize % PAGE)
    }

    /// Whether the latest cull found a slot's object visible.
    #[inline]
    pub fn is_visible(&self, slot: u32) -> bool {
        let entry = self.entries.get(slot as usize / PAGE).filter(|it| it.counts.visible > 0);
        entry.and_then(|it| it.page.as_ref()).is_some_and(|it| it.is_visible(slot as usize % PAGE))
    }

    /// Marks every transform as missing from the backend.
    pub fn make_stale(&mut self) {
        for entry in &mut self.entries {
            if let Some(page) = &mut entry.page {
                page.make_stale();
            }
        }
    }

    /// Applies the frame's transform changes, and culls for the main view.
    pub fn cull(&mut self, pool: &JobPool, source: &impl TransformSource, cull: &CullParams) {
        zone!("cull");
        let work = self.plan_cull();
        pool.for_each(&mut self.entries, work, |number, entry| {
            entry.counts = match &mut entry.page {
                Some(page) if entry.objects > 0 => {
                    let looks = cull.looks.page(number);
                    page.cull(&source.page(number), looks, cull, entry.counts.rebuild_due)
                }
                _ => CullCounts::default(),
            };
        });
    }

    /// Culls for a further view. [`cull`](Self::cull) must have run in this frame.
    pub fn cull_again(&mut self, pool: &JobPool, source: &impl TransformSource, cull: &CullParams) {
        zone!("cull again");
        let work =
            Duration::from_nanos(self.entries.iter().map(Entry::nanos).sum::<usize>() as u64);
        pool.for_each(&mut self.entries, work, |number, entry| {
            if let Entry { page: Some(page), objects: 1.., counts } = entry {
                let found = page.cull_again(&source.page(number), cull.looks.page(number), cull);
                (counts.visible, counts.stale) = (found.visible, found.stale);
            }
        });
    }

    /// Defers the tree rebuilds that exceed this frame's share, and estimates the cull's time.
    fn plan_cull(&mut self) -> Duration {
        let is_due = |entry: &&Entry| entry.counts.rebuild_due;
        let due = self.entries.iter().filter(is_due).count();
        // A stride, unlike a prefix, spreads the rebuilds over the workers.
        let stride = (due / MIN_REBUILDS).clamp(1, REBUILD_SHARE);
        let mut passed: usize = 0;
        let mut nanos = std::mem::take(&mut self.sets) * TEST_NANOS;
        for entry in &mut self.entries {
            let counts = &mut entry.counts;
            if counts.rebuild_due {
                counts.rebuild_due = passed.is_multiple_of(stride);
                passed += 1;
            }
            nanos += usize::from(counts.rebuild_due) * REBUILD_NANOS + entry.nanos();
        }
        Duration::from_nanos(nanos as u64)
    }

    /// Lists the objects that the latest cull found visible, and their stale transforms.
    pub fn gather(
        &mut self,
        pool: &JobPool,
        source: &impl TransformSource,
        looks: &Looks,
        visible: &mut Scratch<VisibleObject>,
        instances: &mut Scratch<Instance>,
    ) {
        zone!("gather");
        let (all_visible, all_stale, _) = count(&self.entries, usize::MAX);
        let mut rest = GatherJob {
            first_page: 0,
            entries: &mut self.entries,
            visible: visible.rewrite(all_visible),
            instances: instances.rewrite(all_stale),
        };
        let share = all_visible.div_ceil(GATHER_JOBS).max(MIN_GATHERED);
        let mut jobs: [GatherJob; GATHER_JOBS] = std::array::from_fn(|_| GatherJob::default());
        let mut len = 0;
        while !rest.visible.is_empty() {
            jobs[len] = rest.split_off(share);
            len += 1;
        }
        let nanos = all_visible * LIST_NANOS + all_stale * SEND_NANOS;
        let work = Duration::from_nanos(nanos as u64);
        pool.for_each(&mut jobs[..len], work, |_, job| {
            job.run(source, looks);
        });
    }
}

/// Counts visible objects, stale ones among them, and pages, until `enough` are visible.
fn count(entries: &[Entry], enough: usize) -> (usize, usize, usize) {
    let (mut visible, mut stale, mut pages) = (0, 0, 0);
    while visible < enough && pages < entries.len() {
        visible += usize::from(entries[pages].counts.visible);
        stale += usize::from(entries[pages].counts.stale);
        pages += 1;
    }
    (visible, stale, pages)
}

/// Takes the first `len` items off a list.
fn take_front<'a, T>(list: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    list.split_off_mut(..len).expect("the lists are as long as the tallies say")
}

impl GatherJob<'_> {
    /// Splits off leading pages until they hold `share` visible objects.
    fn split_off(&mut self, share: usize) -> Self {
        let (visible, stale, pages) = count(self.entries, share);
        self.first_page += pages;
        Self {
            first_page: self.first_page - pages,
            entries: take_front(&mut self.entries, pages),
            visible: take_front(&mut self.visible, visible),
            instances: take_front(&mut self.instances, stale),
        }
    }

    fn run(&mut self, source: &impl TransformSource, looks: &Looks) {
        for (number, Entry { page, counts, .. }) in (self.first_page..).zip(&mut *self.entries) {
            if let Some(page) = page
                && counts.visible > 0
            {
                page.gather(
                    number * PAGE,
                    &source.page(number),
                    looks.page(number),
                    take_front(&mut self.visible, counts.visible.into()),
                    take_front(&mut self.instances, counts.stale.into()),
                );
            }
        }
    }
}
