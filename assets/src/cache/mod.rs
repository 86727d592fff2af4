//! The resource cache of one project, with its handles. Any thread may call it.
//!
//! The cache holds only weak references, except to edited resources. No lock is held while a file
//! is read or decoded: threads that want the same file wait on that load alone.
//!
//! The files of this folder depend on each other, because loading is recursive: [`Assets`] runs a
//! [`Resource`]'s loader, whose [`Source`] loads its dependencies through [`Assets`], as does a
//! [`Handle`] that it deserialises. The cycle ends here: nothing in it names a resource type.

mod edits;
mod embed;
mod handle;
mod loans;
mod pending;
mod placeholder;
mod reference;
mod reload;
mod resource;
mod revision;
mod source;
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

pub use edits::{PendingEdit, WrittenEdit};
pub(crate) use embed::is_embedding;
pub use embed::{Embedded, SHARED_PREFIX, Shared};
pub(crate) use handle::{Derived, Slot, State};
pub use handle::{Handle, identity, is_sole};
pub use loans::Loans;
pub(crate) use pending::is_within_load_of;
pub use placeholder::StandIns;
pub use reload::Reloaded;
pub use resource::{Builtin, Resource};
pub use revision::Revision;
pub use source::Source;

use crate::path::split_fragment;
use crate::vfs::{EntryKind, Located, Locator, PACK_FILE, Pack, project_files};
use crate::{AssetError, ErrorKind, json, read_file};
use pending::{PendingLoad, Waits};
use reload::{AnySlot, Files, Origin};
use resource::noun;
use source::Dependencies;
use watch::FileStamps;

/// The resources of one project. Clones share one cache.
#[derive(Clone)]
pub struct Assets(Arc<Cache>);

/// The counters of a cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheStats {
    /// Resources with a path that are in memory, built-in ones included.
    pub live: usize,
    /// Files read so far, valid or not.
    pub reads: u64,
}

#[derive(Default)]
struct Cache {
    locator: Locator,
    by_type: RwLock<FxHashMap<TypeId, TypeCache>>,
    waits: Waits,
    /// Edited resources, by identity. Were one freed, the next load would undo the edit.
    pinned: Mutex<FxHashMap<usize, Arc<dyn AnySlot>>>,
    revisions: revision::Revisions,
    /// The warnings not yet taken. A set, so that thread timing affects neither order nor number.
    warnings: Mutex<BTreeSet<AssetError>>,
    /// Every warning given since the last reload.
    warned: Mutex<FxHashSet<AssetError>>,
    /// Held for the duration of a reload.
    reloading: Mutex<()>,
    /// Set once the files are watched.
    stamps: OnceLock<FileStamps>,
    reads: AtomicU64,
}

type ByPath = FxHashMap<Box<str>, Weak<dyn AnySlot>>;
type Outcome = Result<Arc<dyn AnySlot>, Failure>;

/// The resources of one type.
#[derive(Default)]
struct TypeCache {
    /// By each spelling that has been requested, so that a repeated request is one lookup.
    spellings: ByPath,
    /// By canonical path.
    loaded: ByPath,
    /// The loads in progress, by canonical path.
    loading: FxHashMap<Box<str>, Arc<PendingLoad>>,
    /// By canonical path and by each spelling. An entry stays after a reload has repaired it.
    placeholders: ByPath,
    /// The models that failed to parse. An entry holds while its sub-resource's placeholder lives.
    broken_models: FxHashMap<String, (Weak<dyn AnySlot>, Failure)>,
}

/// A load that failed.
#[derive(Clone)]
pub(crate) struct Failure {
    pub error: Box<AssetError>,
    /// The path that the resource would have had.
    pub path: String,
    /// The files whose change could make the load succeed.
    pub files: Files,
    /// The path of the dependency that failed, if the load failed because of one.
    cause: Option<String>,
}

