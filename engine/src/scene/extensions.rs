//! The `"extensions"` of a nut in a file.

use crate::error::{Error, ErrorKind};
use crate::extension::{Scope, Stored};
use crate::id::NutId;
use crate::queue::{Queue, Target, deed};
use crate::types::Registry;
use crate::world::World;
use scurry_assets::json::Node;

/// Queues each extension's arrival with its nut.
pub(super) fn read_extensions(
    types: &Registry,
    extensions: Node<'_>,
    nut: Target,
    queue: &mut Queue,
) -> Result<(), Error> {
    let malformed = |cause: &str, at: Node<'_>| Error::new(ErrorKind::Malformed, &[&cause]).at(at);
    let entries = (extensions.entries())
        .ok_or_else(|| malformed("expected extensions by name, in braces", extensions))?;
    for (name, node) in entries {
        let index: usize = types.extensions.named(name).map_err(|error: Error| error.at(node))?;
        if types.extensions.all[index].scope < Scope::Game {
            return Err(malformed(&format!("\"{name}\" is no part of a game or a scene"), node));
        }
        let stored: Stored =
            Stored::from_json(node.read()?).map_err(|cause: String| malformed(&cause, node))?;
        let arrive = move |world: &mut World, id: NutId| world.expect_extension(id, index, stored);
        queue.change(NutId::ROOT, nut, deed(arrive));
    }
    Ok(())
}
