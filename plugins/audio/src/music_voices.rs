//! The voices of a state's [`Music`], which follow it through fades, restores and rollbacks.

use crate::music::{Music, Track};
use crate::output::Output;
use crate::sound::Sound;
use crate::space::Motion;
use crate::voice::Voice;

/// A voice plays on while it is within this many seconds of its track, so that going back by a few
/// frames is not heard. Beyond that it seeks.
const MAX_DRIFT: f64 = 0.25;

#[derive(Default)]
pub(crate) struct MusicVoices(Vec<MusicVoice>);

struct MusicVoice {
    voice: Voice,
    sound: Sound,
    /// How far the voice has got, in the terms of a track's time: with all loops, and no Doppler.
    time: f64,
}

impl MusicVoice {
    fn new(Track { cue, variation }: &Track) -> Self {
        let mut voice = Voice::new(variation.clone(), None, true);
        voice.seek(cue.time);
        Self { voice, sound: cue.sound.clone(), time: cue.time }
    }

    fn plays(&self, Track { cue, variation }: &Track) -> bool {
        (&self.sound, &self.voice.source) == (&cue.sound, &variation.clip)
            && self.voice.motion.is_some() == cue.position.is_some()
            && (self.time - cue.time).abs() <= MAX_DRIFT
    }
}

impl MusicVoices {
    /// Gives each track a voice for a frame of this length, and ends all other voices.
    pub fn follow(&mut self, music: &Music, dt: f32, output: &mut Output) {
        for (at, track) in music.tracks.iter().enumerate() {
            match self.0[at..].iter().position(|it| it.plays(track)) {
                Some(offset) => self.0.swap(at, at + offset),
                None => self.0.insert(at, MusicVoice::new(track)),
            }
            let MusicVoice { voice, time, .. } = &mut self.0[at];
            (voice.params, voice.fade) = (track.variation.params, track.cue.fade);
            voice.motion = track.cue.position.map(Motion::still);
            *time += f64::from(dt * voice.params.pitch);
        }
        self.0.drain(music.tracks.len()..).for_each(|mut it| it.voice.silence(output));
    }

    pub fn voices(&mut self) -> impl Iterator<Item = &mut Voice> {
        self.0.iter_mut().map(|it| &mut it.voice)
    }
}
