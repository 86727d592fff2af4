//! A sound's playback parameters: bus, volume, pitch and attenuation distances.

use crate::clip::Clip;
use scurry::{Error, Handle};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

pub(crate) const VOLUMES: RangeInclusive<f32> = 0.0..=16.0;
pub(crate) const PITCHES: RangeInclusive<f32> = 0.0625..=16.0;

/// A group of sounds with one volume, which is the setting of the same name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Bus {
    /// Sound effects in the world.
    #[default]
    Effects,
    /// Music, which never loses its voice to a louder sound.
    Music,
    /// Menu sounds. What a hook plays here goes on through a pause and a switch of states.
    Interface,
    /// Dialogue, which never loses its voice to a louder sound.
    Speech,
    /// Wind, rain and the hum of rooms.
    Ambience,
}

/// The clip and the parameters that were picked for one playback of a sound.
#[derive(Clone)]
pub(crate) struct Variation {
    pub clip: Handle<Clip>,
    pub params: PlayParams,
}

#[derive(Clone, Copy)]
pub(crate) struct PlayParams {
    pub volume: f32,
    pub pitch: f32,
    pub bus: Bus,
    pub min_distance: f32,
    pub range: f32,
}

/// A caller's changes to a sound's [`PlayParams`]. The volume and the pitch multiply.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Overrides {
    pub volume: f32,
    pub pitch: f32,
    pub bus: Option<Bus>,
    pub min_distance: Option<f32>,
    pub range: Option<f32>,
}

impl PlayParams {
    pub const DEFAULT: Self =
        Self { volume: 1.0, pitch: 1.0, bus: Bus::Effects, min_distance: 1.0, range: 0.0 };

    pub fn with(self, overrides: Overrides) -> Result<Self, Error> {
        let (volume, pitch) = (self.volume * overrides.volume, self.pitch * overrides.pitch);
        let min_distance = overrides.min_distance.unwrap_or(self.min_distance);
        let range = overrides.range.unwrap_or(self.range);
        if ![volume, pitch, min_distance, range].into_iter().all(f32::is_finite) {
            return Err(not_finite());
        }
        Ok(Self {
            volume: volume.clamp(*VOLUMES.start(), *VOLUMES.end()),
            pitch: pitch.clamp(*PITCHES.start(), *PITCHES.end()),
            bus: overrides.bus.unwrap_or(self.bus),
            min_distance: min_distance.max(0.001),
            range,
        })
    }
}

pub(crate) fn not_finite() -> Error {
    Error::custom("refused a sound with a value that is infinite or not a number")
}
