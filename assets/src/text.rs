//! Turns a text file's bytes into a string, and finds its lines. Every text format starts here.
//!
//! A file is UTF-8, unless a byte-order mark says that it is UTF-16. No encoding is ever guessed.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, UTF_8};

use crate::AssetError;
use crate::file::check_size;

/// The text of a file, without its byte-order mark. A file that is not valid text is refused, at
/// the line of its first invalid byte.
pub(crate) fn decode(file: &str, bytes: &[u8]) -> Result<String, AssetError> {
    check_size(bytes.len() as u64, file)?;
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    let invalid = is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    match invalid.or_else(|| text.find('\0')) {
        None => Ok(text.into_owned()),
        Some(at) => {
            let message = "this line is not valid text. Save the file as UTF-8";
            Err(AssetError::malformed(file, line_at(&text, at), message))
        }
    }
}

/// The text of a model file, whose exporter may have written comments and names in any code page.
///
/// An invalid byte becomes `%` and its value in hexadecimal. The usual replacement character would
/// merge names that differ only in such bytes, and faces would get each other's materials.
pub(crate) fn decode_escaping(mut bytes: &[u8]) -> String {
    let mut decoder = UTF_8.new_decoder();
    let mut text = String::with_capacity(bytes.len());
    loop {
        let (result, read) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
        match result {
            DecoderResult::InputEmpty => return text,
            DecoderResult::OutputFull => text.reserve(bytes.len() + 4),
            DecoderResult::Malformed(length, after) => {
                let end = read.saturating_sub(after.into());
                let invalid = &bytes[end.saturating_sub(length.into())..end];
                text.extend(invalid.iter().map(|byte| format!("%{byte:02X}")));
            }
        }
        bytes = &bytes[read..];
    }
}

/// The lines of `text`, each with its ending: LF, CRLF or CR.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        let length = match bytes.iter().position(|b| matches!(b, b'\n' | b'\r')) {
            Some(at) if bytes[at..].starts_with(b"\r\n") => at + 2,
            Some(at) => at + 1,
            None => bytes.len(),
        };
        let (line, rest) = text.split_at(length);
        text = rest;
        (length > 0).then_some(line)
    })
}

/// The line, counted from 1, that holds the byte at `offset`, or else the last line.
pub(crate) fn line_at(text: &str, offset: usize) -> u32 {
    lines(&text[..text.ceil_char_boundary(offset + 1)]).count().max(1) as u32
}

/// `text`, cut to a length that suits a message.
pub(crate) fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(48) {
        Some((end, _)) => Cow::Owned(format!("{}...", &text[..end])),
        None => Cow::Borrowed(text),
    }
}
