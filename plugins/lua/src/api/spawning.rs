//! Making nuts: from a table, from a file, and from a file in the background.

use super::properties::{Dialect, set_later};
use super::types::PathOrTable;
use super::{in_words, method};
use crate::call::{Call, HEAVY_STEPS, Target, either};
use crate::path::confined;
use crate::script::LuaScript;
use crate::value::Value;
use scurry::language::Script;
use scurry::prelude::*;
use scurry::{Error, Scene, Snapshot, Spawned, Subtree, TypeInfo};
use serde_json::{Map, Value as Json};
use std::sync::Arc;

/// A scene of more nuts is a level, whose text is not worth keeping.
const SMALL: usize = 256;

functions! { SPAWNING, cx = method;
    /// Makes the nuts of a .nut file, or of a table with the same keys, under `parent` or the root.
    /// The result can be changed within this hook, and `and_then` gives it for keeps.
    fn spawn(what: PathOrTable, parent: Option<Target>) -> Target {
        let subtree: Subtree = make(cx, &what.0)?;
        let parent: Target = parent.unwrap_or(Target::Nut(NutId::ROOT));
        let nut: Spawned<'_> = either!(cx, parent, |it| cx.changing().attach(it, subtree).id());
        finish(cx, nut, &what.0)
    }
    /// Spawns beside `old`, and destroys that at the sync point at which the new nuts go live.
    fn replace(old: Target, what: PathOrTable) -> Target {
        let subtree: Subtree = make(cx, &what.0)?;
        let nut: Spawned<'_> = either!(cx, old, |it| cx.changing().replace(it, subtree).id());
        finish(cx, nut, &what.0)
    }
    /// Starts to load a .nut file in the background, for this nut's next `spawn` or `replace` of it.
    fn instantiate_multithread(path: &str) {
        let path: String = confined(path)?;
        if promise(cx, &path).is_none() {
            cx.charge(HEAVY_STEPS);
            let promise: Promise = cx.changing().instantiate_multithread(&path, Priority::Normal);
            cx.desk.loads.entry(cx.seat).or_default().insert(path, promise);
        }
    }
    /// How much of such a load is done, from 0 to 1, or nil if there is none.
    fn load_progress(path: &str) -> Option<f32> { promise(cx, &confined(path)?).map(Promise::progress) }
    /// Whether such a load has ended, so that spawning it will not hold up the frame.
    fn is_loaded(path: &str) -> bool { promise(cx, &confined(path)?).is_some_and(Promise::is_done) }
    /// Gives up such a load.
    fn cancel_load(path: &str) { drop(take_promise(cx, &confined(path)?)) }
}

fn promise<'a>(cx: &'a Call<'_, '_>, path: &str) -> Option<&'a Promise> {
    cx.desk.loads.get(&cx.seat)?.get(path)
}

fn take_promise(cx: &mut Call<'_, '_>, path: &str) -> Option<Promise> {
    cx.desk.loads.get_mut(&cx.seat)?.remove(path)
}

fn make(cx: &mut Call<'_, '_>, what: &Value) -> Result<Subtree, String> {
    cx.charge(HEAVY_STEPS);
    let subtree: Result<Subtree, Error> = match what {
        Value::Text(path) => {
            let path: String = confined(path)?;
            let loaded = take_promise(cx, &path).and_then(|mut promise: Promise| promise.take());
            loaded.unwrap_or_else(|| from_file(cx, path))
        }
        table => {
            let mut nut: Map<String, Json> = nut_json(cx.world(), table)?;
            nut.retain(|key: &String, _| !references(cx.world(), table).any(|it| it.0 == key));
            cx.world().instantiate_text(&Json::from(nut).to_string())
        }
    };
    let subtree: Subtree = subtree.map_err(in_words)?;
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

fn from_file(cx: &mut Call<'_, '_>, path: String) -> Result<Subtree, Error> {
    let scene: Handle<Scene> = cx.load(&path)?;
    let subtree: Subtree = cx.instantiate(&path)?;
    if subtree.nut_count() <= SMALL {
        cx.desk.scenes.insert(path, scene);
    }
    Ok(subtree)
}

/// A table as a nut of a file. It may leave out its name, and its type if that is `WorldNut`.
fn nut_json(world: &Snapshot, table: &Value) -> Result<Map<String, Json>, String> {
    const SHAPE: &str = "a nut is a plain table with named fields";
    if !matches!(table, Value::Table(_)) && *table != Value::List(Vec::new()) {
        return Err(SHAPE.into());
    }
    let mut nut: Map<String, Json> = Map::new();
    if table.get("prefab").is_none() {
        nut.extend([("type".into(), "WorldNut".into()), ("name".into(), "".into())]);
    }
    let script: Option<&str> = table.get("script").and_then(Value::as_text);
    let script: Option<Handle<LuaScript>> =
        script.map(confined).transpose()?.and_then(|path: String| world.load(&path).ok());
    let script: Option<Arc<TypeInfo>> = script.map(|script| script.get().type_info());
    for (key, value) in table.entries() {
        let key: &str = key.as_text().ok_or(SHAPE)?;
        let mut value: Json = match (key, value) {
            ("children", Value::List(children)) => {
                children.iter().map(|it| nut_json(world, it).map(Json::from)).collect()
            }
            // It may be for a prefab's script, of which nothing is known here.
            (_, Value::Nut(_)) => Dialect::Script.write(value),
            _ => Dialect::of(type_of(world, table), script.as_deref(), key).write(value),
        }
        .map_err(|cause: String| format!("\"{key}\": {cause}"))?;
        if let ("components", Json::Object(components)) = (key, &mut value) {
            // An empty table has passed for a list.
            let empty =
                components.values_mut().filter(|it| it.as_array().is_some_and(Vec::is_empty));
            empty.for_each(|component: &mut Json| *component = Map::new().into());
        }
        nut.insert(key.into(), value);
    }
    Ok(nut)
}
