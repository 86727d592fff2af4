//! The keyboard and the mouse, as hooks see them.

pub(crate) mod key;
pub(crate) mod script;

pub use key::Key;

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

/// Something that the player did. A window, a script, a recording or a test can be its source.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum InputEvent {
    /// A key went down.
    Press(Key),
    /// A key came up.
    Release(Key),
    /// The mouse moved by this much, right and down.
    Mouse(Vec2),
    /// The pointer is now at this pixel, from the top left.
    Pointer(Vec2),
    /// The wheel turned by this many lines, away from the player.
    Wheel(f32),
    /// The window lost the keyboard, which releases every key.
    FocusLost,
    /// The window is now this many pixels in size.
    Resize(UVec2),
}

/// The four states of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyState {
    /// It is up, and was before.
    Up,
    /// It has just gone down.
    Pressed,
    /// It is down, and was before.
    Down,
    /// It has just come up.
    Released,
}

/// The state of the keyboard and the mouse.
///
/// "Just" means since the last frame, or in `fixed_update` since the last fixed step. So each of
/// the two sees a press exactly once, however many steps a frame holds.
#[derive(Clone, Debug, Default)]
pub struct Input {
    down: u128,
    pressed: u128,
    released: u128,
    mouse_delta: Vec2,
    pointer: Vec2,
    wheel: f32,
    window_size: UVec2,
}

impl Input {
    /// The key's state. One that was tapped within a frame is `Pressed`.
    pub fn state(&self, key: Key) -> KeyState {
        if self.pressed(key) {
            KeyState::Pressed
        } else if self.is_down(key) {
            KeyState::Down
        } else if self.released(key) {
            KeyState::Released
        } else {
            KeyState::Up
        }
    }

    /// Whether the key is held, or has just been tapped.
    pub fn is_down(&self, key: Key) -> bool {
        (self.down | self.pressed) & key.bit() != 0
    }

    /// Whether the key has just gone down.
    pub fn pressed(&self, key: Key) -> bool {
        self.pressed & key.bit() != 0
    }

    /// Whether the key has just come up.
    pub fn released(&self, key: Key) -> bool {
        self.released & key.bit() != 0
    }

    /// -1, 0 or 1, from a pair of keys.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.is_down(positive)) - f32::from(self.is_down(negative))
    }

    /// How far the mouse has just moved, right and down. This also works while it is locked.
    pub fn mouse_delta(&self) -> Vec2 {
        self.mouse_delta
    }

    /// The pixel that the pointer is at, from the top left.
    pub fn mouse_position(&self) -> Vec2 {
        self.pointer
    }

    /// How many lines the wheel has just turned, away from the player.
    pub fn wheel(&self) -> f32 {
        self.wheel
    }

    /// The size of the picture in pixels.
    pub fn window_size(&self) -> UVec2 {
        self.window_size
    }

    pub(crate) fn apply(&mut self, event: InputEvent) {
        match event {
            InputEvent::Press(key) => {
                self.pressed |= key.bit() & !self.down;
                self.down |= key.bit();
            }
            InputEvent::Release(key) => self.release(key.bit()),
            InputEvent::FocusLost => self.release(u128::MAX),
            InputEvent::Mouse(delta) => self.mouse_delta += delta,
            InputEvent::Pointer(position) => self.pointer = position,
            InputEvent::Wheel(lines) => self.wheel += lines,
            InputEvent::Resize(size) => self.window_size = size,
        }
    }

    /// Forgets what has just happened, once the hooks have seen it.
    pub(crate) fn consume(&mut self) {
        (self.pressed, self.released) = (0, 0);
        (self.mouse_delta, self.wheel) = (Vec2::ZERO, 0.0);
    }

    fn release(&mut self, keys: u128) {
        self.released |= keys & self.down;
        self.down &= !keys;
    }
}
