//! The Lua API for spawning nuts: from a table, from a file, or from a background load.

use super::properties::{ValueFormat, set_later};
use super::types::PathOrTable;
use super::{method, to_message};
use crate::call::{Call, HEAVY_STEPS, Target, with_target};
use crate::value::Value;
use scurry::language::{ScriptHandle, project_path, reading_script_values};
use scurry::prelude::*;
use scurry::{Error, PropertyKind, Snapshot, Spawned, Subtree, TypeInfo};
use serde_json::{Map, Value as Json};

/// A spawned scene with more nuts counts as a level, and is not worth caching.
const MAX_CACHED_NUTS: usize = 256;

functions! { SPAWNING, cx = method;
    /// Spawns the nuts of a .nut file, or of a table with the same keys, under `parent` or the
    /// root. The result is valid only within this hook. `and_then` gives a lasting reference.
    fn spawn(what: PathOrTable, parent: Option<Target>) -> Target {
        let subtree = make(cx, &what.0)?;
        let parent = parent.unwrap_or(Target::Nut(NutId::ROOT));
        let nut = with_target!(cx, parent, |it| cx.for_write().attach(it, subtree).id());
        finish(cx, nut, &what.0)
    }
    /// Spawns beside `old`, and destroys `old` at the sync point at which the new nuts go live.
    fn replace(old: Target, what: PathOrTable) -> Target {
        let subtree = make(cx, &what.0)?;
        let nut = with_target!(cx, old, |it| cx.for_write().replace(it, subtree).id());
        finish(cx, nut, &what.0)
    }
    /// Starts to load a .nut file in the background, for this nut's next `spawn` or `replace`.
    fn instantiate_multithread(path: &str) {
        let path = project_path(path)?;
        if promise(cx, &path).is_none() {
            cx.charge(HEAVY_STEPS);
            let promise = cx.for_write().instantiate_multithread(&path, Priority::Normal);
            cx.machine.loads.entry(cx.slot).or_default().insert(path, promise);
        }
    }
    /// The progress of a background load, from 0 to 1, or nil if there is no such load.
    fn load_progress(path: &str) -> Option<f32> { promise(cx, &project_path(path)?).map(Promise::progress) }
    /// Whether a background load has ended, so that spawning it will not block the frame.
    fn is_loaded(path: &str) -> bool { promise(cx, &project_path(path)?).is_some_and(Promise::is_done) }
    /// Cancels a background load.
    fn cancel_load(path: &str) { drop(take_promise(cx, &project_path(path)?)) }
}

fn promise<'a>(cx: &'a Call<'_, '_>, path: &str) -> Option<&'a Promise> {
    cx.machine.loads.get(&cx.slot)?.get(path)
}

fn take_promise(cx: &mut Call<'_, '_>, path: &str) -> Option<Promise> {
    cx.machine.loads.get_mut(&cx.slot)?.remove(path)
}

fn make(cx: &mut Call<'_, '_>, what: &Value) -> Result<Subtree, String> {
    cx.charge(HEAVY_STEPS);
    let subtree = match what {
        Value::Text(path) => {
            let path = project_path(path)?;
            let loaded = take_promise(cx, &path).and_then(|mut promise| promise.take());
            loaded.unwrap_or_else(|| from_file(cx, &path))
        }
        table => {
            let mut nut = nut_json(cx.world(), table)?;
            nut.retain(|key, _| !references(cx.world(), table).any(|it| it.0 == key));
            let nut = Json::from(nut);
            reading_script_values(&nut, || cx.world().instantiate_text(&nut.to_string()))
        }
    };
    let subtree = subtree.map_err(to_message)?;
    // A large level may be spawned, but not in a loop.
    cx.charge((HEAVY_STEPS * subtree.nut_count() as i64).min(cx.budget() / 8));
    Ok(subtree)
}

/// Sets the nut references among a spawn table's properties, which JSON could hold only as paths.
fn finish<'w>(cx: &mut Call<'_, 'w>, nut: Spawned<'w>, what: &Value) -> Target {
    for (name, id) in references(cx.world(), what) {
        set_later(cx, nut, name, id.into());
    }
    cx.record_spawn(nut)
}

/// The nut references that a spawn table assigns to properties of its Rust type.
fn references<'a>(world: &'a Snapshot, table: &'a Value) -> impl Iterator<Item = (&'a str, NutId)> {
    table.entries().iter().filter_map(|(key, value)| {
        let (Value::Text(name), Value::Nut(id)) = (key, value) else { return None };
        type_of(world, table)?.property(name).map(|_| (name.as_str(), *id))
    })
}

fn type_of<'w>(world: &'w Snapshot, table: &Value) -> Option<&'w TypeInfo> {
    world.type_named(table.get("type").and_then(Value::as_text).unwrap_or("WorldNut")).ok()
}

fn from_file(cx: &mut Call<'_, '_>, path: &str) -> Result<Subtree, Error> {
    let scene = cx.load(path)?;
    let subtree = cx.instantiate(path)?;
    if subtree.nut_count() <= MAX_CACHED_NUTS {
        let script = cx.me().script().map_or("", ScriptHandle::path);
        cx.machine.scenes.entry(script.into()).or_default().insert(scene);
    }
    Ok(subtree)
}

/// Converts a spawn table to JSON. The name is optional, and the type defaults to `WorldNut`.
fn nut_json(world: &Snapshot, table: &Value) -> Result<Map<String, Json>, String> {
    let mut nut = Map::new();
    if table.get("prefab").is_none() {
        nut.extend([("type".into(), "WorldNut".into()), ("name".into(), "".into())]);
    }
    nut.extend(keys_json(world, table)?);
    Ok(nut)
}

/// Converts the keys of a nut's table, or of a prefab override.
fn keys_json(world: &Snapshot, table: &Value) -> Result<Map<String, Json>, String> {
    let for_rust = |value: &Value| ValueFormat::Rust(PropertyKind::Other).write(value);
    object(table, |key, value| match (key, value) {
        ("prefab", Value::Text(path)) => project_path(path).map(|_| path.as_str().into()),
        ("children", Value::List(children)) => {
            children.iter().map(|it| nut_json(world, it).map(Json::from)).collect()
        }
        ("overrides", _) => Ok(Json::from(object(value, |_, changes| match changes {
            Value::Bool(_) => for_rust(changes),
            _ => keys_json(world, changes).map(Json::from),
        })?)),
        ("components", _) => Ok(Json::from(object(value, |_, fields| {
            object(fields, |_, field| for_rust(field)).map(Json::from)
        })?)),
        ("extensions", _) => for_rust(value),
        // Any other key may be for a script or a prefab's type. Both can read tagged values.
        _ => match type_of(world, table).and_then(|of_type| of_type.property(key)) {
            Some(property) => ValueFormat::Rust(property.kind).write(value),
            None => ValueFormat::Script.write(value),
        },
    })
}

/// Converts a table of named fields, or an empty table, to a JSON object.
fn object(
    table: &Value,
    write: impl Fn(&str, &Value) -> Result<Json, String>,
) -> Result<Map<String, Json>, String> {
    const SHAPE: &str = "expected a plain table with named fields";
    if !matches!(table, Value::Table(_)) && *table != Value::List(Vec::new()) {
        return Err(SHAPE.into());
    }
    let field = |(key, value): &(Value, Value)| {
        let key = key.as_text().ok_or(SHAPE)?;
        Ok((key.into(), write(key, value).map_err(|cause| format!("\"{key}\": {cause}"))?))
    };
    table.entries().iter().map(field).collect()
}
