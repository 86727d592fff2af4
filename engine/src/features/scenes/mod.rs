//! Loading scenes: reads a .nut file or a model into a detached [`Subtree`], on any thread.
//! `loader` is the entry point. `streaming` attaches subtrees, and `saves` writes them back.

mod diagnostics;
mod extensions;
mod header;
mod links;
mod lint;
mod loader;
mod reader;
mod references;
mod subtree;
mod unknown;

pub(crate) use lint::Lints;
pub(crate) use loader::{Loader, ReadOptions, scene_of};
pub use subtree::Subtree;
pub(crate) use unknown::{Entries, UnknownData};

use crate::base::{NutId, Sparse, StateHasher, ensure};
use crate::world::{Feature, Snapshot, World};
use links::LinkTarget;

/// One world's data from scene files that no nut holds: unknown keys and unresolved links.
#[derive(Default)]
pub(crate) struct Scenes {
    /// Only a prefab's root, or a nut with unknown properties, has an entry.
    pub unknown: Sparse<UnknownData>,
    /// Nuts with paths that lead out of their subtree, until that subtree is live.
    pending_links: Vec<(NutId, Vec<LinkTarget>)>,
}

impl Feature for Scenes {
    fn new(_: &mut World) -> Self {
        Self::default()
    }

    fn nuts_freed(world: &mut World, nuts: &[NutId]) {
        let unknown = &mut world.scenes_mut().unknown;
        if unknown.len() > 0 {
            nuts.iter().for_each(|nut| drop(unknown.remove(nut.slot)));
        }
    }

    /// Unknown data is only written back to files, so `"$schema"` or a stray key changes no hash.
    fn hash(&self, _: &Snapshot, hasher: &mut StateHasher) {
        hasher.add(&self.pending_links);
    }

    fn validate(&self, world: &Snapshot) -> Result<(), String> {
        self.unknown.validate()?;
        self.unknown.iter().try_for_each(|(slot, _)| {
            ensure(world.tree.is_allocated(slot), slot, "a freed nut has no unknown data")
        })
    }
}

impl World {
    pub(crate) fn scenes(&self) -> &Scenes {
        self.features.of()
    }

    fn scenes_mut(&mut self) -> &mut Scenes {
        self.snapshot.features.of_mut()
    }
}
