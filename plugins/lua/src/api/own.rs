//! The Lua API for the hook's own nut: its transform, its body, observing and destruction.

use super::maths::{finite, valid_rotation};
use super::method;
use super::types::StringList;
use crate::call::{Call, Target, with_target};
use scurry::prelude::*;

functions! { OWN, cx = method;
    /// This nut as others see it: reads give the last sync point, and writes wait for the next.
    fn me() -> NutId { cx.id() }
    /// This nut's position, relative to its parent.
    fn position() -> Vec3 { cx.position() }
    /// This nut's rotation, relative to its parent.
    fn rotation() -> Quat { cx.rotation() }
    /// This nut's scale, relative to its parent.
    fn scale() -> Vec3 { cx.scale() }
    /// This nut's position in the world.
    fn global_position() -> Vec3 { cx.global_position() }
    /// This nut's rotation in the world.
    fn global_rotation() -> Quat { cx.global_rotation() }
    /// This nut's +Z axis in world space.
    fn forward() -> Vec3 { cx.forward() }
    /// This nut's +X axis in world space.
    fn right() -> Vec3 { cx.right() }
    /// This nut's +Y axis in world space.
    fn up() -> Vec3 { cx.up() }
    /// Sets this nut's position, relative to its parent.
    fn set_position(position: Vec3) { cx.set_position(finite(position)?) }
    /// Sets this nut's rotation, relative to its parent.
    fn set_rotation(rotation: Quat) { cx.set_rotation(valid_rotation(rotation)?) }
    /// Sets this nut's scale, relative to its parent.
    fn set_scale(scale: Vec3) { cx.set_scale(finite(scale)?) }
    /// Sets this nut's position in the world.
    fn set_global_position(position: Vec3) { cx.set_global_position(finite(position)?) }
    /// Sets this nut's rotation in the world.
    fn set_global_rotation(rotation: Quat) { cx.set_global_rotation(valid_rotation(rotation)?) }
    /// Moves this nut by an offset in its parent's space.
    fn translate(offset: Vec3) {
        let position = finite(cx.position() + offset)?;
        cx.set_position(position)
    }
    /// Turns this nut about an axis. A positive angle about X looks up, and one about Y turns left.
    fn rotate(space: Space, axis: Vec3, radians: f32) {
        finite(axis * radians)?;
        cx.rotate(space, axis, radians)
    }
    /// Turns and pitches this nut to face a point in the world, with no roll.
    fn look_at(target: Vec3) { cx.look_at(finite(target)?) }

    /// The linear velocity of this nut's body, including this hook's changes and impulses.
    fn linear_velocity() -> Vec3 { cx.for_read().linear_velocity() }
    /// The angular velocity of this nut's body.
    fn angular_velocity() -> Vec3 { cx.for_read().angular_velocity() }
    /// Sets the linear velocity of this nut's body.
    fn set_linear_velocity(velocity: Vec3) { cx.for_write().set_linear_velocity(finite(velocity)?) }
    /// Sets the angular velocity of this nut's body.
    fn set_angular_velocity(spin: Vec3) { cx.for_write().set_angular_velocity(finite(spin)?) }
    /// Applies a force in newtons to this nut's body, for this hook's `dt`.
    fn add_force(force: Vec3) { cx.for_write().add_force(finite(force)?) }
    /// Applies a torque to this nut's body, for this hook's `dt`.
    fn add_torque(torque: Vec3) { cx.for_write().add_torque(finite(torque)?) }
    /// Applies an impulse at the centre of this nut's body.
    fn add_impulse(impulse: Vec3) { cx.for_write().add_impulse(finite(impulse)?) }
    /// Applies an impulse to this nut's body at a point in the world.
    fn add_impulse_at(impulse: Vec3, point: Vec3) {
        cx.for_write().add_impulse_at(finite(impulse)?, finite(point)?)
    }
    /// Moves this nut to a point in the world at once, without sweeping through the space between.
    fn teleport(position: Vec3) { cx.for_write().teleport(finite(position)?) }

    /// Sets the horizontal velocity of a character, which lasts until the next call.
    fn walk(velocity: Vec3) { character(cx)?.walk(finite(velocity)?) }
    /// Makes a grounded character jump at this speed. Returns whether it was grounded.
    fn jump(speed: f32) -> bool { character(cx)?.jump(finite(Vec3::splat(speed))?.y) }
    /// Whether this nut is a character that stands on the ground.
    fn is_grounded() -> bool { cx.me().get().is_some_and(CharacterNut::is_grounded) }
    /// Whether this nut is a character whose walk a wall has stopped in the last step.
    fn is_on_wall() -> bool { cx.me().get().is_some_and(CharacterNut::is_on_wall) }
    /// Whether this nut is a character whose rise a ceiling has stopped in the last step.
    fn is_on_ceiling() -> bool { cx.me().get().is_some_and(CharacterNut::is_on_ceiling) }

    /// Destroys this nut and its descendants. It gets no more hooks but `destroyed`.
    fn destroy() { cx.for_write().destroy() }
    /// Takes this nut and its descendants out of the tree, until another nut `reparent`s it.
    fn detach() { cx.for_write().detach() }
    /// Has `observed` called when a nut changes in these ways: "transform", "parent", "children",
    /// "components", "name" or "destroyed". An empty list stops observing.
    fn observe(nut: Target, changes: StringList) {
        let changes: Changes = changes.each().map(|word| change(word?)).collect::<Result<_, _>>()?;
        with_target!(cx, nut, |nut| cx.for_write().observe(nut, changes))
    }
}

fn character<'c>(cx: &'c mut Call<'_, '_>) -> Result<&'c mut CharacterNut, &'static str> {
    cx.for_read();
    cx.for_write().get_mut().ok_or("the nut is no CharacterNut")
}

fn change(word: &str) -> Result<Changes, String> {
    Changes::from_name(&word.to_uppercase())
        .ok_or_else(|| format!("\"{word}\" is no kind of change"))
}
