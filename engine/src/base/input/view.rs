//! [`Input`]: the state that results from applying a list of events.

use super::action::{Action, strongest_axis};
use super::button::ButtonBits;
use super::{Button, ButtonState, InputEvent, Key, Modifiers, Pad, PadAxis};
use glam::{UVec2, Vec2};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The state of the keyboard, the mouse, the pads and the actions.
///
/// "Just" means since the last frame, or in `fixed_update` since the last fixed step. So each of
/// the two sees a press exactly once, however many steps a frame holds.
///
/// ```
/// # use scurry::prelude::*;
/// fn wants_to_jump(input: &Input) -> bool {
///     input.pressed(Key::Space) || input.pressed(PadButton::South) || input.pressed("jump")
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Input {
    pub(super) keys: [ButtonBits; Key::COUNT],
    /// The extra last pad is never plugged in, and stands for every pad number that is too high.
    pub(super) pads: [Pad; Pad::MOST as usize + 1],
    pub(super) actions: Vec<Action>,
    /// Unknown actions that hooks have queried. Sorted, so that threads cannot reorder the errors.
    pub(super) unknown_actions: Arc<Mutex<BTreeSet<String>>>,
    events: Vec<InputEvent>,
    /// Each newly pressed key other than a modifier, with the modifiers held at that moment.
    chords: Vec<(Key, Modifiers)>,
    text: String,
    mouse_delta: Vec2,
    pub(super) cursor: Option<Vec2>,
    wheel: Vec2,
    window_size: UVec2,
    scale_factor: f32,
    focused: bool,
}

impl Input {
    pub(super) fn new(window_size: UVec2) -> Self {
        Self {
            keys: [ButtonBits::default(); Key::COUNT],
            pads: Default::default(),
            actions: Vec::new(),
            unknown_actions: Arc::default(),
            events: Vec::new(),
            chords: Vec::new(),
            text: String::new(),
            mouse_delta: Vec2::ZERO,
            cursor: None,
            wheel: Vec2::ZERO,
            window_size,
            scale_factor: 1.0,
            focused: true,
        }
    }

