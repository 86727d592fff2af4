//! Finds a property's kind by asking its type to deserialise, and noting what it asks for.
//!
//! A default value is not enough: `None` does not reveal a mesh, nor `"point"` the other choices.

use super::PropertyKind;
use crate::base::NUT_ID;
use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use std::fmt;
use std::iter::once;

/// The kind of one field of `T`, if the field's type reveals it.
pub(crate) fn kind_of<T: DeserializeOwned>(field: &str) -> Option<PropertyKind> {
    T::deserialize(MapDeserializer::new(once((field, Probe(None))))).err()?.0
}

/// The kind of the field `inner` within `field`. `None` if `field` is not a struct.
pub(crate) fn inner_kind_of<T: DeserializeOwned>(field: &str, inner: &str) -> Option<PropertyKind> {
    T::deserialize(MapDeserializer::new(once((field, Probe(Some(inner)))))).err()?.0
}

/// The probe's result, returned as an error to stop the deserialising.
#[derive(Debug)]
struct Found(Option<PropertyKind>);

/// A deserialiser that reports what it is asked for. With a name, it descends into that field.
struct Probe<'a>(Option<&'a str>);

impl<'de> IntoDeserializer<'de, Found> for Probe<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! answer {
    ($($kind:ident: $($method:ident)*;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Found> {
            Err(Found(Some(PropertyKind::$kind)))
        }
    )*)*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Found;

    answer! {
        Bool: deserialize_bool;
        Integer: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64;
        Integer: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64;
        Number: deserialize_f32 deserialize_f64;
        Text: deserialize_char deserialize_str deserialize_string;
        List: deserialize_seq;
    }

    serde::forward_to_deserialize_any! {
        bytes byte_buf unit unit_struct tuple map identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Found> {
        Err(Found(None))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Found> {
        let inner = self.0.ok_or(Found(None))?;
        let found = visitor.visit_map(MapDeserializer::new(once((inner, Probe(None))))).err();
        Err(Found(found.and_then(|Found(kind)| kind).or(Some(PropertyKind::Other))))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Found> {
        match name.strip_prefix("scurry::") {
            _ if name == NUT_ID => Err(Found(Some(PropertyKind::Nut))),
            Some(resource) => Err(Found(Some(PropertyKind::Resource(resource)))),
            None => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: usize,
        _: V,
    ) -> Result<V::Value, Found> {
        Err(Found(match name {
            "Vec2" => Some(PropertyKind::Vec2),
            "Vec3" => Some(PropertyKind::Vec3),
            "Quat" => Some(PropertyKind::Quat),
            _ => None,
        }))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, Found> {
        Err(Found(Some(PropertyKind::Choice(variants))))
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl std::error::Error for Found {}

impl serde::de::Error for Found {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(None)
    }
}
