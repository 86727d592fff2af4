//! A third-person camera, a raycast, and a value from the player's profile.

use crate::hero::SCENERY_LAYER;
use scurry::Filter;
use scurry::prelude::*;

/// Radians for each count of the mouse, at a sensitivity of 1.
const MOUSE_RATE: f32 = 0.0025;

/// Radians a second at full stick deflection, at a sensitivity of 1.
const STICK_RATE: f32 = 2.5;

/// The farthest that the camera looks up or down, in radians.
const MAX_PITCH: f32 = 1.1;

/// The gap that the camera keeps from a wall, in metres.
const CLEARANCE: f32 = 0.4;

/// Orbits a nut, and moves in when scenery is in the way.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ChaseCamera {
    subject: NutId,
    /// The camera's place relative to the subject, along the camera's own axes.
    offset: Vec3,
    /// Radians to the left.
    yaw: f32,
    /// Radians up.
    pitch: f32,
}

impl Nut for ChaseCamera {
    type Base = CameraNut;

    fn late_update(&mut self, cx: &mut Context) {
        let turn = turn_in_this_frame(cx);
        self.yaw += turn.x;
        self.pitch = (self.pitch + turn.y).clamp(-MAX_PITCH, MAX_PITCH);
        let rotation = Quat::from_yaw_pitch_roll(self.yaw, self.pitch, 0.0);
        cx.set_global_rotation(rotation);

        let Some(pivot) = cx.nut(self.subject).map(NutRef::drawn_position) else { return };
        let (direction, wanted) = (rotation * self.offset).normalize_and_length();
        let scenery = Filter::default().layers(SCENERY_LAYER);
        let wall = cx.world().cast_ray(pivot, direction, wanted + CLEARANCE, scenery);
        let distance = wall.map_or(wanted, |wall| wall.distance - CLEARANCE);
        cx.set_global_position(pivot + direction * distance);
    }
}

/// The radians to the left and up that the mouse and the stick ask for.
fn turn_in_this_frame(cx: &Context) -> Vec2 {
    let input = cx.input();
    let stick = vec2(-input.value("turn"), input.value("look")) * STICK_RATE * cx.dt();
    let sensitivity: f32 = cx.world().profile("sensitivity").unwrap_or(1.0);
    (stick - input.mouse_delta() * MOUSE_RATE) * sensitivity
}
