//! The window service: where input comes from, and where the picture goes.

use crate::{NativeWindow, Out, Size};

interface! {
    /// A window, with the keyboard, the mouse and the pads. Only the main thread calls it.
    trait Window, WindowTable, WindowRef;
    required {
        /// Opens the window, once. Its handles must stay valid until the module is destroyed.
        /// Without handles, the game plays in real time and shows no picture.
        fn open(&mut self, title: &str, size: Size) -> Option<NativeWindow>;
        /// Outputs the events since the last call. Called once a frame, and must not block.
        fn poll(&mut self, events: Out<'_, Event>);
    }
    optional {
        /// With 1, hides the mouse and confines it to the window. With 0, releases it.
        fn lock_mouse(&mut self, locked: u32);
        /// Sets the window's title.
        fn set_title(&mut self, title: &str);
        /// Requests a size. A `RESIZE` event tells the game the actual size.
        fn set_size(&mut self, size: Size);
        /// With 1, enters fullscreen. With 0, leaves it.
        fn set_fullscreen(&mut self, fullscreen: u32);
    }
}

data! {
    /// An input or window event.
    Event {
        /// The type of event.
        kind: EventKind,
        /// A pad's number from 0, or a character's code point.
        number: u32,
        /// A value, or the first of two.
        x: f32,
        /// The second of two values.
        y: f32,
        /// A key, button or axis, zero-padded, as files name it: "W", "MouseLeft", "PadSouth".
        name: [u8; 32],
    }
}

codes! {
    /// The types of event.
    EventKind {
        /// The key `name` went down, or that button of the pad `number`.
        PRESS = 0,
        /// The key or button `name` came up.
        RELEASE = 1,
        /// The character `number` was typed.
        TEXT = 2,
        /// The mouse moved by `x` to the right and `y` down.
        MOUSE = 3,
        /// The cursor is at the pixel `x`, `y` from the top left.
        CURSOR = 4,
        /// The wheel turned by `y` lines away from the player.
        WHEEL = 5,
        /// The window is now `x` by `y` pixels.
        RESIZE = 6,
        /// The display now has `x` pixels to a point.
        SCALE = 7,
        /// The window gained keyboard focus.
        FOCUS_GAINED = 8,
        /// The window lost keyboard focus, which releases every key.
        FOCUS_LOST = 9,
        /// The player asked to close the window.
        CLOSE = 10,
        /// The axis `name` of the pad `number` is at `x`.
        AXIS = 11,
        /// The pad `number` was unplugged.
        PAD_GONE = 12,
    }
}

impl Event {
    /// An event with a name, of which 32 bytes are kept.
    pub fn named(kind: EventKind, name: &str) -> Self {
        let mut event = Self { kind, ..Self::default() };
        event.name.iter_mut().zip(name.bytes()).for_each(|(to, byte)| *to = byte);
        event
    }

    /// The event's name, or an empty string if it is not UTF-8.
    pub fn name(&self) -> &str {
        let name = self.name.split(|&byte| byte == 0).next().unwrap_or_default();
        str::from_utf8(name).unwrap_or_default()
    }
}
