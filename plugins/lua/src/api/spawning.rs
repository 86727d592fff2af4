//! Making nuts: from a table, from a file, and from a file in the background.

use super::properties::{Dialect, set_later};
use super::types::PathOrTable;
use super::{in_words, method};
use crate::call::{Call, HEAVY_STEPS, Target, either};
use crate::value::Value;
use scurry::language::{ScriptHandle, project_path, reading_script_values};
use scurry::prelude::*;
use scurry::{Error, PropertyKind, Snapshot, Spawned, Subtree, TypeInfo};
use serde_json::{Map, Value as Json};

/// A scene of more nuts is a level, whose text is not worth keeping.
const SMALL: usize = 256;

functions! { SPAWNING, cx = method;
    /// Makes the nuts of a .nut file, or of a table with the same keys, under `parent` or the root.
    /// The result can be changed within this hook, and `and_then` gives it for keeps.
    fn spawn(what: PathOrTable, parent: Option<Target>) -> Target {
        let subtree: Subtree = make(cx, &what.0)?;
        let parent = parent.unwrap_or(Target::Nut(NutId::ROOT));
        let nut = either!(cx, parent, |it| cx.changing().attach(it, subtree).id());
        finish(cx, nut, &what.0)
    }
    /// Spawns beside `old`, and destroys that at the sync point at which the new nuts go live.
    fn replace(old: Target, what: PathOrTable) -> Target {
        let subtree: Subtree = make(cx, &what.0)?;
        let nut = either!(cx, old, |it| cx.changing().replace(it, subtree).id());
        finish(cx, nut, &what.0)
    }
    /// Starts to load a .nut file in the background, for this nut's next `spawn` or `replace` of it.
    fn instantiate_multithread(path: &str) {
        let path = project_path(path)?;
        if promise(cx, &path).is_none() {
            cx.charge(HEAVY_STEPS);
            let promise = cx.changing().instantiate_multithread(&path, Priority::Normal);
            cx.desk.loads.entry(cx.seat).or_default().insert(path, promise);
        }
    }
    /// How much of such a load is done, from 0 to 1, or nil if there is none.
    fn load_progress(path: &str) -> Option<f32> { promise(cx, &project_path(path)?).map(Promise::progress) }
    /// Whether such a load has ended, so that spawning it will not hold up the frame.
    fn is_loaded(path: &str) -> bool { promise(cx, &project_path(path)?).is_some_and(Promise::is_done) }
    /// Gives up such a load.
    fn cancel_load(path: &str) { drop(take_promise(cx, &project_path(path)?)) }
}

fn promise<'a>(cx: &'a Call<'_, '_>, path: &str) -> Option<&'a Promise> {
    cx.desk.loads.get(&cx.seat)?.get(path)
}

fn take_promise(cx: &mut Call<'_, '_>, path: &str) -> Option<Promise> {
    cx.desk.loads.get_mut(&cx.seat)?.remove(path)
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
    let subtree = subtree.map_err(in_words)?;
    // A large level may be spawned, but not in a loop.
    cx.charge((HEAVY_STEPS * subtree.nut_count() as i64).min(cx.budget() / 8));
    Ok(subtree)
}

/// Gives a new nut the ids among its table's properties, which a file could only have as paths.
fn finish<'w>(cx: &mut Call<'_, 'w>, nut: Spawned<'w>, what: &Value) -> Target {
    for (name, id) in references(cx.world(), what) {
        set_later(cx, nut, name, id.into());
    }
    cx.note_spawn(nut)
}

/// The nuts that a table gives to properties of its Rust type.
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
    if subtree.nut_count() <= SMALL {
        let script = cx.me().script().map_or("", ScriptHandle::path);
        cx.desk.scenes.entry(script.into()).or_default().insert(scene);
    }
    Ok(subtree)
}

/// A table as a nut of a file. It may leave out its name, and its type if that is `WorldNut`.
fn nut_json(world: &Snapshot, table: &Value) -> Result<Map<String, Json>, String> {
    let mut nut = Map::new();
    if table.get("prefab").is_none() {
        nut.extend([("type".into(), "WorldNut".into()), ("name".into(), "".into())]);
    }
    nut.extend(keys_json(world, table)?);
    Ok(nut)
}

/// The keys of a nut, or of an override of one.
fn keys_json(world: &Snapshot, table: &Value) -> Result<Map<String, Json>, String> {
    let for_rust = |value: &Value| Dialect::Rust(PropertyKind::Other).write(value);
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
        // Any other key may be for a script or for a prefab's type, and both can read its tags.
        _ => match type_of(world, table).and_then(|of_type| of_type.property(key)) {
            Some(property) => Dialect::Rust(property.kind).write(value),
            None => Dialect::Script.write(value),
        },
    })
}

/// A table of named fields, or an empty one, as an object.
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
