//! Turns a text file's bytes into a string, whichever encoding an editor saved it in, and finds its
//! lines. Every text format starts here. It keeps no state.

use std::borrow::Cow;
use std::char::DecodeUtf16Error;
use std::string::FromUtf8Error;

use crate::file::check_size;
use crate::{AssetError, ErrorKind};

/// What Windows puts at 0x80 to 0x9F, where Latin-1 has control codes that no text uses.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

/// Decodes UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, or else Latin-1.
///
/// The mark is left out. Owned UTF-8 is not copied.
pub(crate) fn decode(file: &str, bytes: Cow<'_, [u8]>) -> Result<String, AssetError> {
    check_size(bytes.len() as u64, file)?;
    // With no mark, the zeros around the first character, which is ASCII, give the encoding away.
    let decoded: Option<String> = match *bytes {
        [0xFF, 0xFE, 0, 0, ..] | [1..=0xFF, 0, 0, 0, ..] => utf32(&bytes, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=0xFF, ..] => utf32(&bytes, u32::from_be_bytes),
        [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => Some(
            String::from_utf8(bytes.into_owned())
                .unwrap_or_else(|error: FromUtf8Error| latin1(error.as_bytes())),
        ),
    };
    let mut text: String = decoded.ok_or_else(|| {
        let message: &str =
            "the file starts like UTF-16 or UTF-32 text, but is cut short or binary";
        AssetError::new(ErrorKind::Malformed, file, message)
    })?;
    let marks: usize = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..marks);
    Ok(text)
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Option<String> {
    let (units, []) = bytes.as_chunks::<4>() else {
        return None;
    };
    units.iter().copied().map(unit).map(char::from_u32).collect()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (units, []) = bytes.as_chunks::<2>() else {
        return None;
    };
    char::decode_utf16(units.iter().copied().map(unit))
        .collect::<Result<String, DecodeUtf16Error>>()
        .ok()
}

fn latin1(bytes: &[u8]) -> String {
    let unmarked: &[u8] = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    unmarked
        .iter()
        .map(|&byte: &u8| match byte {
            0x80..=0x9F => WINDOWS_1252[usize::from(byte - 0x80)],
            _ => char::from(byte),
        })
        .collect()
}

/// The lines of `text`, each with its ending: LF, CRLF or CR.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes: &[u8] = text.as_bytes();
        let length: usize = match bytes.iter().position(|b: &u8| matches!(b, b'\n' | b'\r')) {
            Some(at) if bytes[at..].starts_with(b"\r\n") => at + 2,
            Some(at) => at + 1,
            None => bytes.len(),
        };
        let (line, rest): (&str, &str) = text.split_at(length);
        text = rest;
        (length > 0).then_some(line)
    })
}

/// `text`, cut to a length that suits a message.
pub(crate) fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(48) {
        Some((end, _)) => Cow::Owned(format!("{}...", &text[..end])),
        None => Cow::Borrowed(text),
    }
}
