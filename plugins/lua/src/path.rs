//! Keeps the paths that a script names within its project.

use scurry::language::project_path;
use serde_json::Value as Json;

/// Refuses a resource with a path outside the project. Each of its strings is a path or a keyword.
pub(crate) fn check_paths(value: &Json) -> Result<(), String> {
    match value {
        Json::String(text) if !text.is_empty() => project_path(text).map(drop),
        Json::Array(items) => items.iter().try_for_each(check_paths),
        Json::Object(fields) => fields.values().try_for_each(check_paths),
        _ => Ok(()),
    }
}

/// The file that `require(name)` means in the file `from`.
pub(crate) fn required(from: &str, name: &str) -> Result<String, String> {
    let folder = from.rsplit_once('/').map_or(".", |(folder, _)| folder);
    let path = match name.starts_with("./") || name.starts_with("../") {
        true => project_path(&format!("{folder}/{name}"))?,
        false => project_path(name)?,
    };
    Ok(match path.rsplit_once('.') {
        Some((_, "lua" | "luau")) => path,
        _ if from.ends_with(".luau") => path + ".luau",
        _ => path + ".lua",
    })
}
