//! Hot reload: tracks the files behind the live resources, and reloads those that a change affects.
//!
//! Handles stay and only their values change, so a resource that holds a handle needs no reload
//! when that handle's file changes. A resource built from another's value does need one.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::Editable;
use super::{Assets, Dependencies, Failure, Handle, Resource, Slot, State, TypeCache};
use super::{builtin, classify, downcast, identity};
use crate::AssetError;

/// Lists of files. A model's list is shared by all its sub-resources.
pub(crate) type Files = Vec<Arc<[PathBuf]>>;

/// The files and resources from which a resource was built.
#[derive(Default)]
pub(crate) struct Origin {
    /// The files read or looked for by the resource's loader, or by the loaders of `uses`.
    pub files: Files,
    /// The paths of the resources whose values the loader read.
    pub uses: Vec<String>,
    /// The order of reloading: higher than the rank of each resource in `uses`.
    pub rank: u32,
    /// A resource in `uses` that stays in memory as long as this one.
    pub retained: Option<Arc<dyn AnySlot>>,
    /// The load error, while the value is a placeholder.
    pub error: Option<Box<AssetError>>,
}

impl Origin {
    /// Records that the value of `other` went into this resource.
    pub fn inherit(&mut self, other: &dyn AnySlot) {
        let theirs = other.origin().lock();
        self.files.extend(theirs.files.iter().cloned());
        self.uses.push(other.true_path().to_owned());
        self.rank = self.rank.max(theirs.rank.saturating_add(1));
    }
}

/// Removes repeats of the same shared list.
pub(super) fn dedup(files: &mut Files) {
    files.sort_unstable_by_key(|list| list.as_ptr());
    files.dedup_by_key(|list| list.as_ptr());
}

/// A handle's slot, with its type erased.
pub(crate) trait AnySlot: Editable + Any + Send + Sync {
    fn true_path(&self) -> &str;
    fn origin(&self) -> &Mutex<Origin>;
    fn reload(self: Arc<Self>, assets: &Assets, pass: &mut ReloadPass);
    fn after_reload(self: Arc<Self>, changed: &[usize]) -> bool;
}

/// The result of a reload.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reloaded {
    /// The [`identity`] of each resource that has a new value, of the [`Maps`](crate::Maps) made
    /// from such textures, and of the cached materials and shapes that hold any of these. Sorted.
    pub changed: Vec<usize>,
    /// One error for each broken file. Its resources keep their last values.
    pub errors: Vec<AssetError>,
}

/// The state of a reload in progress.
#[derive(Default)]
pub(crate) struct ReloadPass {
    changed: BTreeSet<usize>,
    errors: BTreeSet<AssetError>,
    /// The paths that failed to reload. Resources built from them are skipped.
    broken: FxHashSet<String>,
    /// Dependencies, held so that a model is parsed once for all its sub-resources.
    used: Vec<Arc<dyn AnySlot>>,
}

impl<T: Resource> AnySlot for Slot<T> {
    fn true_path(&self) -> &str {
        self.path.as_deref().unwrap_or_default()
    }

    fn origin(&self) -> &Mutex<Origin> {
        &self.origin
    }

    fn reload(self: Arc<Self>, assets: &Assets, pass: &mut ReloadPass) {
        if self.origin.lock().uses.iter().any(|used| pass.broken.contains(used)) {
            return;
        }
        let handle = Handle(self);
        if let Ok(Some((_, make))) = builtin::<T>(handle.0.true_path()) {
            return pass.changed.extend(handle.set(make(), State::Loaded));
        }
        let made = assets.find(handle.0.true_path()).and_then(|file| assets.run_loader(&file));
        match made {
            Ok((value, Dependencies { mut origin, used, .. })) => {
                if handle.is_placeholder() {
                    assets.register_repaired(&handle);
                } else if handle.0.origin.lock().retained.is_none() {
                    origin.retained = None;
                }
                let _old = mem::replace(&mut *handle.0.origin.lock(), origin);
                pass.changed.extend(handle.set(value, State::Loaded));
                pass.used.extend(used);
            }
            Err(Failure { error, files, cause, .. }) => {
                // The edit may name a file that has yet to be written.
                let mut origin = handle.0.origin.lock();
                for list in files {
                    if !origin.files.contains(&list) {
                        origin.files.push(list);
                    }
                }
                pass.broken.insert(handle.0.true_path().to_owned());
                pass.broken.extend(cause);
                let error = classify::<T>(*error);
                if let Some(reason) = &mut origin.error {
                    **reason = AssetError { placeholder: true, ..error.clone() };
                }
                pass.errors.insert(error);
            }
        }
    }

    fn after_reload(self: Arc<Self>, changed: &[usize]) -> bool {
        Handle(self).get().after_reload(changed)
    }
}

