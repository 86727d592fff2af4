//! How the frontend reads transforms, which the engine owns. Called from every frame worker.

use glam::{Affine3A, Vec4};

/// The slots in a page. Slot `s` is index `s % PAGE` of page `s / PAGE`.
pub const PAGE: usize = 1024;

/// The transforms of all objects.
pub trait TransformSource: Sync {
    /// One page, borrowed.
    type Page<'a>: TransformPage
    where
        Self: 'a;

    /// The page with this index. Only pages that hold an object are requested.
    fn page(&self, index: usize) -> Self::Page<'_>;
}

/// The transforms of [`PAGE`] slots. Only slots that hold an object are read.
pub trait TransformPage {
    /// A bit for each of the slots `word * 64..`, set if its transform has changed since the last
    /// record. The bits of slots that are not objects are ignored.
    fn moved(&self, word: usize) -> u64;

    /// A bit for each of the slots `word * 64..`, set if its object may be drawn. So a whole level
    /// can appear or vanish in one frame, while its objects are set and unset over many.
    fn shown(&self, _word: usize) -> u64 {
        u64::MAX
    }

    /// The world position in `xyz`, and in `w` an upper bound on the transform's scale.
    fn origin(&self, index: usize) -> Vec4;

    /// Calls `each` with the index and the [`origin`](Self::origin) of each of the slots
    /// `word * 64..` whose bit is set, in any order.
    fn origins(&self, word: usize, bits: u64, mut each: impl FnMut(usize, [f32; 4])) {
        let indices = (0..64).filter(|bit| bits >> bit & 1 == 1).map(|bit| word * 64 + bit);
        indices.for_each(|index| each(index, self.origin(index).into()));
    }

    /// Hints that the full transforms of these slots, given as a mask for each word, are read next.
    fn prefetch(&self, _slots: impl Fn(usize) -> u64) {}

    /// The full transform. Read only when an object is visible and the backend's copy is stale.
    fn world_from_local(&self, index: usize) -> Affine3A;
}
