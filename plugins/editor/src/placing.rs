//! Where nuts are: from places in the world to the properties that a file has for them.

use crate::document::{Command, Key};
use crate::session::Session;
use scurry::glam::{Affine3A, Quat, Vec3};
use scurry::{NutRef, Transform, WorldNut, to_euler_angles, to_yaw_pitch_roll};
use serde_json::Value;

/// The two properties that spell a rotation. A nut in a file has at most one of them.
pub const ANGLE_KEYS: [&str; 2] = ["yawPitchRoll", "eulerAngles"];

/// A nut's place in the world, and the space of its parent.
#[derive(Clone, Copy)]
pub struct Stance {
    pub nut: Key,
    pub position: Vec3,
    pub rotation: Quat,
    /// Its own, and not its parent's as well.
    pub scale: Vec3,
    pub parent: Frame,
    /// False if the nut's type or script has its own `"yawPitchRoll"`.
    pub has_yaw_pitch_roll: bool,
}

/// The space that a nut's children are placed in.
#[derive(Clone, Copy)]
pub struct Frame {
    world_from_local: Affine3A,
    rotation: Quat,
}

impl Frame {
    pub fn of(nut: NutRef<'_>) -> Self {
        Self { world_from_local: nut.global_matrix(), rotation: nut.global_rotation() }
    }

    /// A point of the world, as a child's position. Under a scale of zero there is none.
    pub fn local(&self, point: Vec3) -> Option<Vec3> {
        let is_flat = !self.world_from_local.matrix3.determinant().is_normal();
        (!is_flat).then(|| self.world_from_local.inverse().transform_point3(point))
    }

    /// How long each axis of a child is in the world, if it is turned so.
    fn stretch(&self, rotation: Quat) -> Vec3 {
        let turn = self.rotation.inverse() * rotation;
        Vec3::AXES.map(|axis| self.world_from_local.transform_vector3(turn * axis).length()).into()
    }
}

impl Stance {
    /// Nothing if the nut has no place.
    pub fn of(nut: Key, live: NutRef<'_>) -> Option<Self> {
        let parent = Frame::of(live.parent().filter(|_| live.is::<WorldNut>())?);
        let (position, rotation) = (live.global_position(), live.global_rotation());
        let has_yaw_pitch_roll = live.is_transform_property(ANGLE_KEYS[0]);
        Some(Self { nut, position, rotation, scale: live.scale(), parent, has_yaw_pitch_roll })
    }

    /// The same place and size under another parent.
    pub fn under(self, parent: Frame) -> Self {
        let scale = self.scale * self.parent.stretch(self.rotation) / parent.stretch(self.rotation);
        Self { scale: if scale.is_finite() { scale } else { self.scale }, parent, ..self }
    }

    /// Sets those of the nut's properties that differ from where it is `now`.
    pub fn take(&self, now: Transform, label: &str, session: &mut Session) {
        let position = self.parent.local(self.position).unwrap_or(now.position);
        let rotation = (self.parent.rotation.inverse() * self.rotation).normalize();
        let is_turned = ![rotation, -rotation].iter().any(|it| it.abs_diff_eq(now.rotation, 2e-6));
        let differs = |a: Vec3, b| !a.abs_diff_eq(b, 5e-5 + 1e-6 * a.abs().max_element());
        // The nut keeps the spelling that its file has.
        let (angle_key, angles) = match session.tree().get(self.nut, &ANGLE_KEYS[..1]) {
            Some(_) if self.has_yaw_pitch_roll => {
                (ANGLE_KEYS[0], to_yaw_pitch_roll(rotation).into())
            }
            _ => (ANGLE_KEYS[1], to_euler_angles(rotation)),
        };
        for (key, value, is_due) in [
            ("position", tidy(position, 4), differs(position, now.position)),
            (angle_key, tidy(angles, 6), is_turned),
            ("scale", tidy(self.scale, 5), differs(self.scale, now.scale)),
        ] {
            if is_due && value.as_array().is_some_and(|all| all.iter().all(Value::is_number)) {
                session.apply(label, Command::set(self.nut, key, value));
            }
        }
    }
}

/// A vector as a person would type it.
pub fn tidy(vector: Vec3, decimals: i32) -> Value {
    let scale = 10_f64.powi(decimals);
    vector.to_array().map(|it| number((f64::from(it) * scale).round() / scale)).into()
}

/// A whole number is written without a point. One that is not finite is `null`.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}
