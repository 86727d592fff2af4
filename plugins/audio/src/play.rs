//! A request to play a sound, with its options.

use crate::params::{Bus, Overrides, not_finite};
use crate::sound::Sound;
use scurry::Error;
use scurry::glam::Vec3;

/// A sound with its playback options. Anything that converts to a [`Sound`] converts to this too.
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
    pub(crate) overrides: Overrides,
    pub(crate) position: Option<Vec3>,
}

impl Play {
    /// Plays a sound unchanged, with no position.
    pub fn new(sound: impl Into<Sound>) -> Self {
        let overrides =
            Overrides { volume: 1.0, pitch: 1.0, bus: None, min_distance: None, range: None };
        Self { sound: sound.into(), overrides, position: None }
    }

    /// Positions the sound at a point in the world.
    pub fn at(mut self, position: Vec3) -> Self {
        self.position = Some(position);
        self
    }

    /// Multiplies the sound's amplitude, by up to 16.
    pub fn volume(mut self, volume: f32) -> Self {
        self.overrides.volume = volume;
        self
    }

    /// Multiplies the sound's speed and its pitch, by 1/16 to 16.
    pub fn pitch(mut self, pitch: f32) -> Self {
        self.overrides.pitch = pitch;
        self
    }

    /// Overrides the bus that the sound's event names.
    pub fn bus(mut self, bus: Bus) -> Self {
        self.overrides.bus = Some(bus);
        self
    }

    /// Sets the distance at which attenuation starts, in metres.
    pub fn min_distance(mut self, metres: f32) -> Self {
        self.overrides.min_distance = Some(metres);
        self
    }

    pub(crate) fn check_position(&self) -> Result<(), Error> {
        self.position.is_none_or(Vec3::is_finite).then_some(()).ok_or_else(not_finite)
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
