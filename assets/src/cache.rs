//! The resource cache of one project. Any thread may call it.
//!
//! It holds only weak references, apart from edited resources. No lock is held while a file is read
//! or decoded: threads that want the same file wait on that load alone.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::{Mutex, RwLock, RwLockWriteGuard};
use rustc_hash::FxHashMap;

use crate::locate::{Located, Locator};
use crate::resource::{Builtin, Source};
use crate::{AssetError, ErrorKind, Handle, Resource, identity, json, read_file};

/// A handle's slot, of whichever type.
type AnySlot = dyn Any + Send + Sync;

/// The outcome of a load, which all who asked while it ran will share.
type Flight = OnceLock<Result<Arc<AnySlot>, AssetError>>;

/// The resources of one project. Clones share one cache.
#[derive(Clone)]
pub struct Assets(Arc<Cache>);

/// What a cache holds and has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheStats {
    /// Resources with a path that are in memory, built-in ones included.
    pub live: usize,
    /// Files read so far, whether or not they proved sound.
    pub reads: u64,
}

struct Cache {
    locator: Locator,
    shelves: RwLock<Shelves>,
    /// Edited resources, by identity. Were one freed, the next load would undo the edit.
    pinned: Mutex<FxHashMap<usize, Arc<AnySlot>>>,
    /// A set, so that neither their order nor their number depends on which thread came first.
    warnings: Mutex<BTreeSet<AssetError>>,
    reads: AtomicU64,
}

type Shelves = FxHashMap<TypeId, Shelf>;

/// The resources of one type.
#[derive(Default)]
struct Shelf {
    /// By each spelling that has been asked for, so that asking again is one look-up.
    spellings: FxHashMap<Box<str>, Weak<AnySlot>>,
    /// By true path.
    loaded: FxHashMap<Box<str>, Weak<AnySlot>>,
    /// By true path, while they load.
    loading: FxHashMap<Box<str>, Arc<Flight>>,
}

impl Assets {
    /// An empty cache, whose paths start from `project_dir`.
    pub fn new(project_dir: impl Into<PathBuf>) -> Self {
        Self(Arc::new(Cache {
            locator: Locator::new(project_dir.into()),
            shelves: RwLock::default(),
            pinned: Mutex::default(),
            warnings: Mutex::default(),
            reads: AtomicU64::new(0),
        }))
    }

    /// The project's folder.
    pub fn dir(&self) -> &Path {
        self.0.locator.dir()
    }

    /// The resource at `path`, which is read on this thread unless it is in memory or on its way.
    ///
    /// Case and the direction of slashes do not matter, though a wrong case earns a warning. A
    /// failure is not remembered, so the next call tries again.
    pub fn load<T: Resource>(&self, path: &str) -> Result<Handle<T>, AssetError> {
        let slot: Arc<AnySlot> = match self.0.recall(TypeId::of::<T>(), path) {
            Some(slot) => slot,
            None => self.0.fetch::<T>(path).map_err(classify::<T>)?,
        };
        Ok(Handle(slot.downcast().expect("a shelf holds only its own type")))
    }

    /// Gives the resource a new value, which every holder of the handle sees.
    ///
    /// One that has a path then stays in memory as long as the cache does, so what a later load
    /// gives does not depend on when its handles were dropped. The file is not touched.
    ///
    /// Returns the identities that changed: its own, and for a texture those of the
    /// [`Maps`](crate::Maps) made from it.
    pub fn replace<T: Resource>(&self, handle: &Handle<T>, value: T) -> Vec<usize> {
        if handle.path().is_some() {
            self.0.pinned.lock().insert(identity(handle), handle.0.clone());
        }
        handle.edit(value)
    }

    /// The cache's figures. Counting takes time in proportion to the paths ever loaded.
    pub fn stats(&self) -> CacheStats {
        let live: usize = (self.0.shelves.read().values())
            .flat_map(|shelf: &Shelf| shelf.loaded.values())
            .filter(|slot: &&Weak<AnySlot>| slot.strong_count() > 0)
            .count();
        CacheStats { live, reads: self.0.reads.load(Ordering::Relaxed) }
    }

    /// The warnings since the last call, sorted and each once.
    pub fn take_warnings(&self) -> Vec<AssetError> {
        std::mem::take(&mut *self.0.warnings.lock()).into_iter().collect()
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Assets").field(&self.dir()).finish()
    }
}

impl Cache {
    /// The live resource that `spelling` has led to before.
    fn recall(&self, shelf: TypeId, spelling: &str) -> Option<Arc<AnySlot>> {
        self.shelves.read().get(&shelf)?.spellings.get(spelling)?.upgrade()
    }

