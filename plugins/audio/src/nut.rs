//! A source of sound in the tree.

use crate::extension::Audio;
use crate::params::{Bus, Overrides, PITCHES, VOLUMES, Variation};
use crate::sound::{Origin, Sound};
use scurry::{Context, Describe, Error, Nut, NutId, PropertyKind, Random, WorldNut};
use serde::{Deserialize, Serialize};

/// A [`WorldNut`] that plays a sound from its position. It pauses with the game, as any nut does.
///
/// ```
/// # use scurry::prelude::*;
/// use scurry_audio::SoundNut;
///
/// fn start_engine(cx: &mut Context) {
///     let Some(motor) = cx.find("Motor") else { return };
///     cx.modify(motor, SoundNut::play);
///     cx.modify(motor, |sound: &mut SoundNut| sound.pitch = 1.5);
/// }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct SoundNut {
    /// The sound to play.
    pub sound: Sound,
    /// Whether the sound starts when the nut is ready.
    pub autoplay: bool,
    /// Whether the sound repeats.
    pub looping: bool,
    /// Multiplies the amplitude.
    pub volume: f32,
    /// Multiplies the speed and the pitch.
    pub pitch: f32,
    /// Whether the sound is positioned in 3D. Otherwise it has no panning or attenuation.
    pub spatial: bool,
    /// The bus. `None` means the event's bus, or else effects.
    pub bus: Option<Bus>,
    /// The distance at which attenuation starts, in metres. `None` means the event's, or else 1.
    pub min_distance: Option<f32>,
    /// The distance at which the sound is silent, or 0 for no limit. `None` means the event's.
    pub range: Option<f32>,
    /// Whether the sound is playing. This turns false at the sound's end.
    pub playing: bool,
    /// The playback position, in seconds. Set it to seek.
    pub time: f64,
    /// The seed that picks the event's variation. It is chosen at random as the sound starts.
    pub variation: u32,
}

/// A playing [`SoundNut`]'s report to the soundscape for one frame.
pub(crate) struct EmitterUpdate {
    pub nut: NutId,
    pub variation: Variation,
    pub looping: bool,
    pub spatial: bool,
    /// The playback position at the start of the frame.
    pub from: f64,
    /// The playback position at the end of the frame, or `None` if the sound ends in it.
    pub to: Option<f64>,
}

impl Default for SoundNut {
    fn default() -> Self {
        Self {
            sound: Sound::default(),
            autoplay: false,
            looping: false,
            volume: 1.0,
            pitch: 1.0,
            spatial: true,
            bus: None,
            min_distance: None,
            range: None,
            playing: false,
            time: 0.0,
            variation: 0,
        }
    }
}

impl SoundNut {
    /// A nut that plays a sound once, when it is ready.
    pub fn once(sound: impl Into<Sound>) -> Self {
        Self { sound: sound.into(), autoplay: true, ..Self::default() }
    }

    /// A nut that loops a sound, from when it is ready.
    pub fn looped(sound: impl Into<Sound>) -> Self {
        Self { looping: true, ..Self::once(sound) }
    }

    /// Plays from the start.
    pub fn play(&mut self) {
        (self.playing, self.time) = (true, 0.0);
    }

    /// Stops and rewinds. To pause instead, clear [`playing`](Self::playing).
    pub fn stop(&mut self) {
        (self.playing, self.time) = (false, 0.0);
    }

    /// Advances by a frame. Doppler is ignored, so that the end does not depend on the listener.
    fn advance(&mut self, cx: &mut Context<'_>) -> Result<Option<EmitterUpdate>, Error> {
        if let Origin::Path(path) = &self.sound.0 {
            let clip = cx.load(path)?;
            self.sound = clip.into();
        }
        if self.time == 0.0 {
            self.variation = cx.random().bits() as u32;
        }
        let mut random = Random::new(self.variation.into());
        let Some(Variation { clip, params }) =
            self.sound.pick(cx.world(), &mut random, &mut None)?
        else {
            return Ok(None);
        };
        let Self { volume, pitch, bus, min_distance, range, looping, spatial, .. } = *self;
        let params = params.with(Overrides { volume, pitch, bus, min_distance, range })?;
        let (from, length) = (self.time.max(0.0), clip.get().seconds());
        let to = from + f64::from(cx.time().real_dt() * params.pitch);
        let to = match looping {
            // Never 0, which would pick another variation.
            true => Some((to % length).max(f64::MIN_POSITIVE)),
            false => Some(to).filter(|to| *to < length),
        };
        let variation = Variation { clip, params };
        let update = EmitterUpdate { nut: cx.id(), variation, looping, spatial, from, to };
        Ok((length > 0.0).then_some(update))
    }
}

impl Nut for SoundNut {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.kind("sound", PropertyKind::Resource("Sound"))
            .help("sound", "A sound file, or the name of a bank's event.")
            .help("autoplay", "Whether it starts when it is ready.")
            .help("looping", "Whether it starts again at its end.")
            .help("volume", "Multiplies the amplitude.")
            .range("volume", 0.0..=f64::from(*VOLUMES.end()))
            .help("pitch", "Multiplies the speed and the pitch.")
            .range("pitch", f64::from(*PITCHES.start())..=f64::from(*PITCHES.end()))
            .help("spatial", "Whether it is placed in 3D.")
            .help("bus", "Its bus, if not its event's.")
            .help("minDistance", "The distance from which it fades, if not its event's.")
            .range("minDistance", 0.0..=f64::INFINITY)
            .help("range", "The distance by which it is silent, if not its event's.")
            .range("range", 0.0..=f64::INFINITY)
            .help("playing", "Whether it is playing.")
            .help("time", "How many seconds into the sound it is.")
            .range("time", 0.0..=f64::INFINITY)
            .help("variation", "Which of an event's variations is playing.");
    }

    fn clone_for_checkpoint(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn ready(&mut self, _: &mut Context<'_>) {
        self.playing |= self.autoplay;
    }

    fn late_update(&mut self, cx: &mut Context<'_>) {
        if !self.playing {
            return;
        }
        let update = self.advance(cx).unwrap_or_else(|error| {
            cx.report(error);
            None
        });
        match update.as_ref().and_then(|update| update.to) {
            Some(time) => self.time = time,
            None => self.stop(),
        }
        cx.modify_extension(move |audio: &mut Audio| audio.updates.extend(update));
    }
}
