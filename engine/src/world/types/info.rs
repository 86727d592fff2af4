//! Reflection: the names, kinds, defaults and ranges of a type's properties.

use super::{Layered, NutType};
use crate::base::{Error, ErrorKind};
use crate::world::Components;
use scurry_assets::AssetError;
use scurry_assets::json::{Node, same_name};
use serde_json::Value;
use std::any::TypeId;
use std::ops::RangeInclusive;

/// A registered type of nut, a component, an extension's settings, or what a script declares.
///
/// [`World::property`](crate::World::property) and
/// [`World::set_property`](crate::World::set_property) get and set its properties by name.
#[derive(Clone, Debug)]
pub struct TypeInfo {
    pub(crate) name: String,
    pub(crate) base: Option<String>,
    pub(crate) properties: Vec<Property>,
    /// The Rust types that it counts as, from `PlainNut` up.
    pub(crate) lineage: Vec<TypeId>,
}

/// One property of a type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Property {
    /// Its name in a file.
    pub name: String,
    /// The sort of value that it holds.
    pub kind: PropertyKind,
    /// Its value in the type's `Default`.
    pub default: Value,
    /// For a number: the valid values. A value outside them in a file is reported and clamped, and
    /// [`World::set_property`](crate::World::set_property) refuses it.
    pub range: Option<RangeInclusive<f64>>,
    /// A line that says what it does, which may be empty.
    pub help: String,
    /// The inner fields of a struct, or of an optional struct that can be read from `{}`.
    pub fields: Vec<Property>,
    pub(crate) storage: PropertyStorage,
    /// Marks a built-in property that came after 0.1. A game's type or script that has a property
    /// of the same name keeps that name.
    pub(crate) yields: bool,
    pub(crate) group: Option<&'static str>,
    /// Its struct has fields that serde skips, which setting it by name resets.
    pub(crate) resets_skipped: bool,
}

/// The sort of value that a [`Property`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PropertyKind {
    /// True or false.
    Bool,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A string.
    Text,
    /// Two numbers.
    Vec2,
    /// Three numbers.
    Vec3,
    /// Red, green and blue. Only [`Describe::kind`](crate::Describe::kind) tells it from a `Vec3`.
    Color,
    /// A rotation, as x, y, z and w.
    Quat,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A handle to the resource of this name, such as `Mesh`, `Texture` or `Scene`.
    Resource(&'static str),
    /// A [`NutId`](crate::NutId), which is a path in a file.
    Nut,
    /// An array.
    List,
    /// Anything else.
    Other,
}

/// Where a property's value is kept, with the functions that get and set it by name. They return
/// `None` if the nut lacks that layer or component.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PropertyStorage {
    Transform,
    Layer {
        get: fn(&dyn Layered, &str) -> GetResult,
        set: fn(&mut dyn Layered, &str, Value) -> SetResult,
    },
    Component {
        get: fn(&Components, u32, &str) -> GetResult,
        set: fn(&mut Components, u32, &str, Value) -> SetResult,
    },
    /// Among the values of a type that was defined at run time.
    Extra,
}

pub(crate) type GetResult = Option<Result<Value, serde_json::Error>>;
pub(crate) type SetResult = Option<Result<(), String>>;

impl TypeInfo {
    /// What a [`Script`](crate::language::Script) declares: each property's name, kind and default.
    pub fn of_script(
        name: &str,
        properties: impl IntoIterator<Item = (String, PropertyKind, Value)>,
    ) -> Self {
        let property = |(name, kind, default)| Property {
            kind,
            ..Property::new(name, default, PropertyStorage::Extra)
        };
        Self::without_base(name, properties.into_iter().map(property).collect())
    }

    /// Its name in a file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of its base. `"Nut"` and components have none.
    pub fn base(&self) -> Option<&str> {
        self.base.as_deref()
    }

    /// Its properties, those of its bases first.
    pub fn properties(&self) -> &[Property] {
        &self.properties
    }

    /// The property of that name, whatever its case.
    pub fn property(&self, name: &str) -> Option<&Property> {
        let loosely = || self.properties.iter().find(|property| same_name(&property.name, name));
        self.exact_property(name).or_else(loosely)
    }

    /// Whether it is `T`, or is based on it.
    pub fn is<T: NutType>(&self) -> bool {
        self.lineage.contains(&TypeId::of::<T>())
    }

    /// The description of a component, an extension or a script, none of which has a base.
    pub(crate) fn without_base(name: &str, properties: Vec<Property>) -> Self {
        Self { name: name.into(), base: None, properties, lineage: Vec::new() }
    }

    pub(crate) fn exact_property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name)
    }

    pub(crate) fn property_names(&self) -> impl Iterator<Item = &str> {
        self.properties.iter().map(|property| property.name.as_str())
    }
}

impl Property {
    /// For a property that every spatial nut has, and most leave unset: the name of its component,
    /// such as `"Appearance"`. A nut gets that component once one of its properties is set.
    pub fn group(&self) -> Option<&'static str> {
        self.group
    }

    /// Refuses a number outside the range.
    pub(crate) fn check(&self, number: f64) -> Result<(), Error> {
        let Some(range) = &self.range else { return Ok(()) };
        let (least, most) = (*range.start(), *range.end());
        // Most floats are `f32`, in which a limit such as pi may round to outside the range.
        let rounded = least as f32..=most as f32;
        let is_whole = self.kind == PropertyKind::Integer;
        if range.contains(&number) || (!is_whole && rounded.contains(&(number as f32))) {
            return Ok(());
        }
        Err(Error::new(ErrorKind::OutOfRange, &[&self.name, &number, &least, &most]))
    }

    /// The number within the range that is nearest to this one.
    pub(crate) fn clamp(&self, number: f64) -> Value {
        let (least, most) = self.range.clone().map_or((number, number), RangeInclusive::into_inner);
        match self.kind {
            PropertyKind::Integer => number.max(least.ceil()).min(most.floor()).into(),
            _ => number.max(least).min(most).into(),
        }
    }

    /// Reads a value by the property's kind, for a property with no Rust type behind it.
    pub(crate) fn read(&self, value: Node<'_>) -> Result<Value, AssetError> {
        match self.kind {
            PropertyKind::Bool => value.read::<bool>().map(Value::from),
            PropertyKind::Integer => value.read::<i64>().map(Value::from),
            PropertyKind::Number => value.read::<f64>().map(Value::from),
            PropertyKind::Text => value.read::<String>().map(Value::from),
            PropertyKind::Vec2 => value.read::<[f64; 2]>().map(Value::from),
            PropertyKind::Vec3 => value.read::<[f64; 3]>().map(Value::from),
            PropertyKind::List => value.read::<Vec<Value>>().map(Value::from),
            _ => value.read(),
        }
    }

    /// A property whose kind is inferred from its default value.
    pub(crate) fn new(name: String, default: Value, storage: PropertyStorage) -> Self {
        let kind = match &default {
            Value::Bool(_) => PropertyKind::Bool,
            Value::Number(number) if number.is_f64() => PropertyKind::Number,
            Value::Number(_) => PropertyKind::Integer,
            Value::String(_) => PropertyKind::Text,
            Value::Array(items) => match (items.len(), items.iter().all(Value::is_number)) {
                (2, true) => PropertyKind::Vec2,
                (3, true) => PropertyKind::Vec3,
                _ => PropertyKind::List,
            },
            Value::Null | Value::Object(_) => PropertyKind::Other,
        };
        Self {
            name,
            kind,
            default,
            range: None,
            help: String::new(),
            fields: Vec::new(),
            storage,
            yields: false,
            group: None,
            resets_skipped: false,
        }
    }
}
