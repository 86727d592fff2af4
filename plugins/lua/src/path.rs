//! Keeps the paths that a script names within its project.

use serde_json::Value as Json;

/// The path as the project spells it, unless it leads outside.
pub(crate) fn confined(path: &str) -> Result<String, String> {
    let outside = || -> String { format!("\"{path}\" is outside the project") };
    let mut parts: Vec<&str> = vec!["."];
    for (at, part) in path.split(['/', '\\']).map(str::trim).enumerate() {
        match part {
            _ if at == 0 && (part.is_empty() || part.get(1..2) == Some(":")) => {
                return Err(outside());
            }
            "" | "." => {}
            ".." if parts.len() == 1 => return Err(outside()),
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    Ok(parts.join("/"))
}

/// Refuses a value with a text in it that, as a path, would lead outside.
pub(crate) fn keep_within(value: &Json) -> Result<(), String> {
    match value {
        Json::String(text) if !text.is_empty() => confined(text).map(drop),
        Json::Array(items) => items.iter().try_for_each(keep_within),
        Json::Object(fields) => fields.values().try_for_each(keep_within),
        _ => Ok(()),
    }
}

/// Whether a text ends as the name of a file does.
pub(crate) fn has_extension(text: &str) -> bool {
    let is_word = |end: &str| end.bytes().all(|it: u8| it.is_ascii_alphanumeric());
    (text.trim_end().rsplit_once('.'))
        .is_some_and(|(_, end)| end.starts_with(char::is_alphabetic) && is_word(end))
}

/// The file that `require(name)` means in the file `from`.
pub(crate) fn required(from: &str, name: &str) -> Result<String, String> {
    let folder: &str = from.rsplit_once('/').map_or(".", |(folder, _)| folder);
    let path: String = match name.starts_with("./") || name.starts_with("../") {
        true => confined(&format!("{folder}/{name}"))?,
        false => confined(name)?,
    };
    Ok(match path.rsplit_once('.') {
        Some((_, "lua" | "luau")) => path,
        _ if from.ends_with(".luau") => path + ".luau",
        _ => path + ".lua",
    })
}
