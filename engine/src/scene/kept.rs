//! What a nut's file said that the game has no use for, and a save must give back.

use crate::id::NutId;
use crate::queue::{Deed, Entry};
use crate::world::World;
use scurry_assets::Prefabs;
use std::sync::Arc;

/// Keys, each with its value as JSON.
pub(super) type Entries = Vec<(String, String)>;

/// Only a nut that has any of this has one.
#[derive(Default)]
pub(crate) struct Kept {
    /// The path of the prefab that it places, and the prefabs as they were when it was read.
    pub(super) prefab: Option<(String, Arc<Prefabs>)>,
    /// Its type, if that is not registered and a built-in one stands in.
    pub(super) type_name: Option<String>,
    /// Its unknown properties, those of its components, and its unknown extensions.
    pub(super) properties: Entries,
    pub(super) components: Vec<(String, Entries)>,
    pub(super) extensions: Entries,
    /// The `"$shared"` resources that those name.
    pub(super) shared: Vec<(String, Arc<str>)>,
    /// Its overrides that name no nut of the prefab.
    pub(super) overrides: Entries,
}

impl Kept {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.prefab.is_none()
            && self.type_name.is_none()
            && self.properties.is_empty()
            && self.components.is_empty()
            && self.extensions.is_empty()
    }
}

/// Orphaned overrides come apart from the rest, since they show only once a prefab is read.
impl Deed for Kept {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        match world.snapshot.components.kept.get_mut(nut.slot) {
            Some(kept) => {
                kept.overrides.extend(self.overrides);
                kept.shared.extend(self.shared);
            }
            None => world.snapshot.components.kept.insert(nut.slot, self),
        }
        nut
    }
}

impl World {
    /// The path of the prefab that a nut was placed as, spelled as its file does.
    pub fn prefab_of(&self, nut: NutId) -> Option<&str> {
        self.kept(nut)?.prefab.as_ref().map(|(path, _)| path.as_str())
    }

    /// The type that a nut has in its file, if that is not registered and another stands in.
    pub fn unknown_type(&self, nut: NutId) -> Option<&str> {
        self.kept(nut)?.type_name.as_deref()
    }

    /// The properties in a nut's file that its type does not have, each with its value as JSON.
    /// Saving writes them again.
    pub fn unknown_properties(&self, nut: NutId) -> impl Iterator<Item = (&str, &str)> {
        let entries = self.kept(nut).into_iter().flat_map(|kept| &kept.properties);
        entries.map(|(key, value)| (key.as_str(), value.as_str()))
    }

    fn kept(&self, nut: NutId) -> Option<&Kept> {
        self.components.kept.get(nut.slot).filter(|_| self.tree.exists(nut))
    }
}
