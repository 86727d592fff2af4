//! Turns a text file's bytes into a string, whichever encoding an editor saved it in, and finds its
//! lines. Every text format starts here. It keeps no state.

use std::borrow::Cow;
use std::char::DecodeUtf16Error;
use std::ops::Range;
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
    let decoded: Option<String> = match layout(&bytes) {
        (4, Order::Little) => utf32(&bytes, u32::from_le_bytes),
        (4, Order::Big) => utf32(&bytes, u32::from_be_bytes),
        (2, Order::Little) => utf16(&bytes, u16::from_le_bytes),
        (2, Order::Big) => utf16(&bytes, u16::from_be_bytes),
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

/// The bytes of a file with a span of its decoded `text` replaced by ASCII, in the file's encoding.
pub fn splice(bytes: &[u8], text: &str, span: Range<usize>, ascii: &str) -> Vec<u8> {
    let (width, order): (usize, Order) = layout(bytes);
    let is_utf8: bool = str::from_utf8(bytes).is_ok();
    // Counted from the end, since byte-order marks are no part of the text.
    let offset = |at: usize| -> usize {
        let units: usize = match width {
            1 if is_utf8 => text[at..].len(),
            2 => text[at..].encode_utf16().count(),
            _ => text[at..].chars().count(),
        };
        bytes.len().saturating_sub(units * width)
    };
    let low_byte: usize = if order == Order::Little { 0 } else { width - 1 };
    let unit =
        |letter: u8| (0..width).map(move |at: usize| if at == low_byte { letter } else { 0 });
    let new: Vec<u8> = ascii.bytes().flat_map(unit).collect();
    [&bytes[..offset(span.start)], &new, &bytes[offset(span.end)..]].concat()
}

#[derive(PartialEq)]
enum Order {
    Little,
    Big,
}

/// The bytes in a code unit, and their order. With no mark, the zeros around the first character,
/// which is ASCII, give them away.
fn layout(bytes: &[u8]) -> (usize, Order) {
    match *bytes {
        [0xFF, 0xFE, 0, 0, ..] | [1..=0xFF, 0, 0, 0, ..] => (4, Order::Little),
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=0xFF, ..] => (4, Order::Big),
        [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => (2, Order::Little),
        [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => (2, Order::Big),
        _ => (1, Order::Little),
    }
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
