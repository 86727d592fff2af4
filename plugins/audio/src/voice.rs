//! A playing sound, which is virtual while the mixer has no room for it.
//!
//! A voice keeps its own playback position. While it is paused or not among the loudest, the mixer
//! does not have it. It restarts from that position when it is audible again, or on a new device.

use crate::clip::Clip;
use crate::mixer::{Command, VoiceId, VoiceMix};
use crate::output::Output;
use crate::params::{Bus, PlayParams, Variation};
use crate::settings::AudioSettings;
use crate::space::{Listener, Motion};
use scurry::Handle;
use std::sync::Arc;

/// Half a step of 16-bit audio.
const MIN_AUDIBLE_GAIN: f32 = 1.0 / 65536.0;

/// How much louder a sound must be to steal another's voice, so that two do not alternate.
const HYSTERESIS: f32 = 1.5;

pub(crate) struct Voice {
    pub source: Handle<Clip>,
    /// The value of `source` when the voice began, so that a hot reload cannot change it midway.
    pub clip: Arc<Clip>,
    pub params: PlayParams,
    pub looping: bool,
    /// `None` unless the sound is positioned in 3D.
    pub motion: Option<Motion>,
    /// Multiplies the volume, from 0 to 1.
    pub fade: f32,
    /// The voice is silent in this frame, and its `time` stands still.
    pub paused: bool,
    /// The playback position, in seconds.
    pub time: f64,
    mix: VoiceMix,
    /// The voice's priority for the mix. At 0 it is never mixed.
    priority: f32,
    /// While the voice is in the mixer: its id there, and the last gains and speed sent.
    mixed: Option<(VoiceId, VoiceMix)>,
}

impl Voice {
    pub fn new(
        Variation { clip, params }: Variation,
        motion: Option<Motion>,
        looping: bool,
    ) -> Self {
        Self {
            clip: clip.get(),
            source: clip,
            params,
            looping,
            motion,
            fade: 1.0,
            paused: false,
            time: 0.0,
            mix: VoiceMix { gains: [0.0; 2], speed: 1.0 },
            priority: 0.0,
            mixed: None,
        }
    }

    /// Sets the playback position of a voice that has not been mixed yet.
    pub fn seek(&mut self, time: f64) {
        let length = self.clip.seconds();
        self.time = if self.looping && length > 0.0 { time.rem_euclid(length) } else { time };
    }

    pub fn has_ended(&self) -> bool {
        self.time >= self.clip.seconds()
    }

    /// Computes this frame's gains and speed, and returns the voice's priority.
    pub fn update_priority(&mut self, listener: &Listener, settings: &AudioSettings) -> f32 {
        let gain = self.params.volume * self.fade * settings.gain(self.params.bus);
        self.mix = VoiceMix { gains: [gain; 2], speed: self.params.pitch };
        if let Some(motion) = &self.motion {
            let gain = gain * listener.attenuation(motion.position, &self.params);
            self.mix.gains = listener.panning(motion.position, &self.params).map(|ear| ear * gain);
            self.mix.speed *= listener.doppler(motion, settings.doppler);
        }
        let loudness = self.mix.gains[0] + self.mix.gains[1];
        // Most sounds die away, so a new one counts for more than the tail of an old one.
        let left = match self.looping {
            true => 1.0,
            false => (1.0 - self.time / self.clip.seconds()) as f32,
        };
        self.priority = match self.params.bus {
            _ if self.paused || self.has_ended() || !loudness.is_finite() => 0.0,
            _ if loudness < MIN_AUDIBLE_GAIN => 0.0,
            Bus::Music | Bus::Speech => f32::MAX,
            _ if self.mixed.is_some() => loudness * left * HYSTERESIS,
            _ => loudness * left,
        };
        self.priority
    }

    /// Mixes the voice for this frame if `admit` accepts its priority, and advances its time.
    pub fn advance(&mut self, dt: f32, output: &mut Output, admit: impl FnOnce(f32) -> bool) {
        if self.priority <= 0.0 || !admit(self.priority) {
            self.silence(output);
        } else if let Some((voice, sent)) = &mut self.mixed
            && !output.has_lost(*voice)
        {
            if std::mem::replace(sent, self.mix) != self.mix {
                output.send(Command::Change { voice: *voice, mix: self.mix });
            }
        } else {
            let Self { time, looping, mix, .. } = *self;
            let (voice, mono) = (output.new_voice(), self.motion.is_some());
            let clip = output.clip_id(&self.clip, self.source.path());
            output.send(Command::Play { voice, clip, from_seconds: time, looping, mono, mix });
            self.mixed = Some((voice, mix));
        }
        if !self.paused {
            self.time += f64::from(dt * self.mix.speed);
            if self.looping && self.clip.seconds() > 0.0 {
                self.time %= self.clip.seconds();
            }
        }
    }

    /// Removes the voice from the mix. A voice that has ended can simply be dropped.
    pub fn silence(&mut self, output: &mut Output) {
        if let Some((voice, _)) = self.mixed.take() {
            output.send(Command::Stop { voice });
        }
    }
}