impl Failure {
    fn new(error: AssetError, file: &Located) -> Self {
        Self {
            files: vec![Arc::from([file.on_disk.clone()])],
            ..Self::without_files(error, &file.path)
        }
    }

    fn without_files(error: AssetError, path: &str) -> Self {
        Self { error: error.into(), path: path.to_owned(), files: Files::new(), cause: None }
    }
}

impl Assets {
    /// An empty cache, whose paths start from `project_dir`.
    pub fn new(project_dir: impl Into<PathBuf>) -> Self {
        Self::with_locator(Locator::new(project_dir.into()))
    }

    /// The cache of a project that may have been packed.
    ///
    /// If `project` is a pack, every file comes from the pack. If it is a folder with a
    /// [`PACK_FILE`], the pack supplies the files that the folder lacks.
    pub fn open(project: &Path) -> Result<Self, AssetError> {
        let is_pack = project.extension().is_some_and(|it| it == "pack") && !project.is_dir();
        let (dir, pack) = match project.parent().filter(|_| is_pack) {
            Some(dir) if dir.as_os_str().is_empty() => (Path::new("."), project.into()),
            Some(dir) => (dir, project.into()),
            None => (project, project.join(PACK_FILE)),
        };
        let mut locator = Locator::new(dir.into());
        locator.pack =
            (is_pack || pack.exists()).then(|| Pack::open(&pack).map(Arc::new)).transpose()?;
        locator.uses_disk = !is_pack;
        Ok(Self::with_locator(locator))
    }

    fn with_locator(locator: Locator) -> Self {
        Self(Arc::new(Cache { locator, ..Cache::default() }))
    }

    /// The project's folder.
    pub fn dir(&self) -> &Path {
        &self.0.locator.dir
    }

    /// The canonical spelling of a path, as [`Handle::path`] gives it. The file need not exist.
    pub fn true_path(&self, path: &str) -> String {
        self.locator().locate(path).unwrap_or_else(|_| self.locator().guess(path)).path
    }

    /// The canonical paths of the files in the project's pack, sorted.
    pub fn packed_files(&self) -> Vec<&str> {
        self.locator().pack.as_deref().map(Pack::files).unwrap_or_default()
    }

    /// The canonical paths of the project's files, in its folder and in its pack, and of the files
    /// outside it that have been loaded so far. Each call lists every folder again.
    pub fn available_files(&self) -> Result<BTreeSet<String>, AssetError> {
        let mut files = self.locator().found();
        files.extend(self.packed_files().into_iter().map(String::from));
        if self.locator().uses_disk {
            files.extend(project_files(self.dir(), &[])?);
        }
        Ok(files)
    }

    /// Whether the file at `path` would come from the pack.
    pub fn is_packed(&self, path: &str) -> bool {
        self.locator().locate(path).is_ok_and(|file| file.pack.is_some())
    }

