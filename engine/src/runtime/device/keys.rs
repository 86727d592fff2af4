//! Translates winit's keys and mouse buttons to the engine's.

use crate::base::Key;
use winit::event::MouseButton;
use winit::keyboard::{KeyCode, PhysicalKey};

macro_rules! translate {
    ($($key:ident $scan_code:ident $($alias:literal)*,)*) => {
        pub(super) fn from_keyboard(key: PhysicalKey) -> Option<Key> {
            match key {
                $(PhysicalKey::Code(KeyCode::$scan_code) => Some(Key::$key),)*
                _ => None,
            }
        }
    };
}
crate::base::input::key::with_keyboard!(translate);

pub(super) fn from_mouse(button: MouseButton) -> Option<Key> {
    match button {
        MouseButton::Left => Some(Key::MouseLeft),
        MouseButton::Right => Some(Key::MouseRight),
        MouseButton::Middle => Some(Key::MouseMiddle),
        MouseButton::Back => Some(Key::MouseBack),
        MouseButton::Forward => Some(Key::MouseForward),
        MouseButton::Other(_) => None,
    }
}
