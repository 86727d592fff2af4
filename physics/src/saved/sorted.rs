//! Writes every map inside a value in the order of its encoded keys, for postcard.
//!
//! A hash map's order depends on its history, and some of Rapier's maps are private. So this passes
//! each of serde's calls on, wraps each inner value in turn, and steps in only at a map.

use serde::ser::{self, Serialize, Serializer};

use super::solver::encode;

/// Wraps a value, or the serializer that the value is given.
pub(super) struct Sorted<T>(pub T);

/// A map's encoded entries so far.
pub(super) struct Entries<S> {
    serializer: S,
    entries: Vec<Vec<u8>>,
}

impl<T: Serialize + ?Sized> Serialize for Sorted<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Sorted(serializer))
    }
}

type Name = &'static str;

macro_rules! leaves {
    ($($method:ident($($arg:ident: $type:ty),*);)*) => {$(
        fn $method(self, $($arg: $type),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($arg),*)
        }
    )*};
}

macro_rules! wrappers {
    ($($method:ident($($arg:ident: $type:ty),*);)*) => {$(
        fn $method<T: Serialize + ?Sized>(self, $($arg: $type,)* value: &T) -> Result<S::Ok, S::Error> {
            self.0.$method($($arg,)* &Sorted(value))
        }
    )*};
}

macro_rules! openers {
    ($($method:ident($($arg:ident: $type:ty),*) -> $compound:ident;)*) => {$(
        type $compound = Sorted<S::$compound>;

        fn $method(self, $($arg: $type),*) -> Result<Self::$compound, S::Error> {
            self.0.$method($($arg),*).map(Sorted)
        }
    )*};
}

macro_rules! compounds {
    ($($compound:ident::$method:ident($($arg:ident: $type:ty),*);)*) => {$(
        impl<S: ser::$compound> ser::$compound for Sorted<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($arg: $type,)* value: &T) -> Result<(), S::Error> {
                self.0.$method($($arg,)* &Sorted(value))
            }

            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }
        }
    )*};
}

impl<S: Serializer> Serializer for Sorted<S> {
    type Ok = S::Ok;
    type Error = S::Error;
    type SerializeMap = Entries<S>;

    leaves! {
        serialize_i8(it: i8); serialize_i16(it: i16); serialize_i32(it: i32);
        serialize_i64(it: i64); serialize_i128(it: i128);
        serialize_u8(it: u8); serialize_u16(it: u16); serialize_u32(it: u32);
        serialize_u64(it: u64); serialize_u128(it: u128);
        serialize_f32(it: f32); serialize_f64(it: f64); serialize_bool(it: bool);
        serialize_char(it: char); serialize_str(it: &str); serialize_bytes(it: &[u8]);
        serialize_none(); serialize_unit(); serialize_unit_struct(name: Name);
        serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    wrappers! {
        serialize_some();
        serialize_newtype_struct(name: Name);
        serialize_newtype_variant(name: Name, index: u32, variant: Name);
    }

    openers! {
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeTupleVariant;
        serialize_struct(name: Name, len: usize) -> SerializeStruct;
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeStructVariant;
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Entries<S>, S::Error> {
        Ok(Entries { serializer: self.0, entries: Vec::new() })
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

compounds! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(key: Name);
    SerializeStructVariant::serialize_field(key: Name);
}

impl<S: Serializer> ser::SerializeMap for Entries<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), S::Error> {
        self.entries.push(encode(key));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), S::Error> {
        self.entries.last_mut().expect("a key comes first").extend(encode(value));
        Ok(())
    }

    /// In postcard a map is its length and then its entries, and a `u8` is written as it is.
    fn end(mut self) -> Result<S::Ok, S::Error> {
        self.entries.sort_unstable();
        let mut map = self.serializer.serialize_seq(Some(self.entries.len()))?;
        for byte in self.entries.iter().flatten() {
            ser::SerializeSeq::serialize_element(&mut map, byte)?;
        }
        ser::SerializeSeq::end(map)
    }
}
