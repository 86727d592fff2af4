//! The `"extensions"` of a nut in a file.

use crate::error::{Error, ErrorKind};
use crate::extension::{Scope, Stored};
use crate::id::NutId;
use crate::queue::{Queue, Target, deed};
use crate::types::Registry;
use crate::world::World;
use scurry_assets::json::Node;
use serde_json::Value;

/// Starts a path in what an extension keeps. No type is at hand there to tell it from a text.
pub(super) const PATH_PREFIX: &str = "$nut:";

/// Queues the arrival of the extension of this index with its nut.
pub(super) fn read_extension(
    types: &Registry,
    index: usize,
    node: Node<'_>,
    nut: Target,
    queue: &mut Queue,
) -> Result<(), Error> {
    if types.extensions.all[index].scope < Scope::Game {
        let name = types.extensions.all[index].info.name();
        let cause = format!("\"{name}\" is no part of a game or a scene");
        return Err(Error::new(ErrorKind::Malformed, &[&cause]).at(node));
    }
    let stored = Stored::from_json(node.read()?).map_err(|cause| node.error(cause))?;
    let arrive = move |world: &mut World, id| world.expect_extension(id, index, stored);
    queue.change(NutId::ROOT, nut, deed(arrive));
    Ok(())
}

/// Turns the paths in what has come with a live nut into ids.
pub(crate) fn link_extension(world: &mut World, nut: NutId, value: &mut Value) {
    let id_of = |world: &mut World, text: &str| -> Option<u64> {
        Some(world.follow_path(nut, text.strip_prefix(PATH_PREFIX)?).into())
    };
    match value {
        Value::String(text) => {
            if let Some(id) = id_of(world, text) {
                *value = id.into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| link_extension(world, nut, item)),
        Value::Object(entries) => {
            for (key, mut item) in std::mem::take(entries) {
                link_extension(world, nut, &mut item);
                entries.insert(id_of(world, &key).map_or(key, |id| id.to_string()), item);
            }
        }
        _ => {}
    }
}
