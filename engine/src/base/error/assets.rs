//! Puts into words what was wrong with a resource, where the game goes on all the same.

use super::{Error, ErrorKind};
use scurry_assets::json::Node;
use scurry_assets::{AssetError, ErrorKind as Cause, StandIns};

/// A path lies at most this deep in a nut: components, a component, a material, its texture.
const DEEPEST_PATH: usize = 4;

/// The error for one of the cache's warnings.
pub(crate) fn asset_warning(warning: AssetError) -> Error {
    Error::caused_by(kind_of(&warning), warning)
}

/// An error for each placeholder that reading a nut gave, at the line that names its file.
pub(crate) fn stand_in_errors(
    stand_ins: &StandIns,
    nut: &[Node<'_>],
) -> impl Iterator<Item = Error> {
    stand_ins
        .take()
        .into_iter()
        .map(move |(path, cause)| Error::new(kind_of(&cause), &[&cause]).at(place_of(nut, &path)))
}

/// Where the objects of a nut have a path, or else the first of them.
pub(crate) fn place_of<'a>(nut: &[Node<'a>], path: &str) -> Node<'a> {
    nut.iter().find_map(|&object| find(object, path, DEEPEST_PATH)).unwrap_or(nut[0])
}

fn kind_of(warning: &AssetError) -> ErrorKind {
    match (warning.placeholder, warning.kind) {
        (true, Cause::Mesh) => ErrorKind::MeshReplaced,
        (true, Cause::Malformed) => ErrorKind::MalformedReplaced,
        (true, _) => ErrorKind::UnreadableReplaced,
        (false, Cause::Missing) => ErrorKind::FileHint,
        (false, _) => ErrorKind::FileFlaw,
    }
}

fn find<'a>(node: Node<'a>, path: &str, depth: usize) -> Option<Node<'a>> {
    if node.as_str() == Some(path) {
        return Some(node);
    }
    let depth = depth.checked_sub(1)?;
    if let Some(mut items) = node.items() {
        return items.find_map(|item| find(item, path, depth));
    }
    (node.entries()?.filter(|(key, _)| !["children", "name"].contains(key)))
        .find_map(|(_, value)| find(value, path, depth))
}
