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
mod source;
mod subtree;
mod unknown;

pub(crate) use lint::Lints;
pub(crate) use loader::{Loader, ReadOptions, SavedLayers, TEXT_FILE, scene_of};
pub(crate) use source::{SceneInstance, SceneSource};
pub use subtree::Subtree;
pub(crate) use unknown::{Entries, UnknownData};

use crate::base::{BLOCK, NutId, Sparse, StateHasher, ensure};
use crate::world::{Feature, Snapshot, TreeChanges, World};
use links::LinkTarget;

/// One world's data from scene files that no nut holds: origins, unknown keys and unresolved links.
#[derive(Clone, Default)]
pub(crate) struct Scenes {
    /// Only a prefab's root, or a nut with unknown properties, has an entry.
    pub unknown: Sparse<UnknownData>,
    /// By its root: each subtree that came from a scene to which a patch could make a difference.
    pub instances: Sparse<SceneInstance>,
    /// Nuts with paths that lead out of their subtree, until that subtree is live.
    pending_links: Vec<(NutId, Vec<LinkTarget>)>,
}

impl Feature for Scenes {
    const NAME: &str = "Scenes";
    type Checkpoint = Self;

    fn checkpoint(&self, _: &Snapshot) -> Self {
        self.clone()
    }

    fn restore(world: &mut World, checkpoint: &Self) {
        *world.scenes_mut() = checkpoint.clone();
    }

    fn new(_: &mut World) -> Self {
        Self::default()
    }

    fn sync(world: &mut World, changes: &TreeChanges) {
        // A subtree that was attached under a detached nut goes live when that nut comes back.
        if !changes.woke.is_empty() && !world.scenes().pending_links.is_empty() {
            world.resolve_links();
        }
    }

    fn nuts_freed(world: &mut World, nuts: &[NutId]) {
        let Snapshot { features, services, .. } = &mut world.snapshot;
        let Self { unknown, instances, .. } = features.of_mut();
        if unknown.len() + instances.len() == 0 {
            return;
        }
        for nut in nuts {
            unknown.remove(nut.slot);
            // A level's file takes long to free.
            if let Some(level) = instances.remove(nut.slot).filter(|it| it.nuts.len() > BLOCK) {
                services.jobs.background().discard(level);
            }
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

    pub(crate) fn scenes_mut(&mut self) -> &mut Scenes {
        self.snapshot.features.of_mut()
    }
}
