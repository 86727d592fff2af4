//! The values of scripts, which have types that JSON lacks.
//!
//! Such a value is an object whose one key is a *tag*: `{"$vec3": [1, 2, 3]}`. A bare list is a
//! list, whatever its length. Only in version 1 of the .nut format are three bare numbers a vector.

use std::fmt;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::{Document, Node};

/// The tag of a vector.
pub const VECTOR_TAG: &str = "$vec3";

/// The tag of a nut.
pub const NUT_TAG: &str = "$nut";

/// The tags whose contents are a list.
const LIST_TAGS: [&str; 3] = [VECTOR_TAG, "$quat", "$list"];

/// The newtype name by which the deserializer recognises a [`Tagged`].
pub(super) const NEWTYPE: &str = "Tagged by a script";

/// A script's value with its tags, in the current format whatever the version of its file.
#[derive(Clone, Debug)]
pub struct Tagged(pub Value);

impl<'de> Deserialize<'de> for Tagged {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Contents;

        impl<'de> Visitor<'de> for Contents {
            type Value = Value;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a script's value")
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(
                self,
                inner: D,
            ) -> Result<Value, D::Error> {
                Value::deserialize(inner)
            }
        }

        deserializer.deserialize_newtype_struct(NEWTYPE, Contents).map(Self)
    }
}

impl<'a> Node<'a> {
    /// The contents of a tagged value, which a Rust type reads in its place.
    pub(super) fn untagged(self) -> Option<Self> {
        let mut entries = self.entries()?;
        let (tag, contents) = entries.next()?;
        let is_tag = (tag == NUT_TAG || LIST_TAGS.contains(&tag)) && entries.next().is_none();
        (is_tag && contents.entries().is_none()).then_some(contents)
    }
}

/// Converts a value from `document` to the current format, if the document is of version 1.
pub(super) fn upgrade(value: &mut Value, document: &Document) {
    // A packed scene is a list of objects, of which the first is the root nut's.
    let root = document.root().items().and_then(|mut all| all.next()).unwrap_or(document.root());
    if root.get("version").is_some_and(|version| version.read() == Ok(1_u32)) {
        tag_triples(value);
    }
}

fn tag_triples(value: &mut Value) {
    match value {
        Value::Array(items) if items.len() == 3 && items.iter().all(Value::is_number) => {
            *value = json!({ VECTOR_TAG: items });
        }
        Value::Array(items) => items.iter_mut().for_each(tag_triples),
        Value::Object(fields) => {
            for (key, field) in fields {
                match field {
                    Value::Array(items) if LIST_TAGS.contains(&key.as_str()) => {
                        items.iter_mut().for_each(tag_triples);
                    }
                    _ => tag_triples(field),
                }
            }
        }
        _ => {}
    }
}
