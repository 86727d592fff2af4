//! Converts between Lua values and JSON.
//!
//! A list's length never decides its type. A vector, or any other type that JSON lacks, is an
//! object with one `$` key, its *tag*. Files may omit a tag that a script's default implies.

use crate::value::Value;
use rustc_hash::FxHashMap;
use scurry::PropertyKind;
use scurry::language::{ScriptContext, Tagged};
use scurry::prelude::*;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserializer, Serializer};
use serde_json::{Map, Value as Json, json};

/// Whole numbers up to here are written without a fraction.
const MAX_INTEGER: f64 = (1_u64 << 53) as f64;

/// What comes before the bits of a NaN.
const NAN: &str = "NaN 0x";

/// Converts to JSON with no tags.
pub(crate) fn plain(value: &Value) -> Result<Json, String> {
    Ok(match value {
        Value::Nil => Json::Null,
        Value::Bool(boolean) => (*boolean).into(),
        Value::Number(value) => number(*value).ok_or("a number is not finite")?,
        Value::Text(text) => text.as_str().into(),
        Value::Bytes(_) => return Err("a string is not UTF-8".into()),
        Value::Vec3(vector) => floats(&vector.to_array()).ok_or("a vector is not finite")?,
        Value::Quat(rotation) => floats(&rotation.to_array()).ok_or("a rotation is not finite")?,
        Value::Nut(id) => json!(id),
        Value::List(items) => items.iter().map(plain).collect::<Result<Json, String>>()?,
        Value::Table(entries) => Json::Object(object(entries, |_, field| plain(field))?),
        Value::Opaque(what) => return Err(format!("{what} cannot leave its script")),
    })
}

/// Converts to JSON for a Rust type. The engine drops the tags that the type does not use.
pub(crate) fn for_rust(value: &Value) -> Result<Json, String> {
    Ok(match value {
        Value::Vec3(_) => json!({ "$vec3": plain(value)? }),
        Value::Nut(id) => json!({ "$nut": id }),
        Value::List(items) => items.iter().map(for_rust).collect::<Result<Json, String>>()?,
        Value::Table(entries) => Json::Object(object(entries, |_, field| for_rust(field))?),
        _ => plain(value)?,
    })
}

/// Reads a table of options as a Rust type, by the rules of a file. A misspelt key is an error.
pub(crate) fn options<T: DeserializeOwned>(table: &Value) -> Result<T, String> {
    let is_empty = matches!(table, Value::List(items) if items.is_empty());
    let mut options = if is_empty { json!({}) } else { plain(table)? };
    drop_empty_tables(&mut options);
    ScriptContext::from_tagged_exactly(&options)
}

/// An empty table is as much a list as an object, so an option that has one keeps its default.
fn drop_empty_tables(options: &mut Json) {
    match options {
        Json::Array(items) => items.iter_mut().for_each(drop_empty_tables),
        Json::Object(fields) => {
            fields.retain(|_, field| !field.as_array().is_some_and(Vec::is_empty));
            fields.values_mut().for_each(drop_empty_tables);
        }
        _ => {}
    }
}

/// Converts to fully tagged JSON, from which [`read`] restores the same value.
pub(crate) fn exact(value: &Value) -> Result<Json, String> {
    write_within(value, None)
}

/// Converts to JSON from which [`read_within`], with the same default, restores the same value.
fn write_within(value: &Value, default: Option<&Value>) -> Result<Json, String> {
    let spelled = |&part: &f32| spell(part.into());
    let parts = |parts| floats(parts).unwrap_or_else(|| parts.iter().map(spelled).collect());
    Ok(match value {
        Value::Nil => json!({ "$nil": true }),
        Value::Number(value) if !value.is_finite() => json!({ "$number": spell(*value) }),
        Value::Bytes(bytes) => json!({ "$bytes": hex(bytes) }),
        Value::Vec3(vector) => json!({ "$vec3": parts(&vector.to_array()) }),
        Value::Quat(rotation) => json!({ "$quat": parts(&rotation.to_array()) }),
        Value::Nut(id) => json!({ "$nut": id }),
        Value::List(items) => {
            let item = |(at, item)| write_within(item, default_item(default, at));
            let list = items.iter().enumerate().map(item).collect::<Result<Json, String>>()?;
            if is_untagged_vector(&list, default) { json!({ "$list": list }) } else { list }
        }
        Value::Table(entries) if are_names(entries.iter().map(|(key, _)| key.as_text())) => {
            let field = |name: &str, field: &Value| {
                write_within(field, default.and_then(|it| it.get(name)))
            };
            Json::Object(object(entries, field)?)
        }
        Value::Table(entries) => {
            let pair = |(key, value): &(Value, Value)| Ok(json!([exact(key)?, exact(value)?]));
            json!({ "$table": entries.iter().map(pair).collect::<Result<Json, String>>()? })
        }
        _ => plain(value)?,
    })
}

