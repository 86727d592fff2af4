//! The Lua API for the whole game: time, random numbers, options and states.

use super::properties::ValueFormat;
use super::{anywhere, method, to_message};
use crate::call::HEAVY_STEPS;
use crate::value::Value;
use crate::{json, path};
use scurry::language::{ScriptContext, reading_script_values};
use scurry::prelude::*;

functions! { TIME, cx = method;
    /// The number of frames that this state has played.
    fn frame() -> f64 { cx.time().frame() as f64 }
    /// The game time so far, in seconds.
    fn elapsed() -> f64 { cx.time().elapsed() }
    /// This frame's duration in seconds, ignoring the time scale and pauses.
    fn real_dt() -> f32 { cx.time().real_dt() }
    /// The duration of a physics step, in seconds.
    fn fixed_dt() -> f32 { cx.time().fixed_dt() }
    /// How fast game time runs.
    fn scale() -> f32 { cx.time().scale() }
    /// Whether the game is paused.
    fn is_paused() -> bool { cx.time().is_paused() }
}

functions! { RANDOM, cx = method;
    /// A number from 0 up to, but not including, 1.
    fn fraction() -> f32 { cx.random().fraction() }
    /// A number from `start` up to, but not including, `stop`.
    fn range(start: f32, stop: f32) -> f32 { cx.random().range(start..stop) }
    /// A whole number from 0 up to, but not including, `count`.
    fn below(count: f64) -> f64 { cx.random().below(count as usize) as f64 }
    /// True with this probability.
    fn chance(probability: f32) -> bool { cx.random().chance(probability) }
    /// A unit vector in a uniformly random direction.
    fn direction() -> Vec3 { cx.random().direction() }
}

functions! { GAME, cx = method;
    /// An option such as "Gravity", or a plugin's setting such as "Lua.steps".
    fn option(key: &str) -> Value {
        cx.charge(HEAVY_STEPS);
        let value = ScriptContext::tag_values(|| match key.split_once('.') {
            Some((extension, name)) => cx.whole_world().setting(extension, name),
            None => cx.whole_world().option(key),
        });
        json::read(&value.map_err(to_message)?)?
    }
    /// Sets a rendering option such as "Render Scale" or "Bloom", for every state. Nil gives it its
    /// default.
    fn set_option(key: &str, value: Value) {
        cx.charge(HEAVY_STEPS);
        cx.whole_world().option(key).map_err(to_message)?;
        let environment = cx.world().types().find(|it| it.is::<EnvironmentNut>());
        let property = environment.and_then(|it| it.property(key));
        let kind = property.ok_or("a script can set only a rendering option")?.kind;
        let (key, value) = (key.to_owned(), ValueFormat::Rust(kind).write(&value)?);
        cx.for_write().defer(move |world| {
            let outcome = reading_script_values(&value, || world.set_option(&key, value.clone()));
            outcome.unwrap_or_else(|error| world.report(error));
        })
    }
    /// Sets a plugin's setting to a number, a boolean or a vector. A string could name a file.
    fn set_setting(extension: &str, name: &str, value: Value) {
        cx.charge(HEAVY_STEPS);
        cx.whole_world().setting(extension, name).map_err(to_message)?;
        if extension.eq_ignore_ascii_case("Lua") {
            Err("a script cannot change its own limits")?;
        } else if !matches!(value, Value::Number(_) | Value::Bool(_) | Value::Vec3(_)) {
            Err("a script can set only a number, a boolean or a vector")?;
        }
        let (extension, name, value) = (extension.to_owned(), name.to_owned(), json::plain(&value)?);
        cx.for_write().defer(move |world| {
            world.set_setting(&extension, &name, value).unwrap_or_else(|error| world.report(error));
        })
    }
    /// The name of the game state that this nut is in.
    fn state() -> String { cx.world().state().into() }
    /// Switches to another state in the next frame, resuming it where it was left.
    fn switch_state(state: &str) { cx.for_write().switch_state(state) }
    /// Plays a state from its start.
    fn restart_state(state: &str) { cx.for_write().restart_state(state) }
    /// Pauses or resumes the game.
    fn set_paused(paused: bool) { cx.for_write().set_paused(paused) }
    /// Sets how fast game time runs.
    fn set_time_scale(scale: f32) { cx.for_write().set_time_scale(scale) }
    /// The acceleration of free fall.
    fn gravity() -> Vec3 { cx.world().gravity() }
    /// Changes the acceleration of free fall in this world.
    fn set_gravity(gravity: Vec3) { cx.for_write().set_gravity(super::maths::finite(gravity)?) }
    /// Ends the game after this frame.
    fn quit() { cx.for_write().quit() }
}

functions! { INNER, cx = anywhere;
    fn resolve(from: &str, name: &str) -> String { path::required(from, name)? }
    // Only hooks print, since a file's top level runs once in every machine.
    fn print(line: &str) {
        if let Some(cx) = cx {
            cx.charge(HEAVY_STEPS);
            if !cx.world().is_resimulating() {
                log::info!("{}: {line}", cx.me());
            }
        }
    }
    fn random(first: Option<f64>, second: Option<f64>) -> f64 {
        let random = cx.ok_or("it works only within a hook")?.random();
        match (first.map(f64::floor), second.map(f64::floor)) {
            (None, _) => random.fraction().into(),
            (Some(first), second) => {
                let (least, most) = second.map_or((1.0, first), |most| (first, most));
                let span = (least <= most).then_some(most - least).ok_or("the range is empty")?;
                least + random.below((span + 1.0) as usize) as f64
            }
        }
    }
}
