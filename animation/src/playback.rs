//! One character's state, and the changes that a game makes to it.
//!
//! A change needs no library, so it can be made anywhere. Its names are checked at the next tick.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use triomphe::Arc;

use crate::clip::Clip;
use crate::ik::Ik;
use crate::library::Library;
use crate::motion::{DEFAULT_FADE, LayerStyle, Motion};

/// The most layers of one character.
pub(crate) const MAX_LAYERS: usize = 64;
/// The most motions that one layer fades between. Beyond it, the oldest is dropped.
const MAX_TRACKS: usize = 8;

/// What one character plays, and how far it has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Playback {
    /// From the bottom up.
    pub(crate) layers: Vec<Layer>,
    pub(crate) parameters: Vec<(SmolStr, f32)>,
    /// The weights that replace those of the clips.
    pub(crate) morphs: Vec<(SmolStr, f32)>,
    /// By bone, in the order of solving.
    pub(crate) ik: Vec<(SmolStr, Ik)>,
    /// The last value given to [`follow`](Self::follow).
    pub(crate) followed: SmolStr,
    /// No change has been made since the last tick, and there has been one.
    pub(crate) is_settled: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Layer {
    pub name: SmolStr,
    /// Where these are `None`, the state machine's hold.
    pub style: Option<Box<LayerStyle>>,
    pub weight: Option<f32>,
    /// The style from the next tick on, if its names are known.
    pub next_style: Option<Box<LayerStyle>>,
    /// From the oldest to the newest, each of which fades in over all before it.
    pub tracks: Vec<Track>,
    /// Whether a state machine has begun to run it.
    pub has_machine: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Track {
    pub motion: Arc<Motion>,
    /// The state that it plays, if it is of a state machine.
    pub state: SmolStr,
    /// The share of the motion's cycle that has passed, from 0 to 1.
    pub phase: f64,
    /// The cycles that have passed in all.
    pub cycles: f64,
    /// The cycles in a second, at the last tick.
    pub rate: f32,
    /// How far it has faded in, and the seconds that the whole fade takes.
    pub weight: f32,
    pub fade: f32,
    /// The time in seconds that the next tick goes on from.
    pub seek: Option<f32>,
    /// It has had no tick yet.
    pub is_new: bool,
    pub has_ended: bool,
}

/// What a layer of a character plays. During a cross-fade, that is the motion that fades in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playing<'a> {
    /// The name of the state or the clip. For a blend space with no state, it is empty.
    pub name: &'a str,
    /// The seconds into it.
    pub time: f32,
    /// The seconds of one cycle, at a speed of 1.
    pub duration: f32,
    /// Whether it plays once, and has reached its end.
    pub has_finished: bool,
}

impl Playback {
    /// Cross-fades a layer to a motion. If that is playing already, it goes on with the new options.
    pub fn play(&mut self, motion: Motion) {
        let Some(layer) = self.layer_mut(&motion.layer) else { return };
        let is_same = |track: &&mut Track| match track.state.as_str() {
            _ if motion.restart || track.has_ended => false,
            "" => track.motion.has_clips_of(&motion),
            state => state == motion.clip,
        };
        match layer.tracks.last_mut().filter(is_same) {
            Some(track) if !track.state.is_empty() || *track.motion == motion => return,
            Some(track) => track.motion = Arc::new(motion),
            None => layer.start(Arc::new(motion), SmolStr::default(), None),
        }
        self.is_settled = false;
    }

    /// Plays the clip or the state of this name on the base layer, if the last call had another.
    #[inline]
    pub fn follow(&mut self, name: &str) {
        if self.followed != name {
            self.followed = name.into();
            // What code has just asked for wins over the name that a nut starts with.
            let base = self.layer("").and_then(|layer| layer.tracks.last());
            if !base.is_some_and(|track| track.is_new) {
                self.play(name.into());
            }
        }
    }

    /// Fades a layer out.
    pub fn stop(&mut self, layer: &str, fade: f32) {
        if self.layer_mut(layer).is_some_and(|layer| !layer.tracks.is_empty()) {
            self.play(Motion::default().layer(layer).fade(fade));
        }
    }

