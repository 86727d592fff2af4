//! A nut's script as a saved game holds it: exactly, where a .nut file holds only its values.
//!
//! Declared fields are properties, as in any file. The rest is `"scriptState": {"$saved": {...}}`,
//! with the keys below. A key with nothing to say is left out.

use crate::image::{
    Body, FindConstant, Image, ImageReader, ImageWriter, NutImage, is_saved_object,
};
use crate::json;
use crate::script::{LuaScript, STATE_PROPERTY, unsaveable};
use crate::value::Value;
use crate::vm::Serial;
use serde_json::{Map, Value as Json, json};

const SAVED: &str = "$saved";

/// The count of the objects that the nut has made.
const SERIAL: &str = "serial";
/// `self` with the fields that are no properties, and then the objects that are written apart.
const OBJECTS: &str = "objects";
/// In place of those two: the `"scriptState"` of a nut whose script could not read its file.
const UNREAD: &str = "unread";
/// The names of the declared fields that are nil.
const NIL: &str = "nil";
/// The names of the `_` fields that were left out.
const UNSAVED: &str = "unsaved";
/// The nut's background loads, by path.
pub(crate) const LOADS: &str = "loads";
/// `ready` has not yet run to its end.
pub(crate) const UNREADY: &str = "unready";

type Properties = Map<String, Json>;

/// Whether the properties come from a saved game.
pub(crate) fn is_saved(properties: &Properties) -> bool {
    section(properties).is_some()
}

/// The names of the `_` fields that a nut had when it was saved.
pub(crate) fn unsaved_fields(properties: &Properties) -> Vec<&str> {
    let names = section(properties).and_then(|it| it.get(UNSAVED)?.as_array());
    names.into_iter().flatten().filter_map(Json::as_str).collect()
}

/// Adds what the machine knows of a nut beside its `self`.
pub(crate) fn put(properties: &mut Properties, key: &str, value: Json) {
    let is_saved = is_saved(properties);
    let state = properties.entry(STATE_PROPERTY).or_insert(Json::Null);
    if !is_saved {
        *state = json!({ SAVED: { UNREAD: state.take() } });
    }
    state[SAVED][key] = value;
}

/// The reverse of [`put`], for all of its keys at once.
pub(crate) fn take<const N: usize>(
    properties: &mut Properties,
    keys: [&str; N],
) -> [Option<Json>; N] {
    let state = properties.get_mut(STATE_PROPERTY);
    let Some(section) = state.and_then(|it| it.get_mut(SAVED)?.as_object_mut()) else {
        return [const { None }; N];
    };
    let taken = keys.map(|key| section.shift_remove(key));
    match section.shift_remove(UNREAD) {
        Some(Json::Null) => properties.shift_remove(STATE_PROPERTY),
        Some(state) => properties.insert(STATE_PROPERTY.into(), state),
        None => None,
    };
    taken
}

fn section(properties: &Properties) -> Option<&Properties> {
    properties.get(STATE_PROPERTY)?.get(SAVED)?.as_object()
}

/// What [`OBJECTS`] is for a nut that has made no object but `self`, and has only declared fields.
fn bare_self() -> Json {
    json!({ "$serial": 1 })
}