    /// Reads the file at `path`, without caching it.
    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        self.read(&self.locator().locate(path)?)
    }

    /// Makes `bytes` the contents of the file at `path` for later loads, whatever is on disk.
    pub fn mount(&self, path: &str, bytes: impl Into<Arc<[u8]>>) {
        self.0.locator.mount(path, bytes.into());
    }

    /// The resource at `path`. It is read on this thread, unless it is cached or already loading.
    ///
    /// Case and the direction of slashes do not matter, though a wrong case earns a warning. A
    /// failure is not remembered, so the next call tries again. The resource itself is never a
    /// placeholder, but the meshes, materials and textures that it names may be.
    pub fn load<T: Resource>(&self, path: &str) -> Result<Handle<T>, AssetError> {
        self.try_load(path).map_err(pending::propagate)
    }

    /// Gives the resource a new value, which every holder of the handle sees.
    ///
    /// A resource with a path then stays in memory as long as the cache does, so the result of a
    /// later load does not depend on when handles were dropped. The file is not touched.
    ///
    /// Returns the sorted identities that changed: the resource's own, and for a texture those of
    /// the [`Maps`](crate::Maps) derived from it.
    pub fn replace<T: Resource>(&self, handle: &Handle<T>, value: T) -> Vec<usize> {
        self.replace_shared(handle, Arc::new(value))
    }

    fn replace_shared<T: Resource>(&self, handle: &Handle<T>, value: Arc<T>) -> Vec<usize> {
        if handle.path().is_some() {
            self.0.pinned.lock().insert(identity(handle), handle.0.clone());
        }
        self.0.revisions.keep(handle);
        let mut changed = handle.set_shared(value, State::Edited);
        changed.sort_unstable();
        changed
    }

    /// The cache's counters. Counting takes time in proportion to the paths ever loaded.
    pub fn stats(&self) -> CacheStats {
        let live = (self.0.by_type.read().values())
            .flat_map(|entries| entries.loaded.values())
            .filter(|slot| slot.strong_count() > 0)
            .count();
        CacheStats { live, reads: self.0.reads.load(Ordering::Relaxed) }
    }

    /// The warnings since the last call, sorted. Each is given once, until a reload.
    pub fn take_warnings(&self) -> Vec<AssetError> {
        std::mem::take(&mut *self.0.warnings.lock()).into_iter().collect()
    }

    /// Adds a warning unless it was given before. `named_by` is the file that names the bad path.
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
            (_, Some(pack)) => pack
                .read(&file.path, EntryKind::Bytes)
                .ok_or_else(|| pack.missing_entry(&file.path))??,
            _ => read_file(&file.on_disk, &file.path)?,
        };
        self.0.reads.fetch_add(1, Ordering::Relaxed);
        Ok(bytes)
    }

    /// As [`load`](Self::load), with the details of a failure.
    pub(crate) fn try_load<T: Resource>(&self, path: &str) -> Result<Handle<T>, Failure> {
        match self.lookup(|entries| entries.spellings.get(path)) {
            Some(handle) => Ok(handle),
            None => self.fetch::<T>(path).map(downcast).map_err(|failure| Failure {
                error: classify::<T>(*failure.error).into(),
                ..failure
            }),
        }
    }

    /// The live resource that `find` picks from the entries of type `T`.
    fn lookup<T: Resource>(
        &self,
        find: impl FnOnce(&TypeCache) -> Option<&Weak<dyn AnySlot>>,
    ) -> Option<Handle<T>> {
        find(self.0.by_type.read().get(&TypeId::of::<T>())?)?.upgrade().map(downcast)
    }

    /// Resolves `spelling`, and loads its resource unless that is already in memory.
    #[cold]
    fn fetch<T: Resource>(&self, spelling: &str) -> Outcome {
        let no_file = |error| Failure::without_files(error, spelling);
        let slot = match builtin::<T>(spelling).map_err(no_file)? {
            Some((path, make)) => self.load_once(path, || Ok((make(), Origin::default())))?,
            None => {
                let file = self.find(spelling)?;
                let slot = self.load_once(&file.path, || {
                    let (value, dependencies) = self.run_loader::<T>(&file)?;
                    Ok((value, dependencies.origin))
                })?;
                file.warning.into_iter().for_each(|hint| self.warn_once(hint, None));
                slot
            }
        };
        self.with_type_cache::<T, _>(|entries| {
            entries.spellings.insert(spelling.into(), Arc::downgrade(&slot))
        });
        Ok(slot)
    }

    fn find(&self, spelling: &str) -> Result<Located, Failure> {
        let locator = self.locator();
        locator.locate(spelling).map_err(|error| Failure::new(error, &locator.guess(spelling)))
    }

    /// The resource with this canonical `path`. Of the threads that ask at once, one runs `make`.
    fn load_once<T: Resource>(
        &self,
        path: &str,
        make: impl FnOnce() -> Result<(T, Origin), Failure>,
    ) -> Outcome {
        let mut is_owner = false;
        let pending = self.with_type_cache::<T, _>(|entries| {
            match entries.loaded.get(path).and_then(Weak::upgrade) {
                Some(slot) => Arc::new(PendingLoad::finished(slot)),
                None => Arc::clone(entries.loading.entry(path.into()).or_insert_with(|| {
                    is_owner = true;
                    Arc::new(PendingLoad::start())
                })),
            }
        });
        if !is_owner {
            return self.0.waits.wait(&pending).unwrap_or_else(|| {
                Err(Failure::new(pending::cycle(path), &self.locator().guess(path)))
            });
        }
        let outcome = make().map(|(value, origin)| {
            Handle::loaded(value, path, State::Loaded, origin).0 as Arc<dyn AnySlot>
        });
        // Under one lock, so that another thread finds either the pending load or the resource.
        self.with_type_cache::<T, _>(|entries| {
            entries.loading.remove(path);
            if let Ok(slot) = &outcome {
                entries.loaded.insert(path.into(), Arc::downgrade(slot));
            }
        });
        pending.finish(outcome.clone());
        outcome
    }

    /// Runs the type's loader on `file`.
    fn run_loader<T: Resource>(&self, file: &Located) -> Result<(T, Dependencies), Failure> {
        pending::enter(&file.path).map_err(|error| Failure::new(error, file))?;
        let mut source = Source::new(self, file);
        let load = AssertUnwindSafe(|| self.scope_with_placeholders(|| T::load(&mut source)));
        let outcome = panic::catch_unwind(load)
            .unwrap_or_else(|panic| Err(source.error(panic_message(&*panic))));

        let mut dependencies = source.dependencies;
        dependencies.origin.files.extend(pending::leave());
        dependencies.origin.files.push(std::mem::take(&mut dependencies.files).into());
        reload::dedup(&mut dependencies.origin.files);
        match outcome {
            Ok(value) => Ok((value, dependencies)),
            Err(mut error) => {
                if error.file.is_empty() {
                    error.file = split_fragment(&file.path).0.to_owned();
                }
                let (files, cause) = (dependencies.origin.files, dependencies.failed);
                Err(Failure { files, cause, ..Failure::without_files(error, &file.path) })
            }
        }
    }

    fn with_type_cache<T: Resource, R>(&self, work: impl FnOnce(&mut TypeCache) -> R) -> R {
        let mut by_type = self.0.by_type.write();
        work(by_type.entry(TypeId::of::<T>()).or_default())
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Assets").field(&self.dir()).finish()
    }
}

