//! The Lua API for any nut. Reads see the last sync point, and writes wait for the next.

use super::maths::{finite, valid_rotation};
use super::queries::Kind;
use super::types::Name;
use super::{anywhere, in_hook};
use crate::call::{Target, edit, with_target};
use scurry::prelude::*;

functions! { READ, cx = in_hook;
    /// Whether the nut is in the game. Reading a nut that does not exist is an error.
    fn exists(this: NutId) -> bool { cx.nut(this).is_some() }
    /// Whether the nut is still being attached, which takes some frames for a large scene.
    fn is_attaching(this: NutId) -> bool { cx.world().is_attaching(this) }
    /// Whether the nut, or one above it, is out of the tree. It does not `exist` until it is back.
    fn is_detached(this: NutId) -> bool { cx.world().is_detached(this) }
    /// The nut's name.
    fn name(this: NutId) -> String { cx.view(this)?.name().into() }
    /// The nut's path from the root, which `find` takes: "/Level/Coin#2" for the second Coin.
    fn path(this: NutId) -> String { cx.view(this)?.path() }
    /// The name of the nut's type.
    fn type_name(this: NutId) -> String { cx.view(this)?.type_info().name().into() }
    /// Whether the nut is of this type or based on it. Given the end of a script's path, such as
    /// "coin.lua", whether the nut has that script. False for a nut that is gone.
    fn is(this: NutId, kind: Name<'_>) -> bool {
        let kind = Kind::named(cx, kind)?;
        cx.view(this).is_ok_and(|nut| kind.has(cx.world(), nut))
    }
    /// The nut's parent. The root has none.
    fn parent(this: NutId) -> Option<NutId> { cx.view(this)?.parent().map(NutRef::id) }
    /// The nut's children, in order.
    fn children(this: NutId) -> Vec<NutId> {
        let children = cx.view(this)?.children();
        cx.list(children)
    }
    /// The nut at a path from this one.
    fn find(this: NutId, path: &str) -> Option<NutId> { cx.view(this)?.find(path).map(NutRef::id) }
    /// The nut's position, relative to its parent.
    fn position(this: NutId) -> Vec3 { cx.view(this)?.position() }
    /// The nut's rotation, relative to its parent.
    fn rotation(this: NutId) -> Quat { cx.view(this)?.rotation() }
    /// The nut's scale, relative to its parent.
    fn scale(this: NutId) -> Vec3 { cx.view(this)?.scale() }
    /// The nut's position in the world.
    fn global_position(this: NutId) -> Vec3 { cx.view(this)?.global_position() }
    /// The nut's rotation in the world.
    fn global_rotation(this: NutId) -> Quat { cx.view(this)?.global_rotation() }
    /// The nut's +Z axis in world space.
    fn forward(this: NutId) -> Vec3 { cx.view(this)?.forward() }
    /// Where it is drawn, between two fixed steps. A camera that is not its child should follow this.
    fn drawn_position(this: NutId) -> Vec3 { cx.view(this)?.drawn_position() }
    /// The nut's interpolated rotation in this frame.
    fn drawn_rotation(this: NutId) -> Quat { cx.view(this)?.drawn_rotation() }
    /// The linear velocity of the nut's body, or zero.
    fn linear_velocity(this: NutId) -> Vec3 { cx.view(this)?.linear_velocity() }
    /// The angular velocity of the nut's body, or zero.
    fn angular_velocity(this: NutId) -> Vec3 { cx.view(this)?.angular_velocity() }
    /// The mass of the nut's body, or zero.
    fn mass(this: NutId) -> f32 { cx.view(this)?.mass() }
    /// Whether the nut is a character that stands on the ground.
    fn is_grounded(this: NutId) -> bool { cx.view(this)?.get().is_some_and(CharacterNut::is_grounded) }
    /// The radians or metres that the nut's joint has moved, or a rope's or a spring's length. Nil unless it holds.
    fn joint_position(this: NutId) -> Option<f32> { cx.view(this)?.joint_position() }
    /// Whether the nut's body is asleep.
    fn is_sleeping(this: NutId) -> bool { cx.view(this)?.is_sleeping() }
}

