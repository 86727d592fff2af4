//! The resource cache of one project. Any thread may call it.
//!
//! It holds only weak references, apart from edited resources. No lock is held while a file is read
//! or decoded: threads that want the same file wait on that load alone.

mod flight;
mod placeholder;
mod reload;
mod watch;

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};

pub use placeholder::StandIns;
pub use reload::Reloaded;
pub(crate) use reload::{AnySlot, Origin};

pub(crate) use flight::is_within_load_of;
use flight::{Flight, Waits};
use reload::Files;
use watch::Stamps;

use crate::handle::State;
use crate::locate::{Located, Locator};
use crate::pack::{Form, PACK_FILE, Pack, unpack};
use crate::path::split_fragment;
use crate::resource::{Builtin, noun};
use crate::source::Trail;
use crate::{
    AssetError, ErrorKind, Handle, Mesh, Model, Resource, Source, identity, json, read_file,
};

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
    waits: Waits,
    /// Edited resources, by identity. Were one freed, the next load would undo the edit.
    pinned: Mutex<FxHashMap<usize, Arc<dyn AnySlot>>>,
    /// A set, so that neither their order nor their number depends on which thread came first.
    warnings: Mutex<BTreeSet<AssetError>>,
    /// All that have been given since the last reload.
    warned: Mutex<FxHashSet<AssetError>>,
    /// Held for the length of a reload.
    reloading: Mutex<()>,
    /// Set once the files are watched.
    stamps: OnceLock<Stamps>,
    reads: AtomicU64,
}

type Shelves = FxHashMap<TypeId, Shelf>;
type ByPath = FxHashMap<Box<str>, Weak<dyn AnySlot>>;
type Outcome = Result<Arc<dyn AnySlot>, Failure>;

/// The resources of one type.
#[derive(Default)]
struct Shelf {
    /// By each spelling that has been asked for, so that asking again is one look-up.
    spellings: ByPath,
    /// By true path.
    loaded: ByPath,
    /// By true path, while they load.
    loading: FxHashMap<Box<str>, Arc<Flight>>,
    /// By path and by each spelling. One stays here once a reload has mended it.
    placeholders: ByPath,
    /// The models that cannot be read, each with a placeholder for something inside it.
    broken_models: FxHashMap<String, (Weak<dyn AnySlot>, Failure)>,
}

/// A load that failed.
#[derive(Clone)]
pub(crate) struct Failure {
    pub error: Box<AssetError>,
    /// The path that the resource would have had.
    pub path: String,
    /// The files whose change could mend it.
    pub files: Files,
    /// The path of the resource that it needed, if that is what failed.
    cause: Option<String>,
}

impl Failure {
    fn new(error: AssetError, file: &Located) -> Self {
        let files = vec![Arc::from([file.on_disk.clone()])];
        Self { error: error.into(), path: file.path.clone(), files, cause: None }
    }
}

impl Assets {
    /// An empty cache, whose paths start from `project_dir`.
    pub fn new(project_dir: impl Into<PathBuf>) -> Self {
        Self::with_locator(Locator::new(project_dir.into()))
    }

    /// The cache of a project that may have been packed.
    ///
    /// If `project` is a pack, every file comes from that. If it is a folder with a [`PACK_FILE`],
    /// those do that the folder lacks.
    pub fn open(project: &Path) -> Result<Self, AssetError> {
        let is_pack = project.extension().is_some_and(|it| it == "pack") && !project.is_dir();
        let (dir, pack) = match project.parent().filter(|_| is_pack) {
            Some(dir) => {
                (if dir.as_os_str().is_empty() { Path::new(".") } else { dir }, project.into())
            }
            None => (project, project.join(PACK_FILE)),
        };
        let mut locator = Locator::new(dir.into());
        locator.pack =
            (is_pack || pack.exists()).then(|| Pack::open(&pack).map(Arc::new)).transpose()?;
        locator.uses_disk = !is_pack;
        Ok(Self::with_locator(locator))
    }

    fn with_locator(locator: Locator) -> Self {
        Self(Arc::new(Cache {
            locator,
            shelves: RwLock::default(),
            waits: Waits::default(),
            pinned: Mutex::default(),
            warnings: Mutex::default(),
            warned: Mutex::default(),
            reloading: Mutex::default(),
            stamps: OnceLock::new(),
            reads: AtomicU64::new(0),
        }))
    }

    /// The project's folder.
    pub fn dir(&self) -> &Path {
        self.0.locator.dir()
    }

    /// The one spelling of a path, as [`Handle::path`] gives it. The file need not exist.
    pub fn true_path(&self, path: &str) -> String {
        self.locator().locate(path).unwrap_or_else(|_| self.locator().guess(path)).path
    }

    /// The true paths of the files in its pack, sorted.
    pub fn packed_files(&self) -> Vec<&str> {
        self.locator().pack.as_deref().map(Pack::files).unwrap_or_default()
    }

    /// Whether the file at `path` would come from the pack.
    pub fn is_packed(&self, path: &str) -> bool {
        self.locator().locate(path).is_ok_and(|file| file.pack.is_some())
    }

