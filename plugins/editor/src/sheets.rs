//! Gives the engine what the sheets say, saved or not: options, materials and shapes.

use crate::document::Properties;
use crate::mirror::differences;
use scurry::{Error, ErrorKind, Handle, Material, Resource, Shape, World};
use scurry_assets::FileKind;
use scurry_assets::json::same_name;
use serde_json::Value;

pub const OPTIONS: &str = "./options.json";

/// Puts a sheet's properties in force, where those `before` were. The error is the first refusal.
pub fn enact(
    path: &str,
    before: &Properties,
    after: &Properties,
    world: &mut World,
) -> Result<(), Error> {
    match FileKind::of(path) {
        FileKind::Material => enact_resource::<Material>(path, after, world),
        FileKind::Shape => enact_resource::<Shape>(path, after, world),
        _ => {
            let outcomes = differences(before, after).map(|(key, before, after)| {
                let is_section = world.extension_types().any(|it| same_name(it.name(), key));
                match is_section {
                    true => enact_section(key, before, after, world),
                    false => world.set_option(key, after.cloned().unwrap_or_default()),
                }
            });
            // What this build does not know is for another one.
            let refusals =
                outcomes.filter_map(Result::err).filter(|it| it.kind() != ErrorKind::UnknownOption);
            refusals.reduce(|first, _| first).map_or(Ok(()), Err)
        }
    }
}

fn enact_resource<T: Resource + Clone>(
    path: &str,
    properties: &Properties,
    world: &mut World,
) -> Result<(), Error> {
    let mut properties = properties.clone();
    properties.remove("$schema");
    let value: Handle<T> = world.read_json(&properties.into())?;
    // Where the file itself cannot be loaded, the value counts once it is saved.
    if let Ok(shared) = world.load::<T>(path) {
        world.set_shared(&shared, T::clone(&value.get()));
    }
    Ok(())
}

fn enact_section(
    name: &str,
    before: Option<&Value>,
    after: Option<&Value>,
    world: &mut World,
) -> Result<(), Error> {
    let none = Properties::new();
    let [before, after] = [before, after].map(|it| it.and_then(Value::as_object).unwrap_or(&none));
    differences(before, after).try_for_each(|(key, _, value)| {
        world.set_setting(name, key, value.cloned().unwrap_or_default())
    })
}
