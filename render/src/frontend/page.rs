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
use super::frustum_batch::FrustumBatch;
use super::looks::{Looks, PageLooks};
use super::sort::VisibleObject;
use super::tree::{Hits, Tree};
use crate::look::LookFilter;
use crate::packet::Instance;
use crate::{BatchId, PAGE, TransformPage};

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
    moved_recently: u64,
    /// The backend does not have the transform.
    stale: u64,
    /// The transform that the backend has is mirrored.
    mirrored: u64,
    /// Passed the latest cull.
    visible: u64,
}

impl Word {
    #[inline(always)]
    fn mark_moved(&mut self, bits: u64) {
        self.settled &= !bits;
        self.resting &= !bits;
        self.moved_recently |= bits;
        self.stale |= bits;
    }
}

/// The inputs of one view's cull.
pub(super) struct CullParams<'a> {
    pub frustum: Option<&'a Frustum>,
    pub looks: &'a Looks,
    pub filter: LookFilter,
    /// The bounding radius of each batch's mesh.
    pub radii: &'a [f32],
    /// The batches whose bounding radius has changed, sorted.
    pub resized: &'a [BatchId],
    /// Whether this is the last frame of a period.
    pub ends_period: bool,
}

/// The counts from the cull of one page.
#[derive(Clone, Copy, Default)]
pub(super) struct CullCounts {
    /// The objects that were tested one by one.
    pub tested: u16,
    pub visible: u16,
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
        word.mark_moved(bit);
        word.members &= !bit;
        word.objects &= !bit;
        if let Some(batch) = batch {
            word.members |= bit;
            self.batches[index] = batch;
        }
        former
    }

    #[inline]
    pub fn batch(&self, index: usize) -> Option<BatchId> {
        (self.words[index / 64].members >> (index % 64) & 1 != 0).then_some(self.batches[index])
    }

    #[inline]
    pub fn is_visible(&self, index: usize) -> bool {
        self.words[index / 64].visible >> (index % 64) & 1 != 0
    }

    /// Marks every transform as missing from the backend.
    pub fn make_stale(&mut self) {
        for word in &mut self.words {
            word.stale = u64::MAX;
        }
    }

    /// Applies the frame's transform changes, rebuilds the tree if asked, and culls.
    pub fn cull(
        &mut self,
        source: &impl TransformPage,
        looks: PageLooks,
        cull: &CullParams,
        rebuild: bool,
    ) -> CullCounts {
        if !cull.resized.is_empty() {
            self.unsettle(cull.resized);
        }
        let (mut any_settled, mut any_resting) = (0, 0);
        for (at, word) in self.words.iter_mut().enumerate() {
            if word.members == 0 {
                continue;
            }
            let before = word.objects;
            word.objects = word.members & source.shown(at);
            word.mark_moved(source.moved(at) | before ^ word.objects);
            if cull.ends_period {
                word.resting = word.objects & !word.settled & !word.moved_recently;
                word.moved_recently = 0;
            }
            any_settled |= word.settled;
            any_resting |= word.resting;
        }
        if rebuild {
            self.rebuild(source, cull.radii);
        }
        let mut counts = self.find_visible(source, looks, cull, any_settled != 0 || rebuild);
        counts.rebuild_due = any_resting != 0 && self.count_wasted_tests();
        counts
    }

    /// Culls for a further view. [`cull`](Self::cull) must have run in this frame.
    pub fn cull_again(
        &mut self,
        source: &impl TransformPage,
        looks: PageLooks,
        cull: &CullParams,
    ) -> CullCounts {
        self.find_visible(source, looks, cull, self.words.iter().any(|word| word.settled != 0))
    }

    #[inline(always)]
    fn find_visible(
        &mut self,
        source: &impl TransformPage,
        looks: PageLooks,
        cull: &CullParams,
        has_tree: bool,
    ) -> CullCounts {
        let mut counts = CullCounts::default();
        let mut visible = [0; WORDS];
        if let Some(frustum) = cull.frustum {
            let mut found = Hits::default();
            if has_tree {
                self.tree.search(frustum, &mut found);
            }
            visible = std::array::from_fn(|at| found.inside[at] & self.words[at].settled);
            let uncertain = std::array::from_fn(|at| {
                let Word { objects, settled, .. } = self.words[at];
                objects & !settled | found.uncertain[at] & settled
            });
            if uncertain.iter().any(|&bits| bits != 0) {
                counts.tested = self.test(
                    &uncertain,
                    source,
                    FrustumBatch::new(frustum, &mut visible),
                    cull.radii,
                );
            }
        }
        for (at, (word, visible)) in self.words.iter_mut().zip(visible).enumerate() {
            word.visible = 0;
            if visible != 0 {
                let origin = |index| source.origin(index).truncate();
                let visible = looks.admit(at, visible, &cull.filter, origin);
                word.visible = visible;
                counts.visible += visible.count_ones() as u16;
                counts.stale += (visible & word.stale).count_ones() as u16;
            }
        }
        counts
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
    fn rebuild(&mut self, source: &impl TransformPage, radii: &[f32]) {
        let wanted = self.words.map(|word| word.settled | word.resting);
        let taken = self.tree.build(&wanted, |index| {
            let origin = source.origin(index);
            origin.with_w(origin.w * radii[self.batches[index].index()])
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
        source: &impl TransformPage,
        mut batch: FrustumBatch<'_>,
        radii: &[f32],
    ) -> u16 {
        let mut tested = 0;
        for (at, &bits) in objects.iter().enumerate().filter(|(_, bits)| **bits != 0) {
            let count = bits.count_ones();
            tested += count;
            batch.add(count as usize, |writer| {
                source.origins(at, bits, |index, [x, y, z, max_scale]| {
                    writer.push(
                        index,
                        [x, y, z, max_scale * radii[self.batches[index % PAGE].index()]],
                    );
                });
            });
        }
        batch.flush();
        tested as u16
    }

    /// Lists the objects that the latest cull found visible, and their stale transforms. The two
    /// slices must have the lengths that the cull counted.
    pub fn gather(
        &mut self,
        first_slot: usize,
        source: &impl TransformPage,
        looks: PageLooks,
        visible: &mut [VisibleObject],
        instances: &mut [Instance],
    ) {
        let (mut listed, mut sent) = (0, 0);
        if !instances.is_empty() {
            source.prefetch(|at| self.words[at].visible & self.words[at].stale);
        }
        for (at, word) in self.words.iter_mut().enumerate() {
            let sending = word.visible & word.stale;
            let mut mirrored = word.mirrored & !sending;
            for bit in ones(sending) {
                let world_from_local = source.world_from_local(at * 64 + bit);
                mirrored |= u64::from(world_from_local.matrix3.determinant() < 0.0) << bit;
                instances[sent] = Instance {
                    slot: (first_slot + at * 64 + bit) as u32,
                    row: world_from_local.to_cols_array(),
                };
                sent += 1;
            }
            word.stale &= !sending;
            word.mirrored = mirrored;
            let faded = looks.faded(at);
            for bit in ones(word.visible) {
                let index = at * 64 + bit;
                let slot = (first_slot + index) as u32;
                let [mirrored, faded] = [mirrored, faded].map(|bits| bits >> bit & 1 != 0);
                visible[listed] = VisibleObject::new(slot, self.batches[index], mirrored, faded);
                listed += 1;
            }
        }
    }
}
