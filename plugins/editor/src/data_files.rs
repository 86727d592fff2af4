//! Applies data files to the running engine, saved or not: options, materials and shapes.
//! Prefabs are applied in the same way.

use crate::document::Properties;
use crate::mirror::{Difference, differences};
use crate::open_files::OPTIONS;
use scurry::files::{self, FileKind, same_name};
use scurry::{Error, ErrorKind, Handle, Material, Resource, Scene, Shape, World};
use serde_json::Value;
use std::sync::Arc;

/// Applies a data file's changes from `before` to `after`. Returns the engine's first error.
pub fn apply(
    path: &str,
    before: &Properties,
    after: &Properties,
    world: &mut World,
) -> Result<(), Error> {
    match FileKind::of(path) {
        FileKind::Material => apply_resource::<Material>(path, after, world),
        FileKind::Shape => apply_resource::<Shape>(path, after, world),
        _ if path != OPTIONS => Ok(()),
        _ => {
            let outcomes = differences(before, after).map(|(key, before, after)| {
                let is_section = world.extension_types().any(|it| same_name(it.name(), key));
                match is_section {
                    true => apply_section((key, before, after), world),
                    false => world.set_option(key, after.cloned().unwrap_or_default()),
                }
            });
            // Ignore unknown options, which may be meant for another build.
            let rejections =
                outcomes.filter_map(Result::err).filter(|it| it.kind() != ErrorKind::UnknownOption);
            rejections.reduce(|first, _| first).map_or(Ok(()), Err)
        }
    }
}

/// Has the engine take this text for the scene at a path, wherever that is placed from now on.
pub fn apply_prefab(path: &str, text: &str, world: &mut World) {
    // A text that does not parse has its error in the text editor, and the last good one holds.
    if let (Ok(shared), Ok(parsed)) =
        (world.load(path), files::Document::parse(path, text.as_bytes()))
    {
        world.set_shared(&shared, Scene::from(parsed));
    }
}

/// The address of the engine's value for a file, which changes whenever the file is reloaded.
pub fn version(path: &str, world: &World) -> Option<usize> {
    fn address<T: Resource>(path: &str, world: &World) -> Option<usize> {
        Some(Arc::as_ptr(&world.load::<T>(path).ok()?.get()).addr())
    }
    match FileKind::of(path) {
        FileKind::Material => address::<Material>(path, world),
        FileKind::Shape => address::<Shape>(path, world),
        FileKind::Scene => address::<Scene>(path, world),
        _ => None,
    }
}

fn apply_resource<T: Resource + Clone>(
    path: &str,
    properties: &Properties,
    world: &mut World,
) -> Result<(), Error> {
    let mut properties = properties.clone();
    properties.remove("$schema");
    let value: Handle<T> = world.read_json(&properties.into())?;
    // If the file on disk cannot be loaded, the value applies only once it is saved.
    if let Ok(shared) = world.load::<T>(path) {
        world.set_shared(&shared, T::clone(&value.get()));
    }
    Ok(())
}

fn apply_section((name, before, after): Difference<'_>, world: &mut World) -> Result<(), Error> {
    let none = Properties::new();
    let [before, after] = [before, after].map(|it| it.and_then(Value::as_object).unwrap_or(&none));
    differences(before, after).try_for_each(|(key, _, value)| {
        world.set_setting(name, key, value.cloned().unwrap_or_default())
    })
}
