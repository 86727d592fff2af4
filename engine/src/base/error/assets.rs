//! Turns the asset cache's warnings and placeholders into errors that the game survives.

use super::{Error, ErrorKind};
use scurry_assets::json::Node;
use scurry_assets::{AssetError, ErrorKind as Cause, StandIns};

/// The deepest that a path is nested in a nut's JSON: components, component, material, texture.
const MAX_PATH_DEPTH: usize = 4;

/// The error for a warning from the asset cache.
pub(crate) fn asset_warning(warning: AssetError) -> Error {
    Error::caused_by(kind_of(&warning), warning)
}

/// An error for each placeholder used while reading a nut, at the line that names the bad file.
pub(crate) fn stand_in_errors(
    stand_ins: &StandIns,
    nut: &[Node<'_>],
) -> impl Iterator<Item = Error> {
    let used = stand_ins.take().into_iter();
    used.map(move |(path, cause)| Error::new(kind_of(&cause), &[&cause]).at(place_of(nut, &path)))
}

/// The node that holds `path` in a nut's JSON objects, or else the first object.
pub(crate) fn place_of<'a>(nut: &[Node<'a>], path: &str) -> Node<'a> {
    nut.iter().find_map(|&object| find(object, path, MAX_PATH_DEPTH)).unwrap_or(nut[0])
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
