//! The Lua API for tweens and timers.

use super::properties::post;
use super::types::{Fields, Name};
use super::{in_hook, method};
use crate::call::{Call, HEAVY_STEPS, Target, edit};
use crate::codec::Delivery;
use crate::json;
use crate::value::Value;
use scurry::Tween;

functions! { OWN, cx = method;
    /// Moves this nut's properties to the values in a table, over some seconds and with an easing
    /// such as "out_cubic". With no seconds, the table is a whole tween: { steps = ..., name = ... }.
    fn tween(what: Fields, seconds: Option<f32>, ease: Option<&str>) { tween(cx, own(cx), what.0, seconds, ease)? }
    /// Ends this nut's tween of this name, or with none, all of them.
    fn stop_tweens(name: Option<&str>) { cx.for_write().stop_tweens(name) }
    /// Sends this nut a message after some seconds of game time.
    fn after(seconds: f32, name: Name<'_>, value: Value) { post(cx, own(cx), name, value, after(seconds)?)? }
    /// Sends this nut a message each time that some seconds of game time have passed.
    fn every(seconds: f32, name: Name<'_>, value: Value) { post(cx, own(cx), name, value, every(seconds)?)? }
    /// Ends this nut's timers that send this message.
    fn cancel_timers(name: Name<'_>) { post(cx, own(cx), name, Value::Nil, Delivery::Never)? }
}

functions! { OF_NUT, cx = in_hook;
    /// Starts a tween on the nut, as `cx:tween` does on the hook's own.
    fn tween(this: Target, what: Fields, seconds: Option<f32>, ease: Option<&str>) { tween(cx, this, what.0, seconds, ease)? }
    /// Ends the nut's tween of this name, or with none, all of them.
    fn stop_tweens(this: Target, name: Option<&str>) { edit!(cx, this, stop_tweens(name)) }
    /// Sends the nut a message after some seconds of game time.
    fn after(this: Target, seconds: f32, name: Name<'_>, value: Value) { post(cx, this, name, value, after(seconds)?)? }
    /// Sends the nut a message each time that some seconds of game time have passed.
    fn every(this: Target, seconds: f32, name: Name<'_>, value: Value) { post(cx, this, name, value, every(seconds)?)? }
    /// Ends the nut's timers that send this message.
    fn cancel_timers(this: Target, name: Name<'_>) { post(cx, this, name, Value::Nil, Delivery::Never)? }
}

fn own(cx: &Call<'_, '_>) -> Target {
    Target::Nut(cx.id())
}

fn after(seconds: f32) -> Result<Delivery, &'static str> {
    seconds.is_finite().then_some(Delivery::After(seconds)).ok_or("the seconds must be finite")
}

fn every(seconds: f32) -> Result<Delivery, &'static str> {
    let is_period = (1e-3..f32::INFINITY).contains(&seconds);
    is_period.then_some(Delivery::Every(seconds)).ok_or("the seconds must be 0.001 or more")
}

fn tween(
    cx: &mut Call<'_, '_>,
    nut: Target,
    what: Value,
    seconds: Option<f32>,
    ease: Option<&str>,
) -> Result<(), String> {
    cx.charge(HEAVY_STEPS);
    let whole = match seconds {
        None if what.get("steps").is_none() => Err("it takes seconds, or a table with `steps`")?,
        None => what,
        Some(seconds) => {
            let step = [
                ("to", what),
                ("seconds", seconds.into()),
                ("ease", ease.unwrap_or("linear").into()),
            ];
            Value::record([("steps", Value::List(vec![Value::record(step)]))])
        }
    };
    let tween: Tween = json::options(&whole)?;
    edit!(cx, nut, tween(tween));
    Ok(())
}
