//! A rig: all that one model file has for animation. It never changes.

use std::fmt;
use std::ops::Range;

use glam::Affine3A;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::clip::{Clip, ClipSource};
use crate::envelope::{Envelope, Reach};
use crate::keys::Property;
use crate::skeleton::{Joint, Morph, Skeleton};

/// The most joints in a rig, and in a skin.
pub const MAX_JOINTS: usize = 1 << 14;
/// The most morph targets in a rig.
pub const MAX_MORPHS: usize = 1 << 14;
/// The most clips in a rig.
pub const MAX_CLIPS: usize = 1 << 12;
/// The most keys in a rig, once its splines are cut into segments.
pub const MAX_KEYS: usize = 1 << 23;

/// A rig as an importer gives it, and as a pack stores it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RigSource {
    /// The joints, depth first.
    pub joints: Vec<Joint>,
    /// The morph targets, mesh by mesh.
    pub morphs: Vec<Morph>,
    /// The skins.
    pub skins: Vec<Skin>,
    /// The meshes that have a skin or morph targets.
    pub meshes: Vec<DeformedMesh>,
    /// The clips.
    pub clips: Vec<ClipSource>,
}

/// The joints that some meshes follow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skin {
    /// The index of each joint, with the transform from the bound mesh's space to the joint's.
    pub joints: Vec<(u32, Affine3A)>,
    /// The transform from the model's space to that of the meshes' nodes, unless it is the identity.
    pub mesh_from_model: Option<Affine3A>,
}

/// A node whose mesh has a skin or morph targets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeformedMesh {
    /// No other mesh of the rig has it.
    pub name: SmolStr,
    /// The index of its node in the model.
    pub node: u32,
    /// The index of its skin.
    pub skin: Option<u32>,
    /// Its range of the rig's morph targets.
    pub morphs: Range<u32>,
    /// How far its vertices lie from its origin before skinning, with their morphs.
    pub radius: f32,
}

/// A rig that has been checked, and laid out for play.
pub struct Rig {
    skeleton: Skeleton,
    skins: Vec<Skin>,
    meshes: Vec<DeformedMesh>,
    meshes_by_name: FxHashMap<SmolStr, u32>,
    /// Kept, so that another skeleton can borrow the clips.
    sources: Vec<ClipSource>,
    pub(crate) clips: Vec<Clip>,
    /// The bound of the rest pose.
    pub(crate) reach_at_rest: Reach,
}

impl Rig {
    /// Checks every index and number of a source.
    pub fn new(source: RigSource) -> Result<Self, String> {
        source.check()?;
        let RigSource { joints, morphs, skins, meshes, clips: sources } = source;
        let skeleton = Skeleton::new(joints, morphs)?;
        let compile = |ClipSource { duration, channels, .. }: &ClipSource| {
            Clip::new(&skeleton, *duration, channels.iter().map(|it| (it.target as usize, it)))
        };
        let mut envelope = Envelope::default();
        envelope.reset(&skeleton);
        Ok(Self {
            reach_at_rest: envelope.reach(&skeleton),
            clips: sources.iter().map(compile).collect(),
            meshes_by_name: meshes.iter().map(|mesh| mesh.name.clone()).zip(0..).collect(),
            skeleton,
            skins,
            meshes,
            sources,
        })
    }

    /// A copy of the source that it was made from.
    pub fn source(&self) -> RigSource {
        RigSource {
            joints: self.skeleton.joints().into(),
            morphs: self.skeleton.morphs().into(),
            skins: self.skins.clone(),
            meshes: self.meshes.clone(),
            clips: self.sources.clone(),
        }
    }

    /// Its joints and morph targets.
    #[inline]
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Its skins.
    #[inline]
    pub fn skins(&self) -> &[Skin] {
        &self.skins
    }

    /// Its meshes that have a skin or morph targets.
    #[inline]
    pub fn meshes(&self) -> &[DeformedMesh] {
        &self.meshes
    }

    /// The mesh of this name.
    #[inline]
    pub fn mesh(&self, name: &str) -> Option<&DeformedMesh> {
        self.meshes_by_name.get(name).map(|&at| &self.meshes[at as usize])
    }

    /// Its clips, in the order of their file.
    pub fn clips(&self) -> &[ClipSource] {
        &self.sources
    }
}

impl RigSource {
    fn check(&self) -> Result<(), String> {
        let (joints, morphs) = (self.joints.len(), self.morphs.len());
        let channels = || self.clips.iter().flat_map(|clip| &clip.channels);
        for (count, limit, what) in [
            (joints, MAX_JOINTS, "joints"),
            (morphs, MAX_MORPHS, "morph targets"),
            (self.clips.len(), MAX_CLIPS, "clips"),
            (channels().map(|channel| channel.keys.len()).sum(), MAX_KEYS, "keys"),
        ] {
            if count > limit {
                return Err(format!("it has {count} {what}, and the limit is {limit}"));
            }
        }
        channels().try_for_each(|channel| channel.keys.check(channel.property))?;
        let is_bound =
            |(joint, bind): &(u32, Affine3A)| (*joint as usize) < joints && bind.is_finite();
        let is_sound =
            channels().all(|channel| match channel.property {
                Property::Weight => (channel.target as usize) < morphs,
                _ => (channel.target as usize) < joints,
            }) && self.clips.iter().all(|clip| (0.0..f32::INFINITY).contains(&clip.duration))
                && self.skins.iter().all(|skin| skin.joints.iter().all(is_bound))
                && self.meshes.iter().all(|DeformedMesh { skin, morphs: own, .. }| {
                    skin.is_none_or(|skin| (skin as usize) < self.skins.len())
                        && own.start <= own.end
                        && own.end as usize <= morphs
                });
        is_sound.then_some(()).ok_or_else(|| "an index or a number is out of range".to_owned())
    }
}

impl PartialEq for Rig {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl fmt::Debug for Rig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rig")
            .field("joints", &self.skeleton.joints().len())
            .field("clips", &self.clips.len())
            .finish_non_exhaustive()
    }
}
