//! A mask of layers as named ticks. The names are for people, so no game reads their file.

use super::{Edit, Field};
use crate::document::Command;
use crate::session::Session;
use scurry::PropertyKind;
use scurry_gui::egui::{
    Button, Checkbox, Popup, PopupCloseBehavior, ScrollArea, TextEdit, Ui, vec2,
};
use serde_json::Value;

/// Holds an object for each set of layers, from a layer's number to its name.
const NAMES: &str = "./layers.json";

/// The set of layers that a field is a mask of, if it is one.
pub fn set_of(field: &Field) -> Option<&'static str> {
    let set = match field.name.as_str() {
        "layers" | "mask" => "physics",
        "renderLayers" | "visibleLayers" => "render",
        _ => return None,
    };
    (field.kind == PropertyKind::Integer && field.help.contains("layer")).then_some(set)
}

pub fn ticks(
    ui: &mut Ui,
    name: &str,
    set: &str,
    value: &Value,
    session: &mut Session,
) -> Option<Edit> {
    let before = super::widgets::as_number(value) as u32;
    let root = session.files.optional_data_file(NAMES);
    let name_of = |bit: u32| {
        let given = session.tree().get(*root.as_ref().ok()?, &[set, &(bit + 1).to_string()]);
        given?.as_str().map(String::from)
    };
    let mut names = Vec::from_iter((0..u32::BITS).map(|bit| name_of(bit).unwrap_or_default()));
    let label = |(bit, name): (u32, &String)| {
        (before >> bit & 1 == 1)
            .then(|| if name.is_empty() { (bit + 1).to_string() } else { name.clone() })
    };
    let summary = match before {
        0 => "None".into(),
        u32::MAX => "All".into(),
        _ => Vec::from_iter((0..).zip(&names).filter_map(label)).join(", "),
    };
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    let button =
        ui.add_sized(size, Button::new(summary).right_text("…").truncate()).accessible_name(name);
    let mut mask = before;
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.horizontal(|ui| {
            for (words, whole) in [("All", u32::MAX), ("None", 0)] {
                mask = if ui.button(words).clicked() { whole } else { mask };
            }
        });
        root.as_ref()
            .err()
            .map(|error| ui.colored_label(ui.visuals().error_fg_color, error.to_string()));
        ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            for (bit, name) in (0..).zip(&mut names) {
                if ui.horizontal(|ui| tick(ui, bit, &mut mask, name)).inner
                    && let Ok(nut) = root
                {
                    let address = vec![set.into(), (bit + 1).to_string()];
                    let value = (!name.is_empty()).then(|| name.as_str().into());
                    session.apply("Name layer", Command::Set { nut, address, value });
                }
            }
        });
    });
    (mask != before).then(|| Edit::Set(mask.into()))
}

/// Shows one layer. Returns whether its name has been changed.
fn tick(ui: &mut Ui, bit: u32, mask: &mut u32, name: &mut String) -> bool {
    let (number, mut is_on) = (bit + 1, *mask >> bit & 1 == 1);
    let checkbox =
        ui.add(Checkbox::without_text(&mut is_on)).accessible_name(format!("Layer {number}"));
    *mask ^= u32::from(checkbox.changed()) << bit;
    let field =
        TextEdit::singleline(name).hint_text(format!("Layer {number}")).desired_width(140.0);
    ui.add(field).accessible_name(format!("Name of layer {number}")).changed()
}
