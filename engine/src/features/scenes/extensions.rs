//! Reads the `"extensions"` of a nut in a file.

use crate::base::{Error, ErrorKind, NutId};
use crate::world::{Queue, Registry, Scope, Stored, Target, World, command};
use scurry_assets::json::Node;

/// Queues a command that gives a nut the stored value of the extension with this index.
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
    let apply = move |world: &mut World, id| world.expect_extension(id, index, stored);
    queue.change(NutId::ROOT, nut, command(apply));
    Ok(())
}
