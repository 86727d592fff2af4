//! The part of the plugin that lasts for the whole run, whichever state is playing.

use crate::output::Output;
use crate::settings::AudioSettings;
use crate::voice::Voice;
use scurry::{Describe, Extension, Scope, World};

/// The extension `"Audio"`, whose settings are [`AudioSettings`].
#[derive(Default)]
pub struct Audio {
    pub(crate) output: Output,
    /// The sounds of the interface, which belong to no state.
    pub(crate) roaming: Vec<Voice>,
    /// Room for the claims of a frame's voices.
    pub(crate) claims: Vec<f32>,
}

impl Extension for Audio {
    type Settings = AudioSettings;
    const SCOPE: Scope = Scope::Engine;

    fn describe(ty: &mut Describe<AudioSettings>) {
        AudioSettings::describe(ty);
    }

    fn new(_: &AudioSettings, _: &mut World) -> Self {
        Self::default()
    }
}