impl Assets {
    /// The files behind the live resources, as sorted absolute paths. These include dependencies,
    /// such as a model's .mtl or .bin, and missing files that would repair a placeholder.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut lists = Files::new();
        for slot in self.live() {
            lists.extend(slot.origin().lock().files.iter().cloned());
        }
        dedup(&mut lists);
        let files: BTreeSet<&PathBuf> = lists.iter().flat_map(|list| list.iter()).collect();
        files.into_iter().cloned().collect()
    }

    /// Loads again, on this thread, each live resource that depends on one of the `changed` files,
    /// and gives it its new value in place. That undoes a [`replace`](Self::replace).
    ///
    /// Paths are absolute or from the project's folder, in any case. Others are ignored.
    pub fn reload<P: AsRef<Path>>(&self, changed: impl IntoIterator<Item = P>) -> Reloaded {
        let _alone = self.0.reloading.lock();
        self.reload_each(&self.touched_by(changed))
    }

    /// Undoes every [`replace`](Self::replace) of a resource that has a path, by loading it again.
    pub fn revert(&self) -> Reloaded {
        let _alone = self.0.reloading.lock();
        let edited: Vec<_> = mem::take(&mut *self.0.pinned.lock()).into_values().collect();
        self.reload_each(&edited)
    }

    /// Whether a live resource depends on a file.
    pub fn is_in_use(&self, path: &str) -> bool {
        !self.touched_by([path]).is_empty()
    }

    /// The live resources of one type that have a path, sorted by path.
    pub fn loaded<T: Resource>(&self) -> Vec<Handle<T>> {
        let of_type = |entries: &TypeCache| entries.live().map(downcast).collect::<Vec<_>>();
        let mut handles = self.0.by_type.read().get(&TypeId::of::<T>()).map_or(Vec::new(), of_type);
        handles.sort_by(|a, b| (a.path(), identity(a)).cmp(&(b.path(), identity(b))));
        handles.dedup();
        handles
    }

    pub(super) fn reload_each(&self, affected: &[Arc<dyn AnySlot>]) -> Reloaded {
        if affected.is_empty() {
            return Reloaded::default();
        }
        self.0.warned.lock().clear();
        self.0.by_type.write().values_mut().for_each(|entries| entries.broken_models.clear());

        let mut pass = ReloadPass::default();
        for slot in affected {
            Arc::clone(slot).reload(self, &mut pass);
        }
        let reloaded = Vec::from_iter(pass.changed.iter().copied());
        let holders = self.live().into_iter().filter(|slot| slot.clone().after_reload(&reloaded));
        pass.changed.extend(holders.map(|slot| Arc::as_ptr(&slot).addr()));
        Reloaded { changed: Vec::from_iter(pass.changed), errors: Vec::from_iter(pass.errors) }
    }

    /// The resources that depend on the `changed` files, each after its own dependencies.
    fn touched_by<P: AsRef<Path>>(
        &self,
        changed: impl IntoIterator<Item = P>,
    ) -> Vec<Arc<dyn AnySlot>> {
        let key = |path: &Path| self.locator().key(path);
        let changed: FxHashSet<_> = changed.into_iter().map(|path| key(path.as_ref())).collect();
        let mut touched_lists = FxHashMap::default();
        let mut is_touched = |list: &Arc<[PathBuf]>| {
            let check = || list.iter().any(|file| changed.contains(&key(file)));
            *touched_lists.entry(list.as_ptr()).or_insert_with(check)
        };
        let live = self.live();
        let mut affected: Vec<Arc<dyn AnySlot>> = (live.iter())
            .filter(|slot| slot.origin().lock().files.iter().any(&mut is_touched))
            .cloned()
            .collect();
        affected
            .sort_by_cached_key(|slot| (slot.origin().lock().rank, slot.true_path().to_owned()));
        affected
    }

    /// Every live resource with a path, once.
    pub(super) fn live(&self) -> Vec<Arc<dyn AnySlot>> {
        let mut slots: Vec<_> = self.0.by_type.read().values().flat_map(TypeCache::live).collect();
        let address = |slot: &Arc<dyn AnySlot>| Arc::as_ptr(slot).addr();
        slots.sort_unstable_by_key(address);
        slots.dedup_by_key(|slot| address(slot));
        slots
    }

    /// Lets [`load`](Self::load) find a former placeholder that a reload has repaired.
    fn register_repaired<T: Resource>(&self, repaired: &Handle<T>) {
        let Ok(file) = self.locator().locate(repaired.0.true_path()) else { return };
        let slot = Arc::downgrade(&repaired.0);
        self.with_type_cache::<T, _>(|entries| {
            let is_gone = |other: &Weak<dyn AnySlot>| other.strong_count() == 0;
            if entries.loaded.get(&*file.path).is_none_or(is_gone) {
                entries.loaded.insert(file.path.into(), slot);
            }
        });
    }
}

impl TypeCache {
    fn live(&self) -> impl Iterator<Item = Arc<dyn AnySlot>> {
        self.loaded.values().chain(self.placeholders.values()).filter_map(Weak::upgrade)
    }
}
