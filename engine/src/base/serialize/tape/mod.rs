//! Copies values that have no `Clone`, through serde and at nearly the speed of memory.
//!
//! A game's types may use `flatten`, untagged enums and `skip_serializing_if`, which the fast
//! binary formats cannot read back. The formats that can spell out every name. A tape never leaves
//! the process, so it describes itself and yet holds a name as an index into a table of `&'static
//! str`. It loses nothing: no float's bits, and no `Some(None)`.

mod read;
mod write;

pub(crate) use read::Playback;

/// Values, one after another.
#[derive(Default)]
pub(crate) struct Tape {
    bytes: Vec<u8>,
    names: Vec<&'static str>,
    /// The name that is likely to come next, as values of one type repeat their names in order.
    next_name: usize,
}

/// The byte that starts each value. A variant with contents is a map of one entry.
mod tag {
    pub const UNIT: u8 = 0;
    pub const FALSE: u8 = 1;
    pub const TRUE: u8 = 2;
    pub const NONE: u8 = 3;
    pub const SOME: u8 = 4;
    pub const I32: u8 = 5;
    pub const I64: u8 = 6;
    pub const I128: u8 = 7;
    pub const U32: u8 = 8;
    pub const U64: u8 = 9;
    pub const U128: u8 = 10;
    pub const F32: u8 = 11;
    pub const F64: u8 = 12;
    /// A length follows, and then as many bytes.
    pub const TEXT: u8 = 13;
    pub const BYTES: u8 = 14;
    /// An index into the names follows.
    pub const NAME: u8 = 15;
    /// Items or entries follow, up to an `END`.
    pub const LIST: u8 = 16;
    pub const MAP: u8 = 17;
    pub const END: u8 = 18;
}

impl Tape {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde::{Deserialize, Serialize};
    use std::collections::BTreeMap;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Plain {
        Unit,
        One(i8),
        Two(u16, char),
        Named { wide: i128 },
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(f64),
        Record { text: String },
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "is")]
    enum Tagged {
        Empty,
        Full { inner: Vec<Untagged> },
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Awkward {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        absent: Option<u8>,
        twice: Option<Option<()>>,
        variants: Vec<Plain>,
        keyed: BTreeMap<(u64, bool), Tagged>,
        #[serde(flatten)]
        rest: BTreeMap<String, Untagged>,
    }

    #[test]
    fn whatever_serde_can_derive_comes_back_exactly() {
        let inner =
            vec![Untagged::Number(f64::NEG_INFINITY), Untagged::Record { text: "ü".into() }];
        let value = Awkward {
            absent: None,
            twice: Some(None),
            variants: vec![
                Plain::Unit,
                Plain::One(-3),
                Plain::Two(9, 'ß'),
                Plain::Named { wide: i128::MIN },
            ],
            keyed: [((u64::MAX, true), Tagged::Full { inner }), ((0, false), Tagged::Empty)].into(),
            rest: [("more".into(), Untagged::Number(1e-320))].into(),
        };
        let nan = f32::from_bits(0x7fa0_1234);
        let mut tape = Tape::default();
        (&value, nan, &value).serialize(&mut tape).unwrap();
        let (first, float, second): (Awkward, f32, Awkward) = tape.playback().read().unwrap();
        assert_eq!((&first, float.to_bits(), &second), (&value, nan.to_bits(), &value));
    }
}
