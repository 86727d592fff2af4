//! The Lua API for vectors and rotations. It calls glam, so Lua and Rust get identical results.

use super::anywhere;
use crate::value::Value;
use scurry::prelude::*;

functions! { VEC3, cx = anywhere;
    /// The vector's length.
    fn length(this: Vec3) -> f32 { this.length() }
    /// The square of the vector's length.
    fn length_squared(this: Vec3) -> f32 { this.length_squared() }
    /// The distance to another point.
    fn distance(this: Vec3, other: Vec3) -> f32 { this.distance(other) }
    /// The vector scaled to a length of 1, or zero if it has no direction.
    fn normalize_or_zero(this: Vec3) -> Vec3 { this.normalize_or_zero() }
    /// The dot product.
    fn dot(this: Vec3, other: Vec3) -> f32 { this.dot(other) }
    /// The cross product.
    fn cross(this: Vec3, other: Vec3) -> Vec3 { this.cross(other) }
    /// Interpolates linearly towards another point, by a `share` from 0 to 1.
    fn lerp(this: Vec3, other: Vec3, share: f32) -> Vec3 { this.lerp(other, share) }
    /// The point at most `step` along the way to another.
    fn move_towards(this: Vec3, other: Vec3, step: f32) -> Vec3 { this.move_towards(other, step) }
    /// The vector, shortened to `most` if it is longer.
    fn clamp_length_max(this: Vec3, most: f32) -> Vec3 { this.clamp_length_max(most.max(0.0)) }
    /// The vector, reflected off a surface with this normal.
    fn reflect(this: Vec3, normal: Vec3) -> Vec3 { this.reflect(normal.normalize_or_zero()) }
    /// The vector with another x.
    fn with_x(this: Vec3, x: f32) -> Vec3 { this.with_x(x) }
    /// The vector with another y.
    fn with_y(this: Vec3, y: f32) -> Vec3 { this.with_y(y) }
    /// The vector with another z.
    fn with_z(this: Vec3, z: f32) -> Vec3 { this.with_z(z) }
}

functions! { QUAT, cx = anywhere;
    /// The opposite rotation.
    fn inverse(this: Quat) -> Quat { this.inverse() }
    /// The rotation, scaled to a length of 1.
    fn normalize(this: Quat) -> Quat { this.normalize() }
    /// Interpolates spherically towards another rotation, by a `share` from 0 to 1.
    fn slerp(this: Quat, other: Quat, share: f32) -> Quat { this.slerp(other, share) }
    /// The angle to another rotation, in radians.
    fn angle_between(this: Quat, other: Quat) -> f32 { this.angle_between(other) }
    /// The rotation's yaw, pitch and roll.
    fn to_yaw_pitch_roll(this: Quat) -> [f32; 3] { this.to_yaw_pitch_roll().into() }
    /// The rotation as "eulerAngles".
    fn to_euler_angles(this: Quat) -> Vec3 { scurry::to_euler_angles(this) }
    /// The rotation's x, y, z and w.
    fn components(this: Quat) -> [f32; 4] { this.to_array() }
    /// Applies this rotation after another rotation, or to a vector.
    fn __mul(this: Quat, other: Value) -> Value {
        match other {
            Value::Quat(other) => (this * other).into(),
            Value::Vec3(other) => (this * other).into(),
            _ => Err("a rotation multiplies a rotation or a vector")?,
        }
    }
    fn __eq(this: Quat, other: Quat) -> bool { this == other }
    fn __tostring(this: Quat) -> String { format!("quat{this}") }
}

functions! { NEW_QUAT, cx = anywhere;
    /// The quaternion with these components.
    fn new(x: f32, y: f32, z: f32, w: f32) -> Quat { Quat::from_xyzw(x, y, z, w) }
    /// Turns left by the yaw, then looks up by the pitch, then rolls to the right. All are radians.
    fn from_yaw_pitch_roll(yaw: f32, pitch: f32, roll: f32) -> Quat { Quat::from_yaw_pitch_roll(yaw, pitch, roll) }
    /// The rotation of a file's "eulerAngles": about the parent's Z, then its Y, then its X.
    fn from_euler_angles(angles: Vec3) -> Quat { scurry::from_euler_angles(angles) }
    /// A turn about an axis. Its sign is the opposite of that of "eulerAngles".
    fn from_axis_angle(axis: Vec3, radians: f32) -> Quat { Quat::from_axis_angle(unit(axis)?, radians) }
    /// The shortest turn from one direction to another.
    fn from_rotation_arc(from: Vec3, to: Vec3) -> Quat { Quat::from_rotation_arc(unit(from)?, unit(to)?) }
}

fn unit(vector: Vec3) -> Result<Vec3, &'static str> {
    vector.try_normalize().ok_or("a vector has no direction")
}

/// Refuses NaN and infinity. The engine would too, but could not name the script's line.
#[inline(always)]
pub(super) fn finite(vector: Vec3) -> Result<Vec3, &'static str> {
    if vector.is_finite() { Ok(vector) } else { Err("a number is infinite or not a number") }
}

#[inline(always)]
pub(super) fn valid_rotation(rotation: Quat) -> Result<Quat, &'static str> {
    if rotation.length_squared().is_normal() { Ok(rotation) } else { Err("that is no rotation") }
}
