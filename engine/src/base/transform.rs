//! A position, a rotation and a scale, and the conventions for angles.

pub use scurry_assets::from_euler_angles;

use glam::{Affine3A, DVec3, EulerRot, Mat3, Quat, Vec3};

/// Where something is, relative to its parent: scaled first, then rotated, then moved.
///
/// Space is left-handed: +X is right, +Y up and +Z forward. Units are metres and radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The offset from the parent.
    pub position: Vec3,
    /// The rotation, of unit length.
    pub rotation: Quat,
    /// The scale along each of its own axes.
    pub scale: Vec3,
}

impl Transform {
    /// No offset, no rotation, and a scale of one.
    pub const IDENTITY: Self =
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// The matrix that takes its own space to its parent's.
    #[inline]
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The space in which a rotation's axis is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The world's, whatever the nut's parents do.
    Global,
    /// The parent's.
    Local,
    /// The nut's own: `Vec3::X` is its right, wherever it faces. This is what pitches a camera.
    SuperLocal,
}

/// Gives [`Quat`] the angles of the property `"yawPitchRoll"`, under the names that Lua has.
pub trait YawPitchRoll {
    /// Turns left by `yaw`, looks up by `pitch`, and then rolls right about the direction of view.
    fn from_yaw_pitch_roll(yaw: f32, pitch: f32, roll: f32) -> Self;

    /// The yaw, the pitch and the roll. The pitch is at most a quarter turn.
    fn to_yaw_pitch_roll(self) -> (f32, f32, f32);
}

impl YawPitchRoll for Quat {
    #[inline]
    fn from_yaw_pitch_roll(yaw: f32, pitch: f32, roll: f32) -> Self {
        scurry_assets::from_yaw_pitch_roll(yaw, pitch, roll)
    }

    fn to_yaw_pitch_roll(self) -> (f32, f32, f32) {
        let angles: DVec3 = self.as_dquat().normalize().to_euler(EulerRot::YXZ).into();
        (Vec3::ZERO - angles.as_vec3()).into()
    }
}

/// The `"eulerAngles"` of a rotation. Of the two equivalent sets, this is the smaller.
pub fn to_euler_angles(rotation: Quat) -> Vec3 {
    use std::f64::consts::PI;
    // In `f32`, a rotation near a quarter turn about Y would be off by degrees.
    let angles: DVec3 = rotation.as_dquat().normalize().to_euler(EulerRot::XYZ).into();
    let opposite = |angle| angle - PI.copysign(angle);
    let twin = DVec3::new(opposite(angles.x), -opposite(angles.y), opposite(angles.z));
    let smaller = twin.abs().element_sum() < angles.abs().element_sum();
    // Subtracting, unlike negating, never gives -0.
    Vec3::ZERO - if smaller { twin } else { angles }.as_vec3()
}

/// One of the two properties that spell a rotation as three angles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AngleOrder {
    Euler,
    YawPitchRoll,
}

impl AngleOrder {
    #[inline]
    pub fn rotation(self, angles: Vec3) -> Quat {
        match self {
            Self::Euler => from_euler_angles(angles),
            Self::YawPitchRoll => Quat::from_yaw_pitch_roll(angles.x, angles.y, angles.z),
        }
    }

    /// The angles of a rotation, rounded to the fewest decimals that still reproduce it exactly.
    pub fn shortest_angles(self, rotation: Quat) -> Vec3 {
        let angles = match self {
            Self::Euler => to_euler_angles(rotation),
            Self::YawPitchRoll => rotation.to_yaw_pitch_roll().into(),
        };
        // Adding zero turns -0 into 0.
        let rounded =
            |scale: f64| ((angles.as_dvec3() * scale).round() / scale).as_vec3() + Vec3::ZERO;
        let mut candidates = [1e1, 1e2, 1e3, 1e4, 1e5, 1e6].into_iter().map(rounded);
        candidates.find(|&short| self.rotation(short) == rotation).unwrap_or(angles)
    }
}

/// A rotation about an axis of any length, with the sign convention of `"eulerAngles"`.
#[inline]
pub(crate) fn axis_rotation(axis: Vec3, angle: f32) -> Quat {
    if axis == Vec3::ZERO {
        Quat::IDENTITY
    } else {
        Quat::from_axis_angle(axis.normalize(), -angle)
    }
}

/// The upright rotation whose +Z points along `direction`. `None` for a zero vector.
pub(crate) fn look_rotation(direction: Vec3) -> Option<Quat> {
    let forward = direction.try_normalize()?;
    let right = Vec3::Y.cross(forward).normalize_or(Vec3::X);
    Some(Quat::from_mat3(&Mat3::from_cols(right, forward.cross(right), forward)).normalize())
}

/// Whether all three components are finite, tested with one comparison.
#[inline(always)]
pub(crate) fn is_finite(vector: Vec3) -> bool {
    vector.element_sum().is_finite()
}

/// Normalises a rotation, or `None` if it cannot. A nearly unit one is returned bit for bit.
#[inline(always)]
pub(crate) fn normalized(rotation: Quat) -> Option<Quat> {
    #[cold]
    fn rescale(rotation: Quat) -> Option<Quat> {
        glam::Vec4::from(rotation).try_normalize().map(Quat::from_vec4)
    }
    // Compared as integers, which leaves the floating-point units free for the hook's own maths.
    const NEAR_ONE: std::ops::Range<u32> = 0.99999_f32.to_bits()..1.00001_f32.to_bits();
    if NEAR_ONE.contains(&rotation.length_squared().to_bits()) {
        Some(rotation)
    } else {
        rescale(rotation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positive_angles_look_up_and_turn_left() {
        assert!((from_euler_angles(Vec3::new(0.5, 0.0, 0.0)) * Vec3::Z).y > 0.4);
        assert!((from_euler_angles(Vec3::new(0.0, 0.5, 0.0)) * Vec3::Z).x < -0.4);
        assert_eq!(axis_rotation(Vec3::Y * 3.0, 0.5), from_euler_angles(Vec3::new(0.0, 0.5, 0.0)));
    }

    #[test]
    fn angles_come_back_as_they_were_written() {
        for angles in [[0.0, 3.0, 0.0], [-1.6, 0.0, 0.0], [0.3, -0.4, 0.5], [0.0, -2.0, 0.0]] {
            let angles = Vec3::from(angles);
            let back = to_euler_angles(from_euler_angles(angles));
            assert!(back.abs_diff_eq(angles, 1e-5), "{angles} came back as {back}");
        }
    }
}
