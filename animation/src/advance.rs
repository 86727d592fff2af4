//! Moves a playback on in time: its state machine, its clocks, its fades and its events.
//!
//! No pose is sampled here but a root's, so a tick costs the same whatever the skeleton.

use smol_str::SmolStr;
use triomphe::Arc;

use crate::library::Library;
use crate::machine::MachineLayer;
use crate::motion::{DEFAULT_FADE, Motion};
use crate::names::{NameKind, Unknown};
use crate::playback::{Layer, Playback, Track, parameter};
use crate::root_motion::{RootJoint, Travel};

/// A shorter cycle counts as this long, in seconds.
const MIN_CYCLE: f32 = 1e-3;
/// The most cycles in a second, either way.
const MAX_RATE: f32 = 1e6;

/// One step in time.
#[derive(Clone, Copy)]
pub struct Tick<'a> {
    /// What the character can play.
    pub library: &'a Library,
    /// The seconds that pass. At 0, changes take effect and nothing else happens.
    pub dt: f32,
    /// Multiplies the speed of every motion, and not that of fades.
    pub speed: f32,
    /// The joint whose travel is wanted.
    pub root: Option<&'a RootJoint>,
}

/// Something that happened in a tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// A motion has passed one of its events.
    Event {
        /// The event's name.
        name: SmolStr,
        /// The name of the state or the clip.
        animation: SmolStr,
        /// The layer that plays it.
        layer: SmolStr,
    },
    /// A motion that plays once has reached its end.
    Finished {
        /// The name of the state or the clip.
        animation: SmolStr,
        /// The layer that plays it.
        layer: SmolStr,
    },
    /// A change named something that the library lacks, and was undone.
    Unknown(Unknown),
}

/// What the layers of one tick share.
struct Ticker<'a> {
    tick: Tick<'a>,
    parameters: &'a [(SmolStr, f32)],
    notices: &'a mut Vec<Notice>,
}

impl Playback {
    /// Plays one tick, and returns how far the base layer has carried the root.
    pub fn advance(&mut self, tick: Tick<'_>, notices: &mut Vec<Notice>) -> Travel {
        let library = tick.library;
        for MachineLayer { name, .. } in library.machine().into_iter().flat_map(|it| &it.layers) {
            self.is_settled &= self.layer_mut(name).is_none_or(|layer| layer.has_machine);
        }
        if !std::mem::replace(&mut self.is_settled, true) {
            self.check_names(library, &mut |unknown| notices.push(Notice::Unknown(unknown)));
        }
        let mut ticker = Ticker { tick, parameters: &self.parameters, notices };
        let mut travel = Travel::default();
        for layer in &mut self.layers {
            ticker.run_machine(layer);
            travel = travel.plus(ticker.run_tracks(layer), 1.0);
        }
        if let Some(machine) = library.machine().filter(|_| tick.dt > 0.0) {
            let triggers = self.parameters.iter_mut().filter(|it| machine.triggers.contains(&it.0));
            triggers.for_each(|(_, value)| *value = 0.0);
        }
        travel
    }

    /// Turns the names of states into those states, and undoes each change with an unknown name.
    #[cold]
    fn check_names(&mut self, library: &Library, report: &mut dyn FnMut(Unknown)) {
        let mut passes = |check: Result<(), Unknown>| check.map_err(&mut *report).is_ok();
        for layer in &mut self.layers {
            let machine = library.machine_layer(&layer.name);
            if let Some(machine) = machine.filter(|_| !layer.has_machine) {
                machine.states.values().for_each(|it| _ = passes(library.require_motion(it)));
                passes(library.require_style(&machine.style));
            }
            let style = layer.next_style.take().filter(|it| passes(library.require_style(it)));
            layer.style = style.or(layer.style.take());
            layer.tracks.retain_mut(|track| {
                if !track.is_new || !track.state.is_empty() {
                    return true;
                }
                let Some(state) = machine.and_then(|it| it.states.get(&track.motion.clip)) else {
                    return passes(library.require_motion(&track.motion));
                };
                if let Some(fade) = state.fade.filter(|_| track.motion.fade.is_none()) {
                    track.fade = fade;
                }
                track.seek = track.seek.or(track.motion.start);
                (track.state, track.motion) = (track.motion.clip.clone(), state.clone());
                true
            });
            layer.tracks.dedup_by(|new, old| old.absorb(new, library));
        }
        self.layers.retain(|layer| {
            let has_played = layer.tracks.iter().any(|track| !track.is_new);
            (layer.style.is_some() || layer.has_machine || has_played)
                || passes(library.require(NameKind::Layer, &layer.name))
        });
        let tracks = || self.layers.iter().flat_map(|layer| &layer.tracks);
        self.parameters.retain(|(name, _)| {
            tracks().any(|track| track.motion.parameters().any(|used| used == name))
                || passes(library.require(NameKind::Parameter, name))
        });
        self.morphs.retain(|(name, _)| passes(library.require(NameKind::Morph, name)));
        self.ik.retain(|(bone, ik)| passes(library.require(ik.needs(), bone)));
    }
}

