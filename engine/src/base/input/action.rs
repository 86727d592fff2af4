//! Actions: names for what the player means, each bound to any number of controls.

use super::button::ButtonBits;
use super::{Binding, Control, Input, InputEvent, Pad, PadAxis};
use crate::base::{Error, ErrorKind, suggestion};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// An action is pressed at `PRESS_AT` and released below `RELEASE_BELOW`. The hysteresis keeps a
/// trembling stick from pressing it again and again.
const PRESS_AT: f32 = 0.5;
const RELEASE_BELOW: f32 = 0.4;

/// Names an action in an [`InputEvent::Action`]. [`Input::action_id`] gives one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionId(pub(super) u32);

#[derive(Clone, Debug, Default)]
pub(super) struct Action {
    pub name: String,
    pub bindings: Vec<Binding>,
    pub bits: ButtonBits,
    /// The value set by the latest [`InputEvent::Action`], which counts as one more binding.
    pub injected: f32,
}

/// An action is both a [`Button`](crate::Button) and an axis. Querying an unknown action reports an
/// error, and reads as up and 0.
impl Input {
    /// An action as an axis: its strongest positive binding and its strongest negative one
    /// together, plus any motion of the mouse or the wheel. It is down from 0.5 up.
    pub fn value(&self, action: &str) -> f32 {
        self.action(action).map_or(0.0, |action| self.evaluate(action, ButtonBits::is_down))
    }

    /// Two actions as a direction, of a length of at most 1, so that a diagonal is no faster.
    pub fn direction(&self, x: &str, y: &str) -> Vec2 {
        Vec2::new(self.value(x), self.value(y)).clamp_length_max(1.0)
    }

    /// Every action, with what it is bound to.
    pub fn actions(&self) -> impl Iterator<Item = (&str, &[Binding])> {
        self.actions.iter().map(|action| (action.name.as_str(), &action.bindings[..]))
    }

    /// The id of the action with this name, if there is one.
    pub fn action_id(&self, name: &str) -> Option<ActionId> {
        (0..).zip(&self.actions).find(|(_, it)| it.name == name).map(|(id, _)| ActionId(id))
    }

    /// The first key, button, stick or wheel that the player has just pressed, as a binding. This
    /// is what a menu waits for when it rebinds an action.
    pub fn any_pressed(&self) -> Option<Binding> {
        let toward = |control, value: f32| {
            (value.abs() >= PRESS_AT).then(|| Binding::from(control).times(value.signum()))
        };
        self.events().iter().find_map(|event| match *event {
            InputEvent::Press(key) => Some(key.into()),
            InputEvent::PadPress(_, button) => Some(button.into()),
            InputEvent::PadAxis(_, axis, value) => toward(Control::PadAxis(axis), value),
            InputEvent::Wheel(lines) => toward(Control::Wheel, lines),
            _ => None,
        })
    }

    pub(crate) fn no_action(&self, name: &str) -> Error {
        let names = self.actions().map(|(name, _)| name);
        Error::new(ErrorKind::UnknownAction, &[&name, &suggestion(name, names)])
    }

    pub(super) fn action(&self, name: &str) -> Option<&Action> {
        let action = self.actions.iter().find(|it| it.name == name);
        if action.is_none() {
            self.unknown_actions.lock().insert(name.into());
        }
        action
    }

    /// Rebinds or adds an action. Actions are never removed, so an [`ActionId`] stays valid.
    pub(super) fn bind(&mut self, name: &str, bindings: &[Binding]) {
        let index = self.action_id(name).map_or(self.actions.len(), |id| id.0 as usize);
        if index == self.actions.len() {
            self.actions.push(Action { name: name.into(), ..Action::default() });
        }
        self.actions[index].bindings = bindings.into();
        // After a rebinding menu, the chosen key is still held. It must not press the action.
        let was_pressed = self.actions[index].bits.pressed;
        self.update_actions();
        self.actions[index].bits.pressed = was_pressed;
    }

    /// Updates each action's button state. Runs after every event, so no tap in a frame is lost.
    pub(super) fn update_actions(&mut self) {
        for index in 0..self.actions.len() {
            let value = self.evaluate(&self.actions[index], |bits| bits.held);
            let bits = &mut self.actions[index].bits;
            bits.set(value >= if bits.held { RELEASE_BELOW } else { PRESS_AT });
        }
    }

    fn evaluate(&self, action: &Action, counts: fn(ButtonBits) -> bool) -> f32 {
        let (mut least, mut most, mut motion) =
            (action.injected.min(0.0), action.injected.max(0.0), 0.0);
        for &Binding { control, scale, pad } in &action.bindings {
            let pads: &[Pad] = pad.map_or(&self.pads, |pad| std::slice::from_ref(self.pad(pad)));
            let reading = match control {
                Control::Key(key) => counts(self.keys[key as usize]).into(),
                Control::PadButton(button) => {
                    pads.iter().any(|pad| counts(pad.buttons[button as usize])).into()
                }
                Control::PadAxis(axis) => strongest_axis(pads, axis),
                Control::MouseX => self.mouse_delta().x,
                Control::MouseY => self.mouse_delta().y,
                Control::Wheel => self.wheel(),
            };
            if control.is_motion() {
                motion += reading * scale;
            } else {
                (least, most) = (least.min(reading * scale), most.max(reading * scale));
            }
        }
        least + most + motion
    }
}

/// The value of an axis on whichever pad deflects it furthest.
pub(super) fn strongest_axis(pads: &[Pad], axis: PadAxis) -> f32 {
    let values = pads.iter().filter(|pad| pad.connected).map(|pad| pad.axis(axis));
    values.fold(0.0, |best, value| if value.abs() > best.abs() { value } else { best })
}
