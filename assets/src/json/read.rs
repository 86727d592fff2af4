//! The serde deserializer of a node. All leniency about names and types is here and in `scalar`, so
//! that every property of every type gets it. It allocates only for errors.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{
    Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error, Expected,
    MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::document::Kind;
use super::error::ReadError;
use super::names::position;
use super::node::Children;
use super::{Node, scalar, tagged};
use crate::AssetError;
use crate::script_values::is_reading_script_values;

/// Serde recurses for each level of a value, so the depth is limited.
const MAX_DEPTH: u8 = 128;

pub(super) type Names = &'static [&'static str];

/// How to treat a property that the type does not have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnknownKeys {
    Refuse,
    /// Ignored in the node itself, and refused in nested values.
    Ignore,
    /// Ignored in nested values too.
    IgnoreAll,
}

/// Reads `node` as a `T`.
pub(super) fn read<T: DeserializeOwned>(
    node: Node<'_>,
    unknown_keys: UnknownKeys,
) -> Result<T, AssetError> {
    let reader = Reader { node, unknown_keys, depth: 0, keeps_tags: false };
    T::deserialize(reader).map_err(|error| error.finish(node))
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    node: Node<'a>,
    unknown_keys: UnknownKeys,
    depth: u8,
    /// Whether the node lies within a [`Tagged`](super::Tagged).
    keeps_tags: bool,
}

impl<'a> Reader<'a> {
    /// A reader for `node`, which is a direct child of this reader's node.
    #[inline]
    fn child(self, node: Node<'a>) -> Self {
        let unknown_keys = match self.unknown_keys {
            UnknownKeys::IgnoreAll => UnknownKeys::IgnoreAll,
            _ => UnknownKeys::Refuse,
        };
        Self { node, unknown_keys, depth: self.depth + 1, ..self }
    }

    /// A reader for the contents of the node's tag, or for the node if it has none.
    #[inline]
    fn untagged(self) -> Self {
        Self { node: self.node.untagged().unwrap_or(self.node), ..self }
    }

    /// The children of the node, which must be a container of this `kind`.
    #[inline]
    fn enter(self, kind: Kind, wanted: &str) -> Result<Children<'a>, ReadError> {
        if self.node.kind() != kind {
            return Err(ReadError::mismatch(self.node, wanted));
        }
        if self.depth >= MAX_DEPTH {
            let message = format!("the value is nested more than {MAX_DEPTH} levels deep");
            return Err(ReadError::custom(message));
        }
        Ok(self.node.children())
    }

    #[inline]
    fn properties(self, fields: Option<Names>) -> Result<Properties<'a>, ReadError> {
        let children = self.enter(Kind::Object, "an object")?;
        Ok(Properties { object: self, children, fields, current: None })
    }

    /// Visits a number as an integer if it is written as one, and otherwise as a float.
    fn any_number<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let text = self.node.source();
        if let Ok(unsigned) = text.parse::<u64>() {
            visitor.visit_u64(unsigned)
        } else if let Ok(negative @ ..0) = text.parse::<i64>() {
            visitor.visit_i64(negative)
        } else {
            self.deserialize_f64(visitor)
        }
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
            visitor.$visit(scalar::integer(self.node, <$type>::MIN..=<$type>::MAX)?)
        }
    )*};
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.node.kind() {
            Kind::Null => visitor.visit_unit(),
            Kind::True => visitor.visit_bool(true),
            Kind::False => visitor.visit_bool(false),
            Kind::Number => self.any_number(visitor),
            Kind::Text | Kind::EscapedText => self.deserialize_str(visitor),
            Kind::Array => self.deserialize_seq(visitor),
            Kind::Object if self.node.is_none() => visitor.visit_none(),
            Kind::Object => match self.node.untagged() {
                // Outside a script's values the tag stays, since the visitor may be copying a file.
                Some(node) if !self.keeps_tags && is_reading_script_values() => {
                    Self { node, ..self }.deserialize_any(visitor)
                }
                _ => self.deserialize_map(visitor),
            },
        }
    }

    integers! {
        deserialize_i8 visit_i8 i8,
        deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64,
        deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8,
        deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64,
        deserialize_u128 visit_u128 u128,
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_bool(scalar::boolean(self.node)?)
    }

    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_f32(scalar::float(self.node, f32::MAX)?)
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_f64(scalar::float(self.node, f64::MAX)?)
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.node.as_str() {
            Some(text) => visitor.visit_borrowed_str(text),
            None if self.node.kind() == Kind::Number => {
                visitor.visit_borrowed_str(self.node.source())
            }
            None => Err(ReadError::mismatch(self.node, &visitor as &dyn Expected)),
        }
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_char<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let is_none = self.node.is_null() || self.node.is_none();
        if is_none { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        if !self.node.is_null() && !self.node.is_none() {
            self.properties(Some(&[]))?.next_property()?;
        }
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        if name != tagged::NEWTYPE {
            return visitor.visit_newtype_struct(self);
        }
        let mut value = serde_json::Value::deserialize(Self { keeps_tags: true, ..self })?;
        tagged::upgrade(&mut value, self.node.document());
        visitor.visit_newtype_struct(value).map_err(ReadError::custom)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let array = self.untagged();
        visitor.visit_seq(Items { children: array.enter(Kind::Array, "a list")?, array, taken: 0 })
    }

    fn deserialize_tuple<V: Visitor<'a>>(
        self,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        if self.untagged().node.items().map(Iterator::count) != Some(len) {
            return Err(ReadError::mismatch(self.node, format_args!("a list of {len} items")));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.properties(None)?.visit(visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.properties(Some(fields))?.visit(visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _name: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        let respell = |word| position(word, variants).map_or(word, |i| variants[i]);
        if let Some(word) = self.node.as_str() {
            return visitor.visit_enum(BorrowedStrDeserializer::new(respell(word)));
        }
        if self.node.kind() == Kind::Object {
            let mut children = self.enter(Kind::Object, "an object")?;
            if let (Some(key), Some(value), None) =
                (children.next(), children.next(), children.next())
            {
                let name = respell(key.as_str().unwrap_or_default());
                return visitor.visit_enum(Variant { name, contents: self.child(value) });
            }
        }
        let wanted = format!("one of \"{}\"", variants.join("\", \""));
        Err(ReadError::mismatch(self.node, wanted))
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! { <W: Visitor<'a>> bytes byte_buf identifier }
}

struct Items<'a> {
    array: Reader<'a>,
    children: Children<'a>,
    taken: usize,
}

impl<'a> SeqAccess<'a> for Items<'a> {
    type Error = ReadError;

    fn next_element_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, ReadError>
    where
        S: DeserializeSeed<'a>,
    {
        let Some(item) = self.children.next() else { return Ok(None) };
        self.taken += 1;
        seed.deserialize(self.array.child(item))
            .map(Some)
            .map_err(|error| error.in_item(self.taken - 1, item))
    }
}

pub(super) struct Properties<'a> {
    object: Reader<'a>,
    children: Children<'a>,
    /// A struct's fields, or `None` for a map, which takes every key as it is.
    fields: Option<Names>,
    /// The property whose key has been read, and whose value has not.
    current: Option<(&'a str, Node<'a>)>,
}

