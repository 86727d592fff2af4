//! The last entry of a saved game: a hash of all the text before it.
//!
//! Each step of the hash is a bijection, so no change within one word of the text can go unnoticed.

use crate::base::StateHasher;

const OPENING: &str = ",\n  \"checksum\": \"";
/// How the text of a file ends, with a checksum or without.
const CLOSING: &str = "\n}\n";

/// Adds a checksum to the text of a JSON object.
pub(super) fn append(mut text: String) -> String {
    text.truncate(text.len() - CLOSING.len());
    let ending = ending_of(&text);
    text + &ending
}

/// Whether a text matches its checksum, if it has one.
pub(super) fn verify(text: &str) -> Option<bool> {
    let (body, ending) = text.split_at_checked(text.len().checked_sub(ending_of("").len())?)?;
    ending.starts_with(OPENING).then(|| ending == ending_of(body))
}

fn ending_of(body: &str) -> String {
    format!("{OPENING}{:016x}\"{CLOSING}", StateHasher::of(body))
}

#[cfg(test)]
mod tests {
    /// Players' saves hold this hash. If `StateHasher` has to change, keep the old one for them.
    #[test]
    fn the_checksum_is_that_of_every_release() {
        let text = "{\n  \"a\": 1,\n  \"checksum\": \"cc5d388d2b24d281\"\n}\n";
        assert_eq!(super::append("{\n  \"a\": 1\n}\n".into()), text);
        assert_eq!(super::verify(text), Some(true));
    }
}
