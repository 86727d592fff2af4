//! The game as a whole: its clock, its random numbers, its options, its states and its saves.

use super::{anywhere, in_words, method};
use crate::call::HEAVY_STEPS;
use crate::value::Value;
use crate::{json, path};
use scurry::Random;
use scurry::language::ScriptContext;
use scurry::prelude::*;
use serde_json::Value as Json;

functions! { TIME, cx = method;
    /// The frames that this state has played.
    fn frame() -> f64 { cx.time().frame() as f64 }
    /// The game's seconds so far.
    fn elapsed() -> f64 { cx.time().elapsed() }
    /// The seconds of this frame, whatever the time scale and also in a pause.
    fn real_dt() -> f32 { cx.time().real_dt() }
    /// The seconds of a physics step.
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
    /// A vector of length 1, in any direction alike.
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
        json::read(&value.map_err(in_words)?)?
    }
    /// Changes a plugin's setting to a number, a boolean or a vector. A text could name a file.
    fn set_setting(extension: &str, name: &str, value: Value) {
        cx.charge(HEAVY_STEPS);
        cx.whole_world().setting(extension, name).map_err(in_words)?;
        if extension.eq_ignore_ascii_case("Lua") {
            Err("a script cannot change its own limits")?;
        } else if !matches!(value, Value::Number(_) | Value::Bool(_) | Value::Vec3(_)) {
            Err("a script can set only a number, a boolean or a vector")?;
        }
        let (extension, name, value): (String, String, Json) =
            (extension.into(), name.into(), json::plain(&value)?);
        cx.changing().defer(move |world| {
            world.set_setting(&extension, &name, value).unwrap_or_else(|error| world.report(error));
        })
    }
    /// The name of the engine's state that this nut is in.
    fn state() -> String { cx.world().state().into() }
    /// Plays another state from the next frame on, as it was left.
    fn switch_state(state: &str) { cx.changing().switch_state(state) }
    /// Plays a state from its start.
    fn restart_state(state: &str) { cx.changing().restart_state(state) }
    /// Saves the whole world under a name, at the end of the frame.
    fn save_game(name: &str) {
        cx.charge(cx.budget() / 8);
        cx.save_game(name)
    }
    /// Puts a saved game in the place of the whole world, at the end of the frame.
    fn load_game(name: &str) {
        cx.charge(cx.budget() / 8);
        cx.load_game(name)
    }
    /// The names of the saved games, sorted. A replay may find others.
    fn saved_games() -> Vec<String> {
        cx.charge(HEAVY_STEPS);
        cx.whole_world().saved_games().map_err(in_words)?
    }
    /// Pauses the game, or lets it go on.
    fn set_paused(paused: bool) { cx.changing().set_paused(paused) }
    /// Sets how fast game time runs.
    fn set_time_scale(scale: f32) { cx.changing().set_time_scale(scale) }
    /// Ends the game after this frame.
    fn quit() { cx.changing().quit() }
}

functions! { INNER, cx = anywhere;
    fn resolve(from: &str, name: &str) -> String { path::required(from, name)? }
    // A file is loaded once in each machine, so only hooks are heard.
    fn print(line: &str) {
        if let Some(cx) = cx {
            cx.charge(HEAVY_STEPS);
            log::info!("{}: {line}", cx.me());
        }
    }
    fn random(first: Option<f64>, second: Option<f64>) -> f64 {
        let random: &mut Random = cx.ok_or("it works only within a hook")?.random();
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
