//! A list whose items never move as it grows.

use super::{BLOCK, drop_each};
use std::ops::{Index, IndexMut};

pub(crate) struct Blocks<T> {
    /// Emptied blocks stay, so that a list that shrinks and grows again does not allocate.
    blocks: Vec<Vec<T>>,
    len: usize,
}

impl<T> Default for Blocks<T> {
    fn default() -> Self {
        Self { blocks: Vec::new(), len: 0 }
    }
}

impl<T> Blocks<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.blocks.len() * BLOCK
    }

    pub fn push(&mut self, item: T) {
        if self.len == self.capacity() {
            self.blocks.push(Vec::with_capacity(BLOCK));
        }
        self.blocks[self.len / BLOCK].push(item);
        self.len += 1;
    }

    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        self.blocks[self.len / BLOCK].pop()
    }

    /// The items from `first` to the end of its block.
    pub fn run_from(&self, first: usize) -> &[T] {
        &self.blocks[first / BLOCK][first % BLOCK..]
    }

    /// The blocks in use. The caller must not change their lengths.
    pub fn blocks_mut(&mut self) -> &mut [Vec<T>] {
        &mut self.blocks[..self.len.div_ceil(BLOCK)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.blocks.iter().flatten()
    }
}

impl<T> Drop for Blocks<T> {
    fn drop(&mut self) {
        self.blocks.iter_mut().for_each(drop_each);
    }
}

impl<T> Index<usize> for Blocks<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.blocks[index / BLOCK][index % BLOCK]
    }
}

impl<T> IndexMut<usize> for Blocks<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.blocks[index / BLOCK][index % BLOCK]
    }
}
