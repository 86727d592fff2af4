//! Looking around with the mouse.

use scurry::prelude::*;

/// Metres a second.
const SPEED: f32 = 3.0;

/// Radians for each count of the mouse.
const SENSITIVITY: f32 = 0.0025;

/// Just short of straight up or down.
const STEEPEST_PITCH: f32 = 1.5;

/// A camera that flies freely, for looking at a level.
#[derive(Default, Serialize, Deserialize)]
pub struct FpvCamera {}

impl Nut for FpvCamera {
    type Base = CameraNut;

    fn update(&mut self, cx: &mut Context) {
        if let Some((turn, pitch)) = mouse_look(cx, cx.forward()) {
            cx.rotate(Space::Global, Vec3::Y, turn);
            cx.rotate(Space::SuperLocal, Vec3::X, pitch);
        }

        let input: &Input = cx.input();
        let heading: Vec3 =
            cx.right() * input.axis(Key::A, Key::D) + cx.forward() * input.axis(Key::S, Key::W);
        cx.set_global_position(
            cx.global_position() + heading.normalize_or_zero() * SPEED * cx.dt(),
        );
    }
}

/// How far the mouse turns a view to the left and up, in radians, while it is locked. Q locks it,
/// and E frees it.
pub fn mouse_look(cx: &mut Context, forward: Vec3) -> Option<(f32, f32)> {
    let input: &Input = cx.input();
    if input.pressed(Key::Q) || input.pressed(Key::E) {
        cx.set_mouse_locked(input.pressed(Key::Q));
    }
    let motion: Vec2 = -input.mouse_delta() * SENSITIVITY;
    if motion == Vec2::ZERO || !cx.world().is_mouse_locked() {
        return None;
    }
    let pitch: f32 = forward.y.clamp(-1.0, 1.0).asin();
    Some((motion.x, (pitch + motion.y).clamp(-STEEPEST_PITCH, STEEPEST_PITCH) - pitch))
}
