//! Changing one option in the text of options.json, and nothing else there.

use scurry_assets::AssetError;
use scurry_assets::json::{Document, same_name};
use serde_json::Value;
use std::ops::Range;

/// An options file with one option changed or added. Comments and layout stay as they are.
pub(crate) fn with_option(
    file: &Document,
    key: &str,
    value: Value,
) -> Result<Document, AssetError> {
    let (span, replacement) = edit(file, key, value.to_string());
    let mut text = file.text().to_owned();
    text.replace_range(span, &replacement);
    Document::parse(file.file(), text.as_bytes())
}

fn edit(file: &Document, key: &str, value: String) -> (Range<usize>, String) {
    let entries = || file.root().entries().into_iter().flatten();
    let unset = || entries().find(|(name, _)| same_name(name, key)).map(|(_, value)| value);
    if let Some(old) = file.root().get(key).or_else(unset) {
        return (old.span(), value);
    }
    // First in the object, where no comment or trailing comma is in the way.
    let inside = file.root().span().start + 1;
    let rest = &file.text()[inside..];
    let gap = &rest[..rest.len() - rest.trim_start_matches([' ', '\t', '\r', '\n']).len()];
    let comma = if entries().next().is_some() { "," } else { "" };
    (inside..inside, format!("{gap}\"{key}\": {value}{comma}"))
}
