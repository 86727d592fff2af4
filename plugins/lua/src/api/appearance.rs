//! The Lua API for how nuts look. `set` reaches the same properties, but these are as cheap as a move.

use super::maths::finite;
use super::{in_hook, method};
use crate::call::{Target, edit};
use scurry::prelude::*;

functions! { OWN, cx = method;
    /// Draws a thin line in this frame's picture, as an aid to debugging.
    fn draw_line(from: Vec3, to: Vec3, color: Option<Vec3>) { cx.for_write().draw_line(finite(from)?, finite(to)?, finite(color.unwrap_or(Vec3::ONE))?) }
    /// Hides this nut and all below it, or shows them again.
    fn set_hidden(hidden: bool) { cx.for_write().appearance_mut().hidden = hidden }
    /// Sets the colour that multiplies this nut's meshes, and those below it.
    fn set_tint(color: Vec3) { cx.for_write().appearance_mut().tint = finite(color)? }
    /// Fades this nut and all below it, from 1 for solid to 0 for unseen.
    fn set_opacity(opacity: f32) { cx.for_write().appearance_mut().opacity = number(opacity)? }
    /// Sets the light that this nut's meshes emit, and those below it.
    fn set_flash(color: Vec3) { cx.for_write().appearance_mut().flash = finite(color)? }
    /// Sets the four numbers that a material's shader reads as `object_values`.
    fn set_shader_values(x: f32, y: f32, z: f32, w: f32) {
        cx.for_write().appearance_mut().shader_values = finite(vec3(x, y, z))?.extend(number(w)?)
    }
    /// Has this nut, which must be a ParticlesNut, emit a burst of particles.
    fn emit_particles(count: f64) {
        let me = cx.id();
        cx.for_write().edit(me).emit_particles(count as u32);
    }
}

functions! { OF_NUT, cx = in_hook;
    /// Whether the nut, or one above it, is hidden.
    fn is_hidden(this: NutId) -> bool { cx.view(this)?.is_hidden() }
    /// Hides the nut and all below it, or shows them again.
    fn set_hidden(this: Target, hidden: bool) { edit!(cx, this, modify_appearance(move |it| it.hidden = hidden)) }
    /// Sets the colour that multiplies the nut's meshes, and those below it.
    fn set_tint(this: Target, color: Vec3) {
        let color = finite(color)?;
        edit!(cx, this, modify_appearance(move |it| it.tint = color))
    }
    /// Fades the nut and all below it, from 1 for solid to 0 for unseen.
    fn set_opacity(this: Target, opacity: f32) {
        let opacity = number(opacity)?;
        edit!(cx, this, modify_appearance(move |it| it.opacity = opacity))
    }
    /// Sets the light that the nut's meshes emit, and those below it.
    fn set_flash(this: Target, color: Vec3) {
        let color = finite(color)?;
        edit!(cx, this, modify_appearance(move |it| it.flash = color))
    }
    /// Has the nut, which must be a ParticlesNut, emit a burst of particles.
    fn emit_particles(this: Target, count: f64) { edit!(cx, this, emit_particles(count as u32)) }
}

fn number(value: f32) -> Result<f32, &'static str> {
    finite(Vec3::splat(value)).map(|_| value)
}
