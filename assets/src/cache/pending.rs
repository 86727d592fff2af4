//! The loads in progress: which thread runs each, which threads wait, and how loads nest.
//!
//! A loader may load other resources, so files that name each other would deadlock, on one thread
//! or across several. A wait that would close such a cycle is refused.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::{AnySlot, Failure, Files, Outcome};
use crate::limits::MAX_LOAD_DEPTH;
use crate::path::split_fragment;
use crate::{AssetError, ErrorKind};

thread_local! {
    /// The loaders that are running on this thread, outermost first.
    static ACTIVE_LOADERS: RefCell<Vec<ActiveLoader>> = const { RefCell::new(Vec::new()) };
}

struct ActiveLoader {
    path: String,
    /// The files behind this loader's nested loads that failed.
    failed_files: Files,
}

/// A load in progress. Every thread that asks for the resource meanwhile shares its outcome.
pub(super) struct PendingLoad {
    owner: ThreadId,
    outcome: OnceLock<Outcome>,
}

impl PendingLoad {
    /// A load that this thread will run.
    pub fn start() -> Self {
        Self { owner: thread::current().id(), outcome: OnceLock::new() }
    }

    pub fn finished(slot: Arc<dyn AnySlot>) -> Self {
        Self { outcome: Ok(slot).into(), ..Self::start() }
    }

    pub fn finish(&self, outcome: Outcome) {
        self.outcome.get_or_init(|| outcome);
    }
}

/// The load that each waiting thread waits for.
#[derive(Default)]
pub(super) struct Waits(Mutex<FxHashMap<ThreadId, Arc<PendingLoad>>>);

impl Waits {
    /// Waits for the outcome of `pending`. `None` if waiting would deadlock.
    pub fn wait(&self, pending: &Arc<PendingLoad>) -> Option<Outcome> {
        let me = thread::current().id();
        let mut waits = self.0.lock();
        let mut next = Some(pending);
        while let Some(ahead) = next.filter(|ahead| ahead.outcome.get().is_none()) {
            if ahead.owner == me {
                return None;
            }
            next = waits.get(&ahead.owner);
        }
        waits.insert(me, Arc::clone(pending));
        let outcome = MutexGuard::unlocked(&mut waits, || pending.outcome.wait().clone());
        waits.remove(&me);
        Some(outcome)
    }
}

/// Records that the loader of `path` starts. Unless this fails, [`leave`] must follow.
pub(super) fn enter(path: &str) -> Result<(), AssetError> {
    ACTIVE_LOADERS.with_borrow_mut(|running| {
        if running.len() >= MAX_LOAD_DEPTH {
            let message = format!("files name each other in a chain of more than {MAX_LOAD_DEPTH}");
            return Err(AssetError::new(ErrorKind::Malformed, path, message));
        }
        running.push(ActiveLoader { path: path.to_owned(), failed_files: Files::new() });
        Ok(())
    })
}

/// Ends the innermost loader, and returns the files behind its nested loads that failed.
pub(super) fn leave() -> Files {
    ACTIVE_LOADERS.with_borrow_mut(Vec::pop).map(|ended| ended.failed_files).unwrap_or_default()
}

/// Makes the running loader, if any, depend on the files behind `failure`. Returns the error.
pub(super) fn propagate(failure: Failure) -> AssetError {
    ACTIVE_LOADERS.with_borrow_mut(|running| {
        if let Some(parent) = running.last_mut() {
            parent.failed_files.extend(failure.files);
        }
    });
    *failure.error
}

/// The file of the running loader.
pub(super) fn current_file() -> Option<String> {
    ACTIVE_LOADERS.with_borrow(|running| Some(split_fragment(&running.last()?.path).0.to_owned()))
}

/// Whether the running loader was started by another one of the same `file`.
pub(crate) fn is_within_load_of(file: &str) -> bool {
    ACTIVE_LOADERS.with_borrow(|running| {
        running.iter().rev().skip(1).any(|outer| split_fragment(&outer.path).0 == file)
    })
}

/// The error for a load of `path` that depends on itself.
pub(super) fn cycle(path: &str) -> AssetError {
    let chain: String = ACTIVE_LOADERS.with_borrow(|running| {
        running.iter().map(|loader| format!("{} > ", loader.path)).collect()
    });
    AssetError::new(ErrorKind::Malformed, path, format!("it needs itself: {chain}{path}"))
}
