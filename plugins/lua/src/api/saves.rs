//! The Lua API for saved games, checkpoints and the player's profile.

use super::properties::portable;
use super::types::{SaveInfoList, SaveResultList};
use super::{method, to_message};
use crate::call::{Call, HEAVY_STEPS};
use crate::json;
use crate::value::Value;
use scurry::language::ScriptContext;
use serde::Serialize;
use serde_json::Value as Json;

/// The bytes of a profile's value that one step covers.
const BYTES_PER_STEP: usize = 8;

functions! { SAVES, cx = method;
    /// Saves the whole game under a name, at the end of the frame. `on_save_result` hears how it
    /// went, and `save_infos` shows the label.
    fn save_game(name: &str, label: Option<&str>) {
        whole_game(cx).save_labelled_game(name, label.unwrap_or_default())
    }
    /// Replaces the whole game with a saved one, at the end of the frame.
    fn load_game(name: &str) { whole_game(cx).load_game(name) }
    /// Deletes a saved game, at the end of the frame.
    fn delete_game(name: &str) {
        cx.charge(HEAVY_STEPS);
        cx.for_write().delete_game(name)
    }
    /// The names of the saved games, sorted. It reads the disk, so ask as a menu opens.
    fn saved_games() -> Vec<String> {
        let names = cx.world().saved_games().map_err(to_message)?;
        cx.charge(HEAVY_STEPS * (1 + names.len() as i64));
        names
    }
    /// The saved games, sorted by name. It reads the disk, so ask as a menu opens.
    fn save_infos() -> SaveInfoList {
        let infos = cx.world().save_infos().map_err(to_message)?;
        cx.charge(HEAVY_STEPS * (1 + infos.len() as i64));
        SaveInfoList(to_lua(&infos)?)
    }
    /// The saves, loads and deletions that have ended since the last frame, whoever asked for them.
    fn save_results() -> SaveResultList {
        let results = cx.whole_world().save_results();
        cx.charge(HEAVY_STEPS * results.len() as i64);
        SaveResultList(to_lua(&results)?)
    }

    /// Keeps the whole game in memory under a name, at the end of the frame.
    fn checkpoint(name: &str) { whole_game(cx).checkpoint(name) }
    /// Takes the game back to a checkpoint at the end of the frame, exactly and with no hook.
    fn restore(name: &str) { whole_game(cx).restore(name) }
    /// Frees a checkpoint, at the end of the frame.
    fn forget_checkpoint(name: &str) { cx.for_write().forget_checkpoint(name) }
    /// Whether the game has a checkpoint of this name.
    fn has_checkpoint(name: &str) -> bool { cx.world().has_checkpoint(name) }

    /// A copy of a value of the player's profile, or else of `default`.
    fn profile(key: &str, default: Value) -> Value {
        let stored: Option<Json> = cx.world().profile(key);
        let bytes = stored.as_ref().map_or(0, |it| it.to_string().len());
        cx.charge(HEAVY_STEPS + (bytes / BYTES_PER_STEP) as i64);
        stored.map_or_else(|| portable(default), |it| json::read(&it))?
    }
    /// Sets a value of the player's profile, which every state and every later run can read. Nil
    /// removes the value.
    fn set_profile(key: &str, value: Value) {
        cx.charge(HEAVY_STEPS);
        let value = portable(value)?;
        if has_nut(&value) {
            Err("a nut cannot be kept in the profile, which outlives it")?;
        }
        let json = (value != Value::Nil).then(|| json::exact(&value)).transpose()?;
        cx.for_write().set_profile(key, &json)
    }
}

/// The context, charged so that a hook can ask for work on the whole game only a few times.
fn whole_game<'c, 'w>(cx: &'c mut Call<'_, 'w>) -> &'c mut ScriptContext<'w> {
    cx.charge(cx.budget() / 8);
    cx.for_write()
}

fn to_lua(value: &impl Serialize) -> Result<Value, String> {
    json::read(&serde_json::to_value(value).map_err(to_message)?)
}

fn has_nut(value: &Value) -> bool {
    match value {
        Value::Nut(_) => true,
        Value::List(items) => items.iter().any(has_nut),
        _ => value.entries().iter().any(|(key, value)| has_nut(key) || has_nut(value)),
    }
}
