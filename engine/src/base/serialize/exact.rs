//! A lossless copy of a serde value. JSON would lose an infinite float, or a `None` whose default
//! is `Some`.
//!
//! `serde-content` has such a value, but hands enums back in a form that `#[serde(flatten)]` and
//! untagged enums refuse, and a game's types may use both.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde::{Serialize, ser};
use serde_json::Error;

/// Shaped like JSON: a newtype is its contents, and a variant is a name or a map of one entry.
#[derive(PartialEq)]
pub(super) enum Exact {
    Unit,
    Bool(bool),
    Negative(i128),
    Natural(u128),
    /// The bits of an `f64`.
    Float(u64),
    Text(String),
    Maybe(Option<Box<Self>>),
    List(Vec<Self>),
    /// A tuple or an array, whose length is part of its type.
    Tuple(Vec<Self>),
    /// A tuple struct, such as `Vec3`.
    NamedTuple(Vec<Self>),
    Map(Vec<(Self, Self)>),
}

impl Exact {
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, Error> {
        value.serialize(Copier)
    }

    /// The fields of a struct, each with its name.
    pub fn fields_of<T: Serialize>(value: &T) -> Result<Vec<(Self, Self)>, Error> {
        Ok(if let Self::Map(fields) = Self::of(value)? { fields } else { Vec::new() })
    }

    /// Whether every float in the value is finite.
    pub fn is_finite(&self) -> bool {
        match self {
            Self::Float(bits) => f64::from_bits(*bits).is_finite(),
            Self::Maybe(Some(inner)) => inner.is_finite(),
            Self::List(items) | Self::Tuple(items) | Self::NamedTuple(items) => {
                items.iter().all(Self::is_finite)
            }
            Self::Map(entries) => entries.iter().all(|(_, value)| value.is_finite()),
            _ => true,
        }
    }

    fn in_variant(self, variant: Option<&str>) -> Self {
        match variant {
            Some(name) => Self::Map(vec![(Self::Text(name.into()), self)]),
            None => self,
        }
    }
}

struct Copier;

/// A list or a map under construction, which may be the contents of an enum's variant.
struct Parts<T> {
    variant: Option<&'static str>,
    parts: Vec<T>,
}

type Items = Parts<Exact>;
type Entries = Parts<(Exact, Exact)>;

