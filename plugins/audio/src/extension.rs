//! All that is heard, for the whole run and across game states.
//!
//! It is output, so no checkpoint holds it and frames that are played again leave it alone. That is
//! why the states' soundscapes are here: a rollback may drop a state's world and make it again.

use crate::nut::EmitterUpdate;
use crate::settings::AudioSettings;
use crate::soundscape::{Mix, Soundscape};
use scurry::{Describe, Extension, Scope, World};
use std::collections::BTreeMap;

/// The extension `"Audio"`, whose settings are [`AudioSettings`].
#[derive(Default)]
pub struct Audio {
    pub(crate) mix: Mix,
    /// This frame's reports of the playing nuts, in source order.
    pub(crate) updates: Vec<EmitterUpdate>,
    /// By the name of the state.
    soundscapes: BTreeMap<String, Soundscape>,
}

impl Audio {
    /// Changes the soundscape of a world's state, unless the frame is being played again.
    pub(crate) fn with_soundscape(world: &mut World, change: impl FnOnce(&mut Soundscape)) {
        if !world.is_resimulating() {
            world.with_extension(|audio: &mut Self, world| change(audio.soundscape(world).0));
        }
    }

    /// Ends the sounds of a world's state, since another game takes its place.
    pub(crate) fn end_sounds_of(world: &mut World) {
        if world.is_resimulating() {
            return;
        }
        world.with_extension(|Self { mix, soundscapes, .. }, world| {
            if let Some(mut ended) = soundscapes.remove(world.state()).filter(Soundscape::is_heard)
            {
                // The click on a button that loads a game is still heard.
                ended.start_requested(world, mix);
                ended.hold(&mut mix.output);
            }
        });
    }

    pub(crate) fn play_frame(&mut self, world: &mut World) {
        if world.is_resimulating() {
            return self.updates.clear();
        }
        self.mix.output.begin_frame(world);
        let others = self.soundscapes.iter_mut().filter(|(state, _)| *state != world.state());
        others.for_each(|(_, soundscape)| soundscape.hold(&mut self.mix.output));
        let mut updates = std::mem::take(&mut self.updates);
        let (soundscape, mix) = self.soundscape(world);
        soundscape.play_frame(updates.drain(..), world, mix);
        self.updates = updates;
        self.mix.output.end_frame(world);
    }

    fn soundscape(&mut self, world: &World) -> (&mut Soundscape, &mut Mix) {
        if !self.soundscapes.contains_key(world.state()) {
            self.soundscapes.insert(world.state().into(), Soundscape::new());
        }
        (self.soundscapes.get_mut(world.state()).expect("it has been inserted"), &mut self.mix)
    }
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

    /// Starts the last sounds that the state has asked for, since a menu's click outlives it.
    fn leaving(&mut self, world: &mut World) {
        if !world.is_resimulating() {
            let (soundscape, mix) = self.soundscape(world);
            soundscape.start_requested(world, mix);
        }
    }
}