    /// The button's state. One that was tapped within a frame is `Pressed`.
    pub fn state<'a>(&self, button: impl Into<Button<'a>>) -> ButtonState {
        self.bits(button.into()).state()
    }

    /// Whether the button is held, or has just been tapped.
    pub fn is_down<'a>(&self, button: impl Into<Button<'a>>) -> bool {
        self.bits(button.into()).is_down()
    }

    /// Whether the button has just gone down.
    pub fn pressed<'a>(&self, button: impl Into<Button<'a>>) -> bool {
        self.bits(button.into()).pressed
    }

    /// Whether the button has just come up.
    pub fn released<'a>(&self, button: impl Into<Button<'a>>) -> bool {
        self.bits(button.into()).released
    }

    /// -1, 0 or 1, from a pair of buttons.
    pub fn axis<'a, B: Into<Button<'a>>>(&self, negative: B, positive: B) -> f32 {
        f32::from(self.is_down(positive)) - f32::from(self.is_down(negative))
    }

    /// Whether a key or a mouse button has just gone down while exactly these modifiers were held.
    /// Other key events in the same frame do not affect the answer.
    ///
    /// ```
    /// # use scurry::{Modifiers, prelude::*};
    /// fn wants_to_save(input: &Input) -> bool {
    ///     input.pressed_with(Key::S, Modifiers { control: true, ..Modifiers::default() })
    /// }
    /// ```
    pub fn pressed_with(&self, key: Key, modifiers: Modifiers) -> bool {
        self.chords.contains(&(key, modifiers))
    }

    /// The modifier keys that were held with the latest key or mouse button that has just gone
    /// down. If none has gone down, these are the modifiers that are held or have just been tapped.
    pub fn modifiers(&self) -> Modifiers {
        let latest = self.chords.last().map(|&(_, modifiers)| modifiers);
        latest.unwrap_or_else(|| self.modifiers_where(ButtonBits::is_down))
    }

    fn modifiers_where(&self, counts: fn(ButtonBits) -> bool) -> Modifiers {
        let either =
            |left, right| [left, right].into_iter().any(|key| counts(self.keys[key as usize]));
        Modifiers {
            shift: either(Key::LeftShift, Key::RightShift),
            control: either(Key::LeftControl, Key::RightControl),
            alt: either(Key::LeftAlt, Key::RightAlt),
            super_key: either(Key::LeftSuper, Key::RightSuper),
        }
    }

    /// The text just typed, with repeats. Enter, Backspace and the like are keys, and not text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How far the mouse has just moved, right and down. This also works while it is locked.
    pub fn mouse_delta(&self) -> Vec2 {
        self.mouse_delta
    }

    /// The pixel that the cursor is at, from the top left, unless it has left the window or a GUI
    /// has [captured](crate::Capture::POINTER) it.
    pub fn cursor(&self) -> Option<Vec2> {
        self.cursor
    }

    /// How many lines the wheel has just turned, away from the player.
    pub fn wheel(&self) -> f32 {
        self.wheel.y
    }

    /// How many lines the wheel has just scrolled sideways, so that the content moves right.
    pub fn side_wheel(&self) -> f32 {
        self.wheel.x
    }

    /// The pad with this number. A pad that is plugged in takes the lowest one that is free.
    pub fn pad(&self, number: u8) -> &Pad {
        &self.pads[usize::from(number.min(Pad::MOST))]
    }

    /// The pads that are plugged in, with their numbers.
    pub fn pads(&self) -> impl Iterator<Item = (u8, &Pad)> {
        (0..Pad::MOST).zip(&self.pads).filter(|(_, pad)| pad.is_connected())
    }

    /// An axis of whichever pad has it furthest from rest.
    pub fn pad_axis(&self, axis: PadAxis) -> f32 {
        strongest_axis(&self.pads, axis)
    }

    /// The size of the picture in pixels.
    pub fn window_size(&self) -> UVec2 {
        self.window_size
    }

    /// The display's pixels to a point: 1 on most, and more on a dense one.
    pub fn scale_factor(&self) -> f32 {
        self.scale_factor
    }

    /// Whether the window has the keyboard focus. Always true in a headless run, unless scripted.
    pub fn has_focus(&self) -> bool {
        self.focused
    }

    /// Whether the player has just asked to close the window. The game then ends after this frame,
    /// unless it calls [`keep_open`](crate::World::keep_open).
    pub fn close_requested(&self) -> bool {
        self.events.contains(&InputEvent::CloseRequested)
    }

    /// All that has just happened, in order.
    pub fn events(&self) -> &[InputEvent] {
        &self.events
    }

    /// Applies one event, which must be [valid](InputEvent::is_valid).
    pub(super) fn apply(&mut self, event: InputEvent) {
        let pad = |number: u8| -> usize { number.into() };
        match event {
            InputEvent::Press(key) => {
                if !key.is_modifier() && !self.keys[key as usize].held {
                    self.chords.push((key, self.modifiers_where(|bits| bits.held)));
                }
                self.keys[key as usize].set(true);
            }
            InputEvent::Release(key) => self.keys[key as usize].set(false),
            InputEvent::Text(character) => self.text.push(character),
            InputEvent::Mouse(delta) => self.mouse_delta += delta,
            InputEvent::Cursor(position) => self.cursor = Some(position),
            InputEvent::CursorLeft => self.cursor = None,
            InputEvent::Wheel(lines) => self.wheel.y += lines,
            InputEvent::SideWheel(lines) => self.wheel.x += lines,
            InputEvent::FocusGained => self.focused = true,
            InputEvent::FocusLost => {
                self.focused = false;
                self.keys.iter_mut().for_each(|key| key.set(false));
            }
            InputEvent::Resize(size) => self.window_size = size,
            InputEvent::Scale(factor) => self.scale_factor = factor,
            InputEvent::PadConnected(at) => self.pads[pad(at)].connected = true,
            InputEvent::PadDisconnected(at) => self.pads[pad(at)].unplug(),
            InputEvent::PadPress(at, button) => self.pads[pad(at)].set_button(button, true),
            InputEvent::PadRelease(at, button) => self.pads[pad(at)].set_button(button, false),
            InputEvent::PadAxis(at, axis, value) => self.pads[pad(at)].set_axis(axis, value),
            InputEvent::Action(id, value) => {
                if let Some(action) = self.actions.get_mut(id.0 as usize) {
                    action.injected = value;
                }
            }
            InputEvent::Repeat(_) | InputEvent::CloseRequested => {}
            InputEvent::Clipboard(_) | InputEvent::Compose(_) => {}
        }
        self.events.push(event);
        self.update_actions();
    }

    /// Clears presses, releases, motion, text and events, once the hooks have seen them.
    pub(super) fn consume(&mut self) {
        self.actions.iter_mut().for_each(|action| action.bits.consume());
        if self.events.is_empty() {
            return;
        }
        let buttons = self.pads.iter_mut().flat_map(|pad| &mut pad.buttons);
        buttons.chain(&mut self.keys).for_each(ButtonBits::consume);
        (self.mouse_delta, self.wheel) = (Vec2::ZERO, Vec2::ZERO);
        self.events.clear();
        self.chords.clear();
        self.text.clear();
        // An action that the wheel has pressed comes up again.
        self.update_actions();
    }

    fn bits(&self, button: Button<'_>) -> ButtonBits {
        match button {
            Button::Key(key) => self.keys[key as usize],
            Button::Pad(button) => (self.pads.iter())
                .fold(ButtonBits::default(), |all, pad| all.or(pad.buttons[button as usize])),
            Button::Action(name) => self.action(name).map(|it| it.bits).unwrap_or_default(),
        }
    }
}
