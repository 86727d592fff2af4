//! Finds the names that a game uses and a library lacks.

use std::fmt;

use smol_str::SmolStr;

use crate::library::Library;
use crate::motion::{LayerStyle, Motion};
use crate::playback::Playback;

/// What a name is meant to be of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// A clip, or a state.
    Clip,
    /// A clip that moves some part of this skeleton, as a borrowed one may not.
    FittingClip,
    /// A layer.
    Layer,
    /// A joint.
    Bone,
    /// A joint with two above it, as two-bone IK needs.
    Limb,
    /// A morph target.
    Morph,
    /// A parameter of the state machine.
    Parameter,
}

/// A name that a library lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unknown {
    /// What it was meant to name.
    pub kind: NameKind,
    /// The name.
    pub name: SmolStr,
}

impl Library {
    /// Refuses a name that is of nothing of this kind. With no state machine, any parameter goes.
    pub fn require(&self, kind: NameKind, name: &str) -> Result<(), Unknown> {
        let skeleton = self.skeleton();
        let is_known = match kind {
            NameKind::Clip => {
                self.require(NameKind::FittingClip, name)?;
                self.clip(name).is_some()
            }
            NameKind::FittingClip => !self.is_foreign(name),
            NameKind::Layer => name.is_empty() || self.machine_layer(name).is_some(),
            NameKind::Bone => skeleton.joint(name).is_some(),
            NameKind::Limb => skeleton
                .joint(name)
                .and_then(|end| skeleton.parent(skeleton.parent(end)?))
                .is_some(),
            NameKind::Morph => !skeleton.morphs_named(name).is_empty(),
            NameKind::Parameter => self.machine().is_none_or(|it| it.parameters.contains_key(name)),
        };
        is_known.then_some(()).ok_or_else(|| Unknown { kind, name: name.into() })
    }

    /// Refuses a name that is of no state of the base layer, and of no clip.
    pub fn require_playable(&self, name: &str) -> Result<(), Unknown> {
        match self.machine_layer("").is_some_and(|layer| layer.states.contains_key(name)) {
            true => Ok(()),
            false => self.require(NameKind::Clip, name),
        }
    }

    /// The names of one kind, from which to suggest the one that was meant.
    pub fn names(&self, kind: NameKind) -> Vec<&str> {
        let (skeleton, machine) = (self.skeleton(), self.machine().into_iter());
        match kind {
            NameKind::Clip => {
                let states = self.machine_layer("").into_iter().flat_map(|it| it.states.keys());
                let states = states.map(SmolStr::as_str).filter(|name| self.clip(name).is_none());
                self.clip_names().into_iter().chain(states).collect()
            }
            NameKind::FittingClip => Vec::new(),
            NameKind::Layer => machine.flat_map(|it| &it.layers).map(|it| &*it.name).collect(),
            NameKind::Bone | NameKind::Limb => {
                let names = skeleton.joints().iter().map(|it| &*it.name);
                names.filter(|name| self.require(kind, name).is_ok()).collect()
            }
            NameKind::Morph => skeleton.morphs().iter().map(|it| &*it.name).collect(),
            NameKind::Parameter => {
                machine.flat_map(|it| it.parameters.keys()).map(|it| &**it).collect()
            }
        }
    }

    /// The clips and the bones that the state machine names, and the library lacks.
    pub fn lacks_for_machine(&self) -> Vec<Unknown> {
        let layers = || self.machine().into_iter().flat_map(|machine| &machine.layers);
        let states = layers().flat_map(|layer| layer.states.values());
        let checks = states.map(|motion| self.require_motion(motion));
        let checks = checks.chain(layers().map(|layer| self.require_style(&layer.style)));
        checks.filter_map(Result::err).collect()
    }

    pub(crate) fn require_motion(&self, motion: &Motion) -> Result<(), Unknown> {
        motion.clip_names().try_for_each(|name| self.require(NameKind::Clip, name))
    }

    pub(crate) fn require_style(&self, style: &LayerStyle) -> Result<(), Unknown> {
        let mut bones = style.mask.iter().chain(style.except.iter());
        bones.try_for_each(|name| self.require(NameKind::Bone, name))?;
        match style.relative_to.as_str() {
            "" => Ok(()),
            clip => self.require(NameKind::Clip, clip),
        }
    }
}

impl Playback {
    /// As [`Library::names`], with the layers that the game has added.
    pub fn names<'a>(&'a self, library: &'a Library, kind: NameKind) -> Vec<&'a str> {
        match kind {
            NameKind::Layer => self.layers.iter().map(|layer| &*layer.name).collect(),
            _ => library.names(kind),
        }
    }
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            NameKind::Clip => "animation",
            NameKind::FittingClip => "bone that is moved by the animation",
            NameKind::Layer => "layer",
            NameKind::Bone => "bone",
            NameKind::Limb => "bone with two above it called",
            NameKind::Morph => "morph target",
            NameKind::Parameter => "parameter",
        };
        write!(f, "{kind} {:?}", self.name)
    }
}
