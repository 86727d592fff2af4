//! The Lua API for animated models. A nut's model is itself, or else its first child that is one.

use super::maths::finite;
use super::types::{Fields, PathOrTable, PlayingTable};
use super::{in_hook, method};
use crate::call::{Call, HEAVY_STEPS, Target, edit};
use crate::json;
use crate::value::Value;
use scurry::prelude::*;
use scurry::{Animated, Ik, LayerStyle, Motion, Playing};

/// The table of `set_ik`.
#[derive(Deserialize)]
struct IkTable {
    reach: Option<Vec3>,
    look_at: Option<Vec3>,
    pole: Option<Vec3>,
    limit: Option<f32>,
    weight: Option<f32>,
}

functions! { OWN, cx = method;
    /// This nut's animated model: itself, or else its first child that is one. Nil if there is none.
    fn model() -> Option<NutId> { cx.me().animated().map(|model| model.nut().id()) }
    /// Cross-fades this nut's model to a clip or a state, by its name or by a table such as
    /// { clip = "Jump", once = true, fade = 0.1 }. One that is playing already goes on.
    fn play_animation(what: PathOrTable) {
        let motion = motion(cx, &what.0)?;
        cx.for_write().animator().play_animation(motion);
    }
    /// Sets a parameter of this nut's model to a number or a boolean.
    fn set_parameter(name: &str, value: Value) { cx.for_write().animator().set_parameter(name, number(&value)?); }
    /// Sets a trigger of this nut's model, for one tick of its state machine.
    fn trigger(name: &str) { cx.for_write().animator().trigger(name); }
    /// Turns this nut's model into a ragdoll, with the pose and the speed that it has, or back.
    fn set_ragdoll(is_ragdoll: bool) {
        cx.charge(HEAVY_STEPS);
        cx.for_write().set_ragdoll(is_ragdoll)
    }
}

functions! { OF_NUT, cx = in_hook;
    /// Cross-fades the nut's model to a clip or a state, as `cx:play_animation` does.
    fn play_animation(this: Target, what: PathOrTable) {
        let motion = motion(cx, &what.0)?;
        edit!(cx, this, animator().play_animation(motion))
    }
    /// Fades a layer out, or with no name the base layer, over some seconds or else 0.2.
    fn stop_animation(this: Target, layer: Option<&str>, fade: Option<f32>) {
        edit!(cx, this, animator().stop_animation(layer.unwrap_or(""), fade.unwrap_or(0.2)))
    }
    /// Moves what a layer plays, or with no name the base layer, to a time in seconds.
    fn seek_animation(this: Target, seconds: f32, layer: Option<&str>) {
        edit!(cx, this, animator().seek_animation(seconds, layer.unwrap_or("")))
    }
    /// Sets a parameter of the nut's model to a number or a boolean.
    fn set_parameter(this: Target, name: &str, value: Value) { edit!(cx, this, animator().set_parameter(name, number(&value)?)) }
    /// Sets a trigger of the nut's model, for one tick of its state machine.
    fn trigger(this: Target, name: &str) { edit!(cx, this, animator().trigger(name)) }
    /// Turns the nut's model into a ragdoll, or back.
    fn set_ragdoll(this: Target, is_ragdoll: bool) {
        cx.charge(HEAVY_STEPS);
        edit!(cx, this, set_ragdoll(is_ragdoll))
    }
    /// Adds a layer, or sets how it joins those below it:
    /// { mask = "Spine", except = { "Head" }, additive = true }.
    fn set_layer(this: Target, layer: &str, style: Fields) {
        let style: LayerStyle = json::options(&style.0)?;
        edit!(cx, this, animator().set_layer(layer, style))
    }
    /// Sets how much a layer counts, from 0 to 1.
    fn set_layer_weight(this: Target, layer: &str, weight: f32) { edit!(cx, this, animator().set_layer_weight(layer, weight)) }
    /// Sets the weight of a morph target, whatever the clips say. Nil gives it back to them.
    fn set_morph(this: Target, name: &str, weight: Option<f32>) { edit!(cx, this, animator().set_morph(name, weight)) }
    /// Gives a bone an IK target in the world: { reach = point, pole = point, weight = 1 } for a hand
    /// or a foot, or { look_at = point, limit = radians } for a head. Nil removes it.
    fn set_ik(this: Target, bone: &str, target: Option<Fields>) {
        let ik = target.map(|table| ik(&table.0)).transpose()?;
        edit!(cx, this, animator().set_ik(bone, ik))
    }
    /// What a layer plays, or with no name the base layer. Nil if it plays nothing.
    fn playing(this: NutId, layer: Option<&str>) -> Option<PlayingTable> {
        animated(cx, this)?.playing_on(layer.unwrap_or("")).map(playing)
    }
    /// The value of a parameter of the nut's model.
    fn parameter(this: NutId, name: &str) -> f32 { animated(cx, this)?.parameter(name) }
    /// The names of the clips that the nut's model can play.
    fn animations(this: NutId) -> Vec<String> { animated(cx, this)?.animations().into_iter().map(String::from).collect() }
    /// Whether the nut's model is a ragdoll.
    fn is_ragdoll(this: NutId) -> bool { animated(cx, this)?.is_ragdoll() }
    /// The names of the bones of the nut's model, and of the nodes around them.
    fn bone_names(this: NutId) -> Vec<String> { animated(cx, this)?.bone_names().into_iter().map(String::from).collect() }
    /// A bone's position in the world.
    fn bone_position(this: NutId, name: &str) -> Vec3 { bone(cx, this, name)?.position }
    /// A bone's rotation in the world.
    fn bone_rotation(this: NutId, name: &str) -> Quat { bone(cx, this, name)?.rotation }
}

fn motion(cx: &mut Call<'_, '_>, what: &Value) -> Result<Motion, String> {
    if let Some(name) = what.as_text() {
        return Ok(name.into());
    }
    cx.charge(HEAVY_STEPS);
    let motion: Motion = json::options(what)?;
    motion.check().map(|()| motion).map_err(|(_, cause)| cause)
}

fn number(value: &Value) -> Result<f32, &'static str> {
    match *value {
        Value::Bool(flag) => Ok(flag.into()),
        Value::Number(number) => finite(Vec3::splat(number as f32)).map(|it| it.x),
        _ => Err("a parameter is a number or a boolean"),
    }
}

fn ik(table: &Value) -> Result<Ik, String> {
    let IkTable { reach, look_at, pole, limit, weight } = json::options(table)?;
    let ik = reach
        .map(Ik::reach)
        .xor(look_at.map(Ik::look_at))
        .ok_or("it takes `reach` or `look_at`")?;
    let ik = pole.into_iter().fold(ik, Ik::pole);
    Ok(weight.into_iter().fold(limit.into_iter().fold(ik, Ik::limit), Ik::weight))
}

fn animated<'w>(cx: &Call<'_, 'w>, nut: NutId) -> Result<Animated<'w>, String> {
    cx.view(nut)?
        .animated()
        .ok_or_else(|| "the nut is no animated model, and nor is a child of it".into())
}

fn bone(cx: &mut Call<'_, '_>, nut: NutId, name: &str) -> Result<Transform, String> {
    cx.charge(HEAVY_STEPS);
    animated(cx, nut)?.bone(name).ok_or_else(|| format!("its model has no bone {name:?}"))
}

fn playing(Playing { name, time, duration, has_finished, .. }: Playing<'_>) -> PlayingTable {
    PlayingTable(Value::record([
        ("name", name.into()),
        ("time", time.into()),
        ("duration", duration.into()),
        ("has_finished", has_finished.into()),
    ]))
}
