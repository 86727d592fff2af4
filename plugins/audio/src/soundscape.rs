//! The sounds of one game state: its pending requests and its playing voices.

use crate::extension::Audio;
use crate::music::Music;
use crate::music_voices::MusicVoices;
use crate::nut::{EmitterUpdate, SoundNut};
use crate::output::Output;
use crate::params::{Bus, PlayParams, Variation};
use crate::play::Play;
use crate::settings::AudioSettings;
use crate::sound::{Origin, Sound};
use crate::space::{Listener, Motion};
use crate::voice::Voice;
use rustc_hash::FxHashMap;
use scurry::{Error, NutId, NutRef, Random, Snapshot, World};
use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::sync::Arc;

/// The impact sounds that may start in a frame. A falling pile makes thousands, too many to hear.
const MAX_IMPACTS: usize = 8;

/// What the soundscapes of all states share.
#[derive(Default)]
pub(crate) struct Mix {
    pub output: Output,
    /// The voices of [`Bus::Interface`], which outlive a game state.
    ui_voices: Vec<Voice>,
    /// Scratch space for the priorities of a frame's voices.
    priorities: Vec<f32>,
}

pub(crate) struct Soundscape {
    /// The one-shots that are to start, in source order.
    pub requests: Vec<Play>,
    /// Whether this state was played in the last frame that was heard.
    is_heard: bool,
    /// This frame's loudest impacts, each with its loudness at the listener.
    impacts: Vec<(f32, Play)>,
    listener: Listener,
    one_shots: Vec<OneShot>,
    music: MusicVoices,
    emitters: BTreeMap<NutId, Emitter>,
    /// For each event or path played: its last variation, and a handle that keeps its clip loaded.
    played: FxHashMap<Sound, (Option<usize>, Sound)>,
    random: Random,
}

/// A fire-and-forget sound.
struct OneShot {
    voice: Voice,
    /// The sound began during a pause, so it plays through pauses.
    ignores_pause: bool,
}

/// The voice of a [`SoundNut`].
struct Emitter {
    voice: Voice,
    /// The nut's playback position at its last update. A different position next time is a seek.
    expected: f64,
    /// The frame of that update. A nut that is elsewhere after a gap has jumped, and has no speed.
    frame: u64,
}

impl Soundscape {
    pub fn new() -> Self {
        Self {
            requests: Vec::new(),
            is_heard: false,
            impacts: Vec::new(),
            listener: Listener::default(),
            one_shots: Vec::new(),
            music: MusicVoices::default(),
            emitters: BTreeMap::new(),
            played: FxHashMap::default(),
            random: Random::new(0),
        }
    }

    pub fn is_heard(&self) -> bool {
        self.is_heard
    }

    /// Takes every voice out of the mix, until the next [`play_frame`](Self::play_frame).
    pub fn hold(&mut self, output: &mut Output) {
        if take(&mut self.is_heard) {
            self.voices().for_each(|voice| voice.silence(output));
        }
    }

    /// Keeps an impact, if it is among the loudest of the frame.
    pub fn add_impact(&mut self, play: Play) {
        let position = play.position.unwrap_or_default();
        let loudness =
            play.overrides.volume * self.listener.attenuation(position, &PlayParams::DEFAULT);
        let index = self.impacts.partition_point(|(other, _)| *other >= loudness);
        self.impacts.insert(index, (loudness, play));
        self.impacts.truncate(MAX_IMPACTS);
    }

    /// Updates every voice, and queues this frame's mixer commands.
    pub fn play_frame(
        &mut self,
        updates: impl Iterator<Item = EmitterUpdate>,
        world: &mut World,
        mix: &mut Mix,
    ) {
        self.is_heard = true;
        self.listener.follow(world);
        self.start_requested(world, mix);
        self.sync_emitters(updates, world, &mut mix.output);
        let (dt, paused) = (world.time().real_dt(), world.time().is_paused());
        for OneShot { voice, ignores_pause } in &mut self.one_shots {
            voice.paused = paused && !*ignores_pause;
        }
        if let Some(music) = world.feature::<Music>() {
            self.music.follow(music, dt, &mut mix.output);
        }
        if let Some(settings) = world.settings::<Audio>() {
            self.mix(dt, settings, mix);
        }
        self.one_shots.retain(|shot| !shot.voice.has_ended());
        mix.ui_voices.retain(|voice| !voice.has_ended());
    }

    fn voices(&mut self) -> impl Iterator<Item = &mut Voice> {
        let music = self.music.voices();
        let emitters = self.emitters.values_mut().map(|emitter| &mut emitter.voice);
        music.chain(emitters).chain(self.one_shots.iter_mut().map(|shot| &mut shot.voice))
    }

