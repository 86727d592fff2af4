//! A Lua value outside its machine: in a message, in a component, or on its way to a file.

use scurry::prelude::*;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

/// A copy of a Lua value.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `nil`.
    #[default]
    Nil,
    /// `true` or `false`.
    Bool(bool),
    /// A number.
    Number(f64),
    /// A string.
    Text(String),
    /// A string that is not UTF-8.
    Bytes(Vec<u8>),
    /// A vector.
    Vec3(Vec3),
    /// A rotation.
    Quat(Quat),
    /// A nut.
    Nut(NutId),
    /// A table whose keys count up from 1, or which is empty.
    List(Vec<Value>),
    /// Any other table. One that comes from Lua is sorted by its keys.
    Table(Vec<(Value, Value)>),
    /// A description of a value that cannot be copied: `"a function"`. Never in a message or file.
    #[doc(hidden)]
    Opaque(&'static str),
}

impl Value {
    /// The descriptions of two kinds of [`Opaque`](Self::Opaque) value.
    pub(crate) const INTEGER: &str = "a 64-bit integer";
    pub(crate) const SPAWNED: &str = "a new nut, which has no id yet (see `and_then`)";

    /// A table's field of this name.
    pub fn get(&self, name: &str) -> Option<&Self> {
        self.entries().iter().find(|(key, _)| key.as_text() == Some(name)).map(|(_, value)| value)
    }

    /// The number, if the value is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The string, if the value is one.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn is_table(&self) -> bool {
        matches!(self, Self::List(_) | Self::Table(_))
    }

    pub(crate) fn entries(&self) -> &[(Self, Self)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    /// A Lua string, which may hold any bytes.
    pub(crate) fn string(bytes: &[u8]) -> Self {
        str::from_utf8(bytes).map_or_else(|_| Self::Bytes(bytes.into()), Self::from)
    }

    /// A table of named fields.
    pub(crate) fn record<const N: usize>(fields: [(&str, Self); N]) -> Self {
        Self::Table(fields.map(|(name, value)| (name.into(), value)).into())
    }

    /// Sorts entries into a table, or into a list if their keys count up from 1.
    pub(crate) fn table(mut entries: Vec<(Self, Self)>) -> Self {
        entries.sort_by(|(a, _), (b, _)| a.order(b));
        if entries.iter().zip(1..).all(|((key, _), at)| *key == Self::Number(f64::from(at))) {
            return Self::List(entries.into_iter().map(|(_, value)| value).collect());
        }
        Self::Table(entries)
    }

    /// Describes the first [`Opaque`](Self::Opaque) value within, with its path: `.gun[2] is ...`.
    pub(crate) fn find_opaque(&self) -> Option<String> {
        match self {
            Self::Opaque(what) => Some(format!(" is {what}")),
            Self::List(items) => (items.iter().zip(1..)).find_map(|(item, at): (&Self, u32)| {
                Some(format!("[{at}]{}", item.find_opaque()?))
            }),
            Self::Table(entries) => entries.iter().find_map(|(key, value)| {
                let opaque = value.find_opaque()?;
                Some(match key {
                    Self::Text(name) => format!(".{name}{opaque}"),
                    Self::Number(at) => format!("[{at}]{opaque}"),
                    _ => format!("[...]{opaque}"),
                })
            }),
            _ => None,
        }
    }

    /// Whether the value is the same table key in every machine and every run.
    pub(crate) fn is_key(&self) -> bool {
        matches!(
            self,
            Self::Bool(_)
                | Self::Number(_)
                | Self::Text(_)
                | Self::Bytes(_)
                | Self::Vec3(_)
                | Self::Nut(_)
        )
    }

    /// A total order of [keys](Self::is_key).
    fn order(&self, other: &Self) -> Ordering {
        let rank = |key: &Self| -> (u8, [u64; 3]) {
            match key {
                Self::Number(_) => (0, [0; 3]),
                Self::Text(_) => (1, [0; 3]),
                Self::Bool(boolean) => (2, [u64::from(*boolean); 3]),
                Self::Nut(id) => (3, [u64::from(*id); 3]),
                Self::Vec3(vector) => (4, vector.to_array().map(|part| part.to_bits().into())),
                _ => (5, [0; 3]),
            }
        };
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Bytes(a), Self::Bytes(b)) => a.cmp(b),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

/// Hashes floats by their bits, so that any difference between two runs shows.
pub(crate) fn hash_bits(value: &Value, hasher: &mut impl Hasher) {
    std::mem::discriminant(value).hash(hasher);
    match value {
        Value::Nil => {}
        Value::Bool(boolean) => boolean.hash(hasher),
        Value::Number(number) => number.to_bits().hash(hasher),
        Value::Text(text) => text.hash(hasher),
        Value::Bytes(bytes) => bytes.hash(hasher),
        Value::Vec3(vector) => vector.to_array().map(f32::to_bits).hash(hasher),
        Value::Quat(rotation) => rotation.to_array().map(f32::to_bits).hash(hasher),
        Value::Nut(id) => id.hash(hasher),
        Value::Opaque(what) => what.hash(hasher),
        Value::List(items) => {
            items.len().hash(hasher);
            items.iter().for_each(|item| hash_bits(item, hasher));
        }
        Value::Table(entries) => {
            entries.len().hash(hasher);
            let parts = entries.iter().flat_map(|(key, value)| [key, value]);
            parts.for_each(|part| hash_bits(part, hasher));
        }
    }
}

macro_rules! conversions {
    ($($type:ty => $variant:ident,)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions! {
    bool => Bool,
    i32 => Number,
    u32 => Number,
    f32 => Number,
    f64 => Number,
    &str => Text,
    String => Text,
    Vec3 => Vec3,
    Quat => Quat,
    NutId => Nut,
    Vec<Value> => List,
}