functions! { CHANGE, cx = in_hook;
    /// Renames the nut.
    fn set_name(this: Target, name: &str) { edit!(cx, this, set_name(name)) }
    /// Takes the nut and its descendants out of the tree, with their state, until `reparent`.
    fn detach(this: Target) { edit!(cx, this, detach()) }
    /// Makes the nut the last child of another, and keeps it where it is in the world.
    fn reparent(this: Target, parent: Target) { with_target!(cx, parent, |it| edit!(cx, this, reparent(it))) }
    /// Sets whether the nut and its descendants get `update` and `late_update` in a pause.
    fn set_keep_running(this: Target, keep: bool) { edit!(cx, this, set_keep_running(keep)) }
    /// Destroys the nut and its descendants.
    fn destroy(this: Target) { edit!(cx, this, destroy()) }
    /// Sets the nut's position, relative to its parent.
    fn set_position(this: Target, position: Vec3) { edit!(cx, this, set_position(finite(position)?)) }
    /// Sets the nut's rotation, relative to its parent.
    fn set_rotation(this: Target, rotation: Quat) { edit!(cx, this, set_rotation(valid_rotation(rotation)?)) }
    /// Sets the nut's scale, relative to its parent.
    fn set_scale(this: Target, scale: Vec3) { edit!(cx, this, set_scale(finite(scale)?)) }
    /// Sets the nut's position in the world.
    fn set_global_position(this: Target, position: Vec3) {
        edit!(cx, this, set_global_position(finite(position)?))
    }
    /// Sets the nut's rotation in the world.
    fn set_global_rotation(this: Target, rotation: Quat) {
        edit!(cx, this, set_global_rotation(valid_rotation(rotation)?))
    }
    /// Moves the nut by an offset in its parent's space.
    fn translate(this: Target, offset: Vec3) { edit!(cx, this, translate(finite(offset)?)) }
    /// Turns the nut about an axis.
    fn rotate(this: Target, space: Space, axis: Vec3, radians: f32) {
        finite(axis * radians)?;
        edit!(cx, this, rotate(space, axis, radians))
    }
    /// Turns and pitches the nut to face a point in the world, with no roll.
    fn look_at(this: Target, target: Vec3) { edit!(cx, this, look_at(finite(target)?)) }
    /// Sets the linear velocity of the nut's body.
    fn set_linear_velocity(this: Target, velocity: Vec3) {
        edit!(cx, this, set_linear_velocity(finite(velocity)?))
    }
    /// Sets the angular velocity of the nut's body.
    fn set_angular_velocity(this: Target, spin: Vec3) {
        edit!(cx, this, set_angular_velocity(finite(spin)?))
    }
    /// Applies a force to the nut's body, for this hook's `dt`.
    fn add_force(this: Target, force: Vec3) { edit!(cx, this, add_force(finite(force)?)) }
    /// Applies a torque to the nut's body, for this hook's `dt`.
    fn add_torque(this: Target, torque: Vec3) { edit!(cx, this, add_torque(finite(torque)?)) }
    /// Applies an impulse at the centre of the nut's body.
    fn add_impulse(this: Target, impulse: Vec3) { edit!(cx, this, add_impulse(finite(impulse)?)) }
    /// Applies an impulse to the nut's body at a point in the world.
    fn add_impulse_at(this: Target, impulse: Vec3, point: Vec3) {
        edit!(cx, this, add_impulse_at(finite(impulse)?, finite(point)?))
    }
    /// Moves the nut to a point in the world at once, without sweeping through the space between.
    fn teleport(this: Target, position: Vec3) { edit!(cx, this, teleport(finite(position)?)) }
}

functions! { PURE, cx = anywhere;
    fn __tostring(this: Target) -> String {
        match this {
            Target::Nut(id) => format!("{id:?}"),
            Target::Spawned(_) => "a new nut".into(),
        }
    }
}
