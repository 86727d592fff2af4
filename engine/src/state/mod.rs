//! A script's or a component's state, through serde: as named fields, and as a hash.

mod hasher;

pub(crate) use hasher::StateHasher;

use scurry_assets::AssetError;
use scurry_assets::json::Document;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Properties by name, in the order they were declared.
pub(crate) type Fields = serde_json::Map<String, Value>;

/// The value as JSON. Going through text keeps an `f32` as short as it was typed.
pub(crate) fn to_json<T: Serialize>(value: &T) -> Result<Value, serde_json::Error> {
    serde_json::from_str(&serde_json::to_string(value)?)
}

/// The fields of a struct. A unit struct has none.
pub(crate) fn fields_of<T: Serialize>(value: &T) -> Result<Fields, serde_json::Error> {
    match to_json(value)? {
        Value::Object(fields) => Ok(fields),
        Value::Null => Ok(Fields::new()),
        _ => Err(serde::ser::Error::custom("it must be a struct with named fields, or with none")),
    }
}

/// Reads JSON by the rules of a file.
pub(crate) fn from_json<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    Document::parse("", value.to_string().as_bytes())
        .and_then(|document: Document| document.root().read())
        .map_err(|error: AssetError| error.message)
}

/// Sets one field, by writing the struct out and reading it back.
pub(crate) fn patch<T: Serialize + DeserializeOwned>(
    target: &mut T,
    name: &str,
    value: Value,
) -> Result<(), String> {
    let mut fields: Fields =
        fields_of(target).map_err(|error: serde_json::Error| error.to_string())?;
    fields.insert(name.into(), value);
    *target = from_json(&Value::Object(fields))?;
    Ok(())
}
