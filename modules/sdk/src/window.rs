//! The window service: where input comes from, and where the picture goes.

use crate::{NativeWindow, Out, Size};

interface! {
    /// A window, with the keyboard, the mouse and the pads. Only the main thread calls it.
    trait Window, WindowTable, WindowRef;
    required {
        /// Opens it, once. Its handles must hold until it is destroyed. With none, the game plays in
        /// real time and shows no picture.
        fn open(&mut self, title: &str, size: Size) -> Option<NativeWindow>;
        /// Gives what has happened since the last call. It is called once a frame, and must not wait.
        fn poll(&mut self, events: Out<'_, Event>);
    }
    optional {
        /// With 1, hides the mouse and holds it in the window. With 0, lets it go.
        fn lock_mouse(&mut self, locked: u32);
        /// Gives it another title.
        fn set_title(&mut self, title: &str);
        /// Asks for another size. `RESIZE` tells the game of the one that it gets.
        fn set_size(&mut self, size: Size);
        /// With 1, has it cover its display. With 0, ends that.
        fn set_fullscreen(&mut self, fullscreen: u32);
    }
}

data! {
    /// Something that the player did.
    Event {
        /// What.
        kind: EventKind,
        /// A pad's number from 0, or a character's code point.
        number: u32,
        /// A value, or the first of two.
        x: f32,
        /// The second of two values.
        y: f32,
        /// A key, a button or an axis as files name it, such as "W", "MouseLeft" or "PadSouth", with
        /// zeros after it.
        name: [u8; 32],
    }
}

codes! {
    /// The sorts of event.
    EventKind {
        /// The key `name` went down, or that button of the pad `number`.
        PRESS = 0,
        /// It came up.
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
        /// The window got the keyboard.
        FOCUS_GAINED = 8,
        /// It lost the keyboard, which releases every key.
        FOCUS_LOST = 9,
        /// The player asked to close it.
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

    /// Its name, or nothing if that is not UTF-8.
    pub fn name(&self) -> &str {
        let name = self.name.split(|&byte| byte == 0).next().unwrap_or_default();
        str::from_utf8(name).unwrap_or_default()
    }
}
