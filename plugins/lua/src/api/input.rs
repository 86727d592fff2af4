//! The Lua API for keys, the mouse, gamepads and actions.

use super::method;
use super::types::StringList;
use scurry::prelude::*;
use scurry::{Binding, Button, Control, WindowChange};

functions! { INPUT, cx = method;
    /// Whether a button is held: an action, or else a key such as "W", "MouseLeft" or "PadSouth".
    fn is_down(name: &str) -> bool { cx.input().is_down(button(cx.input(), name)?) }
    /// Whether a button has just gone down.
    fn pressed(name: &str) -> bool { cx.input().pressed(button(cx.input(), name)?) }
    /// Whether a button has just come up.
    fn released(name: &str) -> bool { cx.input().released(button(cx.input(), name)?) }
    /// -1, 0 or 1, from a pair of buttons.
    fn axis(negative: &str, positive: &str) -> f32 {
        cx.input().axis(button(cx.input(), negative)?, button(cx.input(), positive)?)
    }
    /// The value of an action, or else of a gamepad axis such as "PadLeftX".
    fn value(name: &str) -> f32 { value(cx.input(), name)? }
    /// Two actions or gamepad axes as the x and y of a direction, of a length of at most 1.
    fn direction(x: &str, y: &str) -> Vec3 {
        vec3(value(cx.input(), x)?, value(cx.input(), y)?, 0.0).clamp_length_max(1.0)
    }
    /// The first control that the player has just pressed, as `bind` takes it.
    fn any_pressed() -> Option<String> { cx.input().any_pressed().map(String::from) }
    /// The text that has just been typed.
    fn text() -> String { cx.input().text().into() }
    /// How far the mouse has just moved, right and down.
    fn mouse_delta() -> Vec3 { cx.input().mouse_delta().extend(0.0) }
    /// The pixel that the cursor is at, unless it has left the window.
    fn cursor() -> Option<Vec3> { cx.input().cursor().map(|pixel| pixel.extend(0.0)) }
    /// How many lines the wheel has just turned, away from the player.
    fn wheel() -> f32 { cx.input().wheel() }
    /// The width and the height of the picture, in pixels.
    fn window_size() -> Vec3 { cx.input().window_size().as_vec2().extend(0.0) }
    /// Whether the window has the keyboard focus.
    fn has_focus() -> bool { cx.input().has_focus() }
}

functions! { CONTROLS, cx = method;
    /// Binds an action anew, or adds it. The bindings are as under "Actions" in options.json.
    fn bind(action: &str, bindings: StringList) {
        let bindings: Vec<Binding> = bindings.each().map(|text| text?.parse()).collect::<Result<_, _>>()?;
        cx.for_write().bind(action, &bindings)
    }
    /// Hides the mouse and locks it in the window, or unlocks it.
    fn set_mouse_locked(locked: bool) { cx.for_write().set_mouse_locked(locked) }
    /// Whether the mouse is locked in the window.
    fn is_mouse_locked() -> bool { cx.world().is_mouse_locked() }
    /// Fills the screen, or goes back to a window.
    fn set_fullscreen(on: bool) { cx.for_write().change_window(WindowChange::Fullscreen(on)) }
}

fn button<'a>(input: &Input, name: &'a str) -> Result<Button<'a>, String> {
    if input.action_id(name).is_some() {
        return Ok(Button::Action(name));
    }
    match name.parse().map_err(|cause| format!("{cause}, and no such action"))? {
        Control::Key(key) => Ok(key.into()),
        Control::PadButton(button) => Ok(button.into()),
        _ => Err(format!("\"{name}\" is an axis, and not a button")),
    }
}

fn value(input: &Input, name: &str) -> Result<f32, String> {
    if input.action_id(name).is_some() {
        return Ok(input.value(name));
    }
    match name.parse() {
        Ok(Control::PadAxis(axis)) => Ok(input.pad_axis(axis)),
        _ => Err(format!("there is no action and no pad's axis \"{name}\"")),
    }
}
