//! The audio state that lasts for the whole run, across game states.

use crate::output::Output;
use crate::settings::AudioSettings;
use crate::voice::Voice;
use scurry::{Describe, Extension, Scope, World};

/// The extension `"Audio"`, whose settings are [`AudioSettings`].
#[derive(Default)]
pub struct Audio {
    pub(crate) output: Output,
    /// The voices of [`Bus::Interface`](crate::Bus::Interface), which outlive a game state.
    pub(crate) ui_voices: Vec<Voice>,
    /// Scratch space for the priorities of a frame's voices.
    pub(crate) priorities: Vec<f32>,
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
