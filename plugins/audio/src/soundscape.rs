//! The sounds of one game state: its pending requests and its playing voices.

use crate::extension::Audio;
use crate::nut::{EmitterUpdate, SoundNut};
use crate::output::Output;
use crate::params::{Bus, PlayParams, Variation, not_finite};
use crate::play::Play;
use crate::settings::AudioSettings;
use crate::sound::{Origin, Sound};
use crate::space::{Listener, Motion};
use crate::voice::Voice;
use rustc_hash::FxHashMap;
use scurry::{Error, Extension, Need, NutId, NutRef, Random, Scope, Snapshot, World};
use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

/// The impact sounds that may start in a frame. A falling pile makes thousands, too many to hear.
const MAX_IMPACTS: usize = 8;

pub(crate) enum Request {
    Sound(Play),
    /// The number is the fade's duration in seconds.
    Music(Play, f32),
}

pub(crate) struct Soundscape {
    /// In source order, as are `updates`.
    pub requests: Vec<Request>,
    pub updates: Vec<EmitterUpdate>,
    /// This frame's loudest impacts, each with its loudness at the listener.
    impacts: Vec<(f32, Play)>,
    listener: Listener,
    one_shots: Vec<OneShot>,
    /// The last is the current music, unless it is fading out.
    music: Vec<Music>,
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

struct Music {
    voice: Voice,
    sound: Sound,
    /// The change of `voice.fade` per second. It is negative in a fade-out.
    fade_rate: f32,
}

/// The voice of a [`SoundNut`].
struct Emitter {
    voice: Voice,
    /// The nut's playback position at its last update. A different position next time is a seek.
    expected: f64,
}

impl Extension for Soundscape {
    type Settings = ();
    const SCOPE: Scope = Scope::Plugin;

    fn needs() -> Vec<Need> {
        vec![Need::of::<Audio>()]
    }

    fn new(_: &(), _: &mut World) -> Self {
        Self {
            requests: Vec::new(),
            updates: Vec::new(),
            impacts: Vec::new(),
            listener: Listener::default(),
            one_shots: Vec::new(),
            music: Vec::new(),
            emitters: BTreeMap::new(),
            played: FxHashMap::default(),
            random: Random::new(0),
        }
    }

    fn leaving(&mut self, world: &mut World) {
        world.with_extension(|audio, world| {
            self.process_requests(world, audio);
            self.voices().for_each(|voice| voice.silence(&mut audio.output));
        });
    }
}

impl Soundscape {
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
    pub fn play_frame(&mut self, world: &mut World, audio: &mut Audio) {
        self.listener.follow(world);
        self.process_requests(world, audio);
        self.sync_emitters(world, &mut audio.output);
        let (dt, paused) = (world.time().real_dt(), world.time().is_paused());
        for OneShot { voice, ignores_pause } in &mut self.one_shots {
            voice.paused = paused && !*ignores_pause;
        }
        self.music.retain_mut(|Music { voice, fade_rate, .. }| {
            voice.fade = (voice.fade + *fade_rate * dt).clamp(0.0, 1.0);
            let stays = voice.fade > 0.0 || *fade_rate > 0.0;
            if !stays {
                voice.silence(&mut audio.output);
            }
            stays
        });
        if let Some(settings) = world.settings::<Audio>() {
            self.mix(dt, settings, audio);
        }
        self.one_shots.retain(|shot| !shot.voice.has_ended());
        audio.ui_voices.retain(|voice| !voice.has_ended());
    }

    fn voices(&mut self) -> impl Iterator<Item = &mut Voice> {
        let music = self.music.iter_mut().map(|music| &mut music.voice);
        let emitters = self.emitters.values_mut().map(|emitter| &mut emitter.voice);
        music.chain(emitters).chain(self.one_shots.iter_mut().map(|shot| &mut shot.voice))
    }

    /// Mixes the `settings.voices` voices of highest priority. The earlier voice wins a tie.
    fn mix(&mut self, dt: f32, settings: &AudioSettings, audio: &mut Audio) {
        let (listener, Audio { output, ui_voices, priorities }) = (self.listener, audio);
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

    fn process_requests(&mut self, world: &mut World, audio: &mut Audio) {
        let mut requests = take(&mut self.requests);
        requests.extend(self.impacts.drain(..).map(|(_, play)| Request::Sound(play)));
        for request in requests.drain(..) {
            let outcome = match request {
                Request::Sound(play) => self.start_sound(&play, world, audio),
                Request::Music(play, fade) => self.change_music(play, fade, world),
            };
            outcome.unwrap_or_else(|error| world.report(error));
        }
        self.requests = requests;
    }

    fn start_sound(&mut self, play: &Play, world: &World, audio: &mut Audio) -> Result<(), Error> {
        match self.voice_for(play, world)? {
            Some(voice) if voice.params.bus == Bus::Interface => audio.ui_voices.push(voice),
            Some(voice) => {
                self.one_shots.push(OneShot { voice, ignores_pause: world.time().is_paused() })
            }
            None => {}
        }
        Ok(())
    }

    fn change_music(&mut self, mut play: Play, fade: f32, world: &World) -> Result<(), Error> {
        play.overrides.bus.get_or_insert(Bus::Music);
        let fresh = self.voice_for(&play, world)?;
        let fade_rate = 1.0 / fade.max(1e-6);
        self.music.iter_mut().for_each(|music| music.fade_rate = -fade_rate);
        match (self.music.iter_mut().find(|music| music.sound == play.sound), fresh) {
            (Some(music), Some(voice)) => {
                (music.fade_rate, music.voice.params.volume) = (fade_rate, voice.params.volume);
            }
            (_, Some(mut voice)) => {
                (voice.looping, voice.fade) = (true, 0.0);
                self.music.push(Music { voice, sound: play.sound, fade_rate });
            }
            (_, None) => {}
        }
        Ok(())
    }

    fn voice_for(&mut self, play: &Play, world: &Snapshot) -> Result<Option<Voice>, Error> {
        if play.position.is_some_and(|position| !position.is_finite()) {
            return Err(not_finite());
        }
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
    fn sync_emitters(&mut self, world: &World, output: &mut Output) {
        self.emitters.values_mut().for_each(|emitter| emitter.voice.paused = true);
        let mut updates = take(&mut self.updates);
        updates.drain(..).for_each(|update| self.apply_update(update, world, output));
        self.updates = updates;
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
        let continues = |Emitter { voice, expected }: &&mut Emitter| {
            (*expected, voice.looping, voice.motion.is_some()) == (from, looping, spatial)
                && Arc::ptr_eq(&voice.clip, &variation.clip.get())
        };
        if let Some(Emitter { voice, expected }) = self.emitters.get_mut(&nut).filter(continues) {
            (voice.params, voice.paused, *expected) =
                (variation.params, false, to.unwrap_or_default());
            if let Some(motion) = &mut voice.motion {
                motion.move_to(position, world.time().real_dt());
            }
        } else {
            let mut voice =
                Voice::new(variation, spatial.then(|| Motion::still(position)), looping);
            voice.time = if looping { from % voice.clip.seconds() } else { from };
            let fresh = Emitter { voice, expected: to.unwrap_or_default() };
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
