//! Preserves a file's comments through a save. Each comment stays with its neighbouring property.

use scurry::files::same_name;
use std::ops::Range;

/// One object's comments, each with the key that it goes above, or `None` to go above the object.
#[derive(Clone, Default)]
pub(super) struct Comments(pub Vec<(Option<String>, String)>);

/// Yields a text's comments in source order.
pub(super) struct Scanner<'t> {
    text: &'t str,
    /// The spans of the remaining comments, in reverse order.
    left: Vec<Range<usize>>,
}

impl Comments {
    pub fn above<'c>(&'c self, key: &'c str) -> impl Iterator<Item = &'c str> {
        let is_its = move |own: &String| same_name(own, key);
        let found = self.0.iter().filter(move |(own, _)| own.as_ref().is_some_and(is_its));
        found.map(|(_, text)| text.as_str())
    }
}

impl<'t> Scanner<'t> {
    /// `strings` are the spans of the text's string values, in order. Only the parser can tell
    /// where one ends, since a Windows path may be typed without escapes.
    pub fn new(text: &'t str, strings: impl Iterator<Item = Range<usize>>) -> Self {
        let mut left = Vec::new();
        if text.contains("//") || text.contains("/*") {
            let mut start = 0;
            for string in strings.chain(std::iter::once(text.len()..text.len())) {
                find(&text[..string.start], start, &mut left);
                start = string.end;
            }
        }
        left.reverse();
        Self { text, left }
    }

    /// Takes the comments that start before `end`, or that directly follow `end` on its line.
    pub fn take_until(&mut self, end: usize) -> impl Iterator<Item = String> {
        let text = self.text;
        let is_needed = move |span: &mut Range<usize>| {
            let is_filler = |letter| matches!(letter, ' ' | '\t' | ',');
            span.start < end || text[end..span.start].chars().all(is_filler)
        };
        std::iter::from_fn(move || self.left.pop_if(is_needed).map(|span| text[span].into()))
    }
}

/// Appends the comment spans from `at` on. The only strings in that part must be keys.
fn find(text: &str, mut at: usize, found: &mut Vec<Range<usize>>) {
    while let Some(offset) = text[at..].find(['"', '/']) {
        let (start, rest) = (at + offset, &text[at + offset + 1..]);
        let length = if text[start..].starts_with('"') {
            let mut is_escaped = false;
            let closes = |letter| {
                let closes = letter == '"' && !is_escaped;
                is_escaped = letter == '\\' && !is_escaped;
                closes
            };
            rest.find(closes).map(|quote| quote + 1)
        } else if let Some(inside) = rest.strip_prefix('*') {
            inside.find("*/").map(|close| close + 3)
        } else {
            rest.find(['\n', '\r'])
        };
        at = start + 1 + length.unwrap_or(rest.len());
        found.extend(text[start..].starts_with('/').then_some(start..at));
    }
}
