//! Reads what [`World::set_shared`] had made of the resources from files, and puts it back.

use super::format::EDITS;
use super::read::damaged;
use crate::base::{Error, ErrorKind};
use crate::world::World;
use scurry_assets::json::Node;
use scurry_assets::{
    Assets, Material, Mesh, PendingEdit, Resource, Shader, Shape, Shared, Texture,
};
use std::any::Any;

pub(crate) struct LoadedEdits {
    /// The type and the path of each edited resource, even if the saved game has no value for it.
    edited: Vec<(String, String)>,
    values: Vec<PendingEdit>,
    warnings: Vec<Error>,
}

impl LoadedEdits {
    /// Call it while the game's nuts are held, since only they can load the game's own types.
    pub(super) fn read(assets: &Assets, root: Node<'_>, shared: &Shared) -> Result<Self, Error> {
        let (mut edited, mut values, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        for entry in root.get(EDITS).and_then(Node::items).into_iter().flatten() {
            let text = |key| entry.get(key).and_then(Node::as_str).ok_or_else(|| damaged(EDITS));
            let (kind, path) = (text("type")?, text("path")?);
            edited.push((kind.into(), path.into()));
            let Some(value) = entry.get("value").filter(|it| !it.is_null()) else { continue };
            let _held = load_builtin(assets, kind, path);
            match shared.scope(|| assets.read_edit(kind, path, value)) {
                Some(Ok(value)) => values.push(value),
                Some(Err(cause)) => warnings.push(Error::from(cause).into_warning()),
                None => {
                    let text = "its saved value is left out, since no nut uses that resource";
                    warnings.push(Error::new(ErrorKind::NotLoaded, &[&text]).in_file(path, None));
                }
            }
        }
        Ok(Self { edited, values, warnings })
    }

    /// Any resource that has been edited since the game was saved gets its file's value again.
    pub fn apply(self, world: &mut World) {
        let Self { edited, values, warnings } = self;
        world.report_all(warnings);
        let stays = |kind: &str, path: &str| edited.iter().any(|it| it.0 == kind && it.1 == path);
        world.apply_reloaded(world.services.assets.exchange_edits(stays, values));
    }
}

/// Loads a resource, if its type is one of the engine's that can be written.
fn load_builtin(assets: &Assets, kind: &str, path: &str) -> Option<Box<dyn Any>> {
    fn load<T: Resource>(assets: &Assets, path: &str) -> Option<Box<dyn Any>> {
        Some(Box::new(assets.load::<T>(path).ok()?))
    }
    match kind {
        Material::NAME => load::<Material>(assets, path),
        Mesh::NAME => load::<Mesh>(assets, path),
        Shader::NAME => load::<Shader>(assets, path),
        Shape::NAME => load::<Shape>(assets, path),
        Texture::NAME => load::<Texture>(assets, path),
        _ => None,
    }
}
