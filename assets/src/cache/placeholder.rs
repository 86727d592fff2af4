//! Stands a placeholder in for a resource that cannot be loaded, and says so once.
//!
//! A placeholder has the path that was asked for and knows the files that were tried, so it is
//! saved as that path and a reload can mend it. Only [`Assets::load_or_placeholder`] finds it.

use std::any::TypeId;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::{Assets, Failure, Origin, flight, typed};
use crate::handle::State;
use crate::path::split_fragment;
use crate::{AssetError, Handle, Resource};

/// The placeholders that were given out in an [`Assets::scope_with_stand_ins`]. Clones share them.
#[derive(Clone, Default)]
pub struct StandIns(Arc<Mutex<Notes>>);

#[derive(Default)]
struct Notes {
    seen: FxHashSet<AssetError>,
    fresh: Vec<(String, AssetError)>,
}

impl StandIns {
    /// Those since the last call: each path as it was spelled, and why it could not be loaded. A
    /// cause is given only once.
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
    /// While that placeholder is held, asking again gives it without a look at the disk.
    pub fn load_or_placeholder<T: Resource>(&self, path: &str) -> Result<Handle<T>, AssetError> {
        self.load_or_excuse(path, |error| {
            let named_by = flight::asker().filter(|file| *file != error.file);
            self.warn_once(error, named_by);
        })
    }

    /// The resource, or else its placeholder, in which case `excuse` is told why.
    pub(crate) fn load_or_excuse<T: Resource>(
        &self,
        path: &str,
        excuse: impl FnOnce(AssetError),
    ) -> Result<Handle<T>, AssetError> {
        if let Some(handle) = self.recall(|shelf| shelf.spellings.get(path)) {
            return Ok(handle);
        }
        let handle = match self.recall(|shelf| shelf.placeholders.get(path)) {
            Some(handle) => handle,
            None => match self.known_failure::<T>(path).map_or_else(|| self.attempt(path), Err) {
                Ok(handle) => return Ok(handle),
                Err(failure) => match T::placeholder() {
                    Some(value) => self.stand_in(value, path, failure),
                    None => return Err(flight::pass_up(failure)),
                },
            },
        };
        let error = handle.0.origin.lock().error.clone();
        if let Some(error) = error {
            excuse(*error);
        }
        Ok(handle)
    }

    /// Spares a broken model from being parsed again for each of its meshes that a scene names.
    fn known_failure<T: Resource>(&self, spelling: &str) -> Option<Failure> {
        split_fragment(spelling).1?;
        let path = self.locator().locate(spelling).ok()?.path;
        let (witness, failure) = (self.0.shelves.read())
            .get(&TypeId::of::<T>())?
            .broken_models
            .get(split_fragment(&path).0)?
            .clone();
        (witness.strong_count() > 0).then_some(Failure { path, ..failure })
    }

    fn stand_in<T: Resource>(&self, value: T, spelling: &str, failure: Failure) -> Handle<T> {
        // However it was spelled, one missing file is one error.
        let mut error = AssetError { placeholder: true, ..*failure.error.clone() };
        if error.file == split_fragment(spelling).0 {
            error.file = split_fragment(&failure.path).0.to_owned();
        }
        let origin = Origin {
            files: failure.files.clone(),
            uses: failure.cause.iter().cloned().collect(),
            // It may prove to be made from any other resource, so a reload takes it last.
            rank: u32::MAX,
            kept: None,
            error: Some(error.into()),
        };
        let fresh = Handle::loaded(value, &failure.path, State::Placeholder, origin);
        let slot = self.with_shelf::<T, _>(|shelf| {
            let slot = (shelf.placeholders.get(&*failure.path))
                .and_then(Weak::upgrade)
                .unwrap_or_else(|| fresh.0.clone());
            for key in [spelling, &failure.path] {
                shelf.placeholders.insert(key.into(), Arc::downgrade(&slot));
            }
            if let (model, Some(_)) = split_fragment(&failure.path)
                && failure.cause.as_deref() == Some(model)
            {
                let entry = (Arc::downgrade(&slot), failure.clone());
                shelf.broken_models.insert(model.to_owned(), entry);
            }
            slot
        });
        typed(slot)
    }
}
