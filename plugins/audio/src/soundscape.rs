//! The sounds of one state's world: what its hooks have asked for, and what is under way.

use crate::extension::Audio;
use crate::nut::{Cue, SoundNut};
use crate::output::Output;
use crate::play::Play;
use crate::settings::AudioSettings;
use crate::sound::{Origin, Sound};
use crate::space::{Listener, Mover};
use crate::style::{Accent, Bus, Style, Take, not_finite};
use crate::voice::Voice;
use rustc_hash::FxHashMap;
use scurry::{Error, Extension, Need, NutId, NutRef, Random, Scope, Snapshot, World};
use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

/// The impacts that start in one frame. A falling pile makes thousands, and the ear cannot tell.
const MOST_IMPACTS: usize = 8;

pub(crate) enum Request {
    Sound(Play),
    /// With the seconds of the fade.
    Music(Play, f32),
}

pub(crate) struct Soundscape {
    /// In source order, as are the cues.
    pub requests: Vec<Request>,
    pub cues: Vec<Cue>,
    /// The loudest of this frame, each with how loud it is at the listener.
    impacts: Vec<(f32, Play)>,
    listener: Listener,
    shots: Vec<Shot>,
    /// The last is the current one, unless it is fading out.
    music: Vec<Music>,
    emitters: BTreeMap<NutId, Emitter>,
    /// For each event and path that was played: the variation, and a hold on its clip.
    played: FxHashMap<Sound, (Option<usize>, Sound)>,
    random: Random,
}

/// A sound that plays once and that nothing controls.
struct Shot {
    voice: Voice,
    /// It began in a pause, so a pause does not hold it.
    of_pause: bool,
}

struct Music {
    voice: Voice,
    sound: Sound,
    /// What its fade gains in a second. It is negative in a fade-out.
    slope: f32,
}

/// The voice of a [`SoundNut`].
struct Emitter {
    voice: Voice,
    /// The nut's time at its last cue. Another at the next one is a seek.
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
            cues: Vec::new(),
            impacts: Vec::new(),
            listener: Listener::default(),
            shots: Vec::new(),
            music: Vec::new(),
            emitters: BTreeMap::new(),
            played: FxHashMap::default(),
            random: Random::new(0),
        }
    }

    fn leaving(&mut self, world: &mut World) {
        world.with_extension(|audio, world| {
            self.follow_requests(world, audio);
            self.voices().for_each(|voice| voice.silence(&mut audio.output));
        });
    }
}

impl Soundscape {
    /// Keeps an impact, if it is among the loudest of the frame.
    pub fn add_impact(&mut self, play: Play) {
        let position = play.position.unwrap_or_default();
        let loudness = play.accent.volume * self.listener.fading(position, &Style::PLAIN);
        let place = self.impacts.partition_point(|(other, _)| *other >= loudness);
        self.impacts.insert(place, (loudness, play));
        self.impacts.truncate(MOST_IMPACTS);
    }

    /// Tells the mixer what is heard of this frame.
    pub fn play_frame(&mut self, world: &mut World, audio: &mut Audio) {
        self.listener.follow(world);
        self.follow_requests(world, audio);
        self.follow_nuts(world, &mut audio.output);
        let (dt, paused) = (world.time().real_dt(), world.time().is_paused());
        for Shot { voice, of_pause } in &mut self.shots {
            voice.held = paused && !*of_pause;
        }
        self.music.retain_mut(|Music { voice, slope, .. }| {
            voice.fade = (voice.fade + *slope * dt).clamp(0.0, 1.0);
            let stays = voice.fade > 0.0 || *slope > 0.0;
            if !stays {
                voice.silence(&mut audio.output);
            }
            stays
        });
        if let Some(settings) = world.settings::<Audio>() {
            self.mix(dt, settings, audio);
        }
        self.shots.retain(|shot| !shot.voice.has_ended());
        audio.roaming.retain(|voice| !voice.has_ended());
    }

    fn voices(&mut self) -> impl Iterator<Item = &mut Voice> {
        let music = self.music.iter_mut().map(|music| &mut music.voice);
        let emitters = self.emitters.values_mut().map(|emitter| &mut emitter.voice);
        music.chain(emitters).chain(self.shots.iter_mut().map(|shot| &mut shot.voice))
    }

    /// Gives the places in the mix to the strongest claims. Of equal ones, the first wins.
    fn mix(&mut self, dt: f32, settings: &AudioSettings, audio: &mut Audio) {
        let (listener, Audio { output, roaming, claims }) = (self.listener, audio);
        let voices = self.voices().chain(&mut *roaming);
        claims.clear();
        claims.extend(voices.map(|voice| voice.listen(&listener, settings)));
        let (mut least, mut ties) = (0.0, 0);
        if claims.len() > settings.voices {
            let (above, &mut last, _) =
                claims.select_nth_unstable_by(settings.voices - 1, |a, b| b.total_cmp(a));
            (least, ties) = (last, 1 + above.iter().filter(|claim| **claim == last).count());
        }
        for voice in self.voices().chain(roaming) {
            voice.sound(dt, output, |claim| {
                let wins_tie = claim == least && ties > 0;
                ties -= usize::from(wins_tie);
                claim > least || wins_tie
            });
        }
    }

