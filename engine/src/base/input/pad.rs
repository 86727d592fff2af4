//! A gamepad: 17 buttons and 6 axes.

use super::button::ButtonBits;
use glam::Vec2;
use serde::{Deserialize, Serialize};

macro_rules! controls {
    ($(#[$doc:meta])* $type:ident { $($name:ident $help:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = $help] $name,)*
        }

        impl $type {
            /// Each variant with its name in files.
            pub(super) const NAMES: &[(&str, Self)] =
                &[$((concat!("Pad", stringify!($name)), Self::$name),)*];
        }
    };
}

controls! {
    /// A pad's button, by its place. In files its name starts with `Pad`, as in `"PadSouth"`.
    PadButton {
        South "The lower face button.",
        East "The right face button.",
        West "The left face button.",
        North "The upper face button.",
        L1 "The left shoulder button.",
        L2 "The left trigger, pulled most of the way.",
        L3 "The left stick, pushed in.",
        R1 "The right shoulder button.",
        R2 "The right trigger, pulled most of the way.",
        R3 "The right stick, pushed in.",
        Select "Select, or Back.",
        Start "Start.",
        Mode "The maker's own button, in the middle.",
        Up "Up on the D-pad.",
        Down "Down on the D-pad.",
        Left "Left on the D-pad.",
        Right "Right on the D-pad.",
    }
}

controls! {
    /// A pad's axis. In files its name starts with `Pad`, as in `"PadLeftX"`.
    PadAxis {
        LeftX "The left stick, from -1 at the left to 1.",
        LeftY "The left stick, from -1 at the bottom to 1.",
        LeftTrigger "The left trigger, from 0 to 1.",
        RightX "The right stick, from -1 at the left to 1.",
        RightY "The right stick, from -1 at the bottom to 1.",
        RightTrigger "The right trigger, from 0 to 1.",
    }
}

/// One gamepad. "Just" has the same meaning as for [`Input`](crate::Input).
#[derive(Clone, Debug, Default)]
pub struct Pad {
    pub(super) connected: bool,
    pub(super) buttons: [ButtonBits; PadButton::NAMES.len()],
    pub(super) dead_zones: DeadZones,
    /// A GUI has captured the pads, so the axes read 0.
    pub(super) muted: bool,
    axes: [f32; PadAxis::NAMES.len()],
}

/// The fraction of its travel in which a stick or a trigger reads 0. Each is less than 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DeadZones {
    pub stick: f32,
    pub trigger: f32,
}

impl Pad {
    /// The most pads that can be plugged in at once. Their numbers start at 0.
    pub const MOST: u8 = 8;

    /// Whether the pad is plugged in. An unplugged pad has nothing pressed.
    pub fn is_connected(&self) -> bool {
        self.connected
    }

    /// Whether the button is held, or has just been tapped.
    pub fn is_down(&self, button: PadButton) -> bool {
        self.buttons[button as usize].is_down()
    }

    /// Whether the button has just gone down.
    pub fn pressed(&self, button: PadButton) -> bool {
        self.buttons[button as usize].pressed
    }

    /// Whether the button has just come up.
    pub fn released(&self, button: PadButton) -> bool {
        self.buttons[button as usize].released
    }

    /// An axis. It rises smoothly from 0 at the edge of its dead zone.
    pub fn axis(&self, axis: PadAxis) -> f32 {
        match axis {
            _ if self.muted => 0.0,
            PadAxis::LeftX => self.stick(PadAxis::LeftX, PadAxis::LeftY).x,
            PadAxis::LeftY => self.stick(PadAxis::LeftX, PadAxis::LeftY).y,
            PadAxis::RightX => self.stick(PadAxis::RightX, PadAxis::RightY).x,
            PadAxis::RightY => self.stick(PadAxis::RightX, PadAxis::RightY).y,
            PadAxis::LeftTrigger | PadAxis::RightTrigger => {
                apply_dead_zone(self.dead_zones.trigger, self.axes[axis as usize])
            }
        }
    }

    pub(super) fn set_button(&mut self, button: PadButton, held: bool) {
        self.connected = true;
        self.buttons[button as usize].set(held);
    }

    pub(super) fn set_axis(&mut self, axis: PadAxis, value: f32) {
        self.connected = true;
        self.axes[axis as usize] = value.clamp(-1.0, 1.0);
    }

    pub(super) fn unplug(&mut self) {
        self.buttons.iter_mut().for_each(|button| button.set(false));
        (self.connected, self.axes) = Default::default();
    }

    /// Applies a radial dead zone. A dead zone per axis would snap the stick to four directions.
    fn stick(&self, x: PadAxis, y: PadAxis) -> Vec2 {
        let raw = Vec2::new(self.axes[x as usize], self.axes[y as usize]);
        raw.normalize_or_zero() * apply_dead_zone(self.dead_zones.stick, raw.length())
    }
}

fn apply_dead_zone(dead_zone: f32, travel: f32) -> f32 {
    ((travel - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
}