/// Converts from JSON, going by its tags alone.
pub(crate) fn read(json: &Json) -> Result<Value, String> {
    read_within(json, None)
}

/// Converts from JSON, with the matching part of the script's defaults as a type hint.
fn read_within(json: &Json, default: Option<&Value>) -> Result<Value, String> {
    Ok(match json {
        Json::Null => Value::Nil,
        Json::Bool(boolean) => Value::Bool(*boolean),
        Json::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
        Json::String(text) => text.as_str().into(),
        Json::Array(_) if is_untagged_vector(json, default) => Value::Vec3(parts(json)?.into()),
        Json::Array(_) => list(json, default)?,
        Json::Object(fields) => match fields.iter().next() {
            Some((tag, inner)) if fields.len() == 1 && tag.starts_with('$') => tagged(tag, inner)?,
            _ => {
                let field = |(name, value): (&String, &Json)| {
                    Ok((
                        name.as_str().into(),
                        read_within(value, default.and_then(|it| it.get(name)))?,
                    ))
                };
                Value::table(fields.iter().map(field).collect::<Result<_, String>>()?)
            }
        },
    })
}

/// Converts from the JSON of a Rust property of this kind.
pub(crate) fn read_kind(json: &Json, kind: PropertyKind) -> Result<Value, String> {
    match kind {
        PropertyKind::Nut if json.is_u64() => tagged("$nut", json),
        PropertyKind::Vec2 if json.is_array() => Ok(Vec2::from(parts(json)?).extend(0.0).into()),
        PropertyKind::Vec3 | PropertyKind::Color => read_within(json, Some(&Vec3::ZERO.into())),
        _ => read(json),
    }
}

/// Converts from the JSON of a script's property, with its default as a type hint.
pub(crate) fn read_like(json: &Json, default: &Value) -> Result<Value, String> {
    match (default, json) {
        (Value::Quat(_), Json::Array(_)) => tagged("$quat", json),
        (Value::Quat(_), _) => match read(json)? {
            rotation @ Value::Quat(_) => Ok(rotation),
            _ => Err("expected a rotation, as x, y, z and w".into()),
        },
        (Value::Nut(_), _) if json.get("$nut").is_none() => tagged("$nut", json),
        _ => read_within(json, Some(default)),
    }
}

/// Converts a script's property to JSON. `None` if [`read_like`] could not restore the value.
pub(crate) fn write_like(value: &Value, default: &Value) -> Option<Json> {
    match (default, value) {
        (Value::List(_) | Value::Table(_), Value::Table(_) | Value::List(_)) => {
            write_within(value, Some(default)).ok()
        }
        _ if std::mem::discriminant(default) == std::mem::discriminant(value) => plain(value).ok(),
        _ => None,
    }
}

/// The kind of a script's property.
pub(crate) fn kind_of(default: &Value) -> PropertyKind {
    match default {
        Value::Bool(_) => PropertyKind::Bool,
        Value::Number(_) => PropertyKind::Number,
        Value::Text(_) => PropertyKind::Text,
        Value::Vec3(_) => PropertyKind::Vec3,
        Value::Quat(_) => PropertyKind::Quat,
        Value::Nut(_) => PropertyKind::Nut,
        _ => PropertyKind::Other,
    }
}

fn tagged(tag: &str, inner: &Json) -> Result<Value, String> {
    let pair = |pair: &Json| match (read(&pair[0])?, read(&pair[1])?) {
        (key, value) if key.is_key() => Ok((key, value)),
        _ => Err(format!("{} cannot be a key", pair[0])),
    };
    Ok(match tag {
        "$nil" => Value::Nil,
        "$number" => Value::Number(float(inner)?),
        "$bytes" => Value::string(&from_hex(inner)?),
        "$vec3" => Value::Vec3(parts(inner)?.into()),
        "$quat" => Value::Quat(Quat::from_array(parts(inner)?)),
        "$nut" => Value::Nut(NutId::deserialize(inner).map_err(|cause| cause.to_string())?),
        "$list" => list(inner, None)?,
        "$table" => Value::table(items(inner)?.iter().map(pair).collect::<Result<_, String>>()?),
        _ => return Err(format!("\"{tag}\" means nothing here")),
    })
}