    /// Finds out what `spelling` names, and loads that if need be.
    #[cold]
    fn fetch<T: Resource>(&self, spelling: &str) -> Result<Arc<AnySlot>, AssetError> {
        let (slot, warning): (Arc<AnySlot>, Option<AssetError>) = match builtin::<T>(spelling)? {
            Some((path, make)) => (self.load_once(path, || Ok(make()))?, None),
            None => {
                let file: Located = self.locator.locate(spelling)?;
                (self.load_once(&file.path, || self.read::<T>(&file))?, file.warning)
            }
        };
        let is_new: bool = self.with_shelf::<T, _>(|shelf: &mut Shelf| {
            shelf.spellings.insert(spelling.into(), Arc::downgrade(&slot)).is_none()
        });
        if is_new {
            self.warnings.lock().extend(warning);
        }
        Ok(slot)
    }

    /// The resource whose true path is `path`. Of the threads that ask at once, one runs `make`.
    fn load_once<T: Resource>(
        &self,
        path: &str,
        make: impl FnOnce() -> Result<T, AssetError>,
    ) -> Result<Arc<AnySlot>, AssetError> {
        let flight: Arc<Flight> = self.with_shelf::<T, _>(|shelf: &mut Shelf| {
            match shelf.loaded.get(path).and_then(Weak::upgrade) {
                Some(slot) => Arc::new(Flight::from(Ok(slot))),
                None => Arc::clone(shelf.loading.entry(path.into()).or_default()),
            }
        });
        let load = || {
            let outcome: Result<Arc<AnySlot>, AssetError> = make()
                .map(|value: T| Handle::with_path(Arc::new(value), Some(path)).0 as Arc<AnySlot>);
            // One step, so that a newcomer finds either the flight or the resource.
            self.with_shelf::<T, _>(|shelf: &mut Shelf| {
                shelf.loading.remove(path);
                if let Ok(slot) = &outcome {
                    shelf.loaded.insert(path.into(), Arc::downgrade(slot));
                }
            });
            outcome
        };
        flight.get_or_init(load).clone()
    }

    fn read<T: Resource>(&self, file: &Located) -> Result<T, AssetError> {
        let mut source: Source<'_> = Source {
            file: &file.path,
            bytes: read_file(&file.on_disk, &file.path)?,
            warnings: Vec::new(),
        };
        self.reads.fetch_add(1, Ordering::Relaxed);
        let outcome: Result<T, AssetError> = T::decode(&mut source);
        self.warnings.lock().extend(source.warnings);
        outcome
    }

    fn with_shelf<T: Resource, R>(&self, work: impl FnOnce(&mut Shelf) -> R) -> R {
        let mut shelves: RwLockWriteGuard<'_, Shelves> = self.shelves.write();
        work(shelves.entry(TypeId::of::<T>()).or_default())
    }
}

/// Loads `path` with no cache and no project, which only a built-in resource allows.
pub(crate) fn load_detached<T: Resource>(path: &str) -> Result<Handle<T>, AssetError> {
    let no_project = || {
        let message: &str = "a file cannot be loaded here, where no project is in scope";
        AssetError::new(ErrorKind::Missing, path, message)
    };
    let (path, make): Builtin<T> = builtin::<T>(path)
        .and_then(|found: Option<Builtin<T>>| found.ok_or_else(no_project))
        .map_err(classify::<T>)?;
    Ok(Handle::with_path(Arc::new(make()), Some(path)))
}

/// The built-in resource that `spelling` names, or `None` if it names a file.
fn builtin<T: Resource>(spelling: &str) -> Result<Option<Builtin<T>>, AssetError> {
    let wanted: String = spelling.trim().to_ascii_lowercase();
    let Some(name) = wanted.strip_prefix("builtin:") else {
        return Ok(None);
    };
    if let Some(&found) = T::BUILTINS.iter().find(|(path, _): &&Builtin<T>| *path == wanted) {
        return Ok(Some(found));
    }
    let names: Vec<&str> = (T::BUILTINS.iter())
        .map(|(path, _): &Builtin<T>| path.trim_start_matches("builtin:"))
        .collect();
    let message: String = json::unknown(&format!("built-in {}", T::NOUN), name, &names);
    Err(AssetError::new(ErrorKind::Missing, spelling, message))
}

fn classify<T: Resource>(error: AssetError) -> AssetError {
    AssetError { kind: T::ERROR_KIND.unwrap_or(error.kind), ..error }
}
