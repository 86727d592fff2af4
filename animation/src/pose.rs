//! A pose: each joint's transform in its parent's space, and each morph target's weight.

use glam::{Affine3A, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::lanes::{LANES, Transformx4, Vec3x4};

/// Where a joint is: scaled first, then rotated, then moved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JointTransform {
    /// The offset.
    pub position: Vec3,
    /// The rotation, of unit length.
    pub rotation: Quat,
    /// The scale along its own axes.
    pub scale: Vec3,
}

/// Lanes beyond the last joint hold the identity.
#[derive(Default)]
pub(crate) struct Pose {
    pub joints: Vec<Transformx4>,
    pub weights: Vec<Vec4>,
}

impl JointTransform {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// The transform of a child in this one's outer space. A shear, which only an uneven scale
    /// gives, is left out of its axes. Its position is exact.
    pub fn carry(&self, child: &Self) -> Self {
        let Vec3 { x, y, z } = self.scale.signum();
        let mirrored = Vec4::from(child.rotation) * Vec4::new(y * z, x * z, x * y, 1.0);
        Self {
            position: self.position + self.rotation * (self.scale * child.position),
            rotation: self.rotation * Quat::from_vec4(mirrored),
            scale: self.scale * child.scale,
        }
    }

    /// The same transform as a matrix.
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.position.is_finite() && self.rotation.is_normalized() && self.scale.is_finite()
    }
}

impl Transformx4 {
    pub fn lane(&self, lane: usize) -> JointTransform {
        let of = |Vec3x4 { x, y, z }: &Vec3x4| Vec3::new(x[lane], y[lane], z[lane]);
        JointTransform {
            position: of(&self.position),
            rotation: Quat::from_vec4(of(&self.rotation.axis).extend(self.rotation.w[lane])),
            scale: of(&self.scale),
        }
    }
}

impl Pose {
    pub fn new(joints: &[JointTransform], weights: &[f32]) -> Self {
        let mut pose = Self {
            joints: vec![Transformx4::IDENTITY; joints.len().div_ceil(LANES)],
            weights: vec![Vec4::ZERO; weights.len().div_ceil(LANES)],
        };
        joints.iter().enumerate().for_each(|(at, joint)| pose.set_joint(at, joint));
        weights.iter().enumerate().for_each(|(at, &weight)| pose.set_weight(at, weight));
        pose
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.joints.clone_from(&other.joints);
        self.weights.clone_from(&other.weights);
    }

    pub fn joint(&self, joint: usize) -> JointTransform {
        self.joints[joint / LANES].lane(joint % LANES)
    }

    pub fn set_joint(&mut self, joint: usize, to: &JointTransform) {
        let (group, lane) = (&mut self.joints[joint / LANES], joint % LANES);
        let set = |Vec3x4 { x, y, z }: &mut Vec3x4, value: Vec3| {
            (x[lane], y[lane], z[lane]) = value.into();
        };
        set(&mut group.position, to.position);
        set(&mut group.rotation.axis, to.rotation.xyz());
        group.rotation.w[lane] = to.rotation.w;
        set(&mut group.scale, to.scale);
    }

    /// Each morph target's weight, and then zeros up to a whole group.
    pub fn weights(&self) -> &[f32] {
        bytemuck::cast_slice(&self.weights)
    }

    pub fn set_weight(&mut self, morph: usize, weight: f32) {
        self.weights[morph / LANES][morph % LANES] = weight;
    }
}
