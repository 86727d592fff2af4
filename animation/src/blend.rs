//! Blends the clips of one layer into the pose of the layers below it.
//!
//! A clip counts only for the joints that it has channels for, and that the layer's mask lets
//! through. Whatever weight the clips leave over goes to the pose below.

use glam::Vec4;

use crate::clip::Clip;
use crate::lanes::{LANES, Lanes, Quatx4, Transformx4, Vec3x4};
use crate::motion::LayerStyle;
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// The buffers of a blend. Begin a layer, give it clips of one kind, and end it.
#[derive(Default)]
pub(crate) struct Blender {
    sample: Pose,
    reference: Pose,
    /// The weighted sum of the layer's clips, and the weight that each lane has left.
    sum: Pose,
    joints_left: Vec<Vec4>,
    weights_left: Vec<Vec4>,
    mask: Vec<Vec4>,
}

impl Blender {
    pub fn begin(&mut self, skeleton: &Skeleton, style: Option<&LayerStyle>) {
        let (joints, weights) = (skeleton.rest.joints.len(), skeleton.rest.weights.len());
        refill(&mut self.sum.joints, joints, Transformx4::default());
        refill(&mut self.sum.weights, weights, Vec4::ZERO);
        refill(&mut self.joints_left, joints, Vec4::ONE);
        refill(&mut self.weights_left, weights, Vec4::ONE);
        let is_open = style.is_none_or(|style| style.mask.is_empty());
        refill(&mut self.mask, joints, Vec4::splat(is_open.into()));
        for (bones, value) in style.iter().flat_map(|it| [(&it.mask, 1.0), (&it.except, 0.0)]) {
            let tops = bones.iter().filter_map(|name| skeleton.joint(name));
            for joint in tops.flat_map(|top| skeleton.subtree(top)) {
                self.mask[joint / LANES][joint % LANES] = value;
            }
        }
    }

    /// Takes in a clip that replaces a share of the pose below.
    pub fn blend(&mut self, skeleton: &Skeleton, clip: &Clip, time: f32, weight: f32) {
        sample(skeleton, Some(clip), time, &mut self.sample);
        for &(group, driven) in &clip.driven_joints {
            let (sum, weight) = (&mut self.sum.joints[group], driven * self.mask[group] * weight);
            *sum = sum.plus_weighted(&self.sample.joints[group], weight);
            self.joints_left[group] -= weight;
        }
        for &(group, driven) in &clip.driven_weights {
            self.sum.weights[group] += self.sample.weights[group] * driven * weight;
            self.weights_left[group] -= driven * weight;
        }
    }

    /// Ends a layer of [blended](Self::blend) clips.
    pub fn end(&self, below: &mut Pose) {
        for ((joints, sum), left) in
            below.joints.iter_mut().zip(&self.sum.joints).zip(&self.joints_left)
        {
            if *left != Vec4::ONE {
                *joints = sum.plus_weighted(joints, left.max(Vec4::ZERO));
                joints.rotation = joints.rotation.normalized();
            }
        }
        for ((weights, sum), left) in
            below.weights.iter_mut().zip(&self.sum.weights).zip(&self.weights_left)
        {
            *weights = *sum + *weights * left.max(Vec4::ZERO);
        }
    }

    /// Adds a share of how a clip differs from the first pose of `reference`, or from the rest pose.
    pub fn add(
        &mut self,
        skeleton: &Skeleton,
        (clip, time, weight): (&Clip, f32, f32),
        reference: Option<&Clip>,
        below: &mut Pose,
    ) {
        sample(skeleton, Some(clip), time, &mut self.sample);
        sample(skeleton, reference, 0.0, &mut self.reference);
        let ratio =
            |now: Vec4, base: Vec4| Vec4::select(base.cmpeq(Vec4::ZERO), Vec4::ONE, now / base);
        for &(group, driven) in &clip.driven_joints {
            let (now, base) = (&self.sample.joints[group], &self.reference.joints[group]);
            let (joints, weight) = (&mut below.joints[group], driven * self.mask[group] * weight);
            joints.position = joints.position + (now.position - base.position) * weight;
            let turn = base.rotation.inverse() * now.rotation;
            let side = Vec4::select(turn.w.cmplt(Vec4::ZERO), Vec4::NEG_ONE, Vec4::ONE);
            let turn = Quatx4 { axis: turn.axis * side, w: turn.w * side };
            joints.rotation =
                (joints.rotation * Quatx4::IDENTITY.toward(turn, weight)).normalized();
            let growth = Vec3x4::ONE.toward(now.scale.zip(base.scale, ratio), weight);
            joints.scale = joints.scale.zip(growth, |scale, factor| scale * factor);
        }
        for &(group, driven) in &clip.driven_weights {
            let change = self.sample.weights[group] - self.reference.weights[group];
            below.weights[group] += change * driven * weight;
        }
    }
}

fn sample(skeleton: &Skeleton, clip: Option<&Clip>, time: f32, pose: &mut Pose) {
    pose.copy_from(&skeleton.rest);
    clip.into_iter().for_each(|clip| clip.sample(time, pose));
}

fn refill<T: Clone>(list: &mut Vec<T>, len: usize, value: T) {
    list.clear();
    list.resize(len, value);
}
