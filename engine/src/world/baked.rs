//! Work that is done ahead of its use: by `scurry pack`, or by a background thread.

use super::{Snapshot, World};
use scurry_assets::Assets;
use scurry_jobs::Priority;
use std::any::TypeId;

/// What [`App::bake`](crate::App::bake) has put in the game's pack. Any thread can read it.
#[derive(Clone)]
pub struct Baked(Assets);

/// Gives the entries that a pack holds for a scene which has a nut of one type.
pub(crate) struct Baker {
    pub nut_type: TypeId,
    pub bake: Box<Bake>,
}

type Bake = dyn Fn(&World) -> Vec<(String, Vec<u8>)> + Send + Sync;

impl Baked {
    /// The bytes of an entry. `None` if the pack lacks it, or if the game runs from a folder.
    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        let path = Self::path(name);
        self.0.is_packed(&path).then(|| self.0.bytes(&path).ok())?
    }

    /// No project's own file has such a path, since hidden folders are not packed.
    pub(crate) fn path(name: &str) -> String {
        format!("./.baked/{name}")
    }
}

impl std::fmt::Debug for Baked {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Baked")
    }
}

impl Snapshot {
    /// The results that the game's pack holds.
    pub fn baked(&self) -> Baked {
        Baked(self.services.assets.clone())
    }

    /// Has a background thread fill a cache, such as a `OnceLock` that a later frame would otherwise
    /// fill itself. The game must not be able to tell whether `work` has run. In return, and unlike
    /// a [job](World::spawn_job), it is no part of a recording, a rollback or a saved game.
    pub fn warm_up(&self, work: impl FnOnce() + Send + 'static) {
        self.services.jobs.background().send(Priority::Low, work);
    }
}
