//! Takes the checksum off a saved game, and puts a right one back.

use scurry::StateHasher;
use scurry::serde_json::{self, Value};
use std::path::Path;

/// A saved game without its checksum, which would hide all else from damage.
pub fn unsealed(file: &Path) -> Value {
    let mut game: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    game.as_object_mut().unwrap().shift_remove("checksum").unwrap();
    game
}

/// Ends the text of a saved game with the checksum of what it now holds.
pub fn sealed(text: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(text.as_ref());
    let body = text.strip_suffix('}').unwrap_or(&text);
    format!("{body},\n  \"checksum\": \"{:016x}\"\n}}\n", StateHasher::of(body))
}