    /// Mixes the `settings.voices` voices of highest priority. The earlier voice wins a tie.
    fn mix(&mut self, dt: f32, settings: &AudioSettings, mix: &mut Mix) {
        let (listener, Mix { output, ui_voices, priorities }) = (self.listener, mix);
        let voices = self.voices().chain(&mut *ui_voices);
        priorities.clear();
        priorities.extend(voices.map(|voice| voice.update_priority(&listener, settings)));
        let (mut least, mut ties) = (0.0, 0);
        if priorities.len() > settings.voices {
            let (above, &mut last, _) =
                priorities.select_nth_unstable_by(settings.voices - 1, |a, b| b.total_cmp(a));
            (least, ties) = (last, 1 + above.iter().filter(|priority| **priority == last).count());
        }
        for voice in self.voices().chain(ui_voices) {
            voice.advance(dt, output, |priority| {
                let wins_tie = priority == least && ties > 0;
                ties -= usize::from(wins_tie);
                priority > least || wins_tie
            });
        }
    }

    /// Makes a voice for each request and each impact.
    pub fn start_requested(&mut self, world: &mut World, mix: &mut Mix) {
        let mut requests = take(&mut self.requests);
        requests.extend(self.impacts.drain(..).map(|(_, play)| play));
        for play in requests.drain(..) {
            self.start_sound(&play, world, mix).unwrap_or_else(|error| world.report(error));
        }
        self.requests = requests;
    }

    fn start_sound(&mut self, play: &Play, world: &World, mix: &mut Mix) -> Result<(), Error> {
        match self.voice_for(play, world)? {
            Some(voice) if voice.params.bus == Bus::Interface => mix.ui_voices.push(voice),
            Some(voice) => {
                self.one_shots.push(OneShot { voice, ignores_pause: world.time().is_paused() })
            }
            None => {}
        }
        Ok(())
    }

    fn voice_for(&mut self, play: &Play, world: &Snapshot) -> Result<Option<Voice>, Error> {
        play.check_position()?;
        let variation = match play.sound.0 {
            Origin::Event(_) | Origin::Path(_) => {
                let (last, hold) = self.played.entry(play.sound.clone()).or_default();
                let variation = play.sound.pick(world, &mut self.random, last)?;
                // Keep the clip, so that its file is read only once. Streamed clips are too large.
                if let Some(Variation { clip, .. }) =
                    variation.as_ref().filter(|it| !it.clip.get().is_streamed())
                {
                    *hold = clip.clone().into();
                }
                variation
            }
            _ => play.sound.pick(world, &mut self.random, &mut None)?,
        };
        let Some(Variation { clip, params }) = variation else { return Ok(None) };
        let variation = Variation { clip, params: params.with(play.overrides)? };
        Ok(Some(Voice::new(variation, play.position.map(Motion::still), false)))
    }

    /// Applies the nuts' updates. A playing nut that sent none is not running, so its voice pauses.
    fn sync_emitters(
        &mut self,
        updates: impl Iterator<Item = EmitterUpdate>,
        world: &World,
        output: &mut Output,
    ) {
        self.emitters.values_mut().for_each(|emitter| emitter.voice.paused = true);
        updates.for_each(|update| self.apply_update(update, world, output));
        self.emitters.retain(|&nut, Emitter { voice, .. }| {
            let stays = !voice.paused || world.fields(nut).is_some_and(|it: &SoundNut| it.playing);
            if !stays {
                voice.silence(output);
            }
            stays
        });
    }

    fn apply_update(&mut self, update: EmitterUpdate, world: &World, output: &mut Output) {
        let EmitterUpdate { nut, variation, looping, spatial, from, to } = update;
        let Some(position) = world.nut(nut).map(NutRef::drawn_position) else { return };
        let continues = |Emitter { voice, expected, .. }: &&mut Emitter| {
            (*expected, voice.looping, voice.motion.is_some()) == (from, looping, spatial)
                && Arc::ptr_eq(&voice.clip, &variation.clip.get())
        };
        let now = world.time().frame();
        if let Some(Emitter { voice, expected, frame }) =
            self.emitters.get_mut(&nut).filter(continues)
        {
            (voice.params, voice.paused, *expected) =
                (variation.params, false, to.unwrap_or_default());
            let is_next = replace(frame, now) + 1 == now;
            match &mut voice.motion {
                Some(motion) if is_next => motion.move_to(position, world.time().real_dt()),
                Some(motion) => *motion = Motion::still(position),
                None => {}
            }
        } else {
            let mut voice =
                Voice::new(variation, spatial.then(|| Motion::still(position)), looping);
            voice.seek(from);
            let fresh = Emitter { voice, expected: to.unwrap_or_default(), frame: now };
            if let Some(mut former) = self.emitters.insert(nut, fresh) {
                former.voice.silence(output);
            }
        }
        // Doppler may have left the voice behind its nut, so let it finish as a one-shot.
        if to.is_none()
            && let Some(Emitter { voice, .. }) = self.emitters.remove(&nut)
        {
            self.one_shots.push(OneShot { voice, ignores_pause: world.time().is_paused() });
        }
    }
}
