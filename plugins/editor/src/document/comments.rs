//! Carries a file's comments through a save. Each stays with the property that it stood beside.

use scurry_assets::json::same_name;
use std::ops::Range;

/// Those of one object, each with the key that it goes above. With none, it goes above the object.
#[derive(Clone, Default)]
pub(super) struct Comments(pub Vec<(Option<String>, String)>);

/// Hands out the comments of a text, which must be asked for in order.
pub(super) struct Scanner<'t> {
    text: &'t str,
    /// The first last.
    left: Vec<Range<usize>>,
}

impl Comments {
    pub fn above<'c>(&'c self, key: &'c str) -> impl Iterator<Item = &'c str> {
        let is_its = move |own: &String| same_name(own, key);
        self.0
            .iter()
            .filter(move |(own, _)| own.as_ref().is_some_and(is_its))
            .map(|it| it.1.as_str())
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

    /// Those that start before `end`, and those that follow it on its line with nothing between.
    pub fn take_until(&mut self, end: usize) -> impl Iterator<Item = String> {
        let text = self.text;
        let is_due = move |span: &mut Range<usize>| {
            let is_filler = |letter| matches!(letter, ' ' | '\t' | ',');
            span.start < end || text[end..span.start].chars().all(is_filler)
        };
        std::iter::from_fn(move || self.left.pop_if(is_due).map(|span| text[span].into()))
    }
}

/// Adds the comments from `at` on, in a text whose only strings from there on are keys.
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
