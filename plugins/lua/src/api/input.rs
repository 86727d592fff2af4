//! The Lua API for keys, the mouse, gamepads and actions.

use super::method;
use super::types::StringList;
use scurry::prelude::*;
use scurry::{Binding, Button, Control, Pad, WindowChange};

functions! { INPUT, cx = method;
    /// Whether a button is held: an action, or else a key such as "W", "MouseLeft" or "PadSouth".
    /// With a pad's number, it is a button of that pad alone.
    fn is_down(name: &str, pad: Option<f64>) -> bool { ask(cx.input(), name, pad, Input::is_down, Pad::is_down)? }
    /// Whether a button has just gone down.
    fn pressed(name: &str, pad: Option<f64>) -> bool { ask(cx.input(), name, pad, Input::pressed, Pad::pressed)? }
    /// Whether a button has just come up.
    fn released(name: &str, pad: Option<f64>) -> bool { ask(cx.input(), name, pad, Input::released, Pad::released)? }
    /// -1, 0 or 1, from a pair of buttons.
    fn axis(negative: &str, positive: &str) -> f32 {
        cx.input().axis(button(cx.input(), negative)?, button(cx.input(), positive)?)
    }
    /// The value of an action, or else of a gamepad axis such as "PadLeftX".
    fn value(name: &str, pad: Option<f64>) -> f32 { value(cx.input(), name, pad)? }
    /// Two actions or gamepad axes as the x and y of a direction, of a length of at most 1.
    fn direction(x: &str, y: &str, pad: Option<f64>) -> Vec3 {
        vec3(value(cx.input(), x, pad)?, value(cx.input(), y, pad)?, 0.0).clamp_length_max(1.0)
    }
    /// The numbers of the pads that are plugged in. The first pad is 0.
    fn pads() -> Vec<f64> { cx.input().pads().map(|(number, _)| number.into()).collect() }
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
    /// How many lines the wheel or the touchpad has just scrolled sideways.
    fn side_wheel() -> f32 { cx.input().side_wheel() }
    /// The pixels in a point of the display.
    fn scale_factor() -> f32 { cx.input().scale_factor() }
    /// Whether the player has just asked to close the window. See `keep_open`.
    fn close_requested() -> bool { cx.input().close_requested() }
    /// The names of all actions.
    fn actions() -> Vec<String> { cx.input().actions().map(|(name, _)| name.into()).collect() }
    /// An action's bindings, as `bind` takes them.
    fn bindings(action: &str) -> Vec<String> {
        let found = cx.input().actions().find(|(name, _)| *name == action);
        found.ok_or_else(|| format!("there is no action \"{action}\""))?.1.iter().copied().map(String::from).collect()
    }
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
    /// Refuses this frame's request to close the window.
    fn keep_open() { cx.for_write().keep_open() }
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

/// Asks about a button of any device, or of one pad.
fn ask<'a>(
    input: &Input,
    name: &'a str,
    pad: Option<f64>,
    of_any: fn(&Input, Button<'a>) -> bool,
    of_pad: fn(&Pad, PadButton) -> bool,
) -> Result<bool, String> {
    match (button(input, name)?, pad) {
        (button, None) => Ok(of_any(input, button)),
        (Button::Pad(button), Some(number)) => Ok(of_pad(pad_numbered(input, number), button)),
        _ => Err(format!("\"{name}\" is no button of a pad")),
    }
}

fn value(input: &Input, name: &str, pad: Option<f64>) -> Result<f32, String> {
    match (name.parse(), pad) {
        (_, None) if input.action_id(name).is_some() => Ok(input.value(name)),
        (Ok(Control::PadAxis(axis)), None) => Ok(input.pad_axis(axis)),
        (Ok(Control::PadAxis(axis)), Some(number)) => Ok(pad_numbered(input, number).axis(axis)),
        (_, None) => Err(format!("there is no action and no pad's axis \"{name}\"")),
        (_, Some(_)) => Err(format!("\"{name}\" is no axis of a pad")),
    }
}

/// A number that no pad has gives one that is not plugged in.
fn pad_numbered(input: &Input, number: f64) -> &Pad {
    input.pad(if number >= 0.0 { number as u8 } else { u8::MAX })
}