    /// Reads the file at `path`, and keeps nothing.
    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        self.read(&self.locator().locate(path)?)
    }

    /// Makes `bytes` the contents of the file at `path` for later loads, whatever is on disk.
    pub fn mount(&self, path: &str, bytes: impl Into<Arc<[u8]>>) {
        self.0.locator.mount(path, bytes.into());
    }

    /// The resource at `path`, which is read on this thread unless it is in memory or on its way.
    ///
    /// Case and the direction of slashes do not matter, though a wrong case earns a warning. A
    /// failure is not remembered, so the next call tries again. The resource itself is never a
    /// placeholder, but the meshes, materials and textures that it names may be.
    pub fn load<T: Resource>(&self, path: &str) -> Result<Handle<T>, AssetError> {
        self.attempt(path).map_err(flight::pass_up)
    }

    /// Gives the resource a new value, which every holder of the handle sees.
    ///
    /// One that has a path then stays in memory as long as the cache does, so what a later load
    /// gives does not depend on when its handles were dropped. The file is not touched.
    ///
    /// Returns the sorted identities that changed: its own, and for a texture those of the
    /// [`Maps`](crate::Maps) made from it.
    pub fn replace<T: Resource>(&self, handle: &Handle<T>, value: T) -> Vec<usize> {
        if handle.path().is_some() {
            self.0.pinned.lock().insert(identity(handle), handle.0.clone());
        }
        let mut changed = handle.set(value, State::Edited);
        changed.sort_unstable();
        changed
    }

    /// The cache's figures. Counting takes time in proportion to the paths ever loaded.
    pub fn stats(&self) -> CacheStats {
        let live = (self.0.shelves.read().values())
            .flat_map(|shelf| shelf.loaded.values())
            .filter(|slot| slot.strong_count() > 0)
            .count();
        CacheStats { live, reads: self.0.reads.load(Ordering::Relaxed) }
    }

    /// The warnings since the last call, sorted. Each is given once, until a reload.
    pub fn take_warnings(&self) -> Vec<AssetError> {
        std::mem::take(&mut *self.0.warnings.lock()).into_iter().collect()
    }

    /// Adds a warning unless it has been given. `named_by` is the file that led to it.
    pub(crate) fn warn_once(&self, mut warning: AssetError, named_by: Option<String>) {
        if self.0.warned.lock().insert(warning.clone()) {
            warning.message.extend(named_by.map(|file| format!(" (named by {file})")));
            self.0.warnings.lock().insert(warning);
        }
    }

    pub(crate) fn locator(&self) -> &Locator {
        &self.0.locator
    }

    pub(crate) fn read(&self, file: &Located) -> Result<Vec<u8>, AssetError> {
        if let Some(stamps) = self.0.stamps.get() {
            stamps.note(&file.on_disk);
        }
        let bytes = match (&file.mounted, &file.pack) {
            (Some(bytes), _) => bytes.to_vec(),
            (_, Some(pack)) => {
                pack.read(&file.path, Form::Bytes).ok_or_else(|| pack.lacks(&file.path))??
            }
            _ => read_file(&file.on_disk, &file.path)?,
        };
        self.0.reads.fetch_add(1, Ordering::Relaxed);
        Ok(bytes)
    }

    /// [`load`](Self::load), with all that is known of a failure.
    pub(crate) fn attempt<T: Resource>(&self, path: &str) -> Result<Handle<T>, Failure> {
        match self.recall(|shelf| shelf.spellings.get(path)) {
            Some(handle) => Ok(handle),
            None => self.fetch::<T>(path).map(typed).map_err(|failure| Failure {
                error: classify::<T>(*failure.error).into(),
                ..failure
            }),
        }
    }

    /// The live resource that `find` picks from the type's shelf.
    fn recall<T: Resource>(
        &self,
        find: impl FnOnce(&Shelf) -> Option<&Weak<dyn AnySlot>>,
    ) -> Option<Handle<T>> {
        find(self.0.shelves.read().get(&TypeId::of::<T>())?)?.upgrade().map(typed)
    }

    /// Finds out what `spelling` names, and loads that if need be.
    #[cold]
    fn fetch<T: Resource>(&self, spelling: &str) -> Outcome {
        let no_file = |error: AssetError| Failure {
            error: error.into(),
            path: spelling.to_owned(),
            files: Files::new(),
            cause: None,
        };
        let slot = match builtin::<T>(spelling).map_err(no_file)? {
            Some((path, make)) => self.load_once(path, || Ok((make(), Origin::default())))?,
            None => {
                let file = self.find(spelling)?;
                let slot = self.load_once(&file.path, || {
                    let (value, trail): (T, Trail) = self.make(&file)?;
                    Ok((value, trail.origin))
                })?;
                file.warning.into_iter().for_each(|hint| self.warn_once(hint, None));
                slot
            }
        };
        self.with_shelf::<T, _>(|shelf| {
            shelf.spellings.insert(spelling.into(), Arc::downgrade(&slot))
        });
        Ok(slot)
    }

    fn find(&self, spelling: &str) -> Result<Located, Failure> {
        let locator = self.locator();
        locator.locate(spelling).map_err(|error| Failure::new(error, &locator.guess(spelling)))
    }

    /// The resource whose true path is `path`. Of the threads that ask at once, one runs `make`.
    fn load_once<T: Resource>(
        &self,
        path: &str,
        make: impl FnOnce() -> Result<(T, Origin), Failure>,
    ) -> Outcome {
        let mut is_mine = false;
        let flight =
            self.with_shelf::<T, _>(|shelf| match shelf.loaded.get(path).and_then(Weak::upgrade) {
                Some(slot) => Arc::new(Flight::landed(slot)),
                None => Arc::clone(shelf.loading.entry(path.into()).or_insert_with(|| {
                    is_mine = true;
                    Arc::new(Flight::start())
                })),
            });
        if !is_mine {
            return self.0.waits.wait(&flight).unwrap_or_else(|| {
                Err(Failure::new(flight::cycle(path), &self.locator().guess(path)))
            });
        }
        let outcome = make().map(|(value, origin)| {
            Handle::loaded(value, path, State::Faithful, origin).0 as Arc<dyn AnySlot>
        });
        // One step, so that a newcomer finds either the flight or the resource.
        self.with_shelf::<T, _>(|shelf| {
            shelf.loading.remove(path);
            if let Ok(slot) = &outcome {
                shelf.loaded.insert(path.into(), Arc::downgrade(slot));
            }
        });
        flight.land(outcome.clone());
        outcome
    }

    /// Runs the type's loader on `file`.
    fn make<T: Resource>(&self, file: &Located) -> Result<(T, Trail), Failure> {
        flight::enter(&file.path).map_err(|error| Failure::new(error, file))?;
        let mut source = Source::new(self, file);
        let load = || unpack(&source).unwrap_or_else(|| T::load(&mut source));
        let load = AssertUnwindSafe(|| self.scope_with_placeholders(load));
        let outcome =
            panic::catch_unwind(load).unwrap_or_else(|panic| Err(source.error(panicked(&*panic))));

        let mut trail = source.trail;
        trail.origin.files.extend(flight::leave());
        trail.origin.files.push(std::mem::take(&mut trail.files).into());
        reload::dedup(&mut trail.origin.files);
        match outcome {
            Ok(value) => Ok((value, trail)),
            Err(mut error) => {
                if error.file.is_empty() {
                    error.file = split_fragment(&file.path).0.to_owned();
                }
                let path = file.path.clone();
                Err(Failure {
                    error: error.into(),
                    path,
                    files: trail.origin.files,
                    cause: trail.failed,
                })
            }
        }
    }

    fn with_shelf<T: Resource, R>(&self, work: impl FnOnce(&mut Shelf) -> R) -> R {
        let mut shelves = self.0.shelves.write();
        work(shelves.entry(TypeId::of::<T>()).or_default())
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Assets").field(&self.dir()).finish()
    }
}

