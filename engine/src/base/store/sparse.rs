//! A sparse set: values for some of the tree's slots, stored densely and found in constant time.

use super::{BLOCK, Blocks, CowBox};
use crate::base::{Validity, ensure};

const ABSENT: u32 = u32::MAX;

pub(crate) struct Sparse<T> {
    /// For each page of the tree that has any value: each slot's index in `dense`.
    indices: Vec<Option<CowBox<[u32; BLOCK]>>>,
    dense: Blocks<(u32, T)>,
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self { indices: Vec::new(), dense: Blocks::default() }
    }
}

impl<T> Clone for Sparse<T> {
    fn clone(&self) -> Self {
        Self { indices: self.indices.clone(), dense: self.dense.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.indices.clone_from(&source.indices);
        self.dense.clone_from(&source.dense);
    }
}

impl<T: Clone> Sparse<T> {
    pub fn len(&self) -> usize {
        self.dense.len()
    }

    pub fn capacity(&self) -> usize {
        self.dense.capacity()
    }

    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.index_of(slot).is_some()
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<&T> {
        Some(&self.dense[self.index_of(slot)?].1)
    }

    #[inline]
    pub fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        let index = self.index_of(slot)?;
        Some(&mut self.dense[index].1)
    }

    pub fn insert(&mut self, slot: u32, value: T) {
        if let Some(old) = self.get_mut(slot) {
            *old = value;
            return;
        }
        self.set_index(slot, self.dense.len() as u32);
        self.dense.push((slot, value));
    }

    pub fn remove(&mut self, slot: u32) -> Option<T> {
        let index = self.index_of(slot)?;
        let mut removed = self.dense.pop()?;
        if index < self.dense.len() {
            self.set_index(removed.0, index as u32);
            std::mem::swap(&mut self.dense[index], &mut removed);
        }
        self.set_index(slot, ABSENT);
        Some(removed.1)
    }

    /// Moves the values of these slots to the front, in this order. Empty slots are skipped.
    pub fn arrange(&mut self, slots: impl Iterator<Item = u32>) {
        let mut rest = Vec::from_iter(std::iter::from_fn(|| self.dense.pop()).map(Some));
        rest.reverse();
        let front = Vec::from_iter(slots.filter_map(|slot| rest[self.index_of(slot)?].take()));
        for (slot, value) in front.into_iter().chain(rest.into_iter().flatten()) {
            self.set_index(slot, self.dense.len() as u32);
            self.dense.push((slot, value));
        }
    }

    pub fn dense(&self) -> &Blocks<(u32, T)> {
        &self.dense
    }

    /// The dense list. The caller must not change the slot numbers in it.
    pub fn dense_mut(&mut self) -> &mut Blocks<(u32, T)> {
        &mut self.dense
    }

    /// Each slot with its value, in an order that follows from the inserts and removals alone.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.dense.iter().map(|(slot, value)| (*slot, value))
    }

    /// The slots whose values may differ between this set and another that was once its clone.
    pub fn differing<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u32> {
        let both = self.dense.unshared(&other.dense).chain(other.dense.unshared(&self.dense));
        both.map(|(slot, _)| *slot)
    }

    /// Checks that the index and the dense list agree.
    pub fn validate(&self) -> Validity {
        let indexed = self.indices.iter().flatten().flat_map(|page| page.iter());
        let is_complete = indexed.filter(|&&index| index != ABSENT).count() == self.len();
        self.iter().enumerate().try_for_each(|(index, (slot, _))| {
            ensure(
                is_complete && self.index_of(slot) == Some(index),
                slot,
                "a store's index finds each value",
            )
        })
    }

    /// The place of a slot's value in the dense list.
    #[inline]
    pub fn index_of(&self, slot: u32) -> Option<usize> {
        let index = self.indices.get(slot as usize / BLOCK)?.as_ref()?[slot as usize % BLOCK];
        (index != ABSENT).then_some(index as usize)
    }

    fn set_index(&mut self, slot: u32, index: u32) {
        let page = slot as usize / BLOCK;
        if page >= self.indices.len() {
            self.indices.resize_with(page + 1, || None);
        }
        self.indices[page].get_or_insert_with(|| CowBox::new([ABSENT; BLOCK]))
            [slot as usize % BLOCK] = index;
    }
}
