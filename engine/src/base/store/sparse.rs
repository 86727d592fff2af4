//! A value for some of the tree's slots, found in constant time and stored densely.

use super::{BLOCK, Blocks};
use crate::base::invariant::{Validity, ensure};

const ABSENT: u32 = u32::MAX;

pub(crate) struct Sparse<T> {
    /// For each page of the tree that has any value: where in `dense` each slot's is.
    places: Vec<Option<Box<[u32; BLOCK]>>>,
    dense: Blocks<(u32, T)>,
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self { places: Vec::new(), dense: Blocks::default() }
    }
}

impl<T> Sparse<T> {
    pub fn len(&self) -> usize {
        self.dense.len()
    }

    pub fn capacity(&self) -> usize {
        self.dense.capacity()
    }

    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.place(slot).is_some()
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<&T> {
        Some(&self.dense[self.place(slot)?].1)
    }

    #[inline]
    pub fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        let place = self.place(slot)?;
        Some(&mut self.dense[place].1)
    }

    pub fn insert(&mut self, slot: u32, value: T) {
        if let Some(old) = self.get_mut(slot) {
            *old = value;
            return;
        }
        self.set_place(slot, self.dense.len() as u32);
        self.dense.push((slot, value));
    }

    pub fn remove(&mut self, slot: u32) -> Option<T> {
        let place = self.place(slot)?;
        let mut removed = self.dense.pop()?;
        if place < self.dense.len() {
            self.set_place(removed.0, place as u32);
            std::mem::swap(&mut self.dense[place], &mut removed);
        }
        self.set_place(slot, ABSENT);
        Some(removed.1)
    }

    /// Brings the values of these slots to the front, in this order. Slots with none are passed over.
    pub fn arrange(&mut self, slots: impl Iterator<Item = u32>) {
        let mut rest: Vec<Option<(u32, T)>> =
            std::iter::from_fn(|| self.dense.pop()).map(Some).collect();
        rest.reverse();
        let front: Vec<(u32, T)> =
            slots.filter_map(|slot| rest[self.place(slot)?].take()).collect();
        for (slot, value) in front.into_iter().chain(rest.into_iter().flatten()) {
            self.set_place(slot, self.dense.len() as u32);
            self.dense.push((slot, value));
        }
    }

    pub fn dense(&self) -> &Blocks<(u32, T)> {
        &self.dense
    }

    /// The slots must stay as they are.
    pub fn dense_mut(&mut self) -> &mut Blocks<(u32, T)> {
        &mut self.dense
    }

    /// Each slot with its value, in an order that follows from the inserts and removals alone.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.dense.iter().map(|(slot, value)| (*slot, value))
    }

    /// Checks that the index and the dense list agree.
    pub fn validate(&self) -> Validity {
        let indexed = self.places.iter().flatten().flat_map(|page| page.iter());
        let is_whole = indexed.filter(|&&place| place != ABSENT).count() == self.len();
        self.iter().enumerate().try_for_each(|(place, (slot, _))| {
            ensure(
                is_whole && self.place(slot) == Some(place),
                slot,
                "a store's index finds each value",
            )
        })
    }

    #[inline]
    fn place(&self, slot: u32) -> Option<usize> {
        let place = self.places.get(slot as usize / BLOCK)?.as_ref()?[slot as usize % BLOCK];
        (place != ABSENT).then_some(place as usize)
    }

    fn set_place(&mut self, slot: u32, place: u32) {
        let page = slot as usize / BLOCK;
        if page >= self.places.len() {
            self.places.resize_with(page + 1, || None);
        }
        self.places[page].get_or_insert_with(|| Box::new([ABSENT; BLOCK]))[slot as usize % BLOCK] =
            place;
    }
}
