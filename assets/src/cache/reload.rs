//! Hot reload: which files lie behind the live resources, and loading again what a change touches.
//!
//! Handles stay as they are and only their values change, so a resource that holds a handle needs
//! no reload when that handle's file changes. One that was made from another's value does.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assets, Failure, Shelf, builtin, classify, typed};
use crate::handle::{Slot, State};
use crate::source::Trail;
use crate::{AssetError, Handle, Material, Resource, Shape, identity};

/// Lists of files. A model's list is shared by everything inside it.
pub(crate) type Files = Vec<Arc<[PathBuf]>>;

/// What a resource was made from.
#[derive(Default)]
pub(crate) struct Origin {
    /// The files that were read or looked for, by its loader or by those of `uses`.
    pub files: Files,
    /// The paths of the resources whose values went into it.
    pub uses: Vec<String>,
    /// Above the rank of each of those.
    pub rank: u32,
    /// One of them that stays in memory as long as this does.
    pub kept: Option<Arc<dyn AnySlot>>,
    /// Why a placeholder stands in for it.
    pub error: Option<Box<AssetError>>,
}

impl Origin {
    /// Notes that the value of `other` went into this resource.
    pub fn inherit(&mut self, other: &dyn AnySlot) {
        let theirs = other.origin().lock();
        self.files.extend(theirs.files.iter().cloned());
        self.uses.push(other.true_path().to_owned());
        self.rank = self.rank.max(theirs.rank.saturating_add(1));
    }
}

/// Leaves each list in once.
pub(super) fn dedup(files: &mut Files) {
    files.sort_unstable_by_key(|list| list.as_ptr());
    files.dedup_by_key(|list| list.as_ptr());
}

/// A handle's slot, of whichever type.
pub(crate) trait AnySlot: Any + Send + Sync {
    fn true_path(&self) -> &str;
    fn origin(&self) -> &Mutex<Origin>;
    fn reload(self: Arc<Self>, assets: &Assets, pass: &mut Pass);
}

/// What a reload did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reloaded {
    /// The [`identity`] of each resource that has a new value, of the [`Maps`](crate::Maps) made
    /// from such textures, and of the cached materials and shapes that hold any of these. Sorted.
    pub changed: Vec<usize>,
    /// One error for each broken file. What came from it keeps its last value.
    pub errors: Vec<AssetError>,
}

/// A reload under way.
#[derive(Default)]
pub(crate) struct Pass {
    changed: BTreeSet<usize>,
    errors: BTreeSet<AssetError>,
    /// The paths that failed. What was made from them is left alone.
    broken: FxHashSet<String>,
    /// Held, so that a model is parsed once for all that is inside it.
    used: Vec<Arc<dyn AnySlot>>,
}

impl<T: Resource> AnySlot for Slot<T> {
    fn true_path(&self) -> &str {
        self.path.as_deref().unwrap_or_default()
    }

    fn origin(&self) -> &Mutex<Origin> {
        &self.origin
    }

