//! Flat copies of all that nuts hold: each `self`, and every object of its own that it reaches.
//!
//! An image needs no Luau state to be read, so any thread can hash it or write it to a file.

mod hash;
mod paths;
mod read;
mod write;

pub(crate) use read::{FindConstant, ImageReader, is_saved_object};
pub(crate) use write::ImageWriter;

use crate::call::Target;
use crate::rank::Rank;
use crate::value::Value;
use crate::vm::{Pins, Serial};
use scurry::prelude::*;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Image {
    pub cells: Vec<Cell>,
    /// The contents of strings, buffers and rotations.
    pub bytes: Vec<u8>,
    /// The objects of each nut in turn, with its `self` first.
    pub objects: Vec<Object>,
    pub constants: Vec<Constant>,
    /// Keeps alive what a restore could not make again: functions, coroutines and constants.
    pub pins: Option<Pins>,
}

/// The range of an image's objects that are one nut's.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub start: u32,
    pub len: u32,
}

/// One nut's part of an image.
#[derive(Clone, Copy)]
pub(crate) struct NutImage<'a> {
    pub image: &'a Image,
    pub objects: &'a [Object],
}

/// One Lua value.
#[derive(Clone, Copy)]
pub(crate) enum Cell {
    Nil,
    Bool(bool),
    Number(f64),
    Integer(i64),
    Vec3(Vec3),
    Target(Target),
    Text(Span),
    Quat(Span),
    /// An index among the nut's objects.
    Object(u32),
    /// An index among the image's constants.
    Constant(u32),
}

/// A range of an image's bytes or cells. It is packed, so that a [`Cell`] takes 16 bytes.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(crate) struct Span {
    pub start: usize,
    pub len: u32,
}

/// A table, a function, a buffer or a coroutine that a nut made.
#[derive(Clone, Copy)]
pub(crate) struct Object {
    /// Finds the original, while that lives. It is 0 in an image from a file.
    pub id: u64,
    pub serial: Serial,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub(crate) enum Body {
    Table(Table),
    /// The cells of its upvalues.
    Function(Span),
    Buffer(Span),
    /// A number that changes whenever the coroutine runs or is closed.
    Coroutine(u64),
}

#[derive(Clone, Copy)]
pub(crate) struct Table {
    /// The values of the keys from 1 to `list`, and then each other key with its value.
    pub cells: Span,
    pub list: u32,
    /// What `#` gave, if the table has holes, so that its contents do not tell.
    pub border: Option<u32>,
    pub metatable: Cell,
    pub is_frozen: bool,
}

/// An object that a file or the runtime made, which cannot change.
pub(crate) struct Constant {
    pub id: u64,
    pub serial: Serial,
    /// The value, if it may have to be hashed or saved.
    pub copy: Option<Arc<Value>>,
}

impl Span {
    /// The range from `start` to the end of a list.
    pub fn from<T>(start: usize, list: &[T]) -> Self {
        Self { start, len: (list.len() - start) as u32 }
    }

    pub fn of<T>(self, list: &[T]) -> &[T] {
        let Self { start, len } = self;
        &list[start..][..len as usize]
    }
}

/// The number of entries at the start whose keys count up from 1.
fn list_len(entries: &[[Cell; 2]]) -> usize {
    let keys = entries.iter().map(|&[key, _]| key).zip(1_u32..);
    keys.take_while(|&(key, at)| matches!(key, Cell::Number(it) if it == f64::from(at))).count()
}

impl Body {
    /// Stands in for an object's contents until they are copied.
    pub const EMPTY: Self = Self::Coroutine(0);
}

impl Image {
    /// An empty image with room for as much as the one whose [`size`](Self::size) is given.
    pub fn with_capacity([cells, bytes, objects]: [usize; 3]) -> Self {
        Self {
            cells: Vec::with_capacity(cells),
            bytes: Vec::with_capacity(bytes),
            objects: Vec::with_capacity(objects),
            ..Self::default()
        }
    }

    pub fn size(&self) -> [usize; 3] {
        [self.cells.len(), self.bytes.len(), self.objects.len()]
    }

    pub fn nut(&self, Extent { start, len }: Extent) -> NutImage<'_> {
        NutImage { image: self, objects: &self.objects[start as usize..][..len as usize] }
    }

