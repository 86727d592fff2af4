//! Substitutes a placeholder for a resource that fails to load, and reports the failure once.
//!
//! A placeholder has the requested path and knows the files that were tried, so it is saved as that
//! path and a reload can repair it. Only [`Assets::load_or_placeholder`] finds it.

use std::any::TypeId;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::{Assets, Failure, Handle, Origin, Resource, State, downcast, pending};
use crate::AssetError;
use crate::path::split_fragment;

/// The load errors behind the placeholders of an [`Assets::scope_with_stand_ins`]. Clones share
/// them.
#[derive(Clone, Default)]
pub struct StandIns(Arc<Mutex<FailureLog>>);

#[derive(Default)]
struct FailureLog {
    seen: FxHashSet<AssetError>,
    fresh: Vec<(String, AssetError)>,
}

impl StandIns {
    /// The failures since the last call: each path as it was spelled, and its error. Each error is
    /// given only once.
    pub fn take(&self) -> Vec<(String, AssetError)> {
        std::mem::take(&mut self.0.lock().fresh)
    }

    pub(crate) fn note(&self, spelling: &str, error: AssetError) {
        let notes = &mut self.0.lock();
        if notes.seen.insert(error.clone()) {
            notes.fresh.push((spelling.to_owned(), error));
        }
    }
}

impl Assets {
    /// As [`load`](Self::load), but a failure gives the type's placeholder if it has one, and puts
    /// the error among the warnings with [`AssetError::placeholder`] set.
    ///
    /// While the placeholder is held, asking again returns it without touching the disk.
    pub fn load_or_placeholder<T: Resource>(&self, path: &str) -> Result<Handle<T>, AssetError> {
        self.load_or_report(path, |error| {
            let named_by = pending::current_file().filter(|file| *file != error.file);
            self.warn_once(error, named_by);
        })
    }

    /// The resource, or else its placeholder, in which case `report` gets the load error.
    pub(crate) fn load_or_report<T: Resource>(
        &self,
        path: &str,
        report: impl FnOnce(AssetError),
    ) -> Result<Handle<T>, AssetError> {
        if let Some(handle) = self.lookup(|entries| entries.spellings.get(path)) {
            return Ok(handle);
        }
        let handle = match self.lookup(|entries| entries.placeholders.get(path)) {
            Some(handle) => handle,
            None => match self.known_failure::<T>(path).map_or_else(|| self.try_load(path), Err) {
                Ok(handle) => return Ok(handle),
                Err(failure) => match T::placeholder() {
                    Some(value) => self.make_placeholder(value, path, failure),
                    None => return Err(pending::propagate(failure)),
                },
            },
        };
        if let Some(error) = handle.error() {
            report(error);
        }
        Ok(handle)
    }

    /// Spares a broken model from being parsed again for each of its meshes that a scene names.
    fn known_failure<T: Resource>(&self, spelling: &str) -> Option<Failure> {
        split_fragment(spelling).1?;
        let path = self.locator().locate(spelling).ok()?.path;
        let (placeholder, failure) = (self.0.by_type.read())
            .get(&TypeId::of::<T>())?
            .broken_models
            .get(split_fragment(&path).0)?
            .clone();
        (placeholder.strong_count() > 0).then_some(Failure { path, ..failure })
    }

    fn make_placeholder<T: Resource>(
        &self,
        value: T,
        spelling: &str,
        failure: Failure,
    ) -> Handle<T> {
        // One missing file is one error, however its path was spelled.
        let mut error = AssetError { placeholder: true, ..*failure.error.clone() };
        if error.file == split_fragment(spelling).0 {
            error.file = split_fragment(&failure.path).0.to_owned();
        }
        let origin = Origin {
            files: failure.files.clone(),
            uses: failure.cause.iter().cloned().collect(),
            // The real resource may depend on any other, so a reload takes placeholders last.
            rank: u32::MAX,
            retained: None,
            error: Some(error.into()),
        };
        let fresh = Handle::loaded(value, &failure.path, State::Placeholder, origin);
        let slot = self.with_type_cache::<T, _>(|entries| {
            let slot = (entries.placeholders.get(&*failure.path))
                .and_then(Weak::upgrade)
                .unwrap_or_else(|| fresh.0.clone());
            for key in [spelling, &failure.path] {
                entries.placeholders.insert(key.into(), Arc::downgrade(&slot));
            }
            if let (model, Some(_)) = split_fragment(&failure.path)
                && failure.cause.as_deref() == Some(model)
            {
                let entry = (Arc::downgrade(&slot), failure.clone());
                entries.broken_models.insert(model.to_owned(), entry);
            }
            slot
        });
        downcast(slot)
    }
}
