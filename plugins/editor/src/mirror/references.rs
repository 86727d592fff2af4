//! Finds out which lists and maps hold the paths of nuts.
//!
//! A type does not say what its lists hold. But where the file has a text and the live nut has a
//! number, the engine has turned a path into an id.

use super::Mirror;
use crate::document::{Document, Key, entry};
use scurry::files::same_name;
use scurry::{NutRef, World};
use serde_json::Value;
use std::sync::Arc;

impl Mirror {
    /// Tells the document where a nut has such paths. Only one that leads down from the nut cannot
    /// be told by its look, so a nut with no children is passed over.
    pub fn find_references(&self, nut: Key, document: &mut Document, world: &World) {
        let is_parent = |it: &NutRef<'_>| it.children().next().is_some();
        let Some(id) = self.nut(nut, world).filter(is_parent).map(|it| it.id()) else { return };
        let data = Arc::clone(document.tree().data(nut));
        let mut look = |name: &str, key: &str, given: &Value| {
            if (given.is_array() || given.is_object())
                && let Ok(live) = world.property(id, name)
            {
                compare(key, given, &live, document);
            }
        };
        for (key, given) in &data.properties {
            match given.as_object().filter(|_| same_name(key, "components")) {
                Some(components) => {
                    for (name, fields) in components {
                        for (key, given) in fields.as_object().into_iter().flatten() {
                            look(&format!("{name}.{key}"), key, given);
                        }
                    }
                }
                None => look(key, key, given),
            }
        }
    }
}

/// Compares what a file gives under a key with what the engine has made of it.
fn compare(key: &str, given: &Value, live: &Value, document: &mut Document) {
    let is_number = |text: &String| text.trim().parse::<f64>().is_ok();
    match (given, live) {
        (Value::String(text), Value::Number(_)) if !is_number(text) => {
            document.add_reference_key(key);
        }
        (Value::Array(given), Value::Array(live)) => {
            given.iter().zip(live).for_each(|(given, live)| compare(key, given, live, document));
        }
        (Value::Object(given), Value::Object(live)) => {
            if !live.is_empty() && live.keys().all(is_number) && !given.keys().all(is_number) {
                document.add_reference_map(key);
            }
            for (key, given) in given {
                entry(live, key).into_iter().for_each(|live| compare(key, given, live, document));
            }
        }
        _ => {}
    }
}