fn typed<T: Resource>(slot: Arc<dyn AnySlot>) -> Handle<T> {
    let any: Arc<dyn Any + Send + Sync> = slot;
    Handle(any.downcast().expect("a shelf holds only its own type"))
}

fn panicked(panic: &(dyn Any + Send)) -> String {
    let formatted = panic.downcast_ref().map(String::as_str);
    let words = formatted.or(panic.downcast_ref().copied());
    format!("its loader panicked: {}", words.unwrap_or("no reason was given"))
}

/// Loads `path` with no cache and no project, which only a built-in resource allows.
pub(crate) fn load_detached<T: Resource>(path: &str) -> Result<Handle<T>, AssetError> {
    let no_project = || {
        let message = "a file cannot be loaded here, where no project is in scope";
        AssetError::new(ErrorKind::Missing, path, message)
    };
    let (path, make) =
        builtin::<T>(path).and_then(|found| found.ok_or_else(no_project)).map_err(classify::<T>)?;
    Ok(Handle::loaded(make(), path, State::Faithful, Origin::default()))
}

/// The built-in resource that `spelling` names, or `None` if it names a file.
fn builtin<T: Resource>(spelling: &str) -> Result<Option<Builtin<T>>, AssetError> {
    let wanted = spelling.trim().to_ascii_lowercase();
    let Some(name) = wanted.strip_prefix("builtin:") else {
        return Ok(None);
    };
    if let Some(&found) = T::BUILTINS.iter().find(|(path, _)| *path == wanted) {
        return Ok(Some(found));
    }
    let names: Vec<&str> =
        (T::BUILTINS.iter()).map(|(path, _)| path.trim_start_matches("builtin:")).collect();
    let message = json::unknown(&format!("built-in {}", noun::<T>()), name, &names);
    Err(AssetError::new(ErrorKind::Missing, spelling, message))
}

/// Every failure to load a mesh or a model is of one kind.
fn classify<T: Resource>(error: AssetError) -> AssetError {
    let is_mesh = [TypeId::of::<Mesh>(), TypeId::of::<Model>()].contains(&TypeId::of::<T>());
    AssetError { kind: if is_mesh { ErrorKind::Mesh } else { error.kind }, ..error }
}
