//! The values that resources had at some moment, for a checkpoint.
//!
//! Nothing is copied at that moment. Instead each edit first leaves the former value with every
//! revision that is still held. The thread-local here is empty outside [`Revision::scope`].

use std::any::Any;
use std::cell::RefCell;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::handle::State;
use super::{Assets, Handle, Resource, identity};
use crate::scoped;

thread_local! {
    static CURRENT: RefCell<Option<Revision>> = const { RefCell::new(None) };
}

/// By identity: the resources that have been edited since, as they were.
type Formers = Mutex<FxHashMap<usize, Arc<dyn AnyFormer>>>;

/// The state of a cache's resources at the call of [`Assets::revision`].
#[derive(Clone)]
pub struct Revision(Arc<Formers>);

/// The revisions of a cache that may still be held.
#[derive(Default)]
pub(super) struct Revisions(Mutex<Vec<Weak<Formers>>>);

struct Former<T> {
    handle: Handle<T>,
    value: Arc<T>,
    state: State,
}

trait AnyFormer: Any + Send + Sync {
    /// Gives the resource its former value, and returns the identities of all that this changes.
    fn reinstate(&self, revisions: &Revisions) -> Vec<usize>;
}

impl<T: Resource> AnyFormer for Former<T> {
    fn reinstate(&self, revisions: &Revisions) -> Vec<usize> {
        if Arc::ptr_eq(&self.handle.get(), &self.value) {
            return Vec::new();
        }
        revisions.keep(&self.handle);
        self.handle.set_shared(Arc::clone(&self.value), self.state)
    }
}

impl Revisions {
    /// Leaves a resource's value with each revision. Call it before the value is replaced.
    pub fn keep<T: Resource>(&self, handle: &Handle<T>) {
        for formers in self.0.lock().iter().filter_map(Weak::upgrade) {
            formers.lock().entry(identity(handle)).or_insert_with(|| {
                let (value, state) = handle.contents();
                Arc::new(Former { handle: handle.clone(), value, state })
            });
        }
    }
}

impl Assets {
    /// A point to which [`replace`](Self::replace) can be undone.
    pub fn revision(&self) -> Revision {
        let (mut all, formers) = (self.0.revisions.0.lock(), Arc::default());
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(&formers));
        Revision(formers)
    }

    /// Gives the edited resources the values of a revision. Returns their identities, sorted.
    pub fn go_back_to(&self, revision: &Revision) -> Vec<usize> {
        let formers = Vec::from_iter(revision.0.lock().values().cloned());
        let mut changed =
            Vec::from_iter(formers.iter().flat_map(|it| it.reinstate(&self.0.revisions)));
        changed.sort_unstable();
        changed
    }
}

impl Revision {
    /// Runs `work`, during which this thread serialises resources as of this revision.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        scoped(&CURRENT, self.clone(), work)
    }
}

/// A resource's value and state: now, or as of the revision that is in scope.
pub(super) fn contents<T: Resource>(handle: &Handle<T>) -> (Arc<T>, State) {
    // Read first. An edit in between has then left its former value with the revision.
    let now = handle.contents();
    let former = CURRENT.with_borrow(|revision| {
        let formers = revision.as_ref()?.0.lock();
        let former: &dyn Any = &**formers.get(&identity(handle))?;
        former.downcast_ref().map(|it: &Former<T>| (Arc::clone(&it.value), it.state))
    });
    former.unwrap_or(now)
}
