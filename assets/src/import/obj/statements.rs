//! The syntax that OBJ and MTL share: statements, comments, continued lines and numbers.

use std::borrow::Cow;
use std::str::SplitWhitespace;

use crate::text::{excerpt, lines};

#[derive(Clone, Copy)]
pub(super) struct Statement<'a> {
    /// In lower case.
    pub keyword: &'a str,
    /// The text after the keyword, including any comment, since a name may hold a `#` too.
    pub rest: &'a str,
    /// The line on which the statement starts.
    pub line: u32,
}

impl<'a> Statement<'a> {
    /// The words before any comment.
    pub fn words(self) -> SplitWhitespace<'a> {
        before_comment(self.rest).split_whitespace()
    }

    /// The rest as one name, in which `#` starts a comment only when a space follows it.
    pub fn name(self) -> &'a str {
        self.rest.split("# ").next().unwrap_or_default().trim_end()
    }
}

pub(super) fn before_comment(text: &str) -> &str {
    text.split('#').next().unwrap_or_default().trim_end()
}

/// Calls `visit` with each statement of `text`, until it fails.
pub(super) fn for_each<E>(
    text: &str,
    mut visit: impl FnMut(Statement<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let (mut joined, mut keyword): (String, String) = Default::default();
    let mut line = 1;
    // The empty line at the end finishes a statement that the last line continues.
    for (number, text) in (1..).zip(lines(text).chain([""])) {
        if joined.is_empty() {
            line = number;
        }
        if let Some(start) = before_comment(text).strip_suffix('\\') {
            joined.extend([start, " "]);
            continue;
        }
        joined.push_str(text);
        let whole = joined.trim_start_matches('\u{feff}').trim();
        let is_end = |letter: char| letter.is_whitespace() || letter == '#';
        let (first, rest) = whole.split_at(whole.find(is_end).unwrap_or(whole.len()));
        keyword.replace_range(.., first);
        keyword.make_ascii_lowercase();
        visit(Statement { keyword: &keyword, rest: rest.trim_start(), line })?;
        joined.clear();
    }
    Ok(())
}

/// A finite number, and its spelling with a decimal point. Spaces separate the numbers, so a comma
/// inside one is a decimal comma.
pub(super) fn number(word: &str) -> Result<(f32, Cow<'_, str>), String> {
    let plain = match word.trim_end_matches(',') {
        local if local.contains(',') => Cow::Owned(local.replace(',', ".")),
        plain => Cow::Borrowed(plain),
    };
    match plain.parse::<f32>() {
        Ok(value) if value.is_finite() => Ok((value, plain)),
        _ => Err(format!("expected a finite number, found {:?}", excerpt(word))),
    }
}
