//! The loads that are under way: who runs each, who waits for it, and which load asked for which.
//!
//! A loader may load other resources, so files that name each other would wait for ever, on one
//! thread or across several. A wait that would close such a ring is refused.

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
    static RUNNING: RefCell<Vec<Running>> = const { RefCell::new(Vec::new()) };
}

struct Running {
    path: String,
    /// The files behind the loads that failed under it.
    missed: Files,
}

/// A load, whose outcome all who ask while it runs will share.
pub(super) struct Flight {
    pilot: ThreadId,
    outcome: OnceLock<Outcome>,
}

impl Flight {
    /// A load that this thread will run.
    pub fn start() -> Self {
        Self { pilot: thread::current().id(), outcome: OnceLock::new() }
    }

    pub fn landed(slot: Arc<dyn AnySlot>) -> Self {
        Self { outcome: Ok(slot).into(), ..Self::start() }
    }

    pub fn land(&self, outcome: Outcome) {
        self.outcome.get_or_init(|| outcome);
    }
}

/// The load that each waiting thread waits for.
#[derive(Default)]
pub(super) struct Waits(Mutex<FxHashMap<ThreadId, Arc<Flight>>>);

impl Waits {
    /// The outcome of `flight`, or `None` if it cannot end before this thread's own load does.
    pub fn wait(&self, flight: &Arc<Flight>) -> Option<Outcome> {
        let me = thread::current().id();
        let mut waits = self.0.lock();
        let mut next = Some(flight);
        while let Some(ahead) = next.filter(|ahead| ahead.outcome.get().is_none()) {
            if ahead.pilot == me {
                return None;
            }
            next = waits.get(&ahead.pilot);
        }
        waits.insert(me, Arc::clone(flight));
        let outcome = MutexGuard::unlocked(&mut waits, || flight.outcome.wait().clone());
        waits.remove(&me);
        Some(outcome)
    }
}

/// Notes that the loader of `path` starts. Unless this fails, [`leave`] must follow.
pub(super) fn enter(path: &str) -> Result<(), AssetError> {
    RUNNING.with_borrow_mut(|running| {
        if running.len() >= MAX_LOAD_DEPTH {
            let message = format!("files name each other in a chain of more than {MAX_LOAD_DEPTH}");
            return Err(AssetError::new(ErrorKind::Malformed, path, message));
        }
        running.push(Running { path: path.to_owned(), missed: Files::new() });
        Ok(())
    })
}

/// Ends the innermost loader, and gives the files behind the loads that failed under it.
pub(super) fn leave() -> Files {
    RUNNING.with_borrow_mut(Vec::pop).map(|ended| ended.missed).unwrap_or_default()
}

/// Tells the running loader, if there is one, of a failure that a change of files could mend.
pub(super) fn pass_up(failure: Failure) -> AssetError {
    RUNNING.with_borrow_mut(|running| {
        if let Some(asker) = running.last_mut() {
            asker.missed.extend(failure.files);
        }
    });
    *failure.error
}

/// The file of the running loader.
pub(super) fn asker() -> Option<String> {
    RUNNING.with_borrow(|running| Some(split_fragment(&running.last()?.path).0.to_owned()))
}

/// Whether the running loader was started by another one of the same `file`.
pub(crate) fn is_within_load_of(file: &str) -> bool {
    RUNNING.with_borrow(|running| {
        running.iter().rev().skip(1).any(|outer| split_fragment(&outer.path).0 == file)
    })
}

/// The error of a load of `path` that waits for itself.
pub(super) fn cycle(path: &str) -> AssetError {
    let chain: String = RUNNING.with_borrow(|running| {
        running.iter().map(|loader| format!("{} > ", loader.path)).collect()
    });
    AssetError::new(ErrorKind::Malformed, path, format!("it needs itself: {chain}{path}"))
}
