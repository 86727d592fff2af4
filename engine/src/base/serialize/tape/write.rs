//! The serialiser of a [`Tape`].

use super::{Tape, tag};
use serde::{Serialize, ser};
use serde_json::Error;

/// A list or a map that is being written. `ENDS` is 2 if it lies within a variant's map.
pub(crate) struct Open<'t, const ENDS: usize>(&'t mut Tape);

impl Tape {
    /// Appends a tag and the `N - 1` bytes that follow it.
    #[inline(always)]
    fn put<const N: usize>(&mut self, tag: u8, payload: &[u8]) {
        let mut bytes = [tag; N];
        bytes[1..].copy_from_slice(payload);
        self.bytes.extend_from_slice(&bytes);
    }

    fn put_slice(&mut self, tag: u8, bytes: &[u8]) {
        self.put::<9>(tag, &(bytes.len() as u64).to_ne_bytes());
        self.bytes.extend_from_slice(bytes);
    }

    #[inline(always)]
    fn put_name(&mut self, name: &'static str) {
        let is_next = self.names.get(self.next_name).is_some_and(|it| std::ptr::eq(*it, name));
        let index = if is_next { self.next_name } else { self.find_name(name) };
        self.next_name = if index + 1 == self.names.len() { 0 } else { index + 1 };
        self.put::<3>(tag::NAME, &(index as u16).to_ne_bytes());
    }

    fn find_name(&mut self, name: &'static str) -> usize {
        self.names.iter().position(|known| std::ptr::eq(*known, name)).unwrap_or_else(|| {
            assert!(self.names.len() <= u16::MAX.into(), "a type has too many names");
            self.names.push(name);
            self.names.len() - 1
        })
    }

    #[inline(always)]
    fn open<const ENDS: usize>(&mut self, tag: u8) -> Open<'_, ENDS> {
        self.bytes.push(tag);
        Open(self)
    }

    #[inline]
    fn in_variant(&mut self, name: &'static str) -> &mut Self {
        self.bytes.push(tag::MAP);
        self.put_name(name);
        self
    }
}

macro_rules! methods {
    ($tape:ident; $($method:ident($($argument:tt: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, $($argument: $type),*) -> Result<$result, Error> {
            let $tape = self;
            Ok($body)
        }
    )*};
}

impl<'t> ser::Serializer for &'t mut Tape {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Open<'t, 1>;
    type SerializeTuple = Open<'t, 1>;
    type SerializeTupleStruct = Open<'t, 1>;
    type SerializeTupleVariant = Open<'t, 2>;
    type SerializeMap = Open<'t, 1>;
    type SerializeStruct = Open<'t, 1>;
    type SerializeStructVariant = Open<'t, 2>;

    methods! { tape;
        serialize_bool(value: bool) -> () = tape.bytes.push(tag::FALSE + u8::from(value));
        serialize_i8(value: i8) -> () = tape.serialize_i32(value.into())?;
        serialize_i16(value: i16) -> () = tape.serialize_i32(value.into())?;
        serialize_i32(value: i32) -> () = tape.put::<5>(tag::I32, &value.to_ne_bytes());
        serialize_i64(value: i64) -> () = tape.put::<9>(tag::I64, &value.to_ne_bytes());
        serialize_i128(value: i128) -> () = tape.put::<17>(tag::I128, &value.to_ne_bytes());
        serialize_u8(value: u8) -> () = tape.serialize_u32(value.into())?;
        serialize_u16(value: u16) -> () = tape.serialize_u32(value.into())?;
        serialize_u32(value: u32) -> () = tape.put::<5>(tag::U32, &value.to_ne_bytes());
        serialize_u64(value: u64) -> () = tape.put::<9>(tag::U64, &value.to_ne_bytes());
        serialize_u128(value: u128) -> () = tape.put::<17>(tag::U128, &value.to_ne_bytes());
        serialize_f32(value: f32) -> () = tape.put::<5>(tag::F32, &value.to_ne_bytes());
        serialize_f64(value: f64) -> () = tape.put::<9>(tag::F64, &value.to_ne_bytes());
        serialize_char(value: char) -> () = tape.serialize_str(value.encode_utf8(&mut [0; 4]))?;
        serialize_str(text: &str) -> () = tape.put_slice(tag::TEXT, text.as_bytes());
        serialize_bytes(bytes: &[u8]) -> () = tape.put_slice(tag::BYTES, bytes);
        serialize_none() -> () = tape.bytes.push(tag::NONE);
        serialize_unit() -> () = tape.bytes.push(tag::UNIT);
        serialize_unit_struct(_: &str) -> () = tape.bytes.push(tag::UNIT);
        serialize_unit_variant(_: &str, _: u32, name: &'static str) -> () = tape.put_name(name);
        serialize_seq(_: Option<usize>) -> Open<'t, 1> = tape.open(tag::LIST);
        serialize_tuple(_: usize) -> Open<'t, 1> = tape.open(tag::LIST);
        serialize_tuple_struct(_: &str, _: usize) -> Open<'t, 1> = tape.open(tag::LIST);
        serialize_tuple_variant(_: &str, _: u32, name: &'static str, _: usize) -> Open<'t, 2> =
            tape.in_variant(name).open(tag::LIST);
        serialize_map(_: Option<usize>) -> Open<'t, 1> = tape.open(tag::MAP);
        serialize_struct(_: &str, _: usize) -> Open<'t, 1> = tape.open(tag::MAP);
        serialize_struct_variant(_: &str, _: u32, name: &'static str, _: usize) -> Open<'t, 2> =
            tape.in_variant(name).open(tag::MAP);
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        self.bytes.push(tag::SOME);
        value.serialize(self)
    }

    #[inline]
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
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self.in_variant(name))?;
        self.bytes.push(tag::END);
        Ok(())
    }
}

macro_rules! compounds {
    ($($kind:ident { $($method:ident($($name:ident)?))* })*) => {$(
        impl<const ENDS: usize> ser::$kind for Open<'_, ENDS> {
            type Ok = ();
            type Error = Error;

            $(#[inline(always)]
            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($name: &'static str,)?
                value: &T,
            ) -> Result<(), Error> {
                $(self.0.put_name($name);)?
                value.serialize(&mut *self.0)
            })*

            #[inline(always)]
            fn end(self) -> Result<(), Error> {
                self.0.bytes.extend_from_slice(&[tag::END; ENDS]);
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(name) }
    SerializeStructVariant { serialize_field(name) }
}
