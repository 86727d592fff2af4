//! Serialises nuts with one line per property, so that files merge well. It does not recurse over
//! nuts, so any depth works.

use super::comments::Comments;
use super::tree::{Key, Properties, Tree};
use scurry::files::{quote, same_name};
use serde_json::Value;

/// Deeper nuts are indented no further, or a long chain's file size would be quadratic.
const MAX_INDENT: usize = 32;

/// A list or an object that would be longer than this takes a line for each of its items.
const MAX_LINE: usize = 80;

enum Piece {
    Nut(Key, usize),
    Comma,
    /// The end of the children of a nut at this depth.
    Close(usize),
}

impl Tree {
    /// Serialises a nut and its descendants.
    pub fn text(&self, top: Key) -> String {
        self.text_with(top, self.properties(top), true)
    }

    /// Like `text`, with other properties for `top`, and without its children unless `is_whole`.
    pub fn text_with(&self, top: Key, properties: &Properties, is_whole: bool) -> String {
        let mut out = String::new();
        let mut stack = vec![Piece::Nut(top, 0)];
        while let Some(piece) = stack.pop() {
            match piece {
                Piece::Comma => out.push(','),
                Piece::Close(depth) => {
                    start_line(depth + 1, &mut out).push(']');
                    start_line(depth, &mut out).push('}');
                }
                Piece::Nut(nut, depth) => {
                    let own = if nut == top { properties } else { self.properties(nut) };
                    let children = if is_whole { self.children(nut) } else { &[] };
                    open(&self.data(nut).comments, own, depth, &mut out);
                    if children.is_empty() {
                        start_line(depth, &mut out).push('}');
                        continue;
                    }
                    out.extend((!own.is_empty()).then_some(','));
                    start_line(depth + 1, &mut out).push_str("\"children\": [");
                    stack.push(Piece::Close(depth));
                    let pieces = |&child| [Piece::Comma, Piece::Nut(child, depth + 2)];
                    stack.extend(children.iter().rev().flat_map(pieces).skip(1));
                }
            }
        }
        out + "\n"
    }
}

/// Writes a nut as far as its last property.
fn open(comments: &Comments, properties: &Properties, depth: usize, out: &mut String) {
    let is_orphan = |key: &String| !properties.keys().any(|known| same_name(known, key));
    for (_, comment) in comments.0.iter().filter(|(key, _)| key.as_ref().is_none_or(is_orphan)) {
        start_line(depth, out).push_str(comment);
    }
    start_line(depth, out).push('{');
    for (at, (key, value)) in properties.iter().enumerate() {
        out.extend((at > 0).then_some(','));
        comments.above(key).for_each(|it| start_line(depth + 1, out).push_str(it));
        quote(key, start_line(depth + 1, out));
        out.push_str(": ");
        write(value, Some(depth + 1), out);
    }
}

fn start_line(depth: usize, out: &mut String) -> &mut String {
    if !out.is_empty() {
        out.push('\n');
    }
    (0..depth.min(MAX_INDENT)).for_each(|_| out.push_str("  "));
    out
}

/// A value as JSON on one line.
pub fn one_line(value: &Value) -> String {
    let mut out = String::new();
    write(value, None, &mut out);
    out
}

/// Writes a value. With a `depth`, a long value is split over indented lines.
fn write(value: &Value, depth: Option<usize>, out: &mut String) {
    let (brackets, items): ([char; 2], Vec<(Option<&String>, &Value)>) = match value {
        Value::String(text) => return quote(text, out),
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(entries) => {
            (['{', '}'], entries.iter().map(|it| (Some(it.0), it.1)).collect())
        }
        scalar => return out.push_str(&scalar.to_string()),
    };
    let is_flat = items.iter().all(|(key, item)| key.is_none() && item.is_number());
    let depth = depth.filter(|_| !is_flat && one_line(value).len() > MAX_LINE);
    out.push(brackets[0]);
    for (at, (key, item)) in items.into_iter().enumerate() {
        out.extend((at > 0).then_some(','));
        match depth {
            Some(depth) => _ = start_line(depth + 1, out),
            None => out.extend((at > 0).then_some(' ')),
        }
        if let Some(key) = key {
            quote(key, out);
            out.push_str(": ");
        }
        write(item, depth.map(|depth| depth + 1), out);
    }
    depth.into_iter().for_each(|depth| _ = start_line(depth, out));
    out.push(brackets[1]);
}