macro_rules! methods {
    ($($method:ident($($argument:tt: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        fn $method(self, $($argument: $type),*) -> Result<$result, Error> {
            Ok($body)
        }
    )*};
}

fn integer(value: i128) -> Exact {
    u128::try_from(value).map_or(Exact::Negative(value), Exact::Natural)
}

fn open<T>(variant: Option<&'static str>) -> Parts<T> {
    Parts { variant, parts: Vec::new() }
}

impl ser::Serializer for Copier {
    type Ok = Exact;
    type Error = Error;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Items;
    type SerializeTupleVariant = Items;
    type SerializeMap = Entries;
    type SerializeStruct = Entries;
    type SerializeStructVariant = Entries;

    methods! {
        serialize_bool(value: bool) -> Exact = Exact::Bool(value);
        serialize_i8(value: i8) -> Exact = integer(value.into());
        serialize_i16(value: i16) -> Exact = integer(value.into());
        serialize_i32(value: i32) -> Exact = integer(value.into());
        serialize_i64(value: i64) -> Exact = integer(value.into());
        serialize_i128(value: i128) -> Exact = integer(value);
        serialize_u8(value: u8) -> Exact = integer(value.into());
        serialize_u16(value: u16) -> Exact = integer(value.into());
        serialize_u32(value: u32) -> Exact = integer(value.into());
        serialize_u64(value: u64) -> Exact = integer(value.into());
        serialize_u128(value: u128) -> Exact = Exact::Natural(value);
        serialize_f32(value: f32) -> Exact = Exact::Float(f64::from(value).to_bits());
        serialize_f64(value: f64) -> Exact = Exact::Float(value.to_bits());
        serialize_char(value: char) -> Exact = Exact::Text(value.into());
        serialize_str(value: &str) -> Exact = Exact::Text(value.into());
        serialize_bytes(bytes: &[u8]) -> Exact = Exact::of(bytes)?;
        serialize_none() -> Exact = Exact::Maybe(None);
        serialize_unit() -> Exact = Exact::Unit;
        serialize_unit_struct(_: &str) -> Exact = Exact::Unit;
        serialize_unit_variant(_: &str, _: u32, name: &str) -> Exact = Exact::Text(name.into());
        serialize_seq(_: Option<usize>) -> Items = open(None);
        serialize_tuple(_: usize) -> Items = open(None);
        serialize_tuple_struct(_: &str, _: usize) -> Items = open(None);
        serialize_tuple_variant(_: &str, _: u32, name: &'static str, _: usize) -> Items =
            open(Some(name));
        serialize_map(_: Option<usize>) -> Entries = open(None);
        serialize_struct(_: &str, _: usize) -> Entries = open(None);
        serialize_struct_variant(_: &str, _: u32, name: &'static str, _: usize) -> Entries =
            open(Some(name));
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Exact, Error> {
        Ok(Exact::Maybe(Some(Box::new(Exact::of(value)?))))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<Exact, Error> {
        Exact::of(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Result<Exact, Error> {
        Ok(Exact::of(value)?.in_variant(Some(name)))
    }
}

macro_rules! compounds {
    ($($kind:ident::$method:ident($($key:ident)?) for $parts:ty as $whole:ident;)*) => {$(
        impl ser::$kind for $parts {
            type Ok = Exact;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($key: &'static str,)?
                value: &T,
            ) -> Result<(), Error> {
                let part = Exact::of(value)?;
                $(let part = (Exact::Text($key.into()), part);)?
                self.parts.push(part);
                Ok(())
            }

            fn end(self) -> Result<Exact, Error> {
                Ok(Exact::$whole(self.parts).in_variant(self.variant))
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() for Items as List;
    SerializeTuple::serialize_element() for Items as Tuple;
    SerializeTupleStruct::serialize_field() for Items as NamedTuple;
    SerializeTupleVariant::serialize_field() for Items as List;
    SerializeStruct::serialize_field(key) for Entries as Map;
    SerializeStructVariant::serialize_field(key) for Entries as Map;
}

impl ser::SerializeMap for Entries {
    type Ok = Exact;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.parts.push((Exact::of(key)?, Exact::Unit));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        if let Some((_, last)) = self.parts.last_mut() {
            *last = Exact::of(value)?;
        }
        Ok(())
    }

    fn end(self) -> Result<Exact, Error> {
        Ok(Exact::Map(self.parts))
    }
}

impl IntoDeserializer<'_, Error> for Exact {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Exact {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Unit => visitor.visit_unit(),
            Self::Bool(value) => visitor.visit_bool(value),
            Self::Negative(value) => match i64::try_from(value) {
                Ok(narrow) => visitor.visit_i64(narrow),
                Err(_) => visitor.visit_i128(value),
            },
            Self::Natural(value) => match u64::try_from(value) {
                Ok(narrow) => visitor.visit_u64(narrow),
                Err(_) => visitor.visit_u128(value),
            },
            Self::Float(bits) => visitor.visit_f64(f64::from_bits(bits)),
            Self::Text(text) => visitor.visit_string(text),
            Self::Maybe(None) => visitor.visit_none(),
            Self::Maybe(Some(inner)) => visitor.visit_some(*inner),
            Self::List(items) | Self::Tuple(items) | Self::NamedTuple(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.into_iter()))
            }
            Self::Map(entries) => visitor.visit_map(MapDeserializer::new(entries.into_iter())),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self {
            Self::Text(name) => visitor.visit_enum(name.into_deserializer()),
            Self::Map(entry) => visitor
                .visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entry.into_iter()))),
            other => other.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
