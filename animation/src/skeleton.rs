//! A skeleton: the joints and the morph targets of one model, which all its characters share.

use std::ops::Range;

use glam::Affine3A;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::lanes::LANES;
use crate::pose::{JointTransform, Pose};

/// A node of a model that animation may move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// No other joint has it.
    pub name: SmolStr,
    /// The index of its parent. Joints are listed depth first.
    pub parent: Option<u32>,
    /// Its transform where no clip gives one.
    pub rest: JointTransform,
    /// The index of its node in the model.
    pub node: u32,
    /// Whether a skin follows it.
    pub is_bone: bool,
    /// How far the vertices that follow it lie from it, in its own space, with their morphs.
    pub radius: f32,
}

/// One morph target of one mesh.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Morph {
    /// Several meshes may have a target of one name.
    pub name: SmolStr,
    /// The name of its [`DeformedMesh`](crate::DeformedMesh).
    pub mesh: SmolStr,
    /// Its weight where no clip gives one.
    pub rest: f32,
}

/// Joints and morph targets, checked and indexed.
pub struct Skeleton {
    joints: Vec<Joint>,
    morphs: Vec<Morph>,
    /// Each joint's parent. A root has a number past the last joint.
    parents: Vec<u32>,
    /// The index that follows each joint's last descendant.
    ends: Vec<u32>,
    joints_by_name: FxHashMap<SmolStr, u32>,
    morphs_by_name: FxHashMap<SmolStr, Vec<u32>>,
    pub(crate) rest: Pose,
}

impl Skeleton {
    pub(crate) fn new(joints: Vec<Joint>, morphs: Vec<Morph>) -> Result<Self, String> {
        let mut ends = vec![joints.len() as u32; joints.len()];
        let (mut open, mut joints_by_name) = (Vec::new(), FxHashMap::default());
        for (joint, at) in joints.iter().zip(0..) {
            while let Some(done) = open.pop_if(|last| Some(*last) != joint.parent) {
                ends[done as usize] = at;
            }
            let is_sound = open.last() == joint.parent.as_ref()
                && joint.rest.is_valid()
                && joints_by_name.insert(joint.name.clone(), at).is_none();
            if !is_sound {
                return Err(format!("the joint {:?} is malformed", joint.name));
            }
            open.push(at);
        }
        let mut morphs_by_name: FxHashMap<SmolStr, Vec<u32>> = FxHashMap::default();
        for (morph, at) in morphs.iter().zip(0..) {
            if !morph.rest.is_finite() {
                return Err(format!("the weight of {:?} is not finite", morph.name));
            }
            morphs_by_name.entry(morph.name.clone()).or_default().push(at);
        }
        let rest = Pose::new(
            &Vec::from_iter(joints.iter().map(|joint| joint.rest)),
            &Vec::from_iter(morphs.iter().map(|morph| morph.rest)),
        );
        let parents = joints.iter().map(|joint| joint.parent.unwrap_or(u32::MAX)).collect();
        Ok(Self { joints, morphs, parents, ends, joints_by_name, morphs_by_name, rest })
    }

    /// The joints, depth first.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The morph targets, mesh by mesh.
    pub fn morphs(&self) -> &[Morph] {
        &self.morphs
    }

    /// The index of the joint of this name.
    #[inline]
    pub fn joint(&self, name: &str) -> Option<usize> {
        self.joints_by_name.get(name).map(|&at| at as usize)
    }

    /// The indices of the morph targets of this name.
    pub(crate) fn morphs_named(&self, name: &str) -> &[u32] {
        self.morphs_by_name.get(name).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(crate) fn parent(&self, joint: usize) -> Option<usize> {
        Some(self.parents[joint] as usize).filter(|&parent| parent < joint)
    }

    /// A joint and all below it.
    pub(crate) fn subtree(&self, joint: usize) -> Range<usize> {
        joint..self.ends[joint] as usize
    }

    /// One joint's transform in the model's space, or with no joint, the identity.
    pub(crate) fn in_model(&self, pose: &Pose, joint: Option<usize>) -> JointTransform {
        let lineage = std::iter::successors(joint, |&below| self.parent(below));
        let carried = lineage.map(|at| pose.joint(at)).reduce(|below, above| above.carry(&below));
        carried.unwrap_or(JointTransform::IDENTITY)
    }

    /// Fills `matrices` with each joint's transform in the model's space.
    pub(crate) fn all_in_model(&self, pose: &Pose, matrices: &mut Vec<Affine3A>) {
        matrices.resize(pose.joints.len() * LANES, Affine3A::IDENTITY);
        for (group, out) in pose.joints.iter().zip(matrices.as_chunks_mut().0) {
            *out = group.matrices();
        }
        for (joint, &parent) in self.parents.iter().enumerate() {
            if let Some(&above) = matrices.get(parent as usize) {
                matrices[joint] = above * matrices[joint];
            }
        }
    }
}
