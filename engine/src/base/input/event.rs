//! The input events that a frame receives.

use super::{ActionId, Key, Pad, PadAxis, PadButton};
use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

/// Something that the player did. A window, a script, a recording or a test can be its source.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum InputEvent {
    /// A key went down.
    Press(Key),
    /// A key that is held repeats, as it does in a text field.
    Repeat(Key),
    /// A key came up.
    Release(Key),
    /// A character was typed, in the player's own layout. It is never a control character.
    Text(char),
    /// A character of the system's clipboard. Its whole text comes just before the press of a key
    /// that pastes, and at no other time.
    Clipboard(char),
    /// An input method has added a character to the text that the player is composing, or with `None`
    /// has emptied that. What the player settles on comes as [`Text`](Self::Text).
    Compose(Option<char>),
    /// The mouse moved by this much, right and down.
    Mouse(Vec2),
    /// The cursor is now at this pixel, from the top left.
    Cursor(Vec2),
    /// The cursor left the window.
    CursorLeft,
    /// The wheel turned by this many lines, away from the player.
    Wheel(f32),
    /// The wheel or the touchpad scrolled by this many lines, so that the content moves right.
    SideWheel(f32),
    /// The window got the keyboard.
    FocusGained,
    /// The window lost the keyboard, which releases every key.
    FocusLost,
    /// The window is now this many pixels in size.
    Resize(UVec2),
    /// The display now has this many pixels to a point.
    Scale(f32),
    /// The player asked to close the window. See [`World::keep_open`](crate::World::keep_open).
    CloseRequested,
    /// The pad with this number was plugged in. Any other event of a pad implies this one.
    PadConnected(u8),
    /// A pad was unplugged, which releases its buttons and centres its sticks.
    PadDisconnected(u8),
    /// A pad's button went down.
    PadPress(u8, PadButton),
    /// A pad's button came up.
    PadRelease(u8, PadButton),
    /// A pad's axis now has this value, before any dead zone.
    PadAxis(u8, PadAxis, f32),
    /// An action is held at this value, as if by one more binding. 0 lets it go.
    Action(ActionId, f32),
}

impl InputEvent {
    /// Far above what any device gives, and small enough that sums and products stay finite.
    pub(super) const MAX_AMOUNT: f32 = 1e9;

    /// The events by which the text that is being composed becomes this one.
    pub fn composing(text: &str) -> impl Iterator<Item = Self> {
        [None].into_iter().chain(text.chars().map(Some)).map(Self::Compose)
    }

    /// Whether the event's values are in range. Invalid events are ignored.
    pub(super) fn is_valid(self) -> bool {
        let is_pad = |pad| pad < Pad::MOST;
        let is_amount = |value: f32| value.abs() <= Self::MAX_AMOUNT;
        match self {
            Self::Text(character) => !character.is_control(),
            Self::Mouse(vector) | Self::Cursor(vector) => {
                is_amount(vector.x) && is_amount(vector.y)
            }
            Self::Wheel(value) | Self::SideWheel(value) | Self::Action(_, value) => {
                is_amount(value)
            }
            Self::Scale(factor) => is_amount(factor) && factor > 0.0,
            Self::PadAxis(pad, _, value) => is_pad(pad) && value.is_finite(),
            Self::PadConnected(pad)
            | Self::PadDisconnected(pad)
            | Self::PadPress(pad, _)
            | Self::PadRelease(pad, _) => is_pad(pad),
            _ => true,
        }
    }
}