    /// Moves a layer's motion to a time in seconds. No event is sent for the stretch between.
    pub fn seek(&mut self, layer: &str, seconds: f32) {
        if let Some(track) = self.layer_mut(layer).and_then(|layer| layer.tracks.last_mut()) {
            (track.seek, track.has_ended) = (Some(seconds), false);
            self.is_settled = false;
        }
    }

    /// Adds a layer, or sets how it joins those below it.
    pub fn set_layer(&mut self, layer: &str, style: LayerStyle) {
        self.layer_mut(layer)
            .into_iter()
            .zip([style])
            .for_each(|(it, to)| it.next_style = Some(to.into()));
        self.is_settled = false;
    }

    /// Sets how much a layer counts, from 0 to 1.
    pub fn set_layer_weight(&mut self, layer: &str, weight: f32) {
        self.layer_mut(layer).into_iter().for_each(|it| it.weight = Some(weight.clamp(0.0, 1.0)));
    }

    /// Sets a parameter. A trigger is set by any value but 0.
    #[inline]
    pub fn set_parameter(&mut self, name: &str, value: f32) {
        self.is_settled &= assign(&mut self.parameters, name, Some(value));
    }

    /// Sets the weight of the morph targets of one name, or with `None` leaves it to the clips.
    pub fn set_morph(&mut self, name: &str, weight: Option<f32>) {
        self.is_settled &= assign(&mut self.morphs, name, weight);
    }

    /// Sets or removes the IK target of a bone.
    pub fn set_ik(&mut self, bone: &str, ik: Option<Ik>) {
        assign(&mut self.ik, bone, ik);
        self.is_settled = false;
    }

    /// Whether a tick of no length would leave it as it is, given the name to [follow](Self::follow).
    #[inline]
    pub fn is_settled(&self, followed: &str) -> bool {
        self.is_settled && self.followed == followed
    }

    /// Whether it gives every joint its rest pose.
    pub fn is_at_rest(&self) -> bool {
        self.ik.is_empty() && self.layers.iter().all(|layer| layer.tracks.is_empty())
    }

    /// Whether it has an IK target, and so its pose depends on where it is in the world.
    #[inline]
    pub fn has_ik(&self) -> bool {
        !self.ik.is_empty()
    }

    /// A parameter's value. One that was never set has its state machine's, or else 0.
    #[inline]
    pub fn parameter(&self, library: &Library, name: &str) -> f32 {
        parameter(&self.parameters, library, name)
    }

    /// What a layer plays.
    pub fn playing(&self, library: &Library, layer: &str) -> Option<Playing<'_>> {
        let track = self.layer(layer)?.tracks.last()?;
        let duration = track.duration(library, &self.parameters);
        let time = track.seek.unwrap_or(track.phase as f32 * duration);
        let playing = Playing { name: track.name(), time, duration, has_finished: track.has_ended };
        Some(playing).filter(|_| !track.motion.is_empty() || !track.state.is_empty())
    }

    /// Calls `each` with every clip of a layer, its time `lag` seconds ago, and its weight.
    #[inline]
    pub(crate) fn each_clip<'a>(
        &self,
        layer: &Layer,
        library: &'a Library,
        lag: f32,
        mut each: impl FnMut(&'a Clip, f32, f32),
    ) {
        let mut left = layer.weight(library);
        for track in layer.tracks.iter().rev() {
            let (phase, weight) = (track.phase_before(lag), left * track.weight);
            left -= weight;
            if weight > 0.0 {
                let parameter = |name: &str| self.parameter(library, name);
                track.motion.mix(library, parameter, |clip, share| {
                    each(clip, (phase * f64::from(clip.duration)) as f32, weight * share);
                });
            }
        }
    }

    fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// The layer of this name. A new one goes on top, except for the base layer, and the next tick
    /// checks its name.
    pub(crate) fn layer_mut(&mut self, name: &str) -> Option<&mut Layer> {
        let at = self.layers.iter().position(|layer| layer.name == name).or_else(|| {
            let at = if name.is_empty() { 0 } else { self.layers.len() };
            (at < MAX_LAYERS).then(|| {
                self.is_settled = false;
                self.layers.reserve_exact(1);
                self.layers.insert(at, Layer { name: name.into(), ..Layer::default() });
                at
            })
        });
        self.layers.get_mut(at?)
    }
}

