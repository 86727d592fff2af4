//! Root motion: takes a root joint's travel over the ground out of the pose, to move the character.
//!
//! Each clip's *change* is blended by its weight. Blending the positions would make a character
//! leap whenever a weight changes.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3};

use crate::clip::Clip;
use crate::pose::{JointTransform, Pose};
use crate::skeleton::Skeleton;

/// The most cycles of one tick that count.
const MAX_CYCLES: usize = 64;

/// A move over the ground, in the model's space as it was before the move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Travel {
    /// The offset, with a `y` of 0.
    pub offset: Vec3,
    /// The turn about +Y, in radians.
    pub yaw: f32,
}

/// The joint whose travel moves a character. The joints above it are taken to stay at rest.
#[derive(Clone, Copy)]
pub struct RootJoint {
    joint: usize,
    /// Whether its turn about the vertical counts too.
    turns: bool,
    /// In the model's space.
    parent: JointTransform,
    rest: JointTransform,
}

impl Travel {
    #[inline]
    pub(crate) fn plus(self, other: Self, weight: f32) -> Self {
        Self { offset: self.offset + other.offset * weight, yaw: self.yaw + other.yaw * weight }
    }
}

impl RootJoint {
    /// The joint of this name, if there is one.
    pub fn new(skeleton: &Skeleton, name: &str, turns: bool) -> Option<Self> {
        let joint = skeleton.joint(name)?;
        let parent = skeleton.in_model(&skeleton.rest, skeleton.parent(joint));
        Some(Self { joint, turns, parent, rest: parent.carry(&skeleton.rest.joint(joint)) })
    }

    /// How far from the model's origin [`pin`](Self::pin) may put it.
    pub(crate) fn distance(&self) -> f32 {
        self.rest.position.length()
    }

    /// Its travel between two phases of a clip, through as many cycles as lie between them.
    pub(crate) fn travel(&self, skeleton: &Skeleton, clip: &Clip, [from, to]: [f64; 2]) -> Travel {
        let place = |phase: f64| {
            let time = (phase * f64::from(clip.duration)) as f32;
            let joint = self.parent.carry(&clip.sample_joint(skeleton, self.joint, time));
            (joint.position.with_y(0.0), self.yaw_of(joint.rotation))
        };
        let (mut travel, mut from, mut to) = (Travel::default(), from, to);
        for _ in 0..MAX_CYCLES {
            let end = to.clamp(0.0, 1.0);
            let ((start, start_yaw), (stop, stop_yaw)) = (place(from), place(end));
            travel.offset += Quat::from_rotation_y(travel.yaw - start_yaw) * (stop - start);
            travel.yaw += (stop_yaw - start_yaw + PI).rem_euclid(TAU) - PI;
            if end == to {
                break;
            }
            (from, to) = (1.0 - end, to - (2.0 * end - 1.0));
        }
        Travel { yaw: if self.turns { travel.yaw } else { 0.0 }, ..travel }
    }

    /// Holds it above its place at rest.
    pub(crate) fn pin(&self, pose: &mut Pose) {
        let mut local = pose.joint(self.joint);
        let posed = self.parent.carry(&local);
        let parent_from_model: Affine3A = self.parent.matrix().inverse();
        let position =
            parent_from_model.transform_point3(self.rest.position.with_y(posed.position.y));
        local.position = if position.is_finite() { position } else { local.position };
        if self.turns {
            let back = Quat::from_rotation_y(-self.yaw_of(posed.rotation));
            local.rotation = self.parent.rotation.inverse() * back * posed.rotation;
        }
        pose.set_joint(self.joint, &local);
    }

    fn yaw_of(&self, rotation: Quat) -> f32 {
        let turn = rotation * self.rest.rotation.inverse();
        if self.turns { 2.0 * turn.y.atan2(turn.w) } else { 0.0 }
    }
}
