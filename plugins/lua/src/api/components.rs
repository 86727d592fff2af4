//! The Lua API for giving a living nut components, and a mesh that a script has made.

use super::properties::{portable, set_later};
use super::types::Fields;
use super::{in_hook, method, to_message};
use crate::call::{Call, HEAVY_STEPS, Target, edit, with_target};
use crate::value::Value;
use scurry::Vertex;
use scurry::prelude::*;

/// The keys of the table of `set_mesh`.
const MESH_KEYS: [&str; 6] = ["positions", "triangles", "normals", "uvs", "colors", "solid"];

functions! { OWN, cx = method;
    /// Gives this nut a component such as "LightNut", with these properties, in place of any that it has.
    fn insert(component: &str, properties: Option<Fields>) { insert(cx, Target::Nut(cx.id()), component, properties)? }
    /// Takes a component from this nut.
    fn remove(component: &str) { remove(cx, Target::Nut(cx.id()), component)? }
    /// Gives this nut a new mesh: { positions, triangles, normals, uvs, colors, solid }.
    fn set_mesh(mesh: Fields) { set_mesh(cx, Target::Nut(cx.id()), &mesh.0)? }
}

functions! { OF_NUT, cx = in_hook;
    /// Whether the nut has a component.
    fn has(this: NutId, component: &str) -> bool { cx.view(this)?.has_component(component).map_err(to_message)? }
    /// Gives the nut a component, with these properties, in place of any that it has.
    fn insert(this: Target, component: &str, properties: Option<Fields>) { insert(cx, this, component, properties)? }
    /// Takes a component from the nut.
    fn remove(this: Target, component: &str) { remove(cx, this, component)? }
    /// Gives the nut a new mesh, as `cx:set_mesh` does.
    fn set_mesh(this: Target, mesh: Fields) { set_mesh(cx, this, &mesh.0)? }
}

fn insert(
    cx: &mut Call<'_, '_>,
    nut: Target,
    component: &str,
    properties: Option<Fields>,
) -> Result<(), String> {
    let name = change_presence(cx, nut, component, true)?;
    for (key, value) in properties.iter().flat_map(|table| table.0.entries()) {
        let key = key.as_text().ok_or("the properties are a table with named fields")?;
        let value = portable(value.clone())?;
        cx.charge(HEAVY_STEPS);
        with_target!(cx, nut, |nut| set_later(cx, nut, &format!("{name}.{key}"), value));
    }
    Ok(())
}

fn remove(cx: &mut Call<'_, '_>, nut: Target, component: &str) -> Result<(), String> {
    change_presence(cx, nut, component, false).map(drop)
}

/// Returns the component's name as it is registered.
fn change_presence<'w>(
    cx: &mut Call<'_, 'w>,
    nut: Target,
    component: &str,
    is_present: bool,
) -> Result<&'w str, String> {
    let name = cx.world().component_named(component).map_err(to_message)?.name();
    let own = name.to_owned();
    let change = move |world: &mut World, nut| {
        let outcome = if is_present {
            world.insert_component(nut, &own)
        } else {
            world.remove_component(nut, &own)
        };
        outcome.unwrap_or_else(|error| world.report(error));
    };
    edit!(cx, nut, with_world(change));
    Ok(name)
}

fn set_mesh(cx: &mut Call<'_, '_>, nut: Target, table: &Value) -> Result<(), String> {
    let mesh = mesh(table)?;
    cx.charge(HEAVY_STEPS + 10 * mesh.indices().len() as i64);
    let mesh = Handle::new(mesh);
    if table.get("solid") == Some(&Value::Bool(true)) {
        let shape = Shape::TriangleMesh { mesh: mesh.clone() };
        let reshape = move |body: &mut PhysicsNut| {
            body.is_static |= body.collision_shape.is_none();
            body.collision_shape = Some(shape.into());
        };
        edit!(cx, nut, modify_or_insert(reshape));
    }
    edit!(cx, nut, modify_or_insert(move |drawn: &mut MeshNut| drawn.mesh = Some(mesh)));
    Ok(())
}

fn mesh(table: &Value) -> Result<Mesh, String> {
    if table
        .entries()
        .iter()
        .any(|(key, _)| !key.as_text().is_some_and(|key| MESH_KEYS.contains(&key)))
    {
        return Err(format!("a mesh has only {}", MESH_KEYS.join(", ")));
    }
    let vector = |value: &Value| if let Value::Vec3(vector) = *value { Some(vector) } else { None };
    let [positions, normals, uvs, colors] =
        ["positions", "normals", "uvs", "colors"].map(|key| list(table, key, "vectors", vector));
    let (positions, [normals, uvs, colors]) = (positions?, [normals?, uvs?, colors?]);
    if [&normals, &uvs, &colors].iter().any(|it| !it.is_empty() && it.len() != positions.len()) {
        return Err("normals, uvs and colors each have one vector for each position".into());
    }
    let vertex = |(at, &position): (usize, &Vec3)| {
        let color = colors
            .get(at)
            .unwrap_or(&Vec3::ONE)
            .extend(1.0)
            .to_array()
            .map(|it| (it * 255.0).round() as u8);
        let normal = normals.get(at).map_or(Vec3::ZERO, |it| it.normalize_or_zero()).into();
        Vertex {
            normal,
            color,
            ..Vertex::new(position, uvs.get(at).map_or(Vec2::ZERO, |it| it.truncate()))
        }
    };
    let index = |value: &Value| {
        value
            .as_number()
            .filter(|it| it.fract() == 0.0 && (1.0..=positions.len() as f64).contains(it))
    };
    let indices = match table.get("triangles") {
        Some(_) => list(table, "triangles", "indices of positions, from 1", |it| {
            Some(index(it)? as u32 - 1)
        })?,
        None => (0..positions.len() as u32).collect(),
    };
    Mesh::new(positions.iter().enumerate().map(vertex).collect(), indices)
        .map_err(|error| error.message)
}

/// The items of a table's field, which are none if it lacks that.
fn list<T>(
    table: &Value,
    key: &str,
    what: &str,
    item: impl Fn(&Value) -> Option<T>,
) -> Result<Vec<T>, String> {
    let items = match table.get(key) {
        None => Some(Vec::new()),
        Some(Value::List(items)) => items.iter().map(item).collect(),
        Some(_) => None,
    };
    items.ok_or_else(|| format!("`{key}` must be a list of {what}"))
}