impl Layer {
    /// Adds a track that fades in. A base layer that plays nothing has no pose worth fading from.
    pub fn start(&mut self, motion: Arc<Motion>, state: SmolStr, fade: Option<f32>) {
        let is_first = self.name.is_empty() && self.tracks.iter().all(|track| track.is_new);
        let fade = fade.or(motion.fade).unwrap_or(if is_first { 0.0 } else { DEFAULT_FADE });
        if self.tracks.len() == MAX_TRACKS {
            self.tracks.remove(0);
            self.tracks[0].weight = 1.0;
        }
        let weight = if fade > 0.0 { 0.0 } else { 1.0 };
        self.tracks.reserve_exact(1);
        self.tracks.push(Track { motion, state, weight, fade, is_new: true, ..Track::default() });
    }

    #[inline]
    pub fn weight(&self, library: &Library) -> f32 {
        self.weight.or_else(|| Some(library.machine_layer(&self.name)?.weight)).unwrap_or(1.0)
    }

    #[inline]
    pub fn style<'a>(&'a self, library: &'a Library) -> Option<&'a LayerStyle> {
        self.style.as_deref().or_else(|| Some(&library.machine_layer(&self.name)?.style))
    }
}

impl Track {
    pub fn name(&self) -> &SmolStr {
        if self.state.is_empty() { &self.motion.clip } else { &self.state }
    }

    /// Goes on with the options of a new track, if that asks for this one's clip by another name.
    pub fn absorb(&mut self, new: &Self, library: &Library) -> bool {
        let goes_on = new.is_new && !new.motion.restart && !self.has_ended;
        let is_same = goes_on
            && self.state.is_empty()
            && new.state.is_empty()
            && library.are_aliases(&self.motion.clip, &new.motion.clip);
        if is_same {
            (self.motion, self.seek) = (new.motion.clone(), new.seek.or(self.seek));
        }
        is_same
    }

    /// The seconds of one cycle at a speed of 1. A state that plays nothing takes 1.
    #[inline]
    pub fn duration(&self, library: &Library, parameters: &[(SmolStr, f32)]) -> f32 {
        let mut duration = self.motion.is_empty().into();
        let parameter = |name: &str| parameter(parameters, library, name);
        self.motion.mix(library, parameter, |clip, share| duration += clip.duration * share);
        duration
    }

    /// A phase brought into the cycle.
    #[inline]
    pub fn wrap(&self, phase: f64) -> f64 {
        match phase {
            0.0..1.0 => phase,
            _ if self.motion.plays_once() => phase.clamp(0.0, 1.0),
            _ => phase - phase.floor(),
        }
    }

    #[inline]
    fn phase_before(&self, seconds: f32) -> f64 {
        self.wrap(self.phase - f64::from(self.rate * seconds))
    }
}

#[inline]
pub(crate) fn parameter(parameters: &[(SmolStr, f32)], library: &Library, name: &str) -> f32 {
    let own = parameters.iter().find(|(known, _)| known == name).map(|(_, value)| value);
    own.or_else(|| library.machine()?.parameters.get(name)).copied().unwrap_or(0.0)
}

/// Sets or removes a value by name. Returns false if that adds a name.
#[inline]
fn assign<T>(list: &mut Vec<(SmolStr, T)>, name: &str, value: Option<T>) -> bool {
    match (list.iter().position(|(known, _)| known == name), value) {
        (Some(at), Some(value)) => list[at].1 = value,
        (Some(at), None) => drop(list.remove(at)),
        (None, Some(value)) => {
            list.push((name.into(), value));
            return false;
        }
        (None, None) => {}
    }
    true
}
