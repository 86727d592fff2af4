//! Actions: names for what the player means, each bound to any number of controls.

use super::button::Switch;
use super::{Binding, Control, Input, InputEvent, Pad, PadAxis};
use crate::base::error::{Error, ErrorKind, suggestion};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// An action goes down at the first value, and comes up below the second. The gap keeps a stick that
/// trembles from pressing it again and again.
const PRESS_AT: f32 = 0.5;
const RELEASE_BELOW: f32 = 0.4;

/// Names an action in an [`InputEvent::Action`]. [`Input::action_id`] gives one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionId(pub(super) u32);

#[derive(Clone, Debug, Default)]
pub(super) struct Action {
    pub name: String,
    pub bindings: Vec<Binding>,
    pub switch: Switch,
    /// What an event of its own holds it at.
    pub forced: f32,
}

/// An action is both a [`Button`](crate::Button) and an axis. To ask about one that does not exist is
/// an error, and reads as nothing.
impl Input {
    /// An action as an axis: its strongest positive binding and its strongest negative one together,
    /// plus any motion of the mouse or the wheel. It is down from 0.5 up.
    pub fn value(&self, action: &str) -> f32 {
        self.action(action).map_or(0.0, |action| self.weigh(action, Switch::is_down))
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

    /// The first key, button, stick or wheel that the player has just pressed, as a binding. This is
    /// what a menu waits for when it rebinds an action.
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
        let names: Vec<&str> = self.actions().map(|(name, _)| name).collect();
        Error::new(ErrorKind::UnknownAction, &[&name, &suggestion(name, names)])
    }

    pub(super) fn action(&self, name: &str) -> Option<&Action> {
        let action = self.actions.iter().find(|it| it.name == name);
        if action.is_none() {
            self.unknown_actions.lock().insert(name.into());
        }
        action
    }

    /// Actions are only ever added, so an id stays good.
    pub(super) fn bind(&mut self, name: &str, bindings: &[Binding]) {
        let index = self.action_id(name).map_or(self.actions.len(), |id| id.0 as usize);
        if index == self.actions.len() {
            self.actions.push(Action { name: name.into(), ..Action::default() });
        }
        self.actions[index].bindings = bindings.into();
        // The key that the player has chosen is still held, and is not a press of the action.
        let was_pressed = self.actions[index].switch.pressed;
        self.follow_actions();
        self.actions[index].switch.pressed = was_pressed;
    }

    /// Called after each event, so that a tap within a frame is not lost.
    pub(super) fn follow_actions(&mut self) {
        for index in 0..self.actions.len() {
            let value = self.weigh(&self.actions[index], |switch| switch.held);
            let switch = &mut self.actions[index].switch;
            switch.set(value >= if switch.held { RELEASE_BELOW } else { PRESS_AT });
        }
    }

    fn weigh(&self, action: &Action, counts: fn(Switch) -> bool) -> f32 {
        let (mut least, mut most, mut motion) =
            (action.forced.min(0.0), action.forced.max(0.0), 0.0);
        for &Binding { control, scale, pad } in &action.bindings {
            let pads: &[Pad] = pad.map_or(&self.pads, |pad| std::slice::from_ref(self.pad(pad)));
            let reading = match control {
                Control::Key(key) => counts(self.keys[key as usize]).into(),
                Control::PadButton(button) => {
                    pads.iter().any(|pad| counts(pad.buttons[button as usize])).into()
                }
                Control::PadAxis(axis) => furthest(pads, axis),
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

/// An axis of the pad on which it is furthest from rest.
pub(super) fn furthest(pads: &[Pad], axis: PadAxis) -> f32 {
    let values = pads.iter().filter(|pad| pad.connected).map(|pad| pad.axis(axis));
    values.fold(0.0, |best, value| if value.abs() > best.abs() { value } else { best })
}
