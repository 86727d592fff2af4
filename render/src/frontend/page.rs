//! The culling state of one page of objects: which exist, which are still, which are visible, and
//! whose transforms the backend lacks. One job owns a page at a time, and touches no other page.
//!
//! ```text
//!           still for a whole period           the tree is rebuilt
//! moving  --------------------------> resting ---------------------> settled
//!    ^                                   |                              |
//!    +-----------------------------------+------ moves, or is set ------+
//! ```
//!
//! Moving and resting objects are tested one by one in every frame. Settled ones are in the tree.

use super::bits::{Bits, WORDS, ones};
use super::frustum::Frustum;
use super::sieve::Sieve;
use super::sort::Seen;
use super::tree::{Found, Tree};
use crate::packet::Instance;
use crate::{BatchId, PAGE, PlacedPage};

/// A tree is rebuilt once its page's resting objects have cost this many tests for each member of
/// the new tree. So a new level settles at once, while one crate that comes to rest among a
/// thousand does not cause a rebuild each time.
const TESTS_PER_REBUILT_MEMBER: u32 = 4;

/// The state of 64 slots, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Word {
    /// `members` have a batch. `objects` are the members that were shown at the latest cull.
    members: u64,
    objects: u64,
    settled: u64,
    resting: u64,
    /// Moved in the current period.
    stirred: u64,
    /// The backend does not have the transform.
    stale: u64,
    /// The transform that the backend has is mirrored.
    mirrored: u64,
    /// Passed the latest cull.
    seen: u64,
}

impl Word {
    #[inline(always)]
    fn disturb(&mut self, bits: u64) {
        self.settled &= !bits;
        self.resting &= !bits;
        self.stirred |= bits;
        self.stale |= bits;
    }
}

/// The inputs of one view's cull.
pub(super) struct Cull<'a> {
    pub frustum: Option<&'a Frustum>,
    /// The bounding radius of each batch's mesh.
    pub reaches: &'a [f32],
    /// The batches whose bounding radius has changed, sorted.
    pub resized: &'a [BatchId],
    /// Whether this is the last frame of a period.
    pub ends_period: bool,
}

/// The counts from the cull of one page.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// The objects that were tested one by one.
    pub tested: u16,
    pub seen: u16,
    /// The visible objects whose transforms the backend lacks.
    pub stale: u16,
    /// Whether rebuilding the tree would pay.
    pub rebuild_due: bool,
}

pub(super) struct Page {
    words: [Word; WORDS],
    /// The tests spent on resting objects since the tree was built.
    wasted_tests: u32,
    tree: Tree,
    /// Meaningful for objects only.
    batches: [BatchId; PAGE],
}

const _: () = assert!(size_of::<Page>() < 14 * PAGE);

impl Page {
    #[cold]
    pub fn new() -> Box<Self> {
        Box::new(Self {
            words: [Word::default(); WORDS],
            wasted_tests: 0,
            tree: Tree::new(),
            batches: [BatchId(0); PAGE],
        })
    }

    /// Sets or clears a slot's batch, and returns the previous one.
    #[inline]
    pub fn set(&mut self, index: usize, batch: Option<BatchId>) -> Option<BatchId> {
        let (word, bit) = (&mut self.words[index / 64], 1 << (index % 64));
        let former = (word.members & bit != 0).then_some(self.batches[index]);
        word.disturb(bit);
        word.members &= !bit;
        word.objects &= !bit;
        if let Some(batch) = batch {
            word.members |= bit;
            self.batches[index] = batch;
        }
        former
    }

    /// Marks every transform as missing from the backend.
    pub fn make_stale(&mut self) {
        for word in &mut self.words {
            word.stale = u64::MAX;
        }
    }

    /// Applies the frame's transform changes, rebuilds the tree if asked, and culls.
    pub fn cull(&mut self, placed: &impl PlacedPage, cull: &Cull, rebuild: bool) -> Tally {
        if !cull.resized.is_empty() {
            self.unsettle(cull.resized);
        }
        let (mut any_settled, mut any_resting) = (0, 0);
        for (at, word) in self.words.iter_mut().enumerate() {
            if word.members == 0 {
                continue;
            }
            let before = word.objects;
            word.objects = word.members & placed.shown(at);
            word.disturb(placed.moved(at) | before ^ word.objects);
            if cull.ends_period {
                word.resting = word.objects & !word.settled & !word.stirred;
                word.stirred = 0;
            }
            any_settled |= word.settled;
            any_resting |= word.resting;
        }
        if rebuild {
            self.rebuild(placed, cull.reaches);
        }
        let mut tally = self.look(placed, cull, any_settled != 0 || rebuild);
        tally.rebuild_due = any_resting != 0 && self.count_wasted_tests();
        tally
    }

