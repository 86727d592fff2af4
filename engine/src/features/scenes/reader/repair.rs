//! Reads a saved nut or component whose type has changed since: a field has another type now, or a
//! new one is required. Only those fields are lost.

use crate::base::Fields;
use crate::world::{Property, PropertyKind, Queue, TypeInfo};
use scurry_assets::json::{Document, Overlay};
use scurry_assets::{AssetError, Expansion};
use serde_json::Value;

/// Queues `object` with a valid value for each such field: the scene's, or else the default. Returns
/// the index of the change, unless even that cannot be read.
pub(super) fn read_repaired(
    nut: &Expansion<'_>,
    object: Overlay<'_, '_>,
    info: &TypeInfo,
    queue: &mut Queue,
    read: impl Fn(Overlay<'_, '_>, &mut Queue) -> Result<u32, AssetError>,
) -> Option<u32> {
    let is_refused =
        |alone| read(alone, &mut Queue::default()).is_err_and(|it| it.is_of_property());
    let mut repairs = Fields::new();
    for (key, _) in object.each_alone().filter(|&(_, alone)| is_refused(alone)) {
        let is_saved = object.get(key).is_some_and(|value| nut.is_saved(value));
        let mut of_scene = object.objects().iter().filter(|it| is_saved && !nut.is_saved(**it));
        let of_scene = of_scene.find_map(|it| it.get(key)?.read().ok());
        let value = of_scene.or_else(|| info.property(key).map(default_of));
        repairs.insert(key.into(), value.unwrap_or_default());
    }
    let parse = |fields| Document::parse("", Value::Object(fields).to_string().as_bytes()).ok();
    let defaults = info.properties().iter().map(|it| (it.name.clone(), default_of(it)));
    let (repairs, defaults) = (parse(repairs)?, parse(defaults.collect())?);
    let objects = [&[repairs.root()], object.objects(), &[defaults.root()]].concat();
    let without_defaults = read(Overlay::new(&objects[..objects.len() - 1]), queue);
    without_defaults.or_else(|_| read(Overlay::new(&objects), queue)).ok()
}

/// A property's default, as a file would give it.
fn default_of(property: &Property) -> Value {
    if property.kind == PropertyKind::Nut { "".into() } else { property.default.clone() }
}
