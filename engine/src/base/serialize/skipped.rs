//! Finds out whether serde skips some of a struct's fields.
//!
//! Serde does not say. But it shows each field that it does write, and if those leave more of the
//! struct's bytes unaccounted for than padding could, the rest is skipped. A skipped field that
//! fits in the padding is missed.

use serde::ser::{Impossible, SerializeStruct};
use serde::{Serialize, Serializer};
use std::fmt::Error;
use std::ops::Range;

/// Whether the value, or a struct directly within it, is sure to have a field that serde skips.
pub(crate) fn has_skipped_fields<T: Serialize + ?Sized>(value: &T) -> bool {
    let survey =
        Survey { extent: extent_of(value), align: align_of_val(value), ..Survey::default() };
    value.serialize(survey).unwrap_or(false)
}

/// A serialiser that fails for anything but a struct.
#[derive(Default)]
struct Survey {
    extent: Range<usize>,
    align: usize,
    shown_bytes: usize,
    /// A field was left out or converted, so its size is not known.
    is_unsure: bool,
    has_inner_gap: bool,
}

fn extent_of<T: ?Sized>(value: &T) -> Range<usize> {
    let start = std::ptr::from_ref(value).addr();
    start..start + size_of_val(value)
}

impl SerializeStruct for Survey {
    type Ok = bool;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, _: &str, value: &T) -> Result<(), Error> {
        let field = extent_of(value);
        self.is_unsure |= field.start < self.extent.start || field.end > self.extent.end;
        self.has_inner_gap |= has_skipped_fields(value);
        self.shown_bytes += field.len();
        Ok(())
    }

    fn skip_field(&mut self, _: &str) -> Result<(), Error> {
        self.is_unsure = true;
        Ok(())
    }

    fn end(self) -> Result<bool, Error> {
        let has_gap = self.shown_bytes.next_multiple_of(self.align) < self.extent.len();
        Ok(self.has_inner_gap || (has_gap && !self.is_unsure))
    }
}

macro_rules! refuse {
    ($($method:ident $(<$value:ident>)? ($($type:ty),*) -> $result:ty;)*) => {$(
        fn $method $(<$value: Serialize + ?Sized>)? (self, $(_: $type),*) -> Result<$result, Error> {
            Err(Error)
        }
    )*};
}

type Refused = Impossible<bool, Error>;

impl Serializer for Survey {
    type Ok = bool;
    type Error = Error;
    type SerializeSeq = Refused;
    type SerializeTuple = Refused;
    type SerializeTupleStruct = Refused;
    type SerializeTupleVariant = Refused;
    type SerializeMap = Refused;
    type SerializeStruct = Self;
    type SerializeStructVariant = Refused;

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    refuse! {
        serialize_bool(bool) -> bool;
        serialize_i8(i8) -> bool;
        serialize_i16(i16) -> bool;
        serialize_i32(i32) -> bool;
        serialize_i64(i64) -> bool;
        serialize_u8(u8) -> bool;
        serialize_u16(u16) -> bool;
        serialize_u32(u32) -> bool;
        serialize_u64(u64) -> bool;
        serialize_f32(f32) -> bool;
        serialize_f64(f64) -> bool;
        serialize_char(char) -> bool;
        serialize_str(&str) -> bool;
        serialize_bytes(&[u8]) -> bool;
        serialize_none() -> bool;
        serialize_some<T>(&T) -> bool;
        serialize_unit() -> bool;
        serialize_unit_struct(&str) -> bool;
        serialize_unit_variant(&str, u32, &str) -> bool;
        serialize_newtype_struct<T>(&str, &T) -> bool;
        serialize_newtype_variant<T>(&str, u32, &str, &T) -> bool;
        serialize_seq(Option<usize>) -> Refused;
        serialize_tuple(usize) -> Refused;
        serialize_tuple_struct(&str, usize) -> Refused;
        serialize_tuple_variant(&str, u32, &str, usize) -> Refused;
        serialize_map(Option<usize>) -> Refused;
        serialize_struct_variant(&str, u32, &str, usize) -> Refused;
    }
}
