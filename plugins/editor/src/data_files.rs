//! Applies data files to the running engine, saved or not: options, materials and shapes.

use crate::document::Properties;
use crate::mirror::{Difference, differences};
use scurry::files::{FileKind, same_name};
use scurry::{Error, ErrorKind, Handle, Material, Resource, Shape, World};
use serde_json::Value;

pub const OPTIONS: &str = "./options.json";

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