impl LuaScript {
    /// Converts a nut's `self` to the properties of a saved game. `serial` is the nut's counter.
    pub(crate) fn write_saved(
        &self,
        nut: NutImage<'_>,
        serial: Serial,
    ) -> Result<Properties, String> {
        let mut writer = ImageWriter::new(nut).map_err(|opaque| unsaveable(&opaque))?;
        let (mut properties, mut rest, mut nil) = (Map::new(), writer.fields(), Vec::new());
        for (key, default) in self.defaults.entries() {
            let name = key.as_text().unwrap_or_default();
            let Some(at) = rest.iter().position(|&[key, _]| nut.text(key) == Some(name)) else {
                nil.push(name);
                continue;
            };
            let cell = rest[at][1];
            let is_buffer = matches!(nut.body(cell), Some(Body::Buffer(_)));
            let written = match nut.scalar(cell) {
                Some(value) => json::write_like(&value, default),
                None => {
                    (default.is_table() && !is_buffer).then(|| writer.value(cell)).transpose()?
                }
            };
            if let Some(written) = written {
                properties.insert(name.into(), written);
                rest.remove(at);
            }
        }
        let (objects, unsaved) = (writer.finish(&rest)?, nut.hidden_names());
        let mut section = Map::new();
        section.extend((serial.count() != 1).then(|| (SERIAL.into(), serial.count().into())));
        section.extend((objects != [bare_self()]).then(|| (OBJECTS.into(), objects.into())));
        section.extend((!nil.is_empty()).then(|| (NIL.into(), nil.into())));
        section.extend((!unsaved.is_empty()).then(|| (UNSAVED.into(), unsaved.into())));
        properties.insert(STATE_PROPERTY.into(), json!({ SAVED: section }));
        Ok(properties)
    }

    /// The properties of a saved game for a nut that has no `self` yet, and only these from a file.
    pub(crate) fn write_unstarted(&self, given: &Properties, mut serial: Serial) -> Properties {
        let state = self.read_state(given).ok().filter(|_| self.module.is_some());
        let written = state.and_then(|state| {
            let find = &mut |_, _: &Value| None;
            let mut reader = ImageReader::new(None, &mut serial, find);
            let fields = reader.value_entries(&state);
            let image = reader.finish(None, &fields);
            self.write_saved(image.only_nut(), serial).ok()
        });
        written.unwrap_or_else(|| given.clone())
    }

    /// The reverse of [`write_saved`](Self::write_saved). A field that the saved game lacks takes
    /// its default, and so does one whose default is now of another type, which joins `retyped`.
    pub(crate) fn read_saved(
        &self,
        given: &Properties,
        serial: &mut Serial,
        find_constant: FindConstant<'_>,
        retyped: &mut Vec<String>,
    ) -> Result<Image, String> {
        let list = |key| section(given).and_then(|it| it.get(key)?.as_array()).map(Vec::as_slice);
        let bare = [bare_self()];
        let objects = list(OBJECTS).unwrap_or(&bare);
        let root =
            objects.first().and_then(Json::as_object).ok_or("the saved game has no `self`")?;
        *serial =
            Serial::of_nut(section(given).and_then(|it| it.get(SERIAL)?.as_i64()).unwrap_or(1));
        let mut reader = ImageReader::new(objects.first(), serial, &mut *find_constant);
        for object in &objects[1..] {
            reader.json(object)?;
        }
        let mut fields = reader.entries(root)?;
        let mut is_set: Vec<String> =
            fields.iter().filter_map(|&[key, _]| reader.name(key)).collect();
        is_set.extend(list(NIL).into_iter().flatten().filter_map(Json::as_str).map(String::from));
        for (name, json) in
            given.iter().filter(|(name, it)| *name != STATE_PROPERTY && !it.is_null())
        {
            let name = self.spelling(name);
            // A scene's value for a field that play has made nil, or given another type.
            if is_set.iter().any(|it| it == name) {
                continue;
            }
            let wants_table = self.defaults.get(name).map(Value::is_table);
            let cell = match is_saved_object(json) {
                true => (wants_table != Some(false)).then(|| reader.json(json)).transpose()?,
                false => (self.read_property(name, json).ok().and_then(|mut it| it.pop()))
                    .filter(|(_, value)| wants_table.is_none_or(|it| it == value.is_table()))
                    .map(|(_, value)| reader.value(&value)),
            };
            match cell {
                Some(cell) => fields.push([reader.text(name), cell]),
                None => retyped.push(name.into()),
            }
            is_set.extend(cell.map(|_| name.to_owned()));
        }
        for (key, default) in self.defaults.entries() {
            if !is_set.iter().any(|name| key.as_text() == Some(name)) {
                fields.push([reader.value(key), reader.value(default)]);
            }
        }
        Ok(reader.finish(objects.first(), &fields))
    }
}
