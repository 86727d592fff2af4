//! Keys and mouse buttons, by their place on a US keyboard.

use serde::{Deserialize, Serialize};

/// Calls a macro with a list of every keyboard key, its scan code's name and its aliases.
macro_rules! with_keyboard {
    ($then:ident) => {
        $then! {
            A KeyA, B KeyB, C KeyC, D KeyD, E KeyE, F KeyF, G KeyG, H KeyH, I KeyI, J KeyJ, K KeyK,
            L KeyL, M KeyM, N KeyN, O KeyO, P KeyP, Q KeyQ, R KeyR, S KeyS, T KeyT, U KeyU, V KeyV,
            W KeyW, X KeyX, Y KeyY, Z KeyZ,
            Digit0 Digit0 "0", Digit1 Digit1 "1", Digit2 Digit2 "2", Digit3 Digit3 "3",
            Digit4 Digit4 "4", Digit5 Digit5 "5", Digit6 Digit6 "6", Digit7 Digit7 "7",
            Digit8 Digit8 "8", Digit9 Digit9 "9",
            F1 F1, F2 F2, F3 F3, F4 F4, F5 F5, F6 F6, F7 F7, F8 F8, F9 F9, F10 F10, F11 F11, F12 F12,
            Space Space " ", Enter Enter "Return", Escape Escape "Esc", Tab Tab, Backspace Backspace,
            Insert Insert, Delete Delete, Home Home, End End, PageUp PageUp, PageDown PageDown,
            Up ArrowUp "ArrowUp", Down ArrowDown "ArrowDown", Left ArrowLeft "ArrowLeft",
            Right ArrowRight "ArrowRight",
            LeftShift ShiftLeft "Shift", RightShift ShiftRight, LeftControl ControlLeft "Control" "Ctrl",
            RightControl ControlRight, LeftAlt AltLeft "Alt", RightAlt AltRight,
            LeftSuper SuperLeft "Super", RightSuper SuperRight, CapsLock CapsLock,
            Minus Minus, Equal Equal, LeftBracket BracketLeft, RightBracket BracketRight,
            Backslash Backslash, Semicolon Semicolon, Quote Quote, Backquote Backquote, Comma Comma,
            Period Period, Slash Slash,
            Numpad0 Numpad0, Numpad1 Numpad1, Numpad2 Numpad2, Numpad3 Numpad3, Numpad4 Numpad4,
            Numpad5 Numpad5, Numpad6 Numpad6, Numpad7 Numpad7, Numpad8 Numpad8, Numpad9 Numpad9,
            NumpadAdd NumpadAdd, NumpadSubtract NumpadSubtract, NumpadMultiply NumpadMultiply,
            NumpadDivide NumpadDivide, NumpadDecimal NumpadDecimal, NumpadEnter NumpadEnter,
        }
    };
}
#[cfg(feature = "graphics")]
pub(crate) use with_keyboard;

macro_rules! declare {
    ($($key:ident $scan_code:ident $($alias:literal)*,)*) => {
        /// A key or a mouse button. A key is named for its label on a US keyboard, and is the same
        /// physical key in every layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The ", stringify!($key), " key.")] $(#[serde(alias = $alias)])* $key,)*
            /// The left mouse button.
            MouseLeft,
            /// The right mouse button.
            MouseRight,
            /// The middle mouse button.
            MouseMiddle,
            /// The mouse's back button.
            MouseBack,
            /// The mouse's forward button.
            MouseForward,
        }

        impl Key {
            /// Every name of every key.
            pub(super) const NAMES: &[(&str, Self)] = &[
                $((stringify!($key), Self::$key), $(($alias, Self::$key),)*)*
                ("MouseLeft", Self::MouseLeft),
                ("MouseRight", Self::MouseRight),
                ("MouseMiddle", Self::MouseMiddle),
                ("MouseBack", Self::MouseBack),
                ("MouseForward", Self::MouseForward),
            ];
        }
    };
}
with_keyboard!(declare);

/// The modifier keys that are held, on either side of the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    /// Shift.
    pub shift: bool,
    /// Control.
    pub control: bool,
    /// Alt, or Option.
    pub alt: bool,
    /// The Windows key, or Command.
    pub super_key: bool,
}

impl Key {
    pub(super) const COUNT: usize = Self::MouseForward as usize + 1;

    /// Whether it is a button of the mouse.
    pub fn is_mouse(self) -> bool {
        self as usize >= Self::MouseLeft as usize
    }

    /// Whether it is one of the [`Modifiers`].
    pub fn is_modifier(self) -> bool {
        (Self::LeftShift as usize..=Self::RightSuper as usize).contains(&(self as usize))
    }
}
