//! The settings under `"Audio"` in options.json.

use crate::bank::Bank;
use crate::params::Bus;
use scurry::{Describe, Handle};
use serde::{Deserialize, Serialize};

/// The upper limit of the setting `"voices"`.
pub(crate) const MAX_VOICES: usize = 256;

/// The settings of [`Audio`](crate::Audio). A volume multiplies the amplitude.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct AudioSettings {
    /// The master volume.
    pub volume: f32,
    /// The volume of [`Bus::Effects`].
    pub effects: f32,
    /// The volume of [`Bus::Music`].
    pub music: f32,
    /// The volume of [`Bus::Interface`].
    pub interface: f32,
    /// The volume of [`Bus::Speech`].
    pub speech: f32,
    /// The volume of [`Bus::Ambience`].
    pub ambience: f32,
    /// The sound banks. A later bank's event overrides an earlier one of the same name.
    pub banks: Vec<Handle<Bank>>,
    /// How many sounds are mixed at once. The loudest are chosen.
    pub voices: usize,
    /// The strength of the Doppler effect. 1 is as in air.
    pub doppler: f32,
    /// A WAV file to write the sound to, in place of the device. It is read only at startup.
    pub out: Option<String>,
}

impl Default for AudioSettings {
    fn default() -> Self {
        Self {
            volume: 1.0,
            effects: 1.0,
            music: 1.0,
            interface: 1.0,
            speech: 1.0,
            ambience: 1.0,
            banks: Vec::new(),
            voices: 64,
            doppler: 1.0,
            out: None,
        }
    }
}

impl AudioSettings {
    pub(crate) fn describe(ty: &mut Describe<Self>) {
        ty.range("volume", 0.0..=1.0).help("volume", "The volume of everything.");
        for bus in ["effects", "music", "interface", "speech", "ambience"] {
            ty.range(bus, 0.0..=1.0).help(bus, "The volume of the bus of this name.");
        }
        ty.help("banks", "The sound banks. Of two with the same event, the later counts.")
            .range("voices", 1.0..=MAX_VOICES as f64)
            .help("voices", "How many sounds are mixed at once. The loudest are chosen.")
            .range("doppler", 0.0..=10.0)
            .help("doppler", "How strongly motion changes pitch. 1 is as in air.")
            .help("out", "A WAV file that gets the sound in place of the device.");
    }

    pub(crate) fn gain(&self, bus: Bus) -> f32 {
        self.volume
            * match bus {
                Bus::Effects => self.effects,
                Bus::Music => self.music,
                Bus::Interface => self.interface,
                Bus::Speech => self.speech,
                Bus::Ambience => self.ambience,
            }
    }
}
