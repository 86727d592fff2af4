//! Messages between scripts and Rust nuts, and the values that scripts publish.

use crate::value::Value;
use scurry::prelude::*;
use std::collections::BTreeMap;

/// A message by name. A script sends one with `cx:send(nut, "hit", 3)`, and gets it in its method
/// `on_hit`. A Rust nut sends and [receives](Receive) it like any other message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Message {
    /// The message's name, which follows `on_` in its handler's name.
    pub name: String,
    /// The payload.
    pub value: Value,
    /// The nut whose script sent the message, or else [`NutId::NONE`].
    pub sender: NutId,
}

/// The values that a script has published with `cx:share`. Any nut can read them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Shared {
    /// The published values, by name.
    pub values: BTreeMap<String, Value>,
}

impl Component for Shared {}

impl Message {
    /// A message from Rust.
    pub fn new(name: &str, value: impl Into<Value>) -> Self {
        Self { name: name.into(), value: value.into(), sender: NutId::NONE }
    }
}
