//! Changing one option in the text of options.json, and nothing else there.

use super::{OPTIONS_FILE, read_options_file};
use crate::error::Error;
use scurry_assets::json::{Document, Node, same_name};
use scurry_assets::{Assets, splice};
use serde_json::Value;
use std::ops::Range;

/// The bytes that the project's file would have with this option.
pub(crate) fn with_option(assets: &Assets, key: &str, value: &Value) -> Result<Vec<u8>, Error> {
    let file: Document = read_options_file(assets)?;
    let (span, text): (Range<usize>, String) = edit(&file, key, ascii(value));
    Ok(splice(&assets.bytes(OPTIONS_FILE)?, file.text(), span, &text))
}

fn edit(file: &Document, key: &str, value: String) -> (Range<usize>, String) {
    let entries = || file.root().entries().into_iter().flatten();
    let unset = || entries().find(|(name, _)| same_name(name, key)).map(|(_, value)| value);
    if let Some(old) = file.root().get(key).or_else(unset) {
        return (old.span(), value);
    }
    // First in the object, where no comment or trailing comma is in the way.
    let inside: usize = file.root().span().start + 1;
    let first: Option<Node<'_>> = entries().next().map(|(_, value)| value);
    let rest: &str = &file.text()[inside..];
    let gap: &str = &rest[..rest.len() - rest.trim_start_matches([' ', '\t', '\r', '\n']).len()];
    (inside..inside, format!("{gap}\"{key}\": {value}{}", if first.is_some() { "," } else { "" }))
}

/// JSON that fits a file of any encoding.
fn ascii(value: &Value) -> String {
    let spell = |unit: u16| -> String {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => char::from(byte).into(),
            _ => format!("\\u{unit:04x}"),
        }
    };
    value.to_string().encode_utf16().map(spell).collect()
}
