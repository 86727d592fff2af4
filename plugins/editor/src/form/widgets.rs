//! The widget for each plain kind of value. Each returns the edit that the user has made, if any.
//!
//! The widgets read values as leniently as the loader does, and showing a value never changes it.

use super::{Edit, Field};
use crate::document::one_line;
use crate::placement::{ANGLE_KEYS, json_number, rounded};
use scurry::PropertyKind;
use scurry::files::{Document, same_name};
use scurry::glam::Vec3;
use scurry_gui::egui::{self, Color32, ComboBox, DragValue, Response, TextEdit, Ui, vec2};
use serde_json::Value;

pub const AXIS_COLORS: [Color32; 3] = [
    Color32::from_rgb(235, 85, 85),
    Color32::from_rgb(125, 205, 70),
    Color32::from_rgb(80, 145, 250),
];

pub fn plain(ui: &mut Ui, field: &Field, value: &Value) -> Option<Edit> {
    match field.kind {
        PropertyKind::Bool => flag(ui, &field.name, value).map(Edit::Set),
        PropertyKind::Integer | PropertyKind::Number => {
            let mut number = as_number(value);
            let response = drag(ui, field, &mut number, ui.available_width(), value.is_null());
            response.accessible_name(&field.name);
            (number != as_number(value)).then(|| Edit::Set(json_number(number)))
        }
        PropertyKind::Text if !field.choices.is_empty() => {
            let words = Vec::from_iter(field.choices.iter().map(String::as_str));
            let value = if value == "" { &Value::Null } else { value };
            choice(ui, &field.name, &words, value).map(Edit::Set)
        }
        PropertyKind::Text => text(ui, &field.name, value.as_str().unwrap_or_default()),
        PropertyKind::Vec2 => vector(ui, field, value, 2),
        PropertyKind::Vec3 => vector(ui, field, value, 3),
        PropertyKind::Color => color(ui, field, value),
        // A variant with contents is an object.
        PropertyKind::Choice(words) if !value.is_object() => {
            choice(ui, &field.name, words, value).map(Edit::Set)
        }
        _ => match value.as_array() {
            Some(flags) if flags.len() == 3 && flags.iter().all(Value::is_boolean) => {
                axis_flags(ui, &field.name, flags)
            }
            _ => json(ui, &field.name, value),
        },
    }
}

pub fn as_number(value: &Value) -> f64 {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|it| it.is_finite()).unwrap_or_default()
}

/// A text that is refused stays in the field while that is focused, since it may be the start of
/// one that is accepted.
fn text(ui: &mut Ui, name: &str, value: &str) -> Option<Edit> {
    let id = ui.make_persistent_id(name);
    let draft: Option<[String; 2]> =
        ui.memory(|it| it.has_focus(id).then(|| it.data.get_temp(id)).flatten());
    let mut text = draft.filter(|[_, over]| over == value).map_or(value.into(), |[it, _]| it);
    let edit = match text.contains('\n') {
        true => TextEdit::multiline(&mut text).desired_rows(1),
        false => TextEdit::singleline(&mut text),
    };
    let response = ui.add(edit.id(id).desired_width(f32::INFINITY)).accessible_name(name);
    ui.data_mut(|data| data.insert_temp(id, [text.clone(), value.into()]));
    response.changed().then(|| Edit::Set(text.into()))
}

fn flag(ui: &mut Ui, name: &str, value: &Value) -> Option<Value> {
    let mut is_on =
        *value == true || value.as_str().is_some_and(|it| it.eq_ignore_ascii_case("true"));
    let checkbox = ui.add(egui::Checkbox::without_text(&mut is_on)).accessible_name(name);
    checkbox.changed().then_some(is_on.into())
}

fn axis_flags(ui: &mut Ui, name: &str, flags: &[Value]) -> Option<Edit> {
    let mut edit = None;
    for (index, (value, axis)) in flags.iter().zip(["x", "y", "z"]).enumerate() {
        ui.weak(axis);
        if let Some(value) = flag(ui, &format!("{name} {axis}"), value) {
            edit = Some(Edit::Component { index, count: flags.len(), value });
        }
    }
    edit
}

