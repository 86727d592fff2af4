//! Keeps the caller's numbers in the range where Rapier's `f32` arithmetic holds up.
//!
//! Everything from outside passes through here once. Pure functions, for any thread.

use std::f32::consts::PI;

use glam::{Quat, Vec3, Vec4};

use crate::{BodyDesc, JointDesc, JointType, Pose, Shape};

/// Rapier's own cap, in metres a second.
pub(crate) const MAX_SPEED: f32 = 400.0;
/// Radians a second. The solver also holds a body to an eighth of a turn in a step.
pub(crate) const MAX_SPIN: f32 = 1e3;
pub(crate) const MAX_IMPULSE: f32 = 1e15;
pub(crate) const MAX_GRAVITY: f32 = 1e4;
pub(crate) const MIN_DT: f32 = 1e-6;
pub(crate) const MAX_DT: f32 = 1.0;
const MAX_COORDINATE: f32 = 1e7;
pub(crate) const MIN_SIZE: f32 = 1e-3;
pub(crate) const MAX_SIZE: f32 = 1e5;

/// Shortens a vector to `limit` without overflowing. `None` if it is not finite.
pub(crate) fn vector(value: Vec3, limit: f32) -> Option<Vec3> {
    if !value.is_finite() {
        return None;
    }
    let largest = value.abs().max_element();
    if largest <= 0.5 * limit {
        return Some(value);
    }
    let scaled = value / largest;
    let allowed = limit / scaled.length();
    Some(if largest <= allowed { value } else { scaled * allowed })
}

/// The unit vector along `value`, however long or short that is.
pub(crate) fn direction(value: Vec3) -> Option<Vec3> {
    (value / value.abs().max_element()).try_normalize()
}

pub(crate) fn position(value: Vec3) -> Option<Vec3> {
    let limit = Vec3::splat(MAX_COORDINATE);
    value.is_finite().then(|| value.clamp(-limit, limit))
}

/// A unit rotation keeps its bits, so a pose that is read and written back is no change.
pub(crate) fn rotation(value: Quat) -> Option<Quat> {
    if (value.length_squared() - 1.0).abs() < 1e-5 {
        return Some(value);
    }
    Vec4::from(value).try_normalize().map(Quat::from_vec4)
}

/// A pose from whichever parts are given and usable, and from `fallback` for the rest.
pub(crate) fn pose(at: Option<Vec3>, facing: Option<Quat>, fallback: Pose) -> Pose {
    Pose {
        position: at.and_then(position).unwrap_or(fallback.position),
        rotation: facing.and_then(rotation).unwrap_or(fallback.rotation),
    }
}

/// A new body's pose, with the identity for any part that is not finite.
pub(crate) fn initial_pose(value: Pose) -> Pose {
    pose(Some(value.position), Some(value.rotation), Pose::default())
}

/// `None` if either part is not finite.
pub(crate) fn checked_pose(value: Pose) -> Option<Pose> {
    Some(Pose { position: position(value.position)?, rotation: rotation(value.rotation)? })
}

/// A point of a shape.
pub(crate) fn point(value: Vec3) -> Vec3 {
    // Adding zero turns -0 into 0, so that equal points have equal bits.
    value.map(|coordinate| number(coordinate, -MAX_SIZE, MAX_SIZE, 0.0) + 0.0)
}

pub(crate) fn shape(value: &Shape) -> Shape {
    let size = |value| number(value, MIN_SIZE, MAX_SIZE, 0.5);
    match *value {
        Shape::Box { half_extents } => Shape::Box { half_extents: half_extents.map(size) },
        Shape::Sphere { radius } => Shape::Sphere { radius: size(radius) },
        Shape::Capsule { radius, half_height } if half_height < MIN_SIZE => {
            Shape::Sphere { radius: size(radius) }
        }
        Shape::Capsule { radius, half_height } => {
            Shape::Capsule { radius: size(radius), half_height: size(half_height) }
        }
        Shape::Cylinder { radius, half_height } => {
            Shape::Cylinder { radius: size(radius), half_height: size(half_height) }
        }
        Shape::Mesh { ref cooked, scale } => Shape::Mesh {
            cooked: cooked.clone(),
            scale: scale.map(|factor| number(factor, -MAX_SIZE, MAX_SIZE, 1.0)),
        },
        Shape::Compound(ref parts) if parts.is_empty() => BodyDesc::default().shape,
        Shape::Compound(ref parts) => {
            let part = |(place, part): &(Pose, Shape)| {
                let rotation = rotation(place.rotation).unwrap_or_default();
                (Pose { position: point(place.position), rotation }, shape(part))
            };
            Shape::Compound(parts.iter().map(part).collect())
        }
    }
}

pub(crate) fn desc(value: &BodyDesc) -> BodyDesc {
    let default = BodyDesc::default();
    BodyDesc {
        shape: shape(&value.shape),
        density: number(value.density, 1e-3, 1e6, default.density),
        friction: number(value.friction, 0.0, 1e3, default.friction),
        elasticity: number(value.elasticity, 0.0, 1.0, default.elasticity),
        gravity_scale: number(value.gravity_scale, -1e3, 1e3, default.gravity_scale),
        linear_damping: number(value.linear_damping, 0.0, 1e6, default.linear_damping),
        angular_damping: number(value.angular_damping, 0.0, 1e6, default.angular_damping),
        ..*value
    }
}

pub(crate) fn joint(value: &JointDesc) -> JointDesc {
    let is_linear = value.joint_type == JointType::Slider;
    let (far, fast) = if is_linear { (MAX_SIZE, MAX_SPEED) } else { (PI, MAX_SPIN) };
    let coordinate = |value| number(value, -far, far, 0.0);
    let force = |value| number(value, 0.0, MAX_IMPULSE, 0.0);
    JointDesc {
        frames: value.frames.map(initial_pose),
        limits: value.limits.map(|it| it.map(coordinate)).map(|[a, b]| [a.min(b), a.max(b)]),
        swing_limit: value.swing_limit.map(|it| number(it, 0.0, PI, PI)),
        length: number(value.length, MIN_SIZE, MAX_SIZE, 1.0),
        stiffness: force(value.stiffness),
        damping: force(value.damping),
        motor_force: force(value.motor_force),
        motor_speed: number(value.motor_speed, -fast, fast, 0.0),
        motor_target: value.motor_target.map(coordinate),
        break_force: force(value.break_force),
        break_torque: force(value.break_torque),
        ..*value
    }
}

pub(crate) fn number(value: f32, min: f32, max: f32, default: f32) -> f32 {
    if value.is_nan() { default } else { value.clamp(min, max) }
}
