//! A sound with the way that it is to be played.

use crate::sound::Sound;
use crate::style::{Accent, Bus};
use scurry::glam::Vec3;

/// A sound, and how it is to be played. Whatever names a [`Sound`] converts into one.
///
/// ```
/// # use scurry::prelude::*;
/// use scurry_audio::{Bus, Play, Sounds};
///
/// fn shoot(cx: &mut Context) {
///     cx.play_sound("shot");
///     cx.play_sound(Play::new("./Resources/shell.wav").at(cx.global_position()).volume(0.5));
///     cx.play_sound(Play::new("out of ammo").bus(Bus::Speech));
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Play {
    pub(crate) sound: Sound,
    pub(crate) accent: Accent,
    pub(crate) position: Option<Vec3>,
}

impl Play {
    /// Plays it as it was recorded, from nowhere in particular.
    pub fn new(sound: impl Into<Sound>) -> Self {
        let accent = Accent { volume: 1.0, pitch: 1.0, bus: None, min_distance: None, range: None };
        Self { sound: sound.into(), accent, position: None }
    }

    /// Has it come from a point in the world.
    pub fn at(mut self, position: Vec3) -> Self {
        self.position = Some(position);
        self
    }

    /// Multiplies its amplitude, by up to 16.
    pub fn volume(mut self, volume: f32) -> Self {
        self.accent.volume = volume;
        self
    }

    /// Multiplies its speed and its pitch, by 1/16 to 16.
    pub fn pitch(mut self, pitch: f32) -> Self {
        self.accent.pitch = pitch;
        self
    }

    /// Puts it on a bus, whichever its event names.
    pub fn bus(mut self, bus: Bus) -> Self {
        self.accent.bus = Some(bus);
        self
    }

    /// Sets the distance from which it fades, in metres.
    pub fn min_distance(mut self, metres: f32) -> Self {
        self.accent.min_distance = Some(metres);
        self
    }
}

impl Sound {
    /// This sound, from a point in the world.
    pub fn at(&self, position: Vec3) -> Play {
        Play::new(self).at(position)
    }
}

impl<S: Into<Sound>> From<S> for Play {
    fn from(sound: S) -> Self {
        Self::new(sound)
    }
}