fn drag(ui: &mut Ui, field: &Field, number: &mut f64, width: f32, is_unset: bool) -> Response {
    let (least, most) = field.range.clone().map_or((f64::MIN, f64::MAX), |it| it.into_inner());
    let is_whole = field.kind == PropertyKind::Integer || field.default[0].is_u64();
    let is_short = most - least <= 10.0;
    let (speed, suffix) = match field.name.as_str() {
        _ if is_whole => (0.2, ""),
        name if ANGLE_KEYS.contains(&name) => (0.5, "°"),
        _ if is_short => ((most - least) / 200.0, ""),
        _ => ((number.abs() / 200.0).max(0.02), ""),
    };
    let share = ((*number - least) / (most - least)) as f32;
    let spell = move |number: f64, _| match format!("{number:.4}")
        .trim_end_matches('0')
        .trim_end_matches('.')
    {
        _ if is_unset => "unset".into(),
        "0" | "-0" if number.abs() > 1e-9 => format!("{number:e}"),
        "-0" => "0".into(),
        short => String::from(short),
    };
    let before = *number;
    let widget = DragValue::new(number).speed(speed).suffix(suffix).custom_formatter(spell);
    let widget = widget.range(least..=most).clamp_existing_to_range(false).clip_text(true);
    let size = vec2(width, ui.spacing().interact_size.y);
    ui.spacing_mut().interact_size.x = width;
    let response = ui.add_sized(size, if is_whole { widget.max_decimals(0) } else { widget });
    // On losing focus a field parses its own rounded text, which must not change the value.
    if response.lost_focus() && !is_unset && spell(*number, 0..=0) == spell(before, 0..=0) {
        *number = before;
    }
    if is_short {
        underline(ui, &response, share.clamp(0.0, 1.0), ui.visuals().selection.bg_fill);
    }
    response
}

fn underline(ui: &Ui, widget: &Response, share: f32, color: Color32) {
    let rect = widget.rect.shrink2(vec2(2.0, 0.0));
    let end = rect.left() + rect.width() * share;
    ui.painter().hline(rect.left()..=end, rect.bottom() - 1.0, (2.0, color));
}

/// Angles are shown in degrees. A number that is not touched stays exactly as it is.
fn vector(ui: &mut Ui, field: &Field, value: &Value, count: usize) -> Option<Edit> {
    let unit = if ANGLE_KEYS.contains(&&*field.name) { 1_f64.to_degrees() } else { 1.0 };
    ui.spacing_mut().item_spacing.x = 2.0;
    let width =
        ((ui.available_width() - 2.0 * (count - 1) as f32) / count as f32).floor().max(16.0);
    let mut edit = None;
    for (index, (axis, color)) in ["x", "y", "z"].iter().zip(AXIS_COLORS).enumerate().take(count) {
        let mut number = as_number(&value[index]) * unit;
        if unit != 1.0 {
            number = (number * 100.0).round() / 100.0;
        }
        let before = number;
        let response = drag(ui, field, &mut number, width, false);
        underline(ui, &response, 1.0, color.gamma_multiply(0.5));
        response.accessible_name(format!("{} {axis}", field.name));
        if number != before {
            let value = json_number((number / unit * 1e7).round() / 1e7);
            edit = Some(Edit::Component { index, count, value });
        }
    }
    edit
}

fn color(ui: &mut Ui, field: &Field, value: &Value) -> Option<Edit> {
    let channel = |at| (as_number(&value[at]).clamp(0.0, 1.0) * 255.0).round() as u8;
    let mut bytes = [0, 1, 2].map(channel);
    ui.spacing_mut().interact_size.x = 28.0;
    let is_picked = ui.color_edit_button_srgb(&mut bytes).accessible_name(&field.name).changed();
    let typed = vector(ui, &Field { range: Some(0.0..=f64::INFINITY), ..field.clone() }, value, 3);
    is_picked.then(|| Edit::Set(rounded(Vec3::from(bytes.map(f32::from)) / 255.0, 3))).or(typed)
}

pub fn choice(ui: &mut Ui, name: &str, words: &[&str], value: &Value) -> Option<Value> {
    let now = value.as_str().unwrap_or("unset");
    let list = ComboBox::from_id_salt(name).selected_text(now).width(ui.available_width());
    let shown = list.truncate().height(400.0).show_ui(ui, |ui| {
        let clicked =
            words.iter().filter(|word| ui.selectable_label(same_name(word, now), **word).clicked());
        clicked.last().map(|word| Value::from(*word))
    });
    shown.response.accessible_name(name);
    shown.inner.flatten()
}

/// Edits a value as JSON. The draft is kept while focused, and applies whenever it parses.
fn json(ui: &mut Ui, name: &str, value: &Value) -> Option<Edit> {
    let id = ui.make_persistent_id(name);
    let draft = ui.memory(|it| it.has_focus(id).then(|| it.data.get_temp(id)).flatten());
    let mut text =
        draft.unwrap_or_else(|| if value.is_null() { String::new() } else { one_line(value) });
    let color = (!text.is_empty() && parse(&text).is_none()).then(|| ui.visuals().error_fg_color);
    let edit = TextEdit::multiline(&mut text).id(id).font(egui::TextStyle::Monospace);
    let edit = edit.desired_rows(1).desired_width(f32::INFINITY).hint_text("JSON");
    let is_changed = ui.add(edit.text_color_opt(color)).accessible_name(name).changed();
    let new = is_changed.then(|| parse(&text)).flatten();
    ui.data_mut(|data| data.insert_temp(id, text));
    new.map(|after| Edit::Retype { before: value.clone(), after })
}

fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(&Document::parse("", text.as_bytes()).ok()?.root().to_text()).ok()
}
