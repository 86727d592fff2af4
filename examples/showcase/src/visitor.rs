//! A camera that flies freely.

use scurry::prelude::*;

/// Metres a second.
const SPEED: f32 = 6.0;
/// Radians for each count of the mouse.
const SENSITIVITY: f32 = 0.003;
/// The camera's least height, which keeps it above the lake.
const MIN_HEIGHT: f32 = 0.8;

#[derive(Default, Serialize, Deserialize)]
pub struct Visitor {}

impl Nut for Visitor {
    type Base = CameraNut;

    fn update(&mut self, cx: &mut Context) {
        let input = cx.input();
        if input.is_down(Key::MouseRight) {
            let turn = input.mouse_delta() * SENSITIVITY;
            let ahead = cx.forward();
            let pitch = (turn.y - ahead.y.asin()).clamp(-1.4, 1.4);
            let yaw = ahead.x.atan2(ahead.z) + turn.x;
            cx.set_rotation(Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch));
        }
        let direction = vec3(input.axis(Key::A, Key::D), 0.0, input.axis(Key::S, Key::W));
        let next = cx.position() + cx.rotation() * direction * SPEED * cx.dt();
        cx.set_position(next.with_y(next.y.max(MIN_HEIGHT)));
    }
}