fn object(
    entries: &[(Value, Value)],
    write: impl Fn(&str, &Value) -> Result<Json, String>,
) -> Result<Map<String, Json>, String> {
    let field = |(key, value): &(Value, Value)| {
        let name = key.as_text().ok_or("a table mixes names with other keys")?;
        Ok((name.into(), write(name, value)?))
    };
    entries.iter().map(field).collect()
}

/// Whether a table's keys can be those of a JSON object. A key that is no text is `None`.
pub(crate) fn are_names<'a>(keys: impl Iterator<Item = Option<&'a str>> + Clone) -> bool {
    keys.clone().all(|key| key.is_some_and(|it| !it.starts_with('$')))
        && colliding_names(keys.flatten()).is_none()
}

/// Finds two names that differ only in case or separators, which files ignore.
pub(crate) fn colliding_names<'a>(
    mut names: impl Iterator<Item = &'a str>,
) -> Option<[&'a str; 2]> {
    let mut seen = FxHashMap::default();
    names.find_map(|name| {
        Some([seen.insert(name.to_lowercase().replace([' ', '_', '-'], ""), name)?, name])
    })
}

fn number(value: f64) -> Option<Json> {
    let is_whole = value.abs() < MAX_INTEGER && (value as i64 as f64).to_bits() == value.to_bits();
    value.is_finite().then(|| if is_whole { (value as i64).into() } else { value.into() })
}

/// Converts through text, so that each `f32` keeps its shortest decimal form, if that reads back.
fn floats(parts: &[f32]) -> Option<Json> {
    let short = |part: f32| part.to_string().parse().ok().filter(|it: &f64| *it as f32 == part);
    parts.iter().map(|&part| number(short(part).unwrap_or(part.into()))).collect()
}

/// A number as text. A NaN is written as its bits, which a hash and a buffer can tell apart.
fn spell(number: f64) -> String {
    if number.is_nan() { format!("{NAN}{:x}", number.to_bits()) } else { number.to_string() }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

pub(crate) fn from_hex(json: &Json) -> Result<Vec<u8>, String> {
    let digit = |letter: &u8| char::from(*letter).to_digit(16);
    let byte = |pair: &[u8]| Some((digit(pair.first()?)? << 4 | digit(pair.get(1)?)?) as u8);
    (json.as_str().and_then(|text| text.as_bytes().chunks(2).map(byte).collect()))
        .ok_or_else(|| format!("expected pairs of hexadecimal digits, found {json}"))
}

/// Whether `json` is three untagged numbers where the script's default is a vector.
fn is_untagged_vector(json: &Json, default: Option<&Value>) -> bool {
    matches!(default, Some(Value::Vec3(_)))
        && json
            .as_array()
            .is_some_and(|items| items.len() == 3 && items.iter().all(Json::is_number))
}

/// The default for a list item. Items past the end of the default list use its last item.
fn default_item(default: Option<&Value>, at: usize) -> Option<&Value> {
    let Some(Value::List(items)) = default else { return None };
    items.get(at).or(items.last())
}

pub(crate) fn items(json: &Json) -> Result<&Vec<Json>, String> {
    json.as_array().ok_or_else(|| format!("expected a list, found {json}"))
}

fn list(json: &Json, default: Option<&Value>) -> Result<Value, String> {
    let item = |(at, item)| read_within(item, default_item(default, at));
    items(json)?.iter().enumerate().map(item).collect::<Result<_, String>>().map(Value::List)
}

fn float(json: &Json) -> Result<f64, String> {
    let parse = |text: &str| match text.strip_prefix(NAN) {
        Some(bits) => u64::from_str_radix(bits, 16).ok().map(f64::from_bits),
        None => text.parse().ok(),
    };
    (json.as_f64().or_else(|| parse(json.as_str()?)))
        .ok_or_else(|| format!("expected a number, found {json}"))
}

fn parts<const N: usize>(json: &Json) -> Result<[f32; N], String> {
    let parts = items(json)?.iter().map(|part| Ok(float(part)? as f32));
    (parts.collect::<Result<Vec<f32>, String>>()?.try_into())
        .map_err(|_| format!("expected {N} numbers, found {json}"))
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        exact(self).map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(&Tagged::deserialize(deserializer)?.0).map_err(D::Error::custom)
    }
}