fn downcast<T: Resource>(slot: Arc<dyn AnySlot>) -> Handle<T> {
    let any: Arc<dyn Any + Send + Sync> = slot;
    Handle(any.downcast().expect("a type cache holds only its own type"))
}

fn panic_message(panic: &(dyn Any + Send)) -> String {
    let formatted = panic.downcast_ref().map(String::as_str);
    let words = formatted.or(panic.downcast_ref().copied());
    format!("its loader panicked: {}", words.unwrap_or("no reason was given"))
}

/// Loads `path` without a cache or a project. Only built-in resources can be loaded so.
pub(crate) fn load_detached<T: Resource>(path: &str) -> Result<Handle<T>, AssetError> {
    let no_project = || {
        let message = "a file cannot be loaded here, where no project is in scope";
        AssetError::new(ErrorKind::Missing, path, message)
    };
    let (path, make) =
        builtin::<T>(path).and_then(|found| found.ok_or_else(no_project)).map_err(classify::<T>)?;
    Ok(Handle::loaded(make(), path, State::Loaded, Origin::default()))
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

/// Applies the type's [`Resource::ERROR_KIND`] to `error`.
fn classify<T: Resource>(error: AssetError) -> AssetError {
    AssetError { kind: T::ERROR_KIND.unwrap_or(error.kind), ..error }
}
