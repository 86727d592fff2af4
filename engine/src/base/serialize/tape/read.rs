//! The deserialiser of a [`Tape`].

use super::{Tape, tag};
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, Error as _, IgnoredAny, IntoDeserializer, MapAccess, SeqAccess,
    Visitor,
};
use serde_json::Error;

/// A position in a tape.
pub(crate) struct Playback<'t> {
    rest: &'t [u8],
    names: &'t [&'static str],
}

impl Tape {
    pub fn playback(&self) -> Playback<'_> {
        Playback { rest: &self.bytes, names: &self.names }
    }
}

impl<'t> Playback<'t> {
    /// Reads the next value. After an error, the position means nothing.
    #[inline(always)]
    pub fn read<T: Deserialize<'t>>(&mut self) -> Result<T, Error> {
        T::deserialize(self)
    }

    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(mismatch)?;
        self.rest = rest;
        Ok(*bytes)
    }

    /// Consumes the next tag, if it is this one.
    #[inline(always)]
    fn accept(&mut self, tag: u8) -> bool {
        let Some((_, rest)) = self.rest.split_first().filter(|(next, _)| **next == tag) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn slice(&mut self) -> Result<&'t [u8], Error> {
        let len = u64::from_ne_bytes(self.take()?) as usize;
        self.rest.split_off(..len).ok_or_else(mismatch)
    }

    #[inline(always)]
    fn name(&mut self) -> Result<&'static str, Error> {
        let index = u16::from_ne_bytes(self.take()?);
        self.names.get(usize::from(index)).copied().ok_or_else(mismatch)
    }

    /// Has `visit` read a list or a map, and then consumes whatever it has left of that.
    #[inline(always)]
    fn within<T>(&mut self, visit: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let value = visit(self)?;
        while !self.accept(tag::END) {
            self.skip()?;
        }
        Ok(value)
    }

    #[cold]
    fn skip(&mut self) -> Result<(), Error> {
        self.read::<IgnoredAny>().map(drop)
    }

    #[inline(always)]
    fn next<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if self.rest.first() == Some(&tag::END) {
            Ok(None)
        } else {
            seed.deserialize(self).map(Some)
        }
    }
}

#[cold]
fn mismatch() -> Error {
    Error::custom("it does not read what it writes")
}

/// Methods that expect one tag, and are small enough to be inlined into a derived `deserialize`.
macro_rules! expecting {
    ($tape:ident, $visitor:ident; $($method:ident($($type:ty),*): $tag:ident => $read:expr;)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'t>>(self, $(_: $type,)* $visitor: V) -> Result<V::Value, Error> {
            let $tape = self;
            if $tape.accept(tag::$tag) { $read } else { $tape.deserialize_any($visitor) }
        }
    )*};
}

impl<'t> Deserializer<'t> for &mut Playback<'t> {
    type Error = Error;

    #[inline(never)]
    fn deserialize_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.take::<1>()?[0] {
            tag::UNIT => visitor.visit_unit(),
            tag::FALSE => visitor.visit_bool(false),
            tag::TRUE => visitor.visit_bool(true),
            tag::NONE => visitor.visit_none(),
            tag::SOME => visitor.visit_some(self),
            tag::I32 => visitor.visit_i32(i32::from_ne_bytes(self.take()?)),
            tag::I64 => visitor.visit_i64(i64::from_ne_bytes(self.take()?)),
            tag::I128 => visitor.visit_i128(i128::from_ne_bytes(self.take()?)),
            tag::U32 => visitor.visit_u32(u32::from_ne_bytes(self.take()?)),
            tag::U64 => visitor.visit_u64(u64::from_ne_bytes(self.take()?)),
            tag::U128 => visitor.visit_u128(u128::from_ne_bytes(self.take()?)),
            tag::F32 => visitor.visit_f32(f32::from_ne_bytes(self.take()?)),
            tag::F64 => visitor.visit_f64(f64::from_ne_bytes(self.take()?)),
            tag::TEXT => {
                visitor.visit_borrowed_str(str::from_utf8(self.slice()?).map_err(Error::custom)?)
            }
            tag::BYTES => visitor.visit_borrowed_bytes(self.slice()?),
            tag::NAME => visitor.visit_borrowed_str(self.name()?),
            tag::LIST => self.within(|items| visitor.visit_seq(items)),
            tag::MAP => self.within(|entries| visitor.visit_map(entries)),
            _ => Err(mismatch()),
        }
    }

    expecting! { tape, visitor;
        deserialize_u32(): U32 => visitor.visit_u32(u32::from_ne_bytes(tape.take()?));
        deserialize_f32(): F32 => visitor.visit_f32(f32::from_ne_bytes(tape.take()?));
        deserialize_identifier(): NAME => visitor.visit_borrowed_str(tape.name()?);
        deserialize_tuple_struct(&str, usize): LIST => tape.within(|it| visitor.visit_seq(it));
        deserialize_struct(&str, &[&str]): MAP => tape.within(|it| visitor.visit_map(it));
    }

    #[inline(always)]
    fn deserialize_bool<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value, Error> {
        let is_true = self.accept(tag::TRUE);
        match is_true || self.accept(tag::FALSE) {
            true => visitor.visit_bool(is_true),
            false => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'t>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'t>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.accept(tag::MAP) {
            return self.within(|entry| visitor.visit_enum(MapAccessDeserializer::new(entry)));
        }
        visitor.visit_enum(self.read::<&str>()?.into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'t>>
        i8 i16 i32 i64 i128 u8 u16 u64 u128 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple map ignored_any
    }
}

impl<'t> SeqAccess<'t> for Playback<'t> {
    type Error = Error;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'t>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.next(seed)
    }
}

impl<'t> MapAccess<'t> for Playback<'t> {
    type Error = Error;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'t>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.next(seed)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }
}
