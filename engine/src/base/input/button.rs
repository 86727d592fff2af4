//! Whatever can be down or up: a key, a pad's button or an action.

use super::{Key, PadButton};

/// The argument of [`Input::pressed`](crate::Input::pressed) and similar queries. A key, a pad's
/// button and an action's name each convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Button<'a> {
    /// A key or a mouse button.
    Key(Key),
    /// A button of any pad.
    Pad(PadButton),
    /// The action of this name.
    Action(&'a str),
}

/// The four states of a [`Button`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ButtonState {
    /// It is up, and was before.
    Up,
    /// It has just gone down.
    Pressed,
    /// It is down, and was before.
    Down,
    /// It has just come up.
    Released,
}

/// Whether a button is held, and whether it went down or up since hooks last read the input.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ButtonBits {
    pub held: bool,
    pub pressed: bool,
    pub released: bool,
}

impl ButtonBits {
    pub fn set(&mut self, held: bool) {
        self.pressed |= held && !self.held;
        self.released |= !held && self.held;
        self.held = held;
    }

    pub fn consume(&mut self) {
        (self.pressed, self.released) = (false, false);
    }

    pub fn is_down(self) -> bool {
        self.held || self.pressed
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            held: self.held || other.held,
            pressed: self.pressed || other.pressed,
            released: self.released || other.released,
        }
    }

    pub fn state(self) -> ButtonState {
        match self {
            Self { pressed: true, .. } => ButtonState::Pressed,
            Self { held: true, .. } => ButtonState::Down,
            Self { released: true, .. } => ButtonState::Released,
            _ => ButtonState::Up,
        }
    }
}

impl From<Key> for Button<'_> {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<PadButton> for Button<'_> {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}

impl<'a> From<&'a str> for Button<'a> {
    fn from(action: &'a str) -> Self {
        Self::Action(action)
    }
}

impl<'a> From<&'a String> for Button<'a> {
    fn from(action: &'a String) -> Self {
        Self::Action(action)
    }
}