impl<'a> Properties<'a> {
    /// The properties of `object`, for one of several types that share it.
    pub fn of_layer(object: Node<'a>, fields: Option<Names>) -> Result<Self, ReadError> {
        Reader { node: object, unknown_keys: UnknownKeys::Ignore, depth: 0, keeps_tags: false }
            .properties(fields)
    }

    /// Deserialises a key that [`next_property`](Self::next_property) returned.
    #[inline]
    pub fn read_key<S: DeserializeSeed<'a>>(
        &self,
        seed: S,
        key: Node<'a>,
        field: Option<&'static str>,
    ) -> Result<S::Value, ReadError> {
        match field {
            Some(field) => seed.deserialize(BorrowedStrDeserializer::new(field)),
            None => seed.deserialize(self.object.child(key)),
        }
        .map_err(|error| error.at(key))
    }

    fn visit<V: Visitor<'a>>(mut self, visitor: V) -> Result<V::Value, ReadError> {
        let result = visitor.visit_map(&mut self);
        // A visitor that fails between a key and its value has rejected that property.
        result.map_err(|error| match self.current {
            Some((_, value)) => error.at(value),
            None => error,
        })
    }

    /// Moves to the next property that is not skipped. Returns its key and, in a struct, its field.
    pub fn next_property(&mut self) -> Result<Option<(Node<'a>, Option<&'static str>)>, ReadError> {
        let is_layer = self.object.unknown_keys != UnknownKeys::Refuse;
        while let (Some(key), Some(value)) = (self.children.next(), self.children.next()) {
            let name = key.as_str().unwrap_or_default();
            let field = match self.fields {
                None => None,
                Some(fields) => match position(name, fields) {
                    Some(index) => Some(fields[index]),
                    None if is_layer => continue,
                    None => return Err(ReadError::unknown_field(name, fields).at(key)),
                },
            };
            // A layer that asks for a map is a struct with a flattened field.
            if value.is_null() && (field.is_some() || is_layer) {
                continue;
            }
            self.current = Some((name, value));
            return Ok(Some((key, field)));
        }
        Ok(None)
    }
}

impl<'a> MapAccess<'a> for Properties<'a> {
    type Error = ReadError;

    fn next_key_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, ReadError>
    where
        S: DeserializeSeed<'a>,
    {
        let Some((key, field)) = self.next_property()? else { return Ok(None) };
        self.read_key(seed, key, field).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, ReadError> {
        let early = || ReadError::custom("a value was asked for before its key");
        let (name, value) = self.current.take().ok_or_else(early)?;
        seed.deserialize(self.object.child(value)).map_err(|error| error.in_property(name, value))
    }
}

/// A variant with contents, written `{"name": contents}`.
#[derive(Clone, Copy)]
struct Variant<'a> {
    name: &'a str,
    contents: Reader<'a>,
}

impl Variant<'_> {
    fn locate_error<T>(self, result: Result<T, ReadError>) -> Result<T, ReadError> {
        result.map_err(|error| error.in_property(self.name, self.contents.node))
    }
}

impl<'a> EnumAccess<'a> for Variant<'a> {
    type Error = ReadError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), ReadError> {
        let name = BorrowedStrDeserializer::new(self.name);
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'a> VariantAccess<'a> for Variant<'a> {
    type Error = ReadError;

    fn unit_variant(self) -> Result<(), ReadError> {
        self.locate_error(Deserialize::deserialize(self.contents))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, ReadError> {
        self.locate_error(seed.deserialize(self.contents))
    }

    fn tuple_variant<V: Visitor<'a>>(self, len: usize, visitor: V) -> Result<V::Value, ReadError> {
        self.locate_error(self.contents.deserialize_tuple(len, visitor))
    }

    fn struct_variant<V: Visitor<'a>>(
        self,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.locate_error(self.contents.deserialize_struct("", fields, visitor))
    }
}
