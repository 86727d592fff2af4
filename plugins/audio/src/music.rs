//! The music that a game state has asked for. It is part of the game: it is hashed, saved and
//! rolled back. Its voices are output, and follow it.

use crate::clip::{Clip, SavedClip};
use crate::extension::Audio;
use crate::params::{Bus, Overrides, Variation};
use crate::play::Play;
use crate::sound::{Origin, Sound};
use scurry::glam::Vec3;
use scurry::{Error, Feature, Handle, NutId, Random, Snapshot, StateHasher, Stored, World};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default)]
pub(crate) struct Music {
    /// At most one is not fading out.
    pub tracks: Vec<Track>,
    /// How many tracks have been started, which seeds the next one's variation.
    started: u64,
}

#[derive(Clone)]
pub(crate) struct Track {
    pub cue: Cue,
    /// What the cue resolves to in the game's banks.
    pub variation: Variation,
}

/// A piece of music, how it is played, and how far it has got.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Cue {
    pub sound: Sound,
    overrides: Overrides,
    pub position: Option<Vec3>,
    /// Picks an event's variation.
    seed: u64,
    /// The playback position in seconds, which counts on through the loops.
    pub time: f64,
    /// Multiplies the volume, from 0 to 1.
    pub fade: f32,
    /// The change of `fade` per second. It is negative in a fade-out.
    fade_rate: f32,
}

#[derive(Serialize, Deserialize)]
struct SavedMusic {
    started: u64,
    cues: Vec<Cue>,
    /// Each clip that has no path, with the index of its cue, whose own sound is then silence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    clips: Vec<(usize, SavedClip)>,
}

impl Track {
    /// `None` for silence.
    fn new(cue: Cue, world: &Snapshot) -> Result<Option<Self>, Error> {
        let picked = cue.sound.pick(world, &mut Random::new(cue.seed), &mut None)?;
        let Some(Variation { clip, params }) = picked else { return Ok(None) };
        let variation = Variation { clip, params: params.with(cue.overrides)? };
        Ok(Some(Self { cue, variation }))
    }
}

impl Music {
    /// Crossfades to a piece. After an error, nothing changes.
    pub fn change(&mut self, play: Play, seconds: f32, world: &Snapshot) -> Result<(), Error> {
        play.check_position()?;
        let Play { sound, mut overrides, position } = play;
        overrides.bus.get_or_insert(Bus::Music);
        // A path and its clip are the same piece.
        let sound = match &sound.0 {
            Origin::Path(path) => Sound(Origin::Clip(world.load(path)?)),
            _ => sound,
        };
        let fade_rate = 1.0 / seconds.max(1e-6);
        let cue =
            Cue { sound, overrides, position, seed: self.started, time: 0.0, fade: 0.0, fade_rate };
        let playing = self.tracks.iter().position(|it| it.cue.sound == cue.sound);
        let mut track = Track::new(cue, world)?;
        if let Some(at) = playing {
            let mut cue = Cue { fade_rate, ..self.tracks[at].cue.clone() };
            cue.overrides.volume = overrides.volume;
            track = Track::new(cue, world)?;
        }

        self.tracks.iter_mut().for_each(|it| it.cue.fade_rate = -fade_rate);
        match (track, playing) {
            (Some(track), Some(at)) => self.tracks[at] = track,
            (Some(track), None) => {
                self.tracks.push(track);
                self.started = self.started.wrapping_add(1);
            }
            (None, _) => {}
        }
        Ok(())
    }

    /// Takes each fade to where it is at the end of the frame, and drops what has faded out.
    pub fn fade(&mut self, dt: f32) {
        self.tracks.retain_mut(|Track { cue, .. }| {
            cue.fade = (cue.fade + cue.fade_rate * dt).clamp(0.0, 1.0);
            cue.fade > 0.0 || cue.fade_rate > 0.0
        });
    }

    pub fn advance(&mut self, dt: f32) {
        for Track { cue, variation } in &mut self.tracks {
            cue.time += f64::from(dt * variation.params.pitch);
        }
    }

    /// Makes this the world's music.
    pub fn install(self, world: &mut World) {
        if let Some(music) = world.feature_mut() {
            *music = self;
        }
    }
}

impl Feature for Music {
    const NAME: &'static str = "Music";
    type Checkpoint = Self;

    fn new(world: &mut World) -> Self {
        Audio::end_sounds_of(world);
        Self::default()
    }

    fn checkpoint(&self, _: &Snapshot) -> Self {
        self.clone()
    }

    fn restore(world: &mut World, checkpoint: &Self) {
        checkpoint.clone().install(world);
    }

    fn save(Self { tracks, started }: &Self) -> Result<Stored, Error> {
        if *started == 0 {
            return Ok(Stored::Nothing);
        }
        let mut cues = Vec::from_iter(tracks.iter().map(|track| track.cue.clone()));
        let take_clip = |(at, cue): (usize, &mut Cue)| {
            let clip = cue.sound.made_in_code()?.get().to_saved()?;
            cue.sound = Sound::default();
            Some((at, clip))
        };
        let clips = cues.iter_mut().enumerate().filter_map(take_clip).collect();
        Stored::text(&SavedMusic { started: *started, cues, clips })
    }

    fn load(world: &mut World, stored: &Stored) -> Result<(), Error> {
        if *stored == Stored::Nothing {
            return Ok(());
        }
        let SavedMusic { started, mut cues, clips } = stored.read()?;
        for (at, clip) in clips {
            let cue = cues.get_mut(at).ok_or_else(|| Error::custom("a clip is of no music"))?;
            cue.sound = Handle::new(Clip::from(clip)).into();
        }
        let tracks = cues.into_iter().filter_map(|cue| Track::new(cue, world).transpose());
        let tracks = tracks.collect::<Result<_, _>>()?;
        Self { tracks, started }.install(world);
        Ok(())
    }

    /// The old game ends here and not in `load`, so that the loaded one's hooks can start sounds.
    fn nuts_freed(world: &mut World, nuts: &[NutId]) {
        if nuts.contains(&NutId::ROOT) {
            Self::default().install(world);
            Audio::end_sounds_of(world);
        }
    }

    fn hash(&self, _: &Snapshot, hasher: &mut StateHasher) {
        hasher.add(&self.started);
        self.tracks.iter().for_each(|track| hasher.add(&track.cue));
    }
}
