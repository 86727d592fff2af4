//! A list that grows a block at a time. Its clones share the blocks that neither has written to.

use super::{BLOCK, CowBox};
use std::ops::{Index, IndexMut};

pub(crate) struct Blocks<T> {
    blocks: Vec<CowBox<Vec<T>>>,
    len: usize,
}

impl<T> Default for Blocks<T> {
    fn default() -> Self {
        Self { blocks: Vec::new(), len: 0 }
    }
}

impl<T> Clone for Blocks<T> {
    fn clone(&self) -> Self {
        Self { blocks: self.blocks.clone(), len: self.len }
    }

    fn clone_from(&mut self, source: &Self) {
        self.blocks.clone_from(&source.blocks);
        self.len = source.len;
    }
}

impl<T> Blocks<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.blocks.len() * BLOCK
    }

    /// The items from `first` to the end of its block.
    pub fn run_from(&self, first: usize) -> &[T] {
        &self.blocks[first / BLOCK][first % BLOCK..]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.blocks.iter().flat_map(|block| block.iter())
    }
}

impl<T: Clone> Blocks<T> {
    pub fn push(&mut self, item: T) {
        if self.len == self.capacity() {
            self.blocks.push(CowBox::new(Vec::with_capacity(BLOCK)));
        }
        self.blocks[self.len / BLOCK].push(item);
        self.len += 1;
    }
}

impl<T> Index<usize> for Blocks<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.blocks[index / BLOCK][index % BLOCK]
    }
}

impl<T: Clone> IndexMut<usize> for Blocks<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.blocks[index / BLOCK][index % BLOCK]
    }
}
