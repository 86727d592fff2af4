//! What scripts and Rust nuts tell each other, and what scripts let others read.

use crate::value::Value;
use scurry::prelude::*;
use std::collections::BTreeMap;

/// A message by name. A script sends one with `cx:send(nut, "hit", 3)`, and gets it in its method
/// `on_hit`. A Rust nut sends and [receives](Receive) it like any other message.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// What follows `on_` in the name of the method that handles it.
    pub name: String,
    /// What it carries.
    pub value: Value,
    /// The nut whose script sent it, or else [`NutId::NONE`].
    pub sender: NutId,
}

/// The values that a script has published with `cx:share`. Any nut can read them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Shared {
    /// By name.
    pub values: BTreeMap<String, Value>,
}

impl Component for Shared {}

impl Message {
    /// A message from Rust.
    pub fn new(name: &str, value: impl Into<Value>) -> Self {
        Self { name: name.into(), value: value.into(), sender: NutId::NONE }
    }
}
