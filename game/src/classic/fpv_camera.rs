//! Looking around with the mouse or a stick.

use scurry::prelude::*;

/// Metres a second.
const SPEED: f32 = 3.0;

/// Radians for each count of the mouse.
const SENSITIVITY: f32 = 0.0025;

/// Radians a second, at full stick deflection.
const STICK_RATE: f32 = 2.5;

/// In radians: just short of straight up or down.
const MAX_PITCH: f32 = 1.5;

/// A camera that flies freely, for looking at a level.
#[derive(Default, Serialize, Deserialize)]
pub struct FpvCamera {}

impl Nut for FpvCamera {
    type Base = CameraNut;

    fn update(&mut self, cx: &mut Context) {
        if let Some((turn, pitch)) = look_around(cx, cx.forward()) {
            cx.rotate(Space::Global, Vec3::Y, turn);
            cx.rotate(Space::SuperLocal, Vec3::X, pitch);
        }

        let stick = cx.input().direction("strafe", "walk");
        let heading = cx.right() * stick.x + cx.forward() * stick.y;
        cx.set_global_position(cx.global_position() + heading * SPEED * cx.dt());
    }
}

/// How far a view turns to the left and up in this frame, in radians. The mouse turns the view
/// only while locked: Q locks the mouse, and E frees it.
pub fn look_around(cx: &mut Context, forward: Vec3) -> Option<(f32, f32)> {
    let input = cx.input();
    if input.pressed(Key::Q) || input.pressed(Key::E) {
        cx.set_mouse_locked(input.pressed(Key::Q));
    }
    let mut motion = vec2(-input.value("turn"), input.value("look")) * STICK_RATE * cx.dt();
    if cx.world().is_mouse_locked() {
        motion -= input.mouse_delta() * SENSITIVITY;
    }
    if motion == Vec2::ZERO {
        return None;
    }
    let pitch = forward.y.clamp(-1.0, 1.0).asin();
    Some((motion.x, (pitch + motion.y).clamp(-MAX_PITCH, MAX_PITCH) - pitch))
}
