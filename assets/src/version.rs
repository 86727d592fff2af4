//! The `"version"` of options.json and of .nut, .mat and .shape files.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::AssetError;
use crate::json::Node;

/// The version of options.json and of .mat and .shape files that this build writes, and the newest
/// that it reads. A file with none is Squirrel's, which version 1 only adds to.
pub const FORMAT_VERSION: u32 = 1;

/// The same for .nut files and saved games. Version 2 changed how a [script's
/// values](crate::json::Tagged) write a vector.
pub const SCENE_VERSION: u32 = 2;

/// Refuses a file whose outermost object has a `"version"` above `newest`.
pub fn check_version(root: Node<'_>, newest: u32) -> Result<(), AssetError> {
    let Some(node) = root.get("version") else { return Ok(()) };
    let named = |error: AssetError| node.error(format!("\"version\": {}", error.message));
    check(node.read().map_err(named)?, newest).map_err(|message| node.error(message))
}

/// Refuses a `version` above `newest`.
pub(crate) fn check(version: u32, newest: u32) -> Result<(), String> {
    if version <= newest {
        return Ok(());
    }
    Err(format!("its format is version {version}, and this build reads up to version {newest}"))
}

/// A `"version"` field that deserialises only if it is at most [`FORMAT_VERSION`].
#[derive(Clone, Copy)]
pub(crate) struct SupportedVersion;

impl<'de> Deserialize<'de> for SupportedVersion {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        check(u32::deserialize(deserializer)?, FORMAT_VERSION).map_err(Error::custom)?;
        Ok(Self)
    }
}
