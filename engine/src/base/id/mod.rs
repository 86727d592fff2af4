//! The generational id of a nut.

mod serialize;

pub(crate) use serialize::{
    ID_PREFIX, NUT_ID, linking_ids, marked, marking, reading_paths, relink, take_paths,
};

use std::fmt;

/// Names one nut for as long as it lives. Once the nut is gone, its id matches no other nut.
///
/// In a file it is a path from the nut that holds the id, such as `"../Door"`, and saving keeps it
/// right. The default is [`NutId::NONE`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NutId {
    pub(crate) slot: u32,
    /// Odd. A slot's generation is even while it holds no living nut.
    pub(crate) generation: u32,
}

impl NutId {
    /// The id of no nut.
    pub const NONE: Self = Self { slot: u32::MAX, generation: 1 };

    /// The unnamed plain nut above all others.
    pub const ROOT: Self = Self { slot: 0, generation: 1 };
}

impl Default for NutId {
    fn default() -> Self {
        Self::NONE
    }
}

impl From<NutId> for u64 {
    fn from(id: NutId) -> Self {
        u64::from(id.generation) << 32 | u64::from(id.slot)
    }
}

impl From<u64> for NutId {
    fn from(bits: u64) -> Self {
        let generation = (bits >> 32) as u32;
        if generation % 2 == 1 { Self { slot: bits as u32, generation } } else { Self::NONE }
    }
}

impl fmt::Debug for NutId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NONE => f.write_str("NutId::NONE"),
            Self { slot, generation } => write!(f, "NutId({slot}v{})", generation / 2),
        }
    }
}
