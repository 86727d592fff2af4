//! Sets of a page's slots, one bit to a slot.

use crate::PAGE;

/// The words in a page's set.
pub(super) const WORDS: usize = PAGE / 64;

/// A set of a page's slots.
pub(super) type Bits = [u64; WORDS];

/// The positions of a word's set bits, in ascending order.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
