//! Lenient comparison of names, and suggestions for misspelt ones.

use crate::text::excerpt;

/// Longer words get no suggestion, since comparing costs the product of two lengths.
const LONGEST_TYPO: usize = 128;

/// Whether two names are equal apart from case, underscores, spaces and hyphens.
#[inline]
pub fn same_name(a: &str, b: &str) -> bool {
    // Nearly every pair that a loader tries already differs in its first letter.
    if let (Some(x), Some(y)) = (a.bytes().next(), b.bytes().next())
        && x.is_ascii_alphabetic()
        && y.is_ascii_alphabetic()
        && !x.eq_ignore_ascii_case(&y)
    {
        return false;
    }
    if a.is_ascii() && b.is_ascii() {
        return ascii_letters(a).eq(ascii_letters(b));
    }
    letters(a).eq(letters(b))
}

fn is_separator(c: char) -> bool {
    matches!(c, '_' | '-' | ' ' | '\u{a0}')
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| !is_separator(c)).flat_map(char::to_lowercase)
}

fn ascii_letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|&b| !is_separator(b.into())).map(|b| b.to_ascii_lowercase())
}

/// The index of the name that matches `word` by [`same_name`]. An exact spelling wins.
#[inline]
pub(super) fn position(word: &str, names: &[&str]) -> Option<usize> {
    let exact = names.iter().position(|&name| name == word);
    exact.or_else(|| names.iter().position(|name| same_name(name, word)))
}

/// The name that `word` was most likely meant to be, if any is close.
///
/// A name is close when a third of it or less is mistyped, or when one holds the other, as
/// `sphereRadius` holds `radius`. The order of `names` makes no difference.
pub fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_TYPO {
        return None;
    }
    let typed: String = letters(word).collect();
    let (_, name) = names
        .into_iter()
        .filter_map(|name| {
            let meant: String = letters(name).collect();
            let edits = strsim::osa_distance(&typed, &meant);
            let lengths = [typed.chars().count(), meant.chars().count()];
            let mistyped = edits * 3 <= lengths[0].max(lengths[1]);
            let partial = lengths[0].min(lengths[1]) >= 3
                && (meant.contains(&typed) || typed.contains(&meant));
            (mistyped || partial).then_some((edits, name))
        })
        .min()?;
    Some(name)
}

/// What follows an unknown `word` in a message, such as ` ("position"?)`. It is empty if none of
/// the names is close.
pub fn suggestion<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, names).map_or_else(String::new, |name| format!(" ({name:?}?)"))
}

/// A message that `word` is not a known `what`, with the nearest of `names` or else all of them.
pub(crate) fn unknown(what: &str, word: &str, names: &[&str]) -> String {
    let advice = match suggestion(word, names.iter().copied()) {
        hint if !hint.is_empty() => hint,
        _ if names.is_empty() => "; none is expected here".to_owned(),
        _ => format!("; expected one of \"{}\"", names.join("\", \"")),
    };
    format!("unknown {what} {:?}{advice}", excerpt(word))
}
