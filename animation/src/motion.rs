//! What a game asks a layer to play, and how a layer joins those below it.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::blend_space::{self, MAX_BLENDED};
use crate::clip::Clip;
use crate::library::Library;
use crate::spelling::OneOrMany;

/// The seconds of a cross-fade that is given no length.
pub(crate) const DEFAULT_FADE: f32 = 0.2;

/// A clip or a blend space, and how to play it. A clip's name converts to one that loops.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Motion {
    pub(crate) clip: SmolStr,
    pub(crate) blend: OneOrMany<SmolStr>,
    pub(crate) clips: BTreeMap<SmolStr, OneOrMany<f32>>,
    pub(crate) speed: f32,
    pub(crate) speed_parameter: SmolStr,
    pub(crate) once: bool,
    pub(crate) release: bool,
    pub(crate) events: BTreeMap<SmolStr, OneOrMany<f32>>,
    pub(crate) fade: Option<f32>,
    pub(crate) start: Option<f32>,
    pub(crate) in_step: bool,
    pub(crate) restart: bool,
    pub(crate) layer: SmolStr,
}

/// Which bones a layer moves, and whether it replaces their pose or adds to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerStyle {
    pub(crate) mask: OneOrMany<SmolStr>,
    pub(crate) except: OneOrMany<SmolStr>,
    pub(crate) additive: bool,
    pub(crate) relative_to: SmolStr,
}

impl Motion {
    /// Loops the clip of this name. With a state machine, the name may be that of a state.
    pub fn clip(name: &str) -> Self {
        Self { clip: name.into(), ..Self::default() }
    }

    /// Mixes clips by a parameter. Each clip comes with the value at which it plays alone. All run
    /// through their lengths together, so feet that land at the same share of each stay in step.
    pub fn blend<'a>(parameter: &str, clips: impl IntoIterator<Item = (&'a str, f32)>) -> Self {
        Self::blend_of(&[parameter], clips.into_iter().map(|(clip, at)| (clip, vec![at])))
    }

    /// As [`blend`](Self::blend), by two parameters.
    pub fn blend_2d<'a>(
        parameters: [&str; 2],
        clips: impl IntoIterator<Item = (&'a str, Vec2)>,
    ) -> Self {
        Self::blend_of(&parameters, clips.into_iter().map(|(clip, at)| (clip, vec![at.x, at.y])))
    }

    fn blend_of<'a>(parameters: &[&str], clips: impl Iterator<Item = (&'a str, Vec<f32>)>) -> Self {
        let clips = clips.map(|(clip, at)| (clip.into(), OneOrMany(at))).collect();
        Self { blend: names(parameters), clips, ..Self::default() }
    }

    /// Multiplies its speed. Below 0 it plays backward.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Also multiplies its speed by a parameter.
    pub fn speed_parameter(self, parameter: &str) -> Self {
        Self { speed_parameter: parameter.into(), ..self }
    }

    /// Plays it once, and holds its last pose.
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// Plays it once, and then fades it out, which gives its bones back to the layers below.
    pub fn release(self) -> Self {
        Self { release: true, ..self }
    }

    /// Sends an event at this many seconds into a clip, or at this share of a blend's cycle.
    pub fn event(mut self, name: &str, time: f32) -> Self {
        self.events.entry(name.into()).or_default().0.push(time);
        self
    }

    /// Cross-fades to it over this many seconds, in place of 0.2.
    pub fn fade(self, seconds: f32) -> Self {
        Self { fade: Some(seconds), ..self }
    }

    /// Starts this many seconds into it.
    pub fn start(self, seconds: f32) -> Self {
        Self { start: Some(seconds), ..self }
    }

    /// Starts at the share of its length that the motion before it has reached.
    pub fn in_step(self) -> Self {
        Self { in_step: true, ..self }
    }

    /// Starts again, even if it is playing already.
    pub fn restart(self) -> Self {
        Self { restart: true, ..self }
    }

    /// Plays it on the layer of this name, which `set_layer` or a state machine has added.
    pub fn layer(self, name: &str) -> Self {
        Self { layer: name.into(), ..self }
    }

    /// Says what is wrong with it whatever the model, after the key that is at fault.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), (&'static str, String)> {
        let is_time = |seconds: &f32| (0.0..f32::INFINITY).contains(seconds);
        let axes = self.blend.len();
        let is_point = |point: &OneOrMany<f32>| {
            let (used, rest) = point.split_at_checked(axes).unwrap_or((&[f32::NAN], &[]));
            used.iter().all(|it| it.is_finite()) && rest.iter().all(|&it| it == 0.0)
        };
        let (key, cause) = if !self.speed.is_finite() {
            ("speed", "must be a finite number")
        } else if !self.fade.iter().all(is_time) {
            ("fade", "must be 0 or more seconds")
        } else if !self.start.is_none_or(f32::is_finite) {
            ("start", "must be a finite number")
        } else if !self.events.values().flat_map(|times| times.iter()).all(is_time) {
            ("events", "must have times of 0 or more")
        } else if !self.clip.is_empty() && !self.clips.is_empty() {
            ("clips", "cannot go with \"clip\"")
        } else if axes > 2 || (axes == 0) != self.clips.is_empty() {
            ("blend", "must name one or two parameters, and goes with \"clips\"")
        } else if !self.clips.values().all(is_point) {
            ("clips", "must give each clip a number for each parameter of \"blend\"")
        } else if self.clips.len() > MAX_BLENDED {
            ("clips", "may have up to 32 clips")
        } else {
            return Ok(());
        };
        Err((key, format!("\"{key}\" {cause}")))
    }

    pub(crate) fn plays_once(&self) -> bool {
        self.once || self.release
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.clip.is_empty() && self.clips.is_empty()
    }

    /// Whether it plays the same clips as `other`, however it plays them.
    pub(crate) fn has_clips_of(&self, other: &Self) -> bool {
        self.clip == other.clip && self.clips.keys().eq(other.clips.keys())
    }

    pub(crate) fn clip_names(&self) -> impl Iterator<Item = &SmolStr> {
        Some(&self.clip).filter(|name| !name.is_empty()).into_iter().chain(self.clips.keys())
    }

    pub(crate) fn parameters(&self) -> impl Iterator<Item = &SmolStr> {
        self.blend.iter().chain(Some(&self.speed_parameter).filter(|name| !name.is_empty()))
    }

    /// Calls `each` with every clip that has a share in it, and that share.
    #[inline]
    pub(crate) fn mix<'a>(
        &self,
        library: &'a Library,
        parameter: impl Fn(&str) -> f32,
        mut each: impl FnMut(&'a Clip, f32),
    ) {
        if self.clips.is_empty() {
            return library.clip(&self.clip).into_iter().for_each(|clip| each(clip, 1.0));
        }
        let mut points = [Vec2::ZERO; MAX_BLENDED];
        for (point, given) in points.iter_mut().zip(self.clips.values()) {
            point.as_mut().iter_mut().zip(given.iter()).for_each(|(to, from)| *to = *from);
        }
        let at = [0, 1].map(|axis| self.blend.get(axis).map_or(0.0, |name| parameter(name)));
        let shares = blend_space::weights(&points[..self.clips.len().min(MAX_BLENDED)], at.into());
        for (name, share) in self.clips.keys().zip(shares).filter(|(_, share)| *share > 0.0) {
            library.clip(name).into_iter().for_each(|clip| each(clip, share));
        }
    }
}

