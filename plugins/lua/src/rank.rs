//! The order of a table's keys, which depends on nothing but the keys.

use crate::call::Target;
use crate::vm::Serial;
use scurry::prelude::Vec3;
use std::cmp::Ordering;

/// The sort key of a table key. Most comparisons end at `head`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rank<'a> {
    /// The key's [`Kind`] in the highest byte, and below it bits that sort as the key does.
    head: u128,
    /// A string's bytes.
    text: &'a [u8],
}

/// The types of keys, in their order.
enum Kind {
    Number,
    Integer,
    Text,
    Bool,
    Vector,
    Nut,
    Spawned,
    Object,
}

const SIGN: u64 = 1 << 63;

// Adding zero turns -0 into 0, which is the same key.
impl<'a> Rank<'a> {
    #[inline(always)]
    fn new(kind: Kind, bits: u128) -> Self {
        Self { head: (kind as u128) << 120 | bits, text: &[] }
    }

    #[inline(always)]
    pub fn number(number: f64) -> Self {
        let bits = (number + 0.0).to_bits();
        Self::new(Kind::Number, if bits >= SIGN { !bits } else { bits | SIGN }.into())
    }

    pub fn integer(integer: i64) -> Self {
        Self::new(Kind::Integer, (integer as u64 ^ SIGN).into())
    }

    #[inline(always)]
    pub fn text(text: &'a [u8]) -> Self {
        // The first 15 bytes, padded with zeros. Overlapping reads are faster than a copy.
        let word = |bytes: &[u8; 8]| u128::from(u64::from_be_bytes(*bytes));
        let half = |bytes: &[u8; 4]| u128::from(u32::from_be_bytes(*bytes));
        let start = &text[..text.len().min(15)];
        let padding = 8 * (15 - start.len());
        let bits = if let (Some(first), Some(last)) = (start.first_chunk(), start.last_chunk()) {
            word(first) << 56 | word(last) << padding
        } else if let (Some(first), Some(last)) = (start.first_chunk(), start.last_chunk()) {
            half(first) << 88 | half(last) << padding
        } else {
            start.iter().fold(0, |bits, &byte| bits << 8 | u128::from(byte)) << padding
        };
        Self { text, ..Self::new(Kind::Text, bits) }
    }

    pub fn boolean(boolean: bool) -> Self {
        Self::new(Kind::Bool, boolean.into())
    }

    pub fn vector(vector: Vec3) -> Self {
        let [x, y, z] = (vector + 0.0).to_array().map(|part| u128::from(part.to_bits()));
        Self::new(Kind::Vector, x << 64 | y << 32 | z)
    }

    pub fn target(target: Target) -> Self {
        match target {
            Target::Nut(id) => Self::new(Kind::Nut, u64::from(id).into()),
            Target::Spawned(number) => Self::new(Kind::Spawned, number.into()),
        }
    }

    pub fn object(serial: Serial) -> Self {
        Self::new(Kind::Object, serial.0.into())
    }
}

impl Ord for Rank<'_> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.head == other.head { self.text.cmp(other.text) } else { self.head.cmp(&other.head) }
    }
}

impl PartialOrd for Rank<'_> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::Rank;

    #[test]
    fn strings_rank_as_their_bytes_do() {
        let mut texts = vec![Vec::new()];
        for (len, at, byte) in
            (1..20).flat_map(|len| (0..len * 3).map(move |it| (len, it / 3, it % 3)))
        {
            let mut text = vec![b'm'; len];
            text[at] = [0, b'a', 255][byte];
            texts.push(text);
        }
        for (a, b) in texts.iter().flat_map(|a| texts.iter().map(move |b| (a, b))) {
            assert_eq!(Rank::text(a).cmp(&Rank::text(b)), a.cmp(b), "{a:?} and {b:?}");
            assert!(
                Rank::text(a) < Rank::boolean(false) && Rank::text(a) > Rank::integer(i64::MAX)
            );
        }
    }
}
