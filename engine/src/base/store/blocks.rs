//! A list that grows a block at a time. Its clones share the blocks that neither has written to.

use super::{BLOCK, CowBox, drop_each};
use std::ops::{Deref, DerefMut, Index, IndexMut};

pub(crate) struct Blocks<T> {
    /// Emptied blocks stay, so that a list that shrinks and grows again does not allocate.
    blocks: Vec<CowBox<Block<T>>>,
    len: usize,
}

/// Up to [`BLOCK`] items.
#[derive(Clone)]
pub(crate) struct Block<T>(Vec<T>);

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

    /// The blocks in use.
    pub fn blocks_mut(&mut self) -> &mut [CowBox<Block<T>>] {
        &mut self.blocks[..self.len.div_ceil(BLOCK)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.blocks.iter().flat_map(|block| block.iter())
    }

    /// The items of the blocks that this list does not share with `other`.
    pub fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a T> {
        let is_own = |(at, block): &(usize, &CowBox<Block<T>>)| {
            !other.blocks.get(*at).is_some_and(|theirs| block.is_same(theirs))
        };
        self.blocks.iter().enumerate().filter(is_own).flat_map(|(_, block)| block.iter())
    }
}

impl<T: Clone> Blocks<T> {
    pub fn push(&mut self, item: T) {
        if self.len == self.capacity() {
            self.blocks.push(CowBox::new(Block(Vec::with_capacity(BLOCK))));
        }
        self.blocks[self.len / BLOCK].deref_mut().0.push(item);
        self.len += 1;
    }

    pub fn pop(&mut self) -> Option<T> {
        let last = self.len.checked_sub(1)?;
        let item = self.blocks[last / BLOCK].deref_mut().0.pop();
        self.len = last;
        item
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

impl<T> Deref for Block<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Block<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Drop for Block<T> {
    fn drop(&mut self) {
        drop_each(&mut self.0);
    }
}
