//! A sound that is under way, whether or not the mixer has room for it.
//!
//! A voice keeps its own time. While it is held, or is not among the loudest, the mixer knows
//! nothing of it, and it is played from that time when it is heard again. The same brings it
//! back on a new device.

use crate::clip::Clip;
use crate::mixer::{Blend, Command, VoiceId};
use crate::output::Output;
use crate::settings::AudioSettings;
use crate::space::{Listener, Mover};
use crate::style::{Bus, Style, Take};
use scurry::Handle;
use std::sync::Arc;

/// Below half a step of 16 bits.
const FAINTEST: f32 = 1.0 / 65536.0;

/// How much louder a sound must be to take another's place, so that two do not take turns.
const STAYING_POWER: f32 = 1.5;

pub(crate) struct Voice {
    pub source: Handle<Clip>,
    /// What `source` was as it began. A reload does not change a sound half way.
    pub clip: Arc<Clip>,
    pub style: Style,
    pub looping: bool,
    /// Where it is, if it is placed in 3D.
    pub mover: Option<Mover>,
    /// Multiplies its volume, from 0 to 1.
    pub fade: f32,
    /// It is silent in this frame, and its time stands still.
    pub held: bool,
    /// The seconds of the clip that lie behind it.
    pub time: f64,
    blend: Blend,
    /// Its claim to a place in the mix. 0 is none.
    claim: f32,
    /// Its number in the mixer while it is there, and what the mixer was last told.
    mixed: Option<(VoiceId, Blend)>,
}

impl Voice {
    pub fn new(Take { clip, style }: Take, mover: Option<Mover>, looping: bool) -> Self {
        Self {
            clip: clip.get(),
            source: clip,
            style,
            looping,
            mover,
            fade: 1.0,
            held: false,
            time: 0.0,
            blend: Blend { gains: [0.0; 2], speed: 1.0 },
            claim: 0.0,
            mixed: None,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.time >= self.clip.seconds()
    }

    /// Works out how it is heard in this frame, and returns its claim to be.
    pub fn listen(&mut self, listener: &Listener, settings: &AudioSettings) -> f32 {
        let gain = self.style.volume * self.fade * settings.gain(self.style.bus);
        self.blend = Blend { gains: [gain; 2], speed: self.style.pitch };
        if let Some(mover) = &self.mover {
            let gain = gain * listener.fading(mover.position, &self.style);
            self.blend.gains = listener.panning(mover.position, &self.style).map(|ear| ear * gain);
            self.blend.speed *= listener.doppler(mover, settings.doppler);
        }
        let loudness = self.blend.gains[0] + self.blend.gains[1];
        // Most sounds die away, so a new one counts for more than the tail of an old one.
        let left = match self.looping {
            true => 1.0,
            false => (1.0 - self.time / self.clip.seconds()) as f32,
        };
        self.claim = match self.style.bus {
            _ if self.held || self.has_ended() || !loudness.is_finite() => 0.0,
            _ if loudness < FAINTEST => 0.0,
            Bus::Music | Bus::Speech => f32::MAX,
            _ if self.mixed.is_some() => loudness * left * STAYING_POWER,
            _ => loudness * left,
        };
        self.claim
    }

    /// Has it mixed for the next `dt` seconds if `admit` accepts its claim, and moves its time on.
    pub fn sound(&mut self, dt: f32, output: &mut Output, admit: impl FnOnce(f32) -> bool) {
        if self.claim <= 0.0 || !admit(self.claim) {
            self.silence(output);
        } else if let Some((voice, told)) = &mut self.mixed
            && !output.has_lost(*voice)
        {
            if std::mem::replace(told, self.blend) != self.blend {
                output.send(Command::Change { voice: *voice, blend: self.blend });
            }
        } else {
            let Self { time, looping, blend, .. } = *self;
            let (voice, mono) = (output.new_voice(), self.mover.is_some());
            let clip = output.clip_id(&self.clip, self.source.path());
            output.send(Command::Play { voice, clip, from_seconds: time, looping, mono, blend });
            self.mixed = Some((voice, blend));
        }
        if !self.held {
            self.time += f64::from(dt * self.blend.speed);
            if self.looping && self.clip.seconds() > 0.0 {
                self.time %= self.clip.seconds();
            }
        }
    }

    /// Takes it out of the mix. One that has ended needs no more than to be dropped.
    pub fn silence(&mut self, output: &mut Output) {
        if let Some((voice, _)) = self.mixed.take() {
            output.send(Command::Stop { voice });
        }
    }
}
