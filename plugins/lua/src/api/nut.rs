//! Any nut: what it was at the last sync point, and changes to it that wait for the next.

use super::maths::{finite, sound};
use super::queries::Kind;
use super::types::Name;
use super::{anywhere, in_hook};
use crate::call::{Target, edit, either};
use scurry::prelude::*;

functions! { READ, cx = in_hook;
    /// Whether it is in the game. Reading one that is not is an error.
    fn exists(this: NutId) -> bool { cx.nut(this).is_some() }
    /// Whether it is still on its way in, as the root of a large scene is for some frames.
    fn is_attaching(this: NutId) -> bool { cx.world().is_attaching(this) }
    /// Its name.
    fn name(this: NutId) -> String { cx.view(this)?.name().into() }
    /// Its path from the root, which `find` takes: "/Level/Coin#2" for the second Coin.
    fn path(this: NutId) -> String { cx.view(this)?.path() }
    /// The name of its type.
    fn type_name(this: NutId) -> String { cx.view(this)?.type_info().name().into() }
    /// Whether it is of this type or is based on it. Given the end of a script's path, such as
    /// "coin.lua", whether it has that script. One that is gone is nothing.
    fn is(this: NutId, kind: Name<'_>) -> bool {
        let kind = Kind::named(cx, kind)?;
        cx.view(this).is_ok_and(|nut| kind.has(cx.world(), nut))
    }
    /// Its parent. The root has none.
    fn parent(this: NutId) -> Option<NutId> { cx.view(this)?.parent().map(NutRef::id) }
    /// Its children, in order.
    fn children(this: NutId) -> Vec<NutId> {
        let children = cx.view(this)?.children();
        cx.list(children)
    }
    /// The nut at a path from this one.
    fn find(this: NutId, path: &str) -> Option<NutId> { cx.view(this)?.find(path).map(NutRef::id) }
    /// Its position, relative to its parent.
    fn position(this: NutId) -> Vec3 { cx.view(this)?.position() }
    /// Its rotation, relative to its parent.
    fn rotation(this: NutId) -> Quat { cx.view(this)?.rotation() }
    /// Its scale, relative to its parent.
    fn scale(this: NutId) -> Vec3 { cx.view(this)?.scale() }
    /// Its position in the world.
    fn global_position(this: NutId) -> Vec3 { cx.view(this)?.global_position() }
    /// Its rotation in the world.
    fn global_rotation(this: NutId) -> Quat { cx.view(this)?.global_rotation() }
    /// Where its +Z points in the world.
    fn forward(this: NutId) -> Vec3 { cx.view(this)?.forward() }
    /// Where it is drawn in this frame. A camera that follows a body should follow this.
    fn drawn_position(this: NutId) -> Vec3 { cx.view(this)?.drawn_position() }
    /// The rotation that it is drawn with in this frame.
    fn drawn_rotation(this: NutId) -> Quat { cx.view(this)?.drawn_rotation() }
    /// Its body's velocity, or zero.
    fn linear_velocity(this: NutId) -> Vec3 { cx.view(this)?.linear_velocity() }
    /// Its body's spin, or zero.
    fn angular_velocity(this: NutId) -> Vec3 { cx.view(this)?.angular_velocity() }
    /// Its body's mass, or zero.
    fn mass(this: NutId) -> f32 { cx.view(this)?.mass() }
    /// Whether it is a character that stands on something.
    fn is_grounded(this: NutId) -> bool { cx.view(this)?.get().is_some_and(CharacterNut::is_grounded) }
    /// Whether its body has come to rest.
    fn is_sleeping(this: NutId) -> bool { cx.view(this)?.is_sleeping() }
}

functions! { CHANGE, cx = in_hook;
    /// Names it.
    fn set_name(this: Target, name: &str) { edit!(cx, this, set_name(name)) }
    /// Makes it the last child of another, and keeps it where it is in the world.
    fn reparent(this: Target, parent: Target) { either!(cx, parent, |it| edit!(cx, this, reparent(it))) }
    /// Whether it and all below it get `update` and `late_update` in a pause.
    fn set_keep_running(this: Target, keep: bool) { edit!(cx, this, set_keep_running(keep)) }
    /// Destroys it and all below it.
    fn destroy(this: Target) { edit!(cx, this, destroy()) }
    /// Sets its position, relative to its parent.
    fn set_position(this: Target, position: Vec3) { edit!(cx, this, set_position(finite(position)?)) }
    /// Sets its rotation, relative to its parent.
    fn set_rotation(this: Target, rotation: Quat) { edit!(cx, this, set_rotation(sound(rotation)?)) }
    /// Sets its scale, relative to its parent.
    fn set_scale(this: Target, scale: Vec3) { edit!(cx, this, set_scale(finite(scale)?)) }
    /// Sets its position in the world.
    fn set_global_position(this: Target, position: Vec3) {
        edit!(cx, this, set_global_position(finite(position)?))
    }
    /// Sets its rotation in the world.
    fn set_global_rotation(this: Target, rotation: Quat) {
        edit!(cx, this, set_global_rotation(sound(rotation)?))
    }
    /// Moves it by an offset in its parent's space.
    fn translate(this: Target, offset: Vec3) { edit!(cx, this, translate(finite(offset)?)) }
    /// Turns it about an axis.
    fn rotate(this: Target, space: Space, axis: Vec3, radians: f32) {
        finite(axis * radians)?;
        edit!(cx, this, rotate(space, axis, radians))
    }
    /// Turns it upright to face a point in the world.
    fn look_at(this: Target, target: Vec3) { edit!(cx, this, look_at(finite(target)?)) }
    /// Sets its body's velocity.
    fn set_linear_velocity(this: Target, velocity: Vec3) {
        edit!(cx, this, set_linear_velocity(finite(velocity)?))
    }
    /// Sets its body's spin.
    fn set_angular_velocity(this: Target, spin: Vec3) {
        edit!(cx, this, set_angular_velocity(finite(spin)?))
    }
    /// Pushes it with a force, for this hook's `dt`.
    fn add_force(this: Target, force: Vec3) { edit!(cx, this, add_force(finite(force)?)) }
    /// Twists it with a torque, for this hook's `dt`.
    fn add_torque(this: Target, torque: Vec3) { edit!(cx, this, add_torque(finite(torque)?)) }
    /// Kicks it through its centre.
    fn add_impulse(this: Target, impulse: Vec3) { edit!(cx, this, add_impulse(finite(impulse)?)) }
    /// Kicks it at a point in the world.
    fn add_impulse_at(this: Target, impulse: Vec3, point: Vec3) {
        edit!(cx, this, add_impulse_at(finite(impulse)?, finite(point)?))
    }
    /// Puts it at a point in the world, without travelling there.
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
