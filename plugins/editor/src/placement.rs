//! Converts between a nut's world placement and the local transform properties in its file.

use crate::document::{Command, Key};
use crate::session::Session;
use scurry::glam::{Affine3A, Quat, Vec3};
use scurry::{NutRef, Transform, WorldNut, YawPitchRoll, to_euler_angles};
use serde_json::Value;

/// The two properties that can hold a rotation. A nut in a file has at most one of them.
pub const ANGLE_KEYS: [&str; 2] = ["yawPitchRoll", "eulerAngles"];

/// A nut's world position and rotation, its local scale, and its parent's space.
#[derive(Clone, Copy)]
pub struct Placement {
    pub nut: Key,
    pub position: Vec3,
    pub rotation: Quat,
    /// The local scale, without the parent's.
    pub scale: Vec3,
    pub parent: ParentSpace,
    /// False if the nut's type or script has its own `"yawPitchRoll"`.
    pub has_yaw_pitch_roll: bool,
}

#[derive(Clone, Copy)]
pub struct ParentSpace {
    world_from_local: Affine3A,
    rotation: Quat,
}

impl ParentSpace {
    pub fn of(nut: NutRef<'_>) -> Self {
        Self { world_from_local: nut.global_matrix(), rotation: nut.global_rotation() }
    }

    /// Converts a world point to a child's position. `None` if the space has a scale of zero.
    pub fn local(&self, point: Vec3) -> Option<Vec3> {
        let is_flat = !self.world_from_local.matrix3.determinant().is_normal();
        (!is_flat).then(|| self.world_from_local.inverse().transform_point3(point))
    }

    /// The world length of each unit axis of a child with this world rotation.
    fn axis_lengths(&self, rotation: Quat) -> Vec3 {
        let turn = self.rotation.inverse() * rotation;
        Vec3::AXES.map(|axis| self.world_from_local.transform_vector3(turn * axis).length()).into()
    }
}

impl Placement {
    /// `None` if the nut has no transform.
    pub fn of(nut: Key, live: NutRef<'_>) -> Option<Self> {
        let parent = ParentSpace::of(live.parent().filter(|_| live.is::<WorldNut>())?);
        let (position, rotation) = (live.global_position(), live.global_rotation());
        let has_yaw_pitch_roll = live.is_transform_property(ANGLE_KEYS[0]);
        Some(Self { nut, position, rotation, scale: live.scale(), parent, has_yaw_pitch_roll })
    }

    /// The same world placement and size under another parent.
    pub fn under(self, parent: ParentSpace) -> Self {
        let scale = self.scale * self.parent.axis_lengths(self.rotation)
            / parent.axis_lengths(self.rotation);
        Self { scale: if scale.is_finite() { scale } else { self.scale }, parent, ..self }
    }

    /// Writes the transform properties that differ from the nut's current transform, `now`.
    pub fn apply(&self, now: Transform, label: &str, session: &mut Session) {
        let position = self.parent.local(self.position).unwrap_or(now.position);
        let rotation = (self.parent.rotation.inverse() * self.rotation).normalize();
        let is_turned = ![rotation, -rotation].iter().any(|it| it.abs_diff_eq(now.rotation, 2e-6));
        let differs = |a: Vec3, b| !a.abs_diff_eq(b, 5e-5 + 1e-6 * a.abs().max_element());
        // Keep the rotation key that the file already uses.
        let (angle_key, angles) = match session.tree().get(self.nut, &ANGLE_KEYS[..1]) {
            Some(_) if self.has_yaw_pitch_roll => {
                (ANGLE_KEYS[0], rotation.to_yaw_pitch_roll().into())
            }
            _ => (ANGLE_KEYS[1], to_euler_angles(rotation)),
        };
        for (key, value, is_needed) in [
            ("position", rounded(position, 4), differs(position, now.position)),
            (angle_key, rounded(angles, 6), is_turned),
            ("scale", rounded(self.scale, 5), differs(self.scale, now.scale)),
        ] {
            if is_needed && value.as_array().is_some_and(|all| all.iter().all(Value::is_number)) {
                session.apply(label, Command::set(self.nut, key, value));
            }
        }
    }
}

/// A vector as JSON, rounded to some decimals.
pub fn rounded(vector: Vec3, decimals: i32) -> Value {
    let scale = 10_f64.powi(decimals);
    vector.to_array().map(|it| json_number((f64::from(it) * scale).round() / scale)).into()
}

/// A number as JSON. A whole number has no point, and a non-finite number is `null`.
pub fn json_number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}
