//! A serde serialiser that makes a 64-bit hash.
//!
//! Floats are hashed bit for bit. A map's order is ignored, since a `HashMap`'s differs from run to
//! run. Serde shows a `HashSet` as a sequence, so state should use a `BTreeSet`.

use crate::base::random::mix;
use serde::{Serialize, ser};
use smol_str::SmolStr;
use std::fmt::Error;

/// Accumulates values into a 64-bit hash. See [`Feature::hash`](crate::Feature::hash).
#[derive(Debug, Default)]
pub struct StateHasher(Mixer);

/// Hashes one nut's state field by field, so that a difference can be traced to its field.
#[derive(Debug, Default)]
pub struct FieldHasher<'a> {
    /// Each field's component, which may be empty, its name and its hash.
    fields: Vec<(&'a str, SmolStr, u64)>,
    /// A spare buffer for [`Mixer`].
    parts: Vec<(&'static str, u64)>,
}

/// The hash so far. With a list, a struct's fields are each hashed into that instead.
#[derive(Debug, Default)]
struct Mixer(u64, Option<Vec<(&'static str, u64)>>);

impl<'a> FieldHasher<'a> {
    /// Adds a field. The order of the fields does not matter.
    pub fn add<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) {
        self.fields.push(("", SmolStr::new(name), StateHasher::of(value)));
    }

    /// Adds each field of a struct, which is a component of this name or else the nut's own.
    pub(crate) fn add_struct(&mut self, component: &'a str, value: &impl Serialize) {
        let mut mixer = Mixer(0, Some(std::mem::take(&mut self.parts)));
        mixer.add(value);
        self.parts = mixer.1.unwrap_or_default();
        let parts = self.parts.drain(..).chain([("", mixer.0)]);
        self.fields.extend(parts.map(|(name, hash)| (component, SmolStr::new_static(name), hash)));
    }

    /// Takes out each field: a hash of its name, and one of its name and its value.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (u64, u64)> {
        self.fields.drain(..).map(|(component, name, value)| hashes(component, &name, value))
    }

    /// As [`drain`](Self::drain), with each field's name.
    pub(crate) fn drain_named(&mut self) -> impl Iterator<Item = (String, (u64, u64))> {
        self.fields.drain(..).map(|(component, name, value)| {
            let shown = match (component, name.as_str()) {
                ("", "") => "fields".into(),
                (only, "") | ("", only) => only.into(),
                _ => format!("{component}.{name}"),
            };
            (shown, hashes(component, &name, value))
        })
    }
}

fn hashes(component: &str, name: &str, value: u64) -> (u64, u64) {
    let key = StateHasher::of(&(component, name));
    (key, mix(key ^ value))
}

impl StateHasher {
    /// The hash of one value, which is the same in every process and on every platform.
    pub fn of(value: &(impl Serialize + ?Sized)) -> u64 {
        let mut hasher = Self::default();
        hasher.add(value);
        hasher.finish()
    }

    /// Adds a value. If serialising fails, the part before the failure is still hashed.
    pub fn add<T: Serialize + ?Sized>(&mut self, value: &T) {
        self.0.add(value);
    }

    pub(crate) fn finish(&self) -> u64 {
        self.0.0
    }
}

impl Mixer {
    fn add<T: Serialize + ?Sized>(&mut self, value: &T) {
        let failed = value.serialize(&mut *self).is_err();
        self.0 ^= u64::from(failed);
    }

    fn word(&mut self, word: u64) {
        self.0 = mix(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.word(bytes.len() as u64);
        for piece in bytes.chunks(8) {
            self.word(piece.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    fn tag(&mut self, tag: u32) -> Result<&mut Self, Error> {
        self.word(tag.into());
        Ok(self)
    }
}

struct MapHasher<'a> {
    outer: &'a mut Mixer,
    entry: Mixer,
    sum: u64,
}

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) => $word:expr;)*) => {$(
        fn $method(self, $value: $type) -> Result<(), Error> {
            self.word($word);
            Ok(())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Mixer {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = MapHasher<'a>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    scalars! {
        serialize_bool(value: bool) => value.into();
        serialize_char(value: char) => value.into();
        serialize_i8(value: i8) => value as u64;
        serialize_i16(value: i16) => value as u64;
        serialize_i32(value: i32) => value as u64;
        serialize_i64(value: i64) => value as u64;
        serialize_i128(value: i128) => mix((value >> 64) as u64) ^ value as u64;
        serialize_u8(value: u8) => value.into();
        serialize_u16(value: u16) => value.into();
        serialize_u32(value: u32) => value.into();
        serialize_u64(value: u64) => value;
        serialize_u128(value: u128) => mix((value >> 64) as u64) ^ value as u64;
        // Processors and compilers differ in which NaN they make, so all count as one.
        serialize_f32(value: f32) => if value.is_nan() { u64::MAX } else { value.to_bits().into() };
        serialize_f64(value: f64) => if value.is_nan() { u64::MAX } else { value.to_bits() };
        serialize_unit_struct(_name: &'static str) => 0;
    }

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        self.serialize_bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<(), Error> {
        self.bytes(bytes);
        Ok(())
    }

    fn serialize_unit(self) -> Result<(), Error> {
        self.serialize_u8(0)
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.serialize_u8(0)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(self.tag(1)?)
    }

    fn serialize_unit_variant(self, _: &str, variant: u32, _: &str) -> Result<(), Error> {
        self.serialize_u32(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        variant: u32,
        _: &str,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self.tag(variant)?)
    }

    fn serialize_seq(self, len: Option<usize>) -> Result<Self, Error> {
        self.tag(len.unwrap_or(0) as u32)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        variant: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, Error> {
        self.tag(variant)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<MapHasher<'a>, Error> {
        Ok(MapHasher { outer: self, entry: Mixer::default(), sum: 0 })
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        variant: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, Error> {
        self.tag(variant)
    }
}

macro_rules! compounds {
    ($($kind:ident::$method:ident($($key:ty)?);)*) => {$(
        impl ser::$kind for &mut Mixer {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result<(), Error> {
                value.serialize(&mut **self)
            }

            $(
                // Without a marker, the next field's value would be hashed as the skipped field's.
                fn skip_field(&mut self, key: $key) -> Result<(), Error> {
                    self.bytes(key.as_bytes());
                    Ok(())
                }
            )?

            fn end(self) -> Result<(), Error> {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStructVariant::serialize_field(&'static str);
}

impl ser::SerializeStruct for &mut Mixer {
    type Ok = ();
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        let Some(parts) = &mut self.1 else { return value.serialize(&mut **self) };
        parts.push((name, StateHasher::of(value)));
        Ok(())
    }

    fn skip_field(&mut self, name: &'static str) -> Result<(), Error> {
        ser::SerializeStructVariant::skip_field(self, name)
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}

impl ser::SerializeMap for MapHasher<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        key.serialize(&mut self.entry)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        value.serialize(&mut self.entry)?;
        self.sum = self.sum.wrapping_add(std::mem::take(&mut self.entry).0);
        Ok(())
    }

    fn end(self) -> Result<(), Error> {
        self.outer.word(self.sum);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn hash(value: impl Serialize) -> u64 {
        let mut hasher = StateHasher::default();
        hasher.add(&value);
        hasher.finish()
    }

    #[test]
    fn only_the_order_of_a_map_does_not_count() {
        assert_eq!(hash(json!({"a": 1, "b": 2})), hash(json!({"b": 2, "a": 1})));
        assert_ne!(hash(json!({"a": 1, "b": 2})), hash(json!({"a": 2, "b": 1})));
        assert_ne!(hash([1, 2]), hash([2, 1]));
        assert_ne!(hash((vec![1], vec![2, 3])), hash((vec![1, 2], vec![3])));
        assert_ne!(hash(0.0f32), hash(-0.0f32));
        assert_eq!(hash(f32::NAN), hash(-f32::NAN));
        assert_ne!(hash(None::<u8>), hash(Some(0u8)));
    }
}
