//! The option `"Actions"` as a form: a row of bindings for each action.

use super::Edit;
use crate::document::Properties;
use scurry::{Binding, World};
use scurry_gui::egui::{Id, Key, Modifiers, TextEdit, Ui};
use serde_json::Value;

pub const OPTION: &str = "Actions";

/// Shows the actions in the file, and those that the game's code has given defaults.
pub fn edit(ui: &mut Ui, value: &Value, world: &World) -> Option<Edit> {
    let before = value.as_object().cloned().unwrap_or_default();
    let mut actions = before.clone();
    for (name, bindings) in &before {
        let mut bindings = bindings.as_array().cloned().unwrap_or_default();
        let original = bindings.clone();
        if !ui.push_id(name, |ui| row(ui, name, &mut bindings, world)).inner {
            actions.shift_remove(name);
        } else if bindings != original {
            actions[name] = bindings.into();
        }
    }
    for (name, bindings) in
        world.raw_input().actions().filter(|(name, _)| !before.contains_key(*name))
    {
        if ui.button(format!("Rebind {name}")).clicked() {
            actions.insert(name.into(), serde_json::to_value(bindings).unwrap_or_default());
        }
    }
    let new = entered(ui, "New action", "New action", |name| !before.contains_key(name));
    actions.extend(new.map(|name| (name, Value::Array(Vec::new()))));
    let edit = |actions: Properties| {
        if actions.is_empty() { Edit::Reset } else { Edit::Set(actions.into()) }
    };
    (actions != before).then(|| edit(actions))
}

/// Shows one action. Returns false if it is to be removed.
fn row(ui: &mut Ui, name: &str, bindings: &mut Vec<Value>, world: &World) -> bool {
    let row = |ui: &mut Ui| {
        let is_kept = !ui.small_button("×").accessible_name(format!("Remove {name}")).clicked();
        ui.strong(name);
        bindings.retain(|binding| {
            let words = binding.as_str().unwrap_or("?");
            let button = ui.button(format!("{words} ×")).on_hover_text("Unbind");
            !button.accessible_name(format!("Unbind {words} from {name}")).clicked()
        });
        let is_binding = |text: &str| serde_json::from_value::<Binding>(text.into()).is_ok();
        let typed =
            entered(ui, &format!("Binding for {name}"), "-S, MouseX", is_binding).map(Value::from);
        let new = typed.or(listen(ui, name, world));
        bindings.extend(new.filter(|it| !bindings.contains(it)));
        is_kept
    };
    ui.horizontal_wrapped(row).inner
}

/// A button that waits for a key, a button or a stick, and returns its binding.
fn listen(ui: &mut Ui, name: &str, world: &World) -> Option<Value> {
    let is_listening = listener(ui).is_some_and(|it| it == name);
    let pressed = world.raw_input().any_pressed().filter(|_| is_listening);
    let button = ui.push_id("listen", |ui| {
        ui.selectable_label(is_listening, if is_listening { "Press it…" } else { "Press" })
    });
    let is_clicked = button.inner.accessible_name(format!("Listen for {name}")).clicked();
    if (is_listening || is_clicked) && pressed.is_none() {
        let pass = ui.ctx().cumulative_pass_nr();
        ui.data_mut(|it| it.insert_temp(Id::unique("listener"), (name.to_owned(), pass)));
    }
    serde_json::to_value(pressed?).ok()
}

/// The action whose button was waiting for a key in the last frame. That key is no shortcut.
pub fn listener(ui: &Ui) -> Option<String> {
    let (name, pass): (String, u64) = ui.data(|it| it.get_temp(Id::unique("listener")))?;
    (pass + 1 >= ui.ctx().cumulative_pass_nr()).then_some(name)
}

/// A field that gives up its text on Enter, if that `is_valid`.
fn entered(ui: &mut Ui, name: &str, hint: &str, is_valid: impl Fn(&str) -> bool) -> Option<String> {
    let id = ui.make_persistent_id(name);
    let mut text: String = ui.data(|it| it.get_temp(id)).unwrap_or_default();
    let is_sound = !text.trim().is_empty() && is_valid(text.trim());
    let is_entered = is_sound
        && ui.memory(|it| it.has_focus(id))
        && ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Enter));
    let taken = is_entered.then(|| std::mem::take(&mut text).trim().into());
    let color = (!is_sound).then(|| ui.visuals().error_fg_color);
    let field = TextEdit::singleline(&mut text).id(id).hint_text(hint).text_color_opt(color);
    ui.add(field.desired_width(84.0)).accessible_name(name);
    ui.data_mut(|it| it.insert_temp(id, text));
    taken
}
