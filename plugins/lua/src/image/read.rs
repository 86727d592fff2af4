//! Makes one nut's image from values, and from the JSON that [`write`](super::write) describes.

use super::{Body, Cell, Constant, Image, Object, Span, Table, list_len};
use crate::call::Target;
use crate::json;
use crate::value::Value;
use crate::vm::Serial;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};

/// Gives the living constant with a serial, if it has these contents.
pub(crate) type FindConstant<'a> = &'a mut dyn FnMut(Serial, &Value) -> Option<Constant>;

pub(crate) struct ImageReader<'a> {
    image: Image,
    /// The index of each object of the file, by its count.
    indices: FxHashMap<i64, u32>,
    /// The nut's counter, which numbers the tables that come from values.
    serial: &'a mut Serial,
    find_constant: FindConstant<'a>,
}

/// Whether JSON stands for a table or a buffer of a saved game.
pub(crate) fn is_saved_object(json: &Json) -> bool {
    ["$serial", "$ref", "$constant"].iter().any(|tag| json.get(tag).is_some())
}

impl<'a> ImageReader<'a> {
    /// Starts an image whose `self` is this object of a file, or else a new one.
    pub fn new(root: Option<&Json>, serial: &'a mut Serial, find: FindConstant<'a>) -> Self {
        let (image, indices) = Default::default();
        let mut reader = Self { image, indices, serial, find_constant: find };
        match root.and_then(|root| root["$serial"].as_i64()) {
            Some(count) => reader.index_of(count),
            None => reader.add_new(),
        };
        reader
    }

    pub fn json(&mut self, json: &Json) -> Result<Cell, String> {
        let count = |tag| json[tag].as_i64().ok_or_else(|| format!("\"{tag}\" must be a number"));
        match json {
            Json::Object(fields) if fields.contains_key("$serial") => {
                let index = self.index_of(count("$serial")?);
                self.image.objects[index as usize].body = match fields.get("$buffer") {
                    Some(_) if index == 0 => return Err("`self` cannot be a buffer".into()),
                    Some(bytes) => Body::Buffer(self.image.add_bytes(&json::from_hex(bytes)?)),
                    None => {
                        let entries = self.entries(fields)?;
                        self.table(&entries, json)
                    }
                };
                Ok(Cell::Object(index))
            }
            _ if json.get("$ref").is_some() => Ok(Cell::Object(self.index_of(count("$ref")?))),
            _ if json.get("$constant").is_some() => {
                let value = json::read(&json["value"])?;
                let bits =
                    json["$constant"].as_str().and_then(|it| u64::from_str_radix(it, 16).ok());
                let constant = bits.and_then(|bits| (self.find_constant)(Serial(bits), &value));
                // After a patch has changed or moved the table, the nut gets a copy of the old one.
                let Some(constant) = constant else { return Ok(self.value(&value)) };
                self.image.constants.push(constant);
                Ok(Cell::Constant(self.image.constants.len() as u32 - 1))
            }
            _ => Ok(self.value(&json::read(json)?)),
        }
    }

    /// The keys and values of a table of a file.
    pub fn entries(&mut self, fields: &Map<String, Json>) -> Result<Vec<[Cell; 2]>, String> {
        let mut entries = Vec::new();
        for (name, value) in fields {
            match name.as_str() {
                "$list" => {
                    for (item, at) in json::items(value)?.iter().zip(1_u32..) {
                        entries.push([Cell::Number(at.into()), self.json(item)?]);
                    }
                }
                "$table" => {
                    for pair in json::items(value)? {
                        entries.push([self.json(&pair[0])?, self.json(&pair[1])?]);
                    }
                }
                _ if name.starts_with('$') => {}
                _ => entries.push([self.text(name), self.json(value)?]),
            }
        }
        Ok(entries)
    }

    pub fn text(&mut self, text: &str) -> Cell {
        Cell::Text(self.image.add_bytes(text.as_bytes()))
    }

    /// The text of a key that has been read.
    pub fn name(&self, key: Cell) -> Option<String> {
        self.image.only_nut().text(key).map(String::from)
    }

    /// Tables are numbered in the order in which Luau would make them.
    pub fn value(&mut self, value: &Value) -> Cell {
        match value {
            Value::Nil | Value::Opaque(_) => Cell::Nil,
            Value::Bool(boolean) => Cell::Bool(*boolean),
            Value::Number(number) => Cell::Number(*number),
            Value::Text(text) => self.text(text),
            Value::Bytes(bytes) => Cell::Text(self.image.add_bytes(bytes)),
            Value::Vec3(vector) => Cell::Vec3(*vector),
            Value::Quat(rotation) => self.image.add_quat(*rotation),
            Value::Nut(id) => Cell::Target(Target::Nut(*id)),
            Value::List(_) | Value::Table(_) => {
                let index = self.add_new();
                let entries = self.value_entries(value);
                self.image.objects[index as usize].body = self.table(&entries, &Json::Null);
                Cell::Object(index)
            }
        }
    }

    /// The keys and values of a table, but for those that are nil.
    pub fn value_entries(&mut self, table: &Value) -> Vec<[Cell; 2]> {
        let mut entries: Vec<[Cell; 2]> = match table {
            Value::List(items) => (items.iter().zip(1_u32..))
                .map(|(item, at)| [Cell::Number(at.into()), self.value(item)])
                .collect(),
            _ => {
                table.entries().iter().map(|(key, it)| [self.value(key), self.value(it)]).collect()
            }
        };
        entries.retain(|[_, value]| !matches!(value, Cell::Nil));
        entries
    }

    /// Gives `self` its fields.
    pub fn finish(mut self, root: Option<&Json>, fields: &[[Cell; 2]]) -> Image {
        self.image.objects[0].body = self.table(fields, root.unwrap_or_default());
        self.image
    }

    fn table(&mut self, entries: &[[Cell; 2]], json: &Json) -> Body {
        let list = list_len(entries);
        let (start, cells) = (self.image.cells.len(), &mut self.image.cells);
        cells.extend(entries[..list].iter().map(|[_, item]| item));
        cells.extend(entries[list..].as_flattened());
        Body::Table(Table {
            cells: Span::from(start, cells),
            list: list as u32,
            border: json["$length"].as_u64().and_then(|it| it.try_into().ok()),
            metatable: Cell::Nil,
            is_frozen: json["$frozen"] == true,
        })
    }

    fn index_of(&mut self, count: i64) -> u32 {
        self.indices.get(&count).copied().unwrap_or_else(|| {
            let index = self.add(Serial::of_nut(count));
            self.indices.insert(count, index);
            index
        })
    }

    fn add_new(&mut self) -> u32 {
        let serial = self.serial.advance();
        self.add(serial)
    }

    /// Adds an object, which is an empty table until its contents are read.
    fn add(&mut self, serial: Serial) -> u32 {
        let body = self.table(&[], &Json::Null);
        self.image.objects.push(Object { id: 0, serial, body });
        self.image.objects.len() as u32 - 1
    }
}
