//! A source of sound in the tree.

use crate::sound::{Origin, Sound};
use crate::soundscape::Soundscape;
use crate::style::{Accent, Bus, PITCHES, Take, VOLUMES};
use scurry::{Context, Describe, Error, Nut, NutId, PropertyKind, Random, WorldNut};
use serde::{Deserialize, Serialize};

/// A [`WorldNut`] that sounds from where it is. It stands still in a pause, as any nut does.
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
    /// What it plays.
    pub sound: Sound,
    /// Whether it starts when it is ready.
    pub autoplay: bool,
    /// Whether it starts again at its end.
    pub looping: bool,
    /// Multiplies the amplitude.
    pub volume: f32,
    /// Multiplies the speed and the pitch.
    pub pitch: f32,
    /// Whether it is placed in 3D. Otherwise it is heard as it was recorded, from anywhere.
    pub spatial: bool,
    /// Its bus. With none, it is its event's, or else effects.
    pub bus: Option<Bus>,
    /// The distance from which it fades, in metres. With none, it is its event's, or else 1.
    pub min_distance: Option<f32>,
    /// The distance by which it has faded to nothing. With none, it is its event's. 0 sets no limit.
    pub range: Option<f32>,
    /// Whether it is playing. This turns false at the sound's end.
    pub playing: bool,
    /// How many seconds into the sound it is. Set it to seek.
    pub time: f64,
    /// Says which of an event's variations is playing. It is drawn as the sound starts.
    pub variation: u32,
}

/// What a playing nut asks to have heard in this frame.
pub(crate) struct Cue {
    pub nut: NutId,
    pub take: Take,
    pub looping: bool,
    pub spatial: bool,
    /// Its time as the frame began.
    pub from: f64,
    /// Its time now, unless the sound ends in this frame.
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
    /// One that plays a sound once, when it is ready.
    pub fn once(sound: impl Into<Sound>) -> Self {
        Self { sound: sound.into(), autoplay: true, ..Self::default() }
    }

    /// One that loops a sound, from when it is ready.
    pub fn looped(sound: impl Into<Sound>) -> Self {
        Self { looping: true, ..Self::once(sound) }
    }

    /// Plays from the start.
    pub fn play(&mut self) {
        (self.playing, self.time) = (true, 0.0);
    }

    /// Stops, and goes back to the start. To keep the place, set [`playing`](Self::playing) alone.
    pub fn stop(&mut self) {
        (self.playing, self.time) = (false, 0.0);
    }

    /// Moves on by a frame. Doppler is left out, so the end comes whoever listens.
    fn advance(&mut self, cx: &mut Context<'_>) -> Result<Option<Cue>, Error> {
        if let Origin::Path(path) = &self.sound.0 {
            let clip = cx.load(path)?;
            self.sound = clip.into();
        }
        if self.time == 0.0 {
            self.variation = cx.random().bits() as u32;
        }
        let mut random = Random::new(self.variation.into());
        let Some(Take { clip, style }) = self.sound.draw(cx.world(), &mut random, &mut None)?
        else {
            return Ok(None);
        };
        let Self { volume, pitch, bus, min_distance, range, looping, spatial, .. } = *self;
        let style = style.with(Accent { volume, pitch, bus, min_distance, range })?;
        let (from, length) = (self.time.max(0.0), clip.get().seconds());
        let to = from + f64::from(cx.time().real_dt() * style.pitch);
        let to = match looping {
            // Never 0, which would draw another variation.
            true => Some((to % length).max(f64::MIN_POSITIVE)),
            false => Some(to).filter(|to| *to < length),
        };
        let take = Take { clip, style };
        Ok((length > 0.0).then_some(Cue { nut: cx.id(), take, looping, spatial, from, to }))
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

    fn ready(&mut self, _: &mut Context<'_>) {
        self.playing |= self.autoplay;
    }

    fn late_update(&mut self, cx: &mut Context<'_>) {
        if !self.playing {
            return;
        }
        let cue = self.advance(cx).unwrap_or_else(|error| {
            cx.report(error);
            None
        });
        match cue.as_ref().and_then(|cue| cue.to) {
            Some(time) => self.time = time,
            None => self.stop(),
        }
        cx.modify_extension(move |soundscape: &mut Soundscape| soundscape.cues.extend(cue));
    }
}
