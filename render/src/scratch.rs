//! Lists that are written afresh in each frame, without allocating.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

/// A list that takes a new length without being cleared.
pub(crate) struct Scratch<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Pod> Scratch<T> {
    /// Sets the length to `len`. The caller must overwrite every item.
    pub fn rewrite(&mut self, len: usize) -> &mut [T] {
        if len > self.items.len() {
            // Zeroed memory costs nothing until it is touched, so room to spare is cheap.
            self.items = bytemuck::zeroed_vec((2 * len).max(1024));
        }
        self.len = len;
        &mut self.items[..len]
    }

    /// Adds `count` items at the end, for the caller to overwrite.
    pub fn grow(&mut self, count: usize) -> &mut [T] {
        let (start, end) = (self.len, self.len + count);
        if end > self.items.len() {
            self.items.resize(2 * end, T::zeroed());
        }
        self.len = end;
        &mut self.items[start..end]
    }

    /// Moves the items of `other` to the end of this list.
    pub fn append(&mut self, other: &mut Self) {
        self.grow(other.len).copy_from_slice(other);
        other.len = 0;
    }
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self { items: Vec::new(), len: 0 }
    }
}

impl<T> Deref for Scratch<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

/// A list whose items keep their buffers when it is cleared.
pub(crate) struct RecycledVec<T>(Scratch<T>);

impl<T> RecycledVec<T> {
    pub fn clear(&mut self) {
        self.0.len = 0;
    }

    /// Adds an item for the caller to overwrite, reusing a cleared one if there is any.
    pub fn push_with(&mut self, new: impl FnOnce() -> T) -> &mut T {
        let Scratch { items, len } = &mut self.0;
        if *len == items.len() {
            items.push(new());
        }
        *len += 1;
        &mut items[*len - 1]
    }
}

impl<T> Default for RecycledVec<T> {
    fn default() -> Self {
        Self(Scratch::default())
    }
}

impl<T> Deref for RecycledVec<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for RecycledVec<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0.items[..self.0.len]
    }
}
