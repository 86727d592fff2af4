//! The Lua API for sounds and music.

use super::maths::finite;
use super::types::{Arg, Typed};
use super::{method, to_message};
use crate::value::Value;
use crate::vm::Args;
use scurry::language::project_path;
use scurry_audio::{Play, Sounds};

/// The options table of `play_sound` and `play_music`.
struct PlayTable(Value);

functions! { SOUND, cx = method;
    /// Plays a file, or an event of a bank, once.
    fn play_sound(sound: &str, how: Option<PlayTable>) { cx.for_write().play_sound(play(sound, how)?) }
    /// Loops this state's music, and crossfades from any other over `fade` seconds.
    fn play_music(music: &str, fade: Option<f32>, how: Option<PlayTable>) {
        cx.for_write().play_music(play(music, how)?, fade.unwrap_or(0.0))
    }
    /// Fades this state's music out.
    fn stop_music(fade: Option<f32>) { cx.for_write().stop_music(fade.unwrap_or(0.0)) }
}

impl Typed for PlayTable {
    fn luau() -> String {
        "Play".into()
    }
}

impl Arg<'_> for PlayTable {
    fn read(args: &Args<'_>) -> Option<Self> {
        args.is_table().then(|| Self(args.value()))
    }
}

fn play(sound: &str, how: Option<PlayTable>) -> Result<Play, String> {
    project_path(sound)?;
    let entries: &[(Value, Value)] = how.as_ref().map_or(&[], |table| table.0.entries());
    entries.iter().try_fold(Play::new(sound), |play, (key, value)| {
        Ok(match (key.as_text(), value) {
            (Some("at"), Value::Vec3(point)) => play.at(finite(*point)?),
            (Some("volume"), Value::Number(volume)) => play.volume(*volume as f32),
            (Some("pitch"), Value::Number(pitch)) => play.pitch(*pitch as f32),
            (Some("min_distance"), Value::Number(metres)) => play.min_distance(*metres as f32),
            (Some("bus"), Value::Text(bus)) => {
                play.bus(serde_json::from_value(bus.as_str().into()).map_err(to_message)?)
            }
            _ => Err(
                "it takes a vector `at`, a string `bus`, and the numbers `volume`, `pitch` and \
                      `min_distance`",
            )?,
        })
    })
}
