//! Reads several objects, possibly from different files, as one.

use std::cell::Cell;

use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::error::ReadError;
use super::read::{Names, Properties};
use super::{Node, same_name};
use crate::AssetError;

/// One or more objects, of which the first that has a property decides its value. A `null` there
/// gives the property its default, whatever the later objects say.
#[derive(Clone, Copy)]
pub struct Overlay<'s, 'a> {
    objects: &'s [Node<'a>],
    only: Option<&'s str>,
    except: &'s [&'s str],
}

impl<'s, 'a> Overlay<'s, 'a> {
    /// Lays each of `objects`, which must not be empty, over those after it.
    #[inline]
    pub fn new(objects: &'s [Node<'a>]) -> Self {
        Self { objects, only: None, except: &[] }
    }

    /// An overlay whose [entries](Self::entries) and [reading](Self::read) leave out these keys.
    #[inline]
    pub fn without(self, keys: &'s [&'s str]) -> Self {
        Self { except: keys, ..self }
    }

    /// Each key, with an overlay that shows only that property. Serde stops at an object's first
    /// error, so reading these one by one is how to find the others.
    pub fn each_alone(self) -> impl Iterator<Item = (&'s str, Self)> {
        /// Each read scans all the properties, so without a limit the time would be quadratic.
        const MOST: usize = 256;
        self.entries().take(MOST).map(move |(key, _)| (key, Self { only: Some(key), ..self }))
    }

    /// The first object.
    pub fn top(self) -> Node<'a> {
        self.objects[0]
    }

    /// The value of a property, unless it is `null`.
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        let decider = self.objects.iter().find(|object| has(**object, key))?;
        decider.get(key)
    }

    /// The objects, topmost first.
    pub fn objects(self) -> &'s [Node<'a>] {
        self.objects
    }

    /// Each property with the value that decides it, which may be `null`.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        self.objects.iter().enumerate().flat_map(move |(at, object)| {
            let entries = object.entries().into_iter().flatten();
            entries.filter(move |(key, _)| self.shows(at, key))
        })
    }

    /// Reads the merged object as [`Node::read_layer`] reads a single one.
    #[inline]
    pub fn read<T: DeserializeOwned>(self) -> Result<T, AssetError> {
        if let ([object], None, []) = (self.objects, self.only, self.except) {
            return object.read_layer();
        }
        let at = Cell::new(0);
        T::deserialize(Reader { overlay: self, at: &at })
            .map_err(|error| error.finish(self.objects[at.get()]))
    }

    #[inline]
    fn shows(self, at: usize, key: &str) -> bool {
        self.only.is_none_or(|only| same_name(only, key))
            && !self.except.iter().any(|hidden| same_name(hidden, key))
            && !self.objects[..at].iter().any(|above| has(*above, key))
    }
}

fn has(object: Node<'_>, key: &str) -> bool {
    object.entries().into_iter().flatten().any(|(name, _)| same_name(name, key))
}

#[derive(Clone, Copy)]
struct Reader<'s, 'a> {
    overlay: Overlay<'s, 'a>,
    /// The index of the object being read, whose file an error must name.
    at: &'s Cell<usize>,
}

impl<'a> Reader<'_, 'a> {
    fn visit<V: Visitor<'a>>(
        self,
        fields: Option<Names>,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        let current = Properties::of_layer(self.overlay.top(), fields)?;
        visitor.visit_map(Merged { reader: self, fields, current })
    }
}

impl<'a> Deserializer<'a> for Reader<'_, 'a> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.visit(None, visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.visit(Some(fields), visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit seq tuple tuple_struct map enum identifier ignored_any
    }
}

struct Merged<'s, 'a> {
    reader: Reader<'s, 'a>,
    fields: Option<Names>,
    current: Properties<'a>,
}

impl<'a> MapAccess<'a> for Merged<'_, 'a> {
    type Error = ReadError;

    fn next_key_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, ReadError>
    where
        S: DeserializeSeed<'a>,
    {
        let Reader { overlay, at } = self.reader;
        loop {
            match self.current.next_property()? {
                Some((key, field)) if overlay.shows(at.get(), key.as_str().unwrap_or_default()) => {
                    return self.current.read_key(seed, key, field).map(Some);
                }
                Some(_) => {}
                None if at.get() + 1 == overlay.objects.len() => {
                    // Report a missing property at the first object.
                    at.set(0);
                    return Ok(None);
                }
                None => {
                    at.set(at.get() + 1);
                    self.current = Properties::of_layer(overlay.objects[at.get()], self.fields)?;
                }
            }
        }
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, ReadError> {
        self.current.next_value_seed(seed)
    }
}
