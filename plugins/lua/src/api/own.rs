//! The hook's own nut: its transform, its body and its end.

use super::maths::{finite, sound};
use super::method;
use super::types::Words;
use crate::call::{Call, Target, either};
use scurry::prelude::*;

functions! { OWN, cx = method;
    /// This nut. Through it, a hook reads what others see, and its changes wait as theirs do.
    fn me() -> NutId { cx.id() }
    /// Its position, relative to its parent.
    fn position() -> Vec3 { cx.position() }
    /// Its rotation, relative to its parent.
    fn rotation() -> Quat { cx.rotation() }
    /// Its scale, relative to its parent.
    fn scale() -> Vec3 { cx.scale() }
    /// Its position in the world.
    fn global_position() -> Vec3 { cx.global_position() }
    /// Its rotation in the world.
    fn global_rotation() -> Quat { cx.global_rotation() }
    /// Where its +Z points in the world.
    fn forward() -> Vec3 { cx.forward() }
    /// Where its +X points in the world.
    fn right() -> Vec3 { cx.right() }
    /// Where its +Y points in the world.
    fn up() -> Vec3 { cx.up() }
    /// Sets its position, relative to its parent.
    fn set_position(position: Vec3) { cx.set_position(finite(position)?) }
    /// Sets its rotation, relative to its parent.
    fn set_rotation(rotation: Quat) { cx.set_rotation(sound(rotation)?) }
    /// Sets its scale, relative to its parent.
    fn set_scale(scale: Vec3) { cx.set_scale(finite(scale)?) }
    /// Sets its position in the world.
    fn set_global_position(position: Vec3) { cx.set_global_position(finite(position)?) }
    /// Sets its rotation in the world.
    fn set_global_rotation(rotation: Quat) { cx.set_global_rotation(sound(rotation)?) }
    /// Moves it by an offset in its parent's space.
    fn translate(offset: Vec3) {
        let position: Vec3 = finite(cx.position() + offset)?;
        cx.set_position(position)
    }
    /// Turns it about an axis. A positive angle about X looks up, and one about Y turns left.
    fn rotate(space: Space, axis: Vec3, radians: f32) {
        finite(axis * radians)?;
        cx.rotate(space, axis, radians)
    }
    /// Turns it upright to face a point in the world.
    fn look_at(target: Vec3) { cx.look_at(finite(target)?) }

    /// Its body's velocity, with what the hook has set and the impulses that it has added.
    fn linear_velocity() -> Vec3 { cx.looking_back().linear_velocity() }
    /// Its body's spin.
    fn angular_velocity() -> Vec3 { cx.looking_back().angular_velocity() }
    /// Sets its body's velocity.
    fn set_linear_velocity(velocity: Vec3) { cx.changing().set_linear_velocity(finite(velocity)?) }
    /// Sets its body's spin.
    fn set_angular_velocity(spin: Vec3) { cx.changing().set_angular_velocity(finite(spin)?) }
    /// Pushes it with a force in newtons, for this hook's `dt`.
    fn add_force(force: Vec3) { cx.changing().add_force(finite(force)?) }
    /// Twists it with a torque, for this hook's `dt`.
    fn add_torque(torque: Vec3) { cx.changing().add_torque(finite(torque)?) }
    /// Kicks it through its centre.
    fn add_impulse(impulse: Vec3) { cx.changing().add_impulse(finite(impulse)?) }
    /// Kicks it at a point in the world.
    fn add_impulse_at(impulse: Vec3, point: Vec3) {
        cx.changing().add_impulse_at(finite(impulse)?, finite(point)?)
    }
    /// Puts it at a point in the world, without travelling there.
    fn teleport(position: Vec3) { cx.changing().teleport(finite(position)?) }

    /// Sets the horizontal velocity of a character, which lasts until the next call.
    fn walk(velocity: Vec3) { character(cx)?.walk(finite(velocity)?) }
    /// Sends a character up at this speed, if it is grounded. Says whether it was.
    fn jump(speed: f32) -> bool { character(cx)?.jump(finite(Vec3::splat(speed))?.y) }
    /// Whether it is a character that stands on something.
    fn is_grounded() -> bool { cx.me().get().is_some_and(CharacterNut::is_grounded) }

    /// Destroys it and all below it. It gets no more hooks but `destroyed`.
    fn destroy() { cx.changing().destroy() }
    /// Has `observed` called when a nut changes in these ways: "transform", "parent", "children",
    /// "components", "name" or "destroyed". An empty list ends that.
    fn observe(nut: Target, changes: Words) {
        let changes: Changes = changes.each().map(|word| change(word?)).collect::<Result<_, _>>()?;
        either!(cx, nut, |nut| cx.changing().observe(nut, changes))
    }
}

fn character<'c>(cx: &'c mut Call<'_, '_>) -> Result<&'c mut CharacterNut, &'static str> {
    cx.looking_back();
    cx.changing().get_mut().ok_or("the nut is no CharacterNut")
}

fn change(word: &str) -> Result<Changes, String> {
    Changes::from_name(&word.to_uppercase())
        .ok_or_else(|| format!("\"{word}\" is no kind of change"))
}