impl Default for Motion {
    fn default() -> Self {
        let (clip, blend, clips, speed_parameter, events, layer) = Default::default();
        let (once, release, in_step, restart, fade, start) = Default::default();
        Self {
            clip,
            blend,
            clips,
            speed: 1.0,
            speed_parameter,
            once,
            release,
            events,
            fade,
            start,
            in_step,
            restart,
            layer,
        }
    }
}

impl From<&str> for Motion {
    fn from(clip: &str) -> Self {
        Self::clip(clip)
    }
}

impl From<&String> for Motion {
    fn from(clip: &String) -> Self {
        Self::clip(clip)
    }
}

impl LayerStyle {
    /// Moves only these bones, and all below them.
    pub fn mask(bones: &[&str]) -> Self {
        Self { mask: names(bones), ..Self::default() }
    }

    /// Leaves out these bones, and all below them.
    pub fn except(self, bones: &[&str]) -> Self {
        Self { except: names(bones), ..self }
    }

    /// Adds how each clip differs from its own first pose to the layers below.
    pub fn additive(self) -> Self {
        Self { additive: true, ..self }
    }

    /// Adds how each clip differs from the first pose of this clip.
    pub fn relative_to(self, clip: &str) -> Self {
        Self { relative_to: clip.into(), ..self }
    }

    pub(crate) fn is_additive(&self) -> bool {
        self.additive || !self.relative_to.is_empty()
    }

    pub(crate) fn is_masked(&self) -> bool {
        !self.mask.is_empty() || !self.except.is_empty()
    }
}

fn names(names: &[&str]) -> OneOrMany<SmolStr> {
    OneOrMany(names.iter().map(SmolStr::new).collect())
}
