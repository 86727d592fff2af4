//! How options.json names a dynamic library: a module or a plugin.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

/// The option `"Modules"`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "PascalCase")]
pub(crate) struct Choices {
    pub graphics: Option<Choice>,
    pub physics: Option<Choice>,
    pub window: Option<Choice>,
    pub audio: Option<Choice>,
}

/// A path, or an object with a `"path"` and the library's own `"settings"`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct Choice {
    pub path: String,
    pub settings: Value,
}

impl TryFrom<Value> for Choice {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let (path, settings) = match value {
            Value::Object(mut fields) => {
                let (path, settings) = (fields.remove("path"), fields.remove("settings"));
                (path.filter(|_| fields.is_empty()), settings)
            }
            path => (Some(path), None),
        };
        match path {
            Some(Value::String(path)) if !path.trim().is_empty() => {
                Ok(Self { path, settings: settings.unwrap_or_default() })
            }
            _ => Err("expected a library's path, or an object with only \"path\" and \"settings\""),
        }
    }
}

impl Choice {
    /// The library's file. A bare name gets the platform's prefix and suffix, so it is portable.
    pub fn file(&self, project: &Path) -> PathBuf {
        self.file_named(project, [DLL_PREFIX, DLL_SUFFIX])
    }

    /// The library's file on a platform with this prefix and suffix.
    pub fn file_named(&self, project: &Path, [prefix, suffix]: [&str; 2]) -> PathBuf {
        let path = project.join(self.path.replace('\\', "/"));
        match path.file_name().filter(|_| path.extension().is_none()) {
            Some(name) => path.with_file_name(format!("{prefix}{}{suffix}", name.display())),
            None => path,
        }
    }
}
