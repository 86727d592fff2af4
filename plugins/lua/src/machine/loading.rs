//! Makes a nut's `self` from a saved game, and warns of what does not come back.

use crate::runtime::{Program, Runtime, hook_index};
use crate::saved;
use crate::script::LuaScript;
use crate::value::{Value, hash_bits};
use crate::vm::{LuaResult, Ref, Serial};
use rustc_hash::FxHasher;
use scurry::language::ScriptHook;
use serde_json::{Map, Value as Json};
use std::hash::Hasher;

/// Also returns the last serial that an earlier `restored` gave to an object which is still held.
pub(super) fn load_self(
    runtime: &mut Runtime,
    (script, program): (&LuaScript, &Program),
    (category, serial): (u8, &mut Serial),
    given: &Map<String, Json>,
    mut warn: impl FnMut(String),
) -> LuaResult<(Ref, Option<Serial>)> {
    let find_constant = &mut |serial, saved: &Value| {
        let constant = runtime.vm.find_constant(serial).ok()??;
        (constant.copy.as_deref().map(hash) == Some(hash(saved))).then_some(constant)
    };
    let mut retyped = Vec::new();
    let image = script.read_saved(given, serial, find_constant, &mut retyped)?;
    runtime.vm.set_category(category);
    let fields = runtime.vm.restore(image.only_nut(), &mut Vec::new())?;
    let this = runtime.instantiate(program, &fields);
    runtime.vm.release(fields);

    for name in retyped {
        warn(format!(
            "self.{name} was saved with another type than it has now, and takes its default"
        ));
    }
    let unsaved = saved::unsaved_fields(given);
    let has_hook = hook_index(ScriptHook::Restored).is_some_and(|at| script.hooks[at]);
    if !unsaved.is_empty() && !has_hook {
        warn(format!(
            "a saved game has no `_` fields, so self.{} is now nil. Make it again in a `restored` \
             hook. An empty hook ends this warning",
            unsaved.join(" and self.")
        ));
    }
    let serials = image.objects.iter().map(|object| object.serial);
    Ok((this?, serials.filter(|serial| serial.count() < 0).max()))
}

/// Unlike `==`, it tells 0 from -0, and finds a NaN equal to itself.
fn hash(value: &Value) -> u64 {
    let mut hasher = FxHasher::default();
    hash_bits(value, &mut hasher);
    hasher.finish()
}
