//! The text editor's search bar.

use crate::menus::focus_all;
use scurry_gui::egui::text::CCursor;
use scurry_gui::egui::{Galley, Id, Key, Pos2, TextEdit, Ui, vec2};
use std::ops::Range;

/// Later matches are not found, since each costs time in every frame.
const MAX_MATCHES: usize = 1000;

#[derive(Default)]
pub struct Find {
    is_open: bool,
    words: String,
    /// Each match's range of characters.
    matches: Vec<Range<usize>>,
    /// The index of the current match, and whether it has yet to be scrolled into view.
    current: usize,
    is_unseen: bool,
}

impl Find {
    /// Shows the bar once Ctrl+F has opened it. Enter goes to the next match, Shift+Enter to the
    /// one before, and Escape back to the field `source`, with the match selected.
    pub fn show(&mut self, ui: &mut Ui, source: Id, text: &str) {
        let (field, modifiers) = (Id::unique("find"), ui.input(|it| it.modifiers));
        if modifiers.command_only() && ui.input(|it| it.key_pressed(Key::F)) {
            self.is_open = true;
            focus_all(ui, field, 0..self.words.chars().count());
        }
        self.matches.clear();
        ui.push_id("find bar", |ui| {
            self.is_open.then(|| ui.horizontal(|ui| self.bar(ui, field, source, text)))
        });
    }

    fn bar(&mut self, ui: &mut Ui, field: Id, source: Id, text: &str) {
        let edit =
            TextEdit::singleline(&mut self.words).id(field).hint_text("Find").return_key(None);
        let response = ui.add(edit.desired_width(200.0)).accessible_name("Find");
        self.matches = matches(text, &self.words);
        let count = self.matches.len().max(1);
        let is_pressed = |key| {
            (response.has_focus() || response.lost_focus()) && ui.input(|it| it.key_pressed(key))
        };
        let (is_entered, is_escaped) = (is_pressed(Key::Enter), is_pressed(Key::Escape));
        let step = if ui.input(|it| it.modifiers.shift) { count - 1 } else { 1 };
        self.current = if response.changed() {
            0
        } else {
            (self.current + usize::from(is_entered) * step) % count
        };
        self.is_unseen |= response.changed() || is_entered;
        ui.weak(format!("{} of {}", self.matches.len().min(self.current + 1), self.matches.len()));
        if ui.small_button("×").accessible_name("Close the search").clicked() || is_escaped {
            self.is_open = false;
            match self.matches.get(self.current) {
                Some(found) => focus_all(ui, source, found.clone()),
                None => ui.memory_mut(|it| it.request_focus(source)),
            }
        }
    }

    /// Marks the matches in the laid out text, and brings the current one into view.
    pub fn mark(&mut self, ui: &Ui, galley: &Galley, origin: Pos2) {
        for (at, found) in self.matches.iter().enumerate() {
            let [start, end] =
                [found.start, found.end].map(|it| galley.pos_from_cursor(CCursor::new(it)));
            let rect = start.union(end).translate(origin.to_vec2());
            let strength = if at == self.current { 0.45 } else { 0.18 };
            ui.painter().rect_filled(
                rect,
                2.0,
                ui.visuals().warn_fg_color.gamma_multiply(strength),
            );
            if at == self.current && std::mem::take(&mut self.is_unseen) {
                // With as much of the start of its line as fits, and a line above and below.
                let left = (rect.right() - ui.clip_rect().width() * 0.9).max(ui.max_rect().left());
                ui.scroll_to_rect(rect.with_min_x(left).expand2(vec2(0.0, rect.height())), None);
            }
        }
    }
}

/// The ranges of characters at which a text has these words, in either case of ASCII letters.
fn matches(text: &str, words: &str) -> Vec<Range<usize>> {
    let (text, words) = (text.to_ascii_lowercase(), words.to_ascii_lowercase());
    let (mut counted, mut characters, length) = (0, 0, words.chars().count());
    let range = |(at, _)| {
        characters += text[std::mem::replace(&mut counted, at)..at].chars().count();
        characters..characters + length
    };
    text.match_indices(&words).take(if length == 0 { 0 } else { MAX_MATCHES }).map(range).collect()
}