    /// The nut of an image that has only one.
    pub fn only_nut(&self) -> NutImage<'_> {
        NutImage { image: self, objects: &self.objects }
    }

    #[inline(always)]
    pub fn add_bytes(&mut self, bytes: &[u8]) -> Span {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        Span::from(start, &self.bytes)
    }

    pub fn add_quat(&mut self, rotation: Quat) -> Cell {
        Cell::Quat(self.add_bytes(rotation.to_array().map(f32::to_ne_bytes).as_flattened()))
    }

    pub fn quat(&self, span: Span) -> Quat {
        let (parts, _) = span.of(&self.bytes).as_chunks();
        Quat::from_array(std::array::from_fn(|at| f32::from_ne_bytes(parts[at])))
    }
}

impl<'a> NutImage<'a> {
    /// A table's keys and values, in no particular order.
    pub fn entries(self, table: &Table) -> impl Iterator<Item = [Cell; 2]> + use<'a> {
        let (list, rest) = table.cells.of(&self.image.cells).split_at(table.list as usize);
        let items =
            list.iter().zip(1..).map(|(&item, at): (_, u32)| [Cell::Number(at.into()), item]);
        items.chain(rest.as_chunks().0.iter().copied())
    }

    /// The entries of the object at `index` that are saved and hashed, in the order of `pairs`.
    fn saved_entries(self, index: u32) -> Vec<[Cell; 2]> {
        let Body::Table(table) = &self.objects[index as usize].body else { return Vec::new() };
        let is_saved = |&[key, _]: &[Cell; 2]| index != 0 || !self.is_hidden(key);
        let mut entries = Vec::from_iter(self.entries(table).filter(is_saved));
        entries.sort_by_cached_key(|&[key, _]| self.rank(key));
        entries
    }

    /// The names of the `_` fields of `self`, sorted.
    pub fn hidden_names(self) -> Vec<&'a str> {
        let Body::Table(table) = &self.objects[0].body else { return Vec::new() };
        let keys = self.entries(table).map(|[key, _]| key).filter(|&key| self.is_hidden(key));
        let mut names = Vec::from_iter(keys.filter_map(|key| self.text(key)));
        names.sort_unstable();
        names
    }

    fn is_hidden(self, key: Cell) -> bool {
        matches!(key, Cell::Text(span) if span.of(&self.image.bytes).starts_with(b"_"))
    }

    pub fn body(self, cell: Cell) -> Option<&'a Body> {
        let Cell::Object(index) = cell else { return None };
        Some(&self.objects[index as usize].body)
    }

    pub fn text(self, cell: Cell) -> Option<&'a str> {
        let Cell::Text(span) = cell else { return None };
        str::from_utf8(span.of(&self.image.bytes)).ok()
    }

    /// `None` for a rotation, which has no order.
    fn rank(self, key: Cell) -> Option<Rank<'a>> {
        Some(match key {
            Cell::Nil | Cell::Quat(_) => return None,
            Cell::Bool(boolean) => Rank::boolean(boolean),
            Cell::Number(number) => Rank::number(number),
            Cell::Integer(integer) => Rank::integer(integer),
            Cell::Vec3(vector) => Rank::vector(vector),
            Cell::Target(target) => Rank::target(target),
            Cell::Text(span) => Rank::text(span.of(&self.image.bytes)),
            Cell::Object(index) => Rank::object(self.objects[index as usize].serial),
            Cell::Constant(index) => Rank::object(self.image.constants[index as usize].serial),
        })
    }

    /// A copy of a value that is no object and no constant.
    pub fn scalar(self, cell: Cell) -> Option<Value> {
        Some(match cell {
            Cell::Nil => Value::Nil,
            Cell::Bool(boolean) => boolean.into(),
            Cell::Number(number) => number.into(),
            Cell::Integer(_) => Value::Opaque(Value::INTEGER),
            Cell::Vec3(vector) => vector.into(),
            Cell::Target(Target::Nut(id)) => id.into(),
            Cell::Target(Target::Spawned(_)) => Value::Opaque(Value::SPAWNED),
            Cell::Text(span) => Value::string(span.of(&self.image.bytes)),
            Cell::Quat(span) => self.image.quat(span).into(),
            Cell::Object(_) | Cell::Constant(_) => return None,
        })
    }

    fn constant(self, index: u32) -> &'a Value {
        const UNCOPIED: &Value = &Value::Opaque("a function");
        self.image.constants[index as usize].copy.as_deref().unwrap_or(UNCOPIED)
    }
}
