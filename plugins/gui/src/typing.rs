//! A text field while it has the caret.
//!
//! Only then is it an egui widget. Otherwise egui's own focus would answer to Tab and the arrows,
//! against the menu's selection.

use crate::drawing::{color, text_rect};
use crate::font::widget_family;
use crate::gestures::Gesture;
use crate::layout::{Control, Item, font_size};
use crate::theme::Theme;
use crate::widgets::TextFieldNut;
use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Event, FontId, Frame, Id, Key, TextEdit, Ui, UiBuilder};

/// What a pad's up and down step a letter through.
const PAD_LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789 -_.";

/// `is_new` is set in the first frame in which the field has the caret.
pub(crate) fn edit(
    item: &Item<'_>,
    control: &Control<'_>,
    field: &TextFieldNut,
    id: Id,
    is_new: bool,
    theme: &Theme,
    ui: &mut Ui,
) -> Vec<Gesture> {
    let (mut text, most) = (field.text.clone(), field.max_length as usize);
    if spell_with_pad(&mut text, most, ui) || is_new {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(text.chars().count()))));
        state.store(ui.ctx(), id);
    }
    if is_new {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let rect = text_rect(control.value_rect(item.rect));
    let mut inner = ui.new_child(UiBuilder::new().scope_id(id.with("around")).max_rect(rect));
    inner.set_clip_rect(item.clip.intersect(rect.expand(2.0)));
    let visuals = inner.visuals_mut();
    visuals.selection.bg_fill = color(theme.accent_color, 0.5);
    visuals.text_cursor.stroke.color = color(theme.text_color, 1.0);
    let editor = TextEdit::singleline(&mut text)
        .id(id)
        .font(FontId::new(font_size(control.row.text_size), widget_family()))
        .text_color(color(theme.text_color, 1.0))
        .frame(Frame::NONE)
        .desired_width(rect.width())
        .min_size(rect.size())
        .align(Align2::LEFT_CENTER)
        .char_limit(most);
    let is_over = !inner.add(editor).has_focus();
    let typed = (text != field.text).then_some(Gesture::Type(text));
    typed.into_iter().chain(is_over.then_some(Gesture::Finish)).collect()
}

/// As in an arcade: up and down change the last letter, right adds one, and left takes one away.
/// Returns whether the pad has done any of that. Its keys are those that have no place on a keyboard.
fn spell_with_pad(text: &mut String, most: usize, ui: &Ui) -> bool {
    let is_pad_arrow = |event: &mut Event| matches!(event, Event::Key { key, physical_key: None, .. } if *key != Key::Enter);
    let arrows = ui.input_mut(|input| Vec::from_iter(input.events.extract_if(.., is_pad_arrow)));
    let letters = PAD_LETTERS.as_bytes();
    for event in &arrows {
        let Event::Key { key, pressed: true, .. } = event else { continue };
        match key {
            Key::ArrowLeft => _ = text.pop(),
            Key::ArrowRight => text.extend((text.chars().count() < most).then_some('A')),
            _ => {
                let step = if *key == Key::ArrowUp { letters.len() - 1 } else { 1 };
                let next =
                    text.pop().and_then(|last| PAD_LETTERS.find(last)).map_or(0, |at| at + step);
                text.push(letters[next % letters.len()].into());
            }
        }
    }
    !arrows.is_empty()
}
