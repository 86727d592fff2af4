//! Indentation in the text editor: Enter keeps it, Tab adds a level and Shift+Tab takes one away.

use scurry_gui::egui::text::{CCursor, CCursorRange};
use scurry_gui::egui::{Event, Id, Key, TextEdit, Ui};
use std::ops::Range;

/// What a line ends in when the next one belongs a level deeper.
const OPENERS: [&str; 7] = ["{", "[", "(", " then", " do", " else", " repeat"];

/// Handles this frame's Enter and Tab for a focused field, before it is shown. Returns whether that
/// has changed the text already.
pub fn handle_keys(ui: &Ui, field: Id, text: &mut String) -> bool {
    let is_focused = ui.memory(|it| it.has_focus(field));
    let Some(mut state) = TextEdit::load_state(ui.ctx(), field).filter(|_| is_focused) else {
        return false;
    };
    let Some(cursors) = state.cursor.char_range() else { return false };
    let offset = |cursor: CCursor| {
        text.char_indices().nth(cursor.index.into()).map_or(text.len(), |it| it.0)
    };
    let [start, end] = cursors.sorted_cursors().map(offset);
    let mut outdents = None;
    ui.input_mut(|input| {
        for event in std::mem::take(&mut input.events) {
            match event {
                Event::Key { key: Key::Enter, pressed: true, modifiers, .. }
                    if modifiers.is_none() =>
                {
                    input.events.extend([event, Event::Text(next_indent(text, start))]);
                }
                Event::Key { key: Key::Tab, pressed: true, modifiers, .. } => {
                    match modifiers.shift || text[start..end].contains('\n') {
                        true => outdents = Some(modifiers.shift),
                        false => input.events.push(Event::Text(unit(text).into())),
                    }
                }
                other => input.events.push(other),
            }
        }
    });
    let Some(outdents) = outdents else { return false };
    let lines = shift_lines(text, start..end, outdents);
    let [start, end] = [lines.start, lines.end].map(|at| CCursor::new(text[..at].chars().count()));
    state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
    TextEdit::store_state(ui.ctx(), field, state);
    true
}

/// One level of indentation: that of the text's first indented line, or else two spaces.
fn unit(text: &str) -> &str {
    text.lines().map(indent_of).find(|it| !it.is_empty()).unwrap_or("  ")
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |it| it + 1)
}

/// The indentation of a line that is begun at a byte offset.
fn next_indent(text: &str, at: usize) -> String {
    let line = &text[line_start(text, at)..at];
    let words = format!(" {}", line.trim());
    let starts_function =
        words.ends_with(')') && (words.contains(" function") || words.contains("(function"));
    let opens = starts_function || OPENERS.iter().any(|it| words.ends_with(it));
    format!("{}{}", indent_of(line), if opens { unit(text) } else { "" })
}

/// Indents or outdents the lines that a selection touches, and returns their new range.
fn shift_lines(text: &mut String, selected: Range<usize>, outdents: bool) -> Range<usize> {
    let (start, unit) = (line_start(text, selected.start), unit(text));
    // A selection that ends at the start of a line has nothing of that line.
    let last = selected.end - usize::from(text[selected.clone()].ends_with('\n'));
    let end = text[last..].find('\n').map_or(text.len(), |at| last + at);
    let shift = |line: &str| match outdents {
        true => line[indent_of(line).len().min(unit.len())..].to_owned(),
        false if line.is_empty() => String::new(),
        false => format!("{unit}{line}"),
    };
    let lines = Vec::from_iter(text[start..end].split('\n').map(shift)).join("\n");
    text.replace_range(start..end, &lines);
    start..start + lines.len()
}
