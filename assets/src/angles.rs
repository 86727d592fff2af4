//! The two ways in which files write a rotation as three angles.
//!
//! Both are in radians and have the same signs: a positive angle about X looks up, one about Y
//! turns left, and one about Z lowers the right side.

use glam::{Quat, Vec3};

/// The rotation that `"eulerAngles"` means: about the parent's Z, then its Y, then its X.
///
/// The pitch comes last and is about the parent's X, so a positive pitch looks down on a nut that
/// has turned round. `"yawPitchRoll"` has no such surprise.
#[inline]
pub fn from_euler_angles(angles: Vec3) -> Quat {
    Quat::from_rotation_x(-angles.x)
        * Quat::from_rotation_y(-angles.y)
        * Quat::from_rotation_z(-angles.z)
}

/// The rotation that `"yawPitchRoll"` means: turn left by `yaw`, look up by `pitch`, and then roll
/// to the right about the direction of view.
#[inline]
pub fn from_yaw_pitch_roll(yaw: f32, pitch: f32, roll: f32) -> Quat {
    Quat::from_rotation_y(-yaw) * Quat::from_rotation_x(-pitch) * Quat::from_rotation_z(-roll)
}
