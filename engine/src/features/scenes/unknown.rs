//! Data in a nut's file that the game does not use, kept so that saving can write it back.

use crate::base::NutId;
use crate::world::{Command, Entry, World};
use scurry_assets::Prefabs;
use std::sync::Arc;

/// Keys, each with its value as JSON.
pub(crate) type Entries = Vec<(String, String)>;

#[derive(Clone, Default)]
pub(crate) struct UnknownData {
    /// The path of the nut's prefab, and the versions of the prefabs that it was loaded with.
    pub(crate) prefab: Option<(String, Arc<Prefabs>)>,
    /// The nut's type in the file, if that is not registered and a built-in type stands in.
    pub(crate) type_name: Option<String>,
    /// The unknown properties of the nut and of its components, and its unknown extensions.
    pub(crate) properties: Entries,
    pub(crate) components: Vec<(String, Entries)>,
    pub(crate) extensions: Entries,
    /// The `"$shared"` resources that the unknown values name.
    pub(crate) shared: Vec<(String, Arc<str>)>,
    /// The overrides whose paths match no nut of the prefab.
    pub(crate) overrides: Entries,
}

impl UnknownData {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.prefab.is_none()
            && self.type_name.is_none()
            && self.properties.is_empty()
            && self.components.is_empty()
            && self.extensions.is_empty()
    }
}

/// Orphaned overrides arrive in a later command, since they are found only after the whole prefab.
impl Command for UnknownData {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        match world.scenes_mut().unknown.get_mut(nut.slot) {
            Some(unknown) => {
                unknown.overrides.extend(self.overrides);
                unknown.shared.extend(self.shared);
            }
            None => world.scenes_mut().unknown.insert(nut.slot, self),
        }
        nut
    }
}

impl World {
    /// The path of the prefab that a nut was placed as, spelled as its file does.
    pub fn prefab_of(&self, nut: NutId) -> Option<&str> {
        self.unknown(nut)?.prefab.as_ref().map(|(path, _)| path.as_str())
    }

    /// The type that a nut has in its file, if that is not registered and another stands in.
    pub fn unknown_type(&self, nut: NutId) -> Option<&str> {
        self.unknown(nut)?.type_name.as_deref()
    }

    /// The properties in a nut's file that its type does not have, each with its value as JSON.
    /// Saving writes them again.
    pub fn unknown_properties(&self, nut: NutId) -> impl Iterator<Item = (&str, &str)> {
        let entries = self.unknown(nut).into_iter().flat_map(|unknown| &unknown.properties);
        entries.map(|(key, value)| (key.as_str(), value.as_str()))
    }

    fn unknown(&self, nut: NutId) -> Option<&UnknownData> {
        self.scenes().unknown.get(nut.slot).filter(|_| self.tree.exists(nut))
    }
}
