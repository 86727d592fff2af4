//! The saved form of an extension.

use crate::base::{Error, ErrorKind, from_json, to_json};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// The one key of the object that stands for bytes in a text file.
const BYTES: &str = "$base64";

/// What a file keeps of an [`Extension`](crate::Extension).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stored {
    /// There is nothing to keep.
    Nothing,
    /// JSON, which people can read and merge.
    Text(Value),
    /// Bytes in a format of the extension's own.
    Binary(Vec<u8>),
}

impl Stored {
    /// A value as JSON.
    pub fn text(value: &impl Serialize) -> Result<Self, Error> {
        to_json(value).map(Self::Text).map_err(|cause| Error::new(ErrorKind::Unwritable, &[&cause]))
    }

    /// The value that [`text`](Self::text) was given, read by the rules of a file.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        match self {
            Self::Text(value) => from_json(value),
            _ => Err("expected JSON, found bytes or nothing".into()),
        }
        .map_err(|cause| Error::new(ErrorKind::FileFlaw, &[&cause]))
    }

    pub(crate) fn into_json(self) -> Value {
        match self {
            Self::Nothing => Value::Null,
            Self::Text(value) => value,
            Self::Binary(bytes) => json!({ BYTES: BASE64_STANDARD.encode(bytes) }),
        }
    }

    pub(crate) fn from_json(value: Value) -> Result<Self, String> {
        match value.get(BYTES).map(Value::as_str) {
            None if value.is_null() => Ok(Self::Nothing),
            None => Ok(Self::Text(value)),
            Some(None) => Err(format!("\"{BYTES}\" needs a text")),
            Some(Some(text)) => (BASE64_STANDARD.decode(text).map(Self::Binary))
                .map_err(|cause| format!("its bytes are damaged: {cause}")),
        }
    }
}