    fn follow_requests(&mut self, world: &mut World, audio: &mut Audio) {
        let mut requests = take(&mut self.requests);
        requests.extend(self.impacts.drain(..).map(|(_, play)| Request::Sound(play)));
        for request in requests.drain(..) {
            let outcome = match request {
                Request::Sound(play) => self.start_shot(&play, world, audio),
                Request::Music(play, fade) => self.change_music(play, fade, world),
            };
            outcome.unwrap_or_else(|error| world.report(error));
        }
        self.requests = requests;
    }

    fn start_shot(&mut self, play: &Play, world: &World, audio: &mut Audio) -> Result<(), Error> {
        match self.voice_for(play, world)? {
            Some(voice) if voice.style.bus == Bus::Interface => audio.roaming.push(voice),
            Some(voice) => self.shots.push(Shot { voice, of_pause: world.time().is_paused() }),
            None => {}
        }
        Ok(())
    }

    fn change_music(&mut self, mut play: Play, fade: f32, world: &World) -> Result<(), Error> {
        play.accent = Accent { bus: play.accent.bus.or(Some(Bus::Music)), ..play.accent };
        let fresh = self.voice_for(&play, world)?;
        let slope = 1.0 / fade.max(1e-6);
        self.music.iter_mut().for_each(|music| music.slope = -slope);
        match (self.music.iter_mut().find(|music| music.sound == play.sound), fresh) {
            (Some(music), Some(voice)) => {
                (music.slope, music.voice.style.volume) = (slope, voice.style.volume);
            }
            (_, Some(mut voice)) => {
                (voice.looping, voice.fade) = (true, 0.0);
                self.music.push(Music { voice, sound: play.sound, slope });
            }
            (_, None) => {}
        }
        Ok(())
    }

    fn voice_for(&mut self, play: &Play, world: &Snapshot) -> Result<Option<Voice>, Error> {
        if play.position.is_some_and(|position| !position.is_finite()) {
            return Err(not_finite());
        }
        let take = match play.sound.0 {
            Origin::Event(_) | Origin::Path(_) => {
                let (last, hold) = self.played.entry(play.sound.clone()).or_default();
                let take = play.sound.draw(world, &mut self.random, last)?;
                // A file is read once. Music is too large to keep.
                if let Some(Take { clip, .. }) =
                    take.as_ref().filter(|it| !it.clip.get().is_streamed())
                {
                    *hold = clip.clone().into();
                }
                take
            }
            _ => play.sound.draw(world, &mut self.random, &mut None)?,
        };
        let Some(Take { clip, style }) = take else { return Ok(None) };
        let take = Take { clip, style: style.with(play.accent)? };
        Ok(Some(Voice::new(take, play.position.map(Mover::still), false)))
    }

    /// A playing nut that gave no cue stands still, in a pause or for good, and is held.
    fn follow_nuts(&mut self, world: &World, output: &mut Output) {
        self.emitters.values_mut().for_each(|emitter| emitter.voice.held = true);
        let mut cues = take(&mut self.cues);
        cues.drain(..).for_each(|cue| self.follow_cue(cue, world, output));
        self.cues = cues;
        self.emitters.retain(|&nut, Emitter { voice, .. }| {
            let stays = !voice.held || world.fields(nut).is_some_and(|it: &SoundNut| it.playing);
            if !stays {
                voice.silence(output);
            }
            stays
        });
    }

    fn follow_cue(&mut self, cue: Cue, world: &World, output: &mut Output) {
        let Cue { nut, take, looping, spatial, from, to } = cue;
        let Some(position) = world.nut(nut).map(NutRef::drawn_position) else { return };
        let goes_on = |Emitter { voice, expected }: &&mut Emitter| {
            (*expected, voice.looping, voice.mover.is_some()) == (from, looping, spatial)
                && Arc::ptr_eq(&voice.clip, &take.clip.get())
        };
        if let Some(Emitter { voice, expected }) = self.emitters.get_mut(&nut).filter(goes_on) {
            (voice.style, voice.held, *expected) = (take.style, false, to.unwrap_or_default());
            if let Some(mover) = &mut voice.mover {
                mover.go_to(position, world.time().real_dt());
            }
        } else {
            let mut voice = Voice::new(take, spatial.then(|| Mover::still(position)), looping);
            voice.time = if looping { from % voice.clip.seconds() } else { from };
            let fresh = Emitter { voice, expected: to.unwrap_or_default() };
            if let Some(mut former) = self.emitters.insert(nut, fresh) {
                former.voice.silence(output);
            }
        }
        // Doppler may have left the voice behind its nut, so it plays to its own end.
        if to.is_none()
            && let Some(Emitter { voice, .. }) = self.emitters.remove(&nut)
        {
            self.shots.push(Shot { voice, of_pause: world.time().is_paused() });
        }
    }
}