    fn reload(self: Arc<Self>, assets: &Assets, pass: &mut Pass) {
        if self.origin.lock().uses.iter().any(|used| pass.broken.contains(used)) {
            return;
        }
        let handle = Handle(self);
        if let Ok(Some((_, make))) = builtin::<T>(handle.0.true_path()) {
            return pass.changed.extend(handle.set(make(), State::Faithful));
        }
        let made = assets.find(handle.0.true_path()).and_then(|file| assets.make(&file));
        match made {
            Ok((value, Trail { mut origin, used, .. })) => {
                if handle.is_placeholder() {
                    assets.shelve(&handle);
                } else if handle.0.origin.lock().kept.is_none() {
                    origin.kept = None;
                }
                let _old = mem::replace(&mut *handle.0.origin.lock(), origin);
                pass.changed.extend(handle.set(value, State::Faithful));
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
}

impl Assets {
    /// The files behind the live resources, as sorted absolute paths. It includes what they depend
    /// on, such as a model's .mtl or .bin, and missing files that would mend a placeholder.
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
        let edited: Vec<Arc<dyn AnySlot>> =
            mem::take(&mut *self.0.pinned.lock()).into_values().collect();
        self.reload_each(&edited)
    }

    /// Whether a live resource depends on a file.
    pub fn is_in_use(&self, path: &str) -> bool {
        !self.touched_by([path]).is_empty()
    }

    /// The live resources of one type that have a path, sorted by that.
    pub fn loaded<T: Resource>(&self) -> Vec<Handle<T>> {
        let slots: Vec<Arc<dyn AnySlot>> = (self.0.shelves.read().get(&TypeId::of::<T>()))
            .map(|shelf| shelf.live().collect())
            .unwrap_or_default();
        let mut handles: Vec<Handle<T>> = slots.into_iter().map(typed).collect();
        handles.sort_by(|a, b| (a.path(), identity(a)).cmp(&(b.path(), identity(b))));
        handles.dedup();
        handles
    }

    fn reload_each(&self, due: &[Arc<dyn AnySlot>]) -> Reloaded {
        if due.is_empty() {
            return Reloaded::default();
        }
        self.0.warned.lock().clear();
        self.0.shelves.write().values_mut().for_each(|shelf| shelf.broken_models.clear());

        let mut pass = Pass::default();
        for slot in due {
            Arc::clone(slot).reload(self, &mut pass);
        }
        for material in self.add_holders(&mut pass.changed, Material::uses) {
            // The mipmaps of a new texture are made here, and not by whoever draws it first.
            material.get().maps();
        }
        self.add_holders(&mut pass.changed, Shape::uses);
        Reloaded {
            changed: pass.changed.into_iter().collect(),
            errors: pass.errors.into_iter().collect(),
        }
    }

    /// The resources that depend on `changed`, each after those that it is made from.
    fn touched_by<P: AsRef<Path>>(
        &self,
        changed: impl IntoIterator<Item = P>,
    ) -> Vec<Arc<dyn AnySlot>> {
        let key = |path: &Path| self.locator().key(path);
        let changed: FxHashSet<String> =
            changed.into_iter().map(|path| key(path.as_ref())).collect();
        let mut verdicts = FxHashMap::default();
        let mut is_touched = |list: &Arc<[PathBuf]>| {
            let judge = || list.iter().any(|file| changed.contains(&key(file)));
            *verdicts.entry(list.as_ptr()).or_insert_with(judge)
        };
        let live = self.live();
        let mut due: Vec<Arc<dyn AnySlot>> = (live.iter())
            .filter(|slot| slot.origin().lock().files.iter().any(&mut is_touched))
            .cloned()
            .collect();
        due.sort_by_cached_key(|slot| (slot.origin().lock().rank, slot.true_path().to_owned()));
        due
    }

    /// Every live resource with a path, once.
    fn live(&self) -> Vec<Arc<dyn AnySlot>> {
        let mut slots: Vec<Arc<dyn AnySlot>> =
            self.0.shelves.read().values().flat_map(Shelf::live).collect();
        let address = |slot: &Arc<dyn AnySlot>| Arc::as_ptr(slot).addr();
        slots.sort_unstable_by_key(address);
        slots.dedup_by_key(|slot| address(slot));
        slots
    }

    /// Lets a direct load find a placeholder that has been mended.
    fn shelve<T: Resource>(&self, mended: &Handle<T>) {
        let Ok(file) = self.locator().locate(mended.0.true_path()) else { return };
        let slot = Arc::downgrade(&mended.0);
        self.with_shelf::<T, _>(|shelf| {
            let is_gone = |other: &Weak<dyn AnySlot>| other.strong_count() == 0;
            if shelf.loaded.get(&*file.path).is_none_or(is_gone) {
                shelf.loaded.insert(file.path.into(), slot);
            }
        });
    }

    /// Adds the cached `T`s that hold something in `changed`, and returns them.
    fn add_holders<T: Resource>(
        &self,
        changed: &mut BTreeSet<usize>,
        uses: fn(&T) -> Vec<usize>,
    ) -> Vec<Handle<T>> {
        let is_holder =
            |holder: &Handle<T>| uses(&holder.get()).iter().any(|held| changed.contains(held));
        let holders: Vec<Handle<T>> = self.loaded().into_iter().filter(is_holder).collect();
        changed.extend(holders.iter().map(identity));
        holders
    }
}

impl Shelf {
    fn live(&self) -> impl Iterator<Item = Arc<dyn AnySlot>> {
        self.loaded.values().chain(self.placeholders.values()).filter_map(Weak::upgrade)
    }
}