    /// Culls for a further view. [`cull`](Self::cull) must have run in this frame.
    pub fn cull_again(&mut self, placed: &impl PlacedPage, cull: &Cull) -> Tally {
        self.look(placed, cull, self.words.iter().any(|word| word.settled != 0))
    }

    #[inline(always)]
    fn look(&mut self, placed: &impl PlacedPage, cull: &Cull, has_tree: bool) -> Tally {
        let mut tally = Tally::default();
        let mut seen = [0; WORDS];
        if let Some(frustum) = cull.frustum {
            let mut found = Found::default();
            if has_tree {
                self.tree.search(frustum, &mut found);
            }
            seen = std::array::from_fn(|at| found.inside[at] & self.words[at].settled);
            let doubtful = std::array::from_fn(|at| {
                let Word { objects, settled, .. } = self.words[at];
                objects & !settled | found.doubtful[at] & settled
            });
            if doubtful.iter().any(|&bits| bits != 0) {
                tally.tested =
                    self.test(&doubtful, placed, Sieve::new(frustum, &mut seen), cull.reaches);
            }
        }
        for (word, seen) in self.words.iter_mut().zip(seen) {
            word.seen = seen;
            if seen != 0 {
                tally.seen += seen.count_ones() as u16;
                tally.stale += (seen & word.stale).count_ones() as u16;
            }
        }
        tally
    }

    /// Takes the objects of some batches out of the tree.
    #[cold]
    fn unsettle(&mut self, batches: &[BatchId]) {
        for (at, word) in self.words.iter_mut().enumerate() {
            for bit in ones(word.settled) {
                if batches.binary_search(&self.batches[at * 64 + bit]).is_ok() {
                    word.settled &= !(1 << bit);
                }
            }
        }
    }

    /// Counts this frame's tests of resting objects, and tells whether a rebuild is now due.
    fn count_wasted_tests(&mut self) -> bool {
        let mut members = 0;
        for word in &self.words {
            members += (word.settled | word.resting).count_ones();
            self.wasted_tests = self.wasted_tests.saturating_add(word.resting.count_ones());
        }
        self.wasted_tests >= TESTS_PER_REBUILT_MEMBER * members
    }

    #[inline(never)]
    fn rebuild(&mut self, placed: &impl PlacedPage, reaches: &[f32]) {
        let wanted = self.words.map(|word| word.settled | word.resting);
        let taken = self.tree.build(&wanted, |index| {
            let origin = placed.origin(index);
            origin.with_w(origin.w * reaches[self.batches[index].index()])
        });
        for (word, taken) in self.words.iter_mut().zip(taken) {
            (word.settled, word.resting) = (taken, 0);
        }
        self.wasted_tests = 0;
    }

    /// Tests the exact spheres of `objects` against the frustum, and returns how many were tested.
    #[inline(always)]
    fn test(
        &self,
        objects: &Bits,
        placed: &impl PlacedPage,
        mut sieve: Sieve<'_>,
        reaches: &[f32],
    ) -> u16 {
        let mut tested = 0;
        for (at, &bits) in objects.iter().enumerate().filter(|(_, bits)| **bits != 0) {
            let count = bits.count_ones();
            tested += count;
            sieve.add(count as usize, |filler| {
                placed.origins(at, bits, |index, [x, y, z, stretch]| {
                    filler.push(
                        index,
                        [x, y, z, stretch * reaches[self.batches[index % PAGE].index()]],
                    );
                });
            });
        }
        sieve.flush();
        tested as u16
    }

    /// Lists the objects that the latest cull found visible, and their stale transforms. The two
    /// slices must have the lengths that the cull counted.
    pub fn gather(
        &mut self,
        first_slot: usize,
        placed: &impl PlacedPage,
        seen: &mut [Seen],
        instances: &mut [Instance],
    ) {
        let (mut listed, mut sent) = (0, 0);
        if !instances.is_empty() {
            placed.warm(|at| self.words[at].seen & self.words[at].stale);
        }
        for (at, word) in self.words.iter_mut().enumerate() {
            let sending = word.seen & word.stale;
            let mut mirrored = word.mirrored & !sending;
            for bit in ones(sending) {
                let world_from_local = placed.world_from_local(at * 64 + bit);
                mirrored |= u64::from(world_from_local.matrix3.determinant() < 0.0) << bit;
                instances[sent] = Instance {
                    slot: (first_slot + at * 64 + bit) as u32,
                    world_from_local: world_from_local.to_cols_array(),
                };
                sent += 1;
            }
            word.stale &= !sending;
            word.mirrored = mirrored;
            for bit in ones(word.seen) {
                let index = at * 64 + bit;
                let slot = (first_slot + index) as u32;
                seen[listed] = Seen::new(slot, self.batches[index], mirrored >> bit & 1 != 0);
                listed += 1;
            }
        }
    }
}
