//! Notices when a placed prefab or model has changed, on disk or in another tab.

use crate::open_files::OpenFiles;
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::{Handle, Scene, World};
use std::sync::Arc;

/// A file's handle, and the value that its instances were built from.
type Watched = (Handle<Scene>, Arc<Scene>);

/// Holding a scene's handle keeps it under hot reload, and a new value shows as a new address.
#[derive(Default)]
pub struct PrefabWatcher {
    /// The files that each spelling of a `"prefab"` depends on.
    files: FxHashMap<String, FxHashSet<String>>,
    /// By the file's path. `None` if it is broken.
    scenes: FxHashMap<String, Option<Watched>>,
    /// The files that were broken, and load now.
    repaired: Vec<String>,
}

impl PrefabWatcher {
    /// Starts to watch the prefabs that have just been placed.
    pub fn watch(&mut self, prefabs: FxHashSet<String>, files: &OpenFiles, world: &World) {
        for prefab in prefabs {
            let nested = || files.with_nested(vec![prefab.clone()]);
            for path in self.files.entry(prefab.clone()).or_insert_with(nested).iter() {
                self.scenes.entry(path.clone()).or_insert_with(|| load(path, world));
            }
        }
    }

    /// Tries the broken files again, which hot reload knows nothing of.
    pub fn retry(&mut self, world: &World) {
        for (path, scene) in self.scenes.iter_mut().filter(|(_, scene)| scene.is_none()) {
            *scene = load(path, world);
            self.repaired.extend(scene.is_some().then(|| path.clone()));
        }
    }

    /// The spellings of the prefabs that have changed. They are watched anew once they are placed.
    pub fn take_changed(&mut self) -> FxHashSet<String> {
        let mut changed = std::mem::take(&mut self.repaired);
        for (path, scene) in &mut self.scenes {
            if let Some((handle, known)) = scene
                && !Arc::ptr_eq(&std::mem::replace(known, handle.get()), known)
            {
                changed.push(path.clone());
            }
        }
        let stale = self.files.extract_if(|_, files| changed.iter().any(|it| files.contains(it)));
        stale.map(|(prefab, _)| prefab).collect()
    }
}

fn load(path: &str, world: &World) -> Option<Watched> {
    let handle = world.load::<Scene>(path).ok()?;
    Some((handle.clone(), handle.get()))
}