impl Ticker<'_> {
    fn parameter(&self, name: &str) -> f32 {
        parameter(self.parameters, self.tick.library, name)
    }

    /// Starts a layer's state machine, follows a reloaded one, and takes at most one transition.
    #[inline]
    fn run_machine(&self, layer: &mut Layer) {
        let machine = self.tick.library.machine_layer(&layer.name);
        let has_begun = std::mem::replace(&mut layer.has_machine, machine.is_some());
        let Some(machine) = machine.filter(|machine| !machine.states.is_empty()) else { return };
        let enter = |layer: &mut Layer, state: &SmolStr, fade| {
            layer.start(machine.states[state].clone(), state.clone(), fade);
        };
        let must_start = match layer.tracks.last_mut() {
            Some(track) if !track.state.is_empty() => match machine.states.get(&track.state) {
                Some(motion) if Arc::ptr_eq(motion, &track.motion) => false,
                Some(motion) => {
                    track.motion = motion.clone();
                    false
                }
                None => true,
            },
            last => !has_begun && !last.is_some_and(|track| track.is_new),
        };
        if must_start {
            enter(layer, &machine.start, None);
        }
        let none = SmolStr::default();
        let (state, cycles) = layer.tracks.last().map_or((&none, 0.0), |it| (&it.state, it.cycles));
        if self.tick.dt > 0.0
            && let Some(transition) = machine.next(state, cycles, |name| self.parameter(name))
        {
            enter(layer, &transition.to, transition.fade);
        }
    }

    #[inline]
    fn run_tracks(&mut self, layer: &mut Layer) -> Travel {
        let Tick { library, dt, root, .. } = self.tick;
        let root = root.filter(|_| layer.name.is_empty());
        let (mut travel, mut left) = (Travel::default(), layer.weight(library));
        let (count, mut is_released) = (layer.tracks.len(), false);
        for at in (0..count).rev() {
            let former_phase = at.checked_sub(1).map(|before| layer.tracks[before].phase);
            let track = &mut layer.tracks[at];
            let faded = if track.fade > 0.0 { dt / track.fade } else { 1.0 };
            track.weight = (track.weight + faded).min(1.0);
            let duration = track.duration(library, self.parameters).max(MIN_CYCLE);
            let (had_ended, span) =
                (track.has_ended, self.run_clock(track, duration, former_phase));
            let weight = left * track.weight;
            left -= weight;
            if let Some(root) = root {
                track.motion.mix(
                    library,
                    |name| self.parameter(name),
                    |clip, share| {
                        travel = travel
                            .plus(root.travel(library.skeleton(), clip, span), weight * share);
                    },
                );
            }
            if at + 1 == count && !had_ended {
                self.announce(track, &layer.name, span, duration);
                is_released = track.has_ended && track.motion.release;
            }
        }
        if let Some(full @ 1..) = layer.tracks.iter().rposition(|track| track.weight == 1.0) {
            layer.tracks.drain(..full);
        }
        match &layer.tracks[..] {
            [.., last] if is_released => {
                let fade = last.motion.fade.unwrap_or(DEFAULT_FADE);
                layer.start(Arc::new(Motion::default()), SmolStr::default(), Some(fade));
            }
            [only] if only.motion.is_empty() && only.state.is_empty() => layer.tracks.clear(),
            _ => {}
        }
        travel
    }

    /// Moves a track's phase on. Returns the phases that it went between, of which the second may
    /// lie in another cycle.
    #[inline]
    fn run_clock(&self, track: &mut Track, duration: f32, former_phase: Option<f64>) -> [f64; 2] {
        let motion = &track.motion;
        let factor = match motion.speed_parameter.as_str() {
            "" => 1.0,
            name => self.parameter(name),
        };
        let speed = f64::from(motion.speed) * f64::from(factor) * f64::from(self.tick.speed);
        let rate = (speed / f64::from(duration)).clamp((-MAX_RATE).into(), MAX_RATE.into());
        if std::mem::take(&mut track.is_new) {
            track.seek = track.seek.or(motion.start);
            let first = f64::from(motion.plays_once() && speed < 0.0);
            track.phase = former_phase.filter(|_| motion.in_step).unwrap_or(first);
        }
        if let Some(seconds) = track.seek.take() {
            track.phase = track.wrap(f64::from(seconds) / f64::from(duration));
            track.cycles = track.phase;
        }
        let (from, step) = (track.phase, rate * f64::from(self.tick.dt));
        track.phase = track.wrap(from + step);
        track.cycles += step.abs();
        if self.tick.dt > 0.0 {
            track.rate = if track.phase == from { 0.0 } else { rate as f32 };
        }
        if !motion.plays_once() {
            track.has_ended = false;
            return [from, from + step];
        }
        if step != 0.0 {
            track.has_ended = track.phase == f64::from(step > 0.0);
        }
        if track.has_ended {
            track.cycles = track.cycles.max(1.0);
        }
        [from, track.phase]
    }

    /// Gives notice of the events that a track has passed, in their order, and of its end.
    #[inline]
    fn announce(&mut self, track: &Track, layer: &SmolStr, [from, to]: [f64; 2], duration: f32) {
        let (motion, animation) = (&track.motion, track.name());
        let cycle = f64::from(if motion.clips.is_empty() { duration } else { 1.0 });
        let mut passed = Vec::new();
        for (name, times) in &motion.events {
            for phase in times.iter().map(|&time| (f64::from(time) / cycle).min(1.0)) {
                let is_passed = match to >= from {
                    true => (from..to).contains(&phase) || phase < to - 1.0,
                    false => (to < phase && phase <= from) || phase > to + 1.0,
                };
                if is_passed || (phase == to && (track.has_ended || (to == 1.0 && from < to))) {
                    let ahead = (phase - from) * (to - from).signum();
                    passed.push((if ahead < 0.0 { ahead + 1.0 } else { ahead }, name));
                }
            }
        }
        passed.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, name) in passed {
            let (name, animation, layer) = (name.clone(), animation.clone(), layer.clone());
            self.notices.push(Notice::Event { name, animation, layer });
        }
        if track.has_ended {
            self.notices
                .push(Notice::Finished { animation: animation.clone(), layer: layer.clone() });
        }
    }
}
