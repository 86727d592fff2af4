//! Writes a node as strict JSON, on one line and without recursion.

use std::fmt::Write;

use super::Node;
use super::document::Kind;
use super::node::Children;

/// The JSON for a `None`, where `null` would give a default that is not `None`.
pub const NONE: &str = r#"{"$none": true}"#;

/// Starts a marker string, which a save replaces before it is written. It is a Unicode
/// noncharacter, and [`quote`] escapes it, so no real text starts with it.
pub const MARK: char = '\u{fdd0}';

/// Appends `text` as a JSON string.
pub fn quote(text: &str, out: &mut String) {
    out.push('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => out.extend(['\\', letter]),
            '\n' => out.push_str("\\n"),
            '\0'..='\x1f' | MARK => drop(write!(out, "\\u{:04x}", u32::from(letter))),
            _ => out.push(letter),
        }
    }
    out.push('"');
}

impl Node<'_> {
    /// The value as strict JSON. Numbers keep all their digits, and comments are left out.
    pub fn to_text(self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }

    pub(crate) fn write(self, out: &mut String) {
        // For each open container: its remaining children, its closer, and the count written.
        let mut open: Vec<(Children<'_>, char, usize)> = Vec::new();
        let mut next = self;
        loop {
            match next.kind() {
                Kind::Null | Kind::True | Kind::False => out.push_str(&next.describe()),
                Kind::Number => write_number(next.source(), out),
                Kind::Text | Kind::EscapedText => quote(next.as_str().unwrap_or_default(), out),
                Kind::Array | Kind::Object => {
                    let is_list = next.kind() == Kind::Array;
                    out.push(if is_list { '[' } else { '{' });
                    open.push((next.children(), if is_list { ']' } else { '}' }, 0));
                }
            }
            next = loop {
                let Some((children, closer, written)) = open.last_mut() else { return };
                if let Some(child) = children.next() {
                    out.push_str(match (*closer, *written) {
                        (_, 0) => "",
                        ('}', count) if count % 2 == 1 => ": ",
                        _ => ", ",
                    });
                    *written += 1;
                    break child;
                }
                out.push(*closer);
                open.pop();
            };
        }
    }

    /// Whether the value is [`NONE`].
    #[inline]
    pub(super) fn is_none(self) -> bool {
        self.kind() == Kind::Object
            && self.children().next().and_then(Self::as_str) == Some("$none")
    }
}

/// Writes a number, with `+1`, `.5` and `1.` turned into strict JSON.
fn write_number(source: &str, out: &mut String) {
    let digits = source.trim_start_matches(['+', '-']);
    let (mantissa, exponent) = digits.split_at(digits.find(['e', 'E']).unwrap_or(digits.len()));
    let when = |is_due, text| if is_due { text } else { "" };
    out.extend([
        when(source.starts_with('-'), "-"),
        when(mantissa.starts_with('.'), "0"),
        mantissa,
        when(mantissa.ends_with('.'), "0"),
        exponent,
    ]);
}
