//! A box that is copied on write, which makes a checkpoint cost what has changed.

use serde::{Deserialize, Serialize};
use std::ops::{Deref, DerefMut};
// Having no weak count, this `Arc` tells that it is unique by a plain load.
use triomphe::Arc;

/// Clones share one value, until one of them is written to.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct CowBox<T>(Arc<T>);

impl<T> CowBox<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }

    /// Whether one is a clone of the other, and neither has been written to since.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: Clone> CowBox<T> {
    #[cold]
    #[inline(never)]
    fn unshare(&mut self) {
        Arc::make_mut(&mut self.0);
    }
}

impl<T> Clone for CowBox<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    fn clone_from(&mut self, source: &Self) {
        if !self.is_same(source) {
            *self = source.clone();
        }
    }
}

impl<T> Deref for CowBox<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for CowBox<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        if !self.0.is_unique() {
            self.unshare();
        }
        Arc::get_mut(&mut self.0).expect("it has just been made unique")
    }
}
