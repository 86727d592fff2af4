//! Writes a nut's objects as the JSON of a saved game.
//!
//! ```text
//! {"$serial": 2, "gold": 5}            a table with names for keys
//! {"$serial": 2, "$list": [5]}         a list
//! {"$serial": 2, "$table": [[3, 5]]}   any other table. "$length" is `#` of one with holes
//! {"$serial": 2, "$buffer": "00ff"}    a buffer
//! {"$ref": 2}                          `self`, or an object that is written apart
//! {"$constant": "…", "value": …}       a table from the top of a file, by its serial
//! ```
//!
//! A table has `"$frozen": true` if it is frozen. Other values are as in [`json`].

use super::{Body, Cell, NutImage, list_len};
use crate::json;
use serde_json::{Map, Value as Json, json};

/// Deeper objects are written apart, since the JSON reader has a limit.
const MAX_DEPTH: usize = 12;

pub(crate) struct ImageWriter<'a> {
    nut: NutImage<'a>,
    /// By an object's index: how it is reached.
    holders: Vec<Holder>,
    /// The objects that are written apart: those that are held twice, and those that lie deep.
    apart: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Holder {
    /// The first table that holds the object, and the key.
    place: Option<(u32, Cell)>,
    is_apart: bool,
}

impl<'a> ImageWriter<'a> {
    /// Fails with the place and the kind of a value that cannot be saved: `.gun[2] is ...`.
    pub fn new(nut: NutImage<'a>) -> Result<Self, String> {
        let holders = vec![Holder { place: None, is_apart: false }; nut.objects.len()];
        let mut writer = Self { nut, holders, apart: Vec::new() };
        writer.holders[0].is_apart = true;
        let mut open = vec![0];
        while let Some(index) = open.pop() {
            for [key, value] in nut.saved_entries(index) {
                let bad_key = matches!(key, Cell::Quat(_)) || writer.find_opaque(key).is_some();
                if bad_key {
                    let path = writer.path(index);
                    return Err(format!("{path} is a table with a key that is no plain value"));
                } else if let Some(opaque) = writer.find_opaque(value) {
                    return Err(format!("{}{}{opaque}", writer.path(index), nut.index_text(key)));
                }
                for cell in [key, value] {
                    let Cell::Object(held) = cell else { continue };
                    if held != 0 && writer.holders[held as usize].place.is_none() {
                        writer.holders[held as usize].place = Some((index, key));
                        open.push(held);
                    } else {
                        writer.set_apart(held);
                    }
                }
            }
        }
        Ok(writer)
    }

    /// The saved fields of `self`.
    pub fn fields(&self) -> Vec<[Cell; 2]> {
        self.nut.saved_entries(0)
    }

    pub fn value(&mut self, cell: Cell) -> Result<Json, String> {
        self.value_at(cell, 0)
    }

    /// Writes `self` with only these fields, and after it each object that is written apart.
    pub fn finish(mut self, fields: &[[Cell; 2]]) -> Result<Vec<Json>, String> {
        let mut objects = vec![self.object(0, fields, 0)?];
        while let Some(&index) = self.apart.get(objects.len() - 1) {
            objects.push(self.object(index, &self.nut.saved_entries(index), 0)?);
        }
        Ok(objects)
    }

    fn value_at(&mut self, cell: Cell, depth: usize) -> Result<Json, String> {
        match cell {
            Cell::Constant(index) => {
                let serial = format!("{:x}", self.nut.image.constants[index as usize].serial.0);
                Ok(json!({ "$constant": serial, "value": json::exact(self.nut.constant(index))? }))
            }
            Cell::Object(index) if depth == MAX_DEPTH || self.holders[index as usize].is_apart => {
                self.set_apart(index);
                Ok(json!({ "$ref": self.nut.objects[index as usize].serial.count() }))
            }
            Cell::Object(index) => self.object(index, &self.nut.saved_entries(index), depth + 1),
            _ => json::exact(&self.nut.scalar(cell).unwrap_or_default()),
        }
    }

    fn object(&mut self, index: u32, entries: &[[Cell; 2]], depth: usize) -> Result<Json, String> {
        let (nut, mut written) = (self.nut, Map::new());
        let object = &nut.objects[index as usize];
        written.insert("$serial".into(), object.serial.count().into());
        let mut write = |cell| self.value_at(cell, depth);
        if let Body::Buffer(span) = object.body {
            written.insert("$buffer".into(), json::hex(span.of(&nut.image.bytes)).into());
        } else if json::are_names(entries.iter().map(|&[key, _]| nut.text(key))) {
            for &[key, value] in entries {
                written.insert(nut.text(key).unwrap_or_default().into(), write(value)?);
            }
        } else if list_len(entries) == entries.len() {
            let items = entries.iter().map(|&[_, item]| write(item));
            written.insert("$list".into(), items.collect::<Result<_, _>>()?);
        } else {
            let pairs = entries.iter().map(|pair| pair.map(&mut write).into_iter().collect());
            written.insert("$table".into(), pairs.collect::<Result<Vec<Json>, _>>()?.into());
        }
        if let Body::Table(table) = object.body {
            written.extend(table.border.map(|border| ("$length".into(), border.into())));
            written.extend(table.is_frozen.then(|| ("$frozen".into(), true.into())));
        }
        Ok(written.into())
    }

    fn set_apart(&mut self, index: u32) {
        if !std::mem::replace(&mut self.holders[index as usize].is_apart, true) {
            self.apart.push(index);
        }
    }

    /// What keeps a value from being saved. It does not look into the nut's own tables.
    fn find_opaque(&self, cell: Cell) -> Option<String> {
        let what = match cell {
            Cell::Object(0) | Cell::Text(_) => return None,
            Cell::Object(index) => match self.nut.objects[index as usize].body {
                Body::Table(table) if matches!(table.metatable, Cell::Nil) => return None,
                Body::Buffer(_) => return None,
                Body::Table(_) => "a table with a metatable",
                Body::Function(_) => "a function",
                Body::Coroutine(_) => "a coroutine",
            },
            Cell::Constant(index) => return self.nut.constant(index).find_opaque(),
            _ => return self.nut.scalar(cell)?.find_opaque(),
        };
        Some(format!(" is {what}"))
    }

    /// The way from `self` to an object: `.guns[1]`.
    fn path(&self, mut index: u32) -> String {
        let mut steps = Vec::new();
        while let Some((holder, key)) = self.holders[index as usize].place {
            steps.push(self.nut.index_text(key));
            index = holder;
        }
        steps.into_iter().rev().collect()
    }
}
