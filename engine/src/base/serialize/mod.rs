//! Serde access to a nut's fields and components: reading and setting fields by name, and hashing.

mod exact;
mod hasher;
mod skipped;
mod tape;
mod vectors;

pub use hasher::{FieldHasher, StateHasher};
pub(crate) use skipped::has_skipped_fields;
pub(crate) use tape::{Playback, Tape};
pub(crate) use vectors::{tag_vectors, tagging_vectors};

use exact::Exact;
use scurry_assets::AssetError;
use scurry_assets::json::{Document, Node};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Properties by name, in the order they were declared.
pub(crate) type Fields = serde_json::Map<String, Value>;

/// The value as JSON. Going through text keeps an `f32` as short as it was typed.
pub(crate) fn to_json<T: Serialize>(value: &T) -> Result<Value, serde_json::Error> {
    tag_vectors(value, serde_json::from_str(&serde_json::to_string(value)?)?)
}

/// The fields of a struct, as a file holds them. A unit struct has none.
///
/// JSON has no infinity and no NaN. A field with one is `null` if that is its default, and
/// otherwise an error, since it would come back as another value.
pub(crate) fn fields_of<T: Serialize + Default>(value: &T) -> Result<Fields, serde_json::Error> {
    let mut fields = shown_fields(value)?;
    for field in Exact::fields_of(value)? {
        if let (Exact::Text(name), contents) = &field
            && !contents.is_finite()
        {
            if !Exact::fields_of(&T::default())?.contains(&field) {
                let cause = format!("\"{name}\" is infinite or not a number");
                return Err(serde::ser::Error::custom(cause));
            }
            fields.insert(name.clone(), Value::Null);
        }
    }
    Ok(fields)
}

/// Whether JSON can hold every float in a value.
pub(crate) fn is_all_finite(value: &impl Serialize) -> bool {
    Exact::of(value).is_ok_and(|copy| copy.is_finite())
}

/// One field of a struct. A float that is not finite shows as `null`.
pub(crate) fn field_of<T: Serialize>(value: &T, name: &str) -> Result<Value, serde_json::Error> {
    Ok(shown_fields(value)?.remove(name).unwrap_or_default())
}

fn shown_fields<T: Serialize>(value: &T) -> Result<Fields, serde_json::Error> {
    match to_json(value)? {
        Value::Object(fields) => Ok(fields),
        Value::Null => Ok(Fields::new()),
        _ => Err(serde::ser::Error::custom("it must be a struct with named fields, or with none")),
    }
}

/// Deserialises JSON with the same rules as a project's files.
pub(crate) fn from_json<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    read_json(value, |node| node.read())
}

/// Passes JSON to a function that expects a node of a parsed file.
pub(crate) fn read_json<T>(
    value: &Value,
    read: impl FnOnce(Node<'_>) -> Result<T, AssetError>,
) -> Result<T, String> {
    Document::parse("", value.to_string().as_bytes())
        .and_then(|document| read(document.root()))
        .map_err(|error| error.message)
}

/// Serialises a value and, if `has_changed` then returns true, deserialises that copy over it.
pub(crate) fn reread<T: Serialize + DeserializeOwned>(
    value: &mut T,
    has_changed: impl FnOnce() -> bool,
) -> Result<(), serde_json::Error> {
    let copy = Exact::of(value)?;
    if has_changed() {
        *value = T::deserialize(copy)?;
    }
    Ok(())
}

/// Sets one field, parsed as in a file. The other fields that serde sees keep their exact values.
pub(crate) fn patch<T: Serialize + DeserializeOwned + Default>(
    target: &mut T,
    name: &str,
    value: Value,
) -> Result<(), String> {
    let to_text = |error: serde_json::Error| error.to_string();
    let mut file = fields_of(&T::default()).map_err(to_text)?;
    file.insert(name.into(), value);
    let donor: T = from_json(&Value::Object(file))?;

    let name = Exact::Text(name.into());
    let mut fields = Exact::fields_of(target).map_err(to_text)?;
    fields.retain(|(key, _)| *key != name);
    let donated = Exact::fields_of(&donor).map_err(to_text)?;
    fields.extend(donated.into_iter().find(|(key, _)| *key == name));
    *target = T::deserialize(Exact::Map(fields)).map_err(to_text)?;
    Ok(())
}
