//! A sparse set: values for some of the tree's slots, found in constant time.
//!
//! Each page of the tree has its own dense list. So a value stays near those of its neighbours
//! through any churn, workers can own pages separately, and iteration is in slot order.

use super::{BLOCK, CowBox, drop_each, ones};
use crate::base::{Validity, ensure};

pub(crate) struct Sparse<T> {
    pages: Vec<SparsePage<T>>,
    len: usize,
}

/// The values of one page of the tree. Methods take a tree-wide slot, and use its offset.
pub(crate) struct SparsePage<T>(Option<CowBox<Values<T>>>);

#[derive(Clone)]
struct Values<T> {
    dense: Vec<T>,
    /// The offset of each dense value's slot.
    offsets: Vec<u16>,
    /// A bit for each slot that has a value.
    present: [u64; BLOCK / 64],
    /// Each present slot's index in `dense`.
    indices: [u16; BLOCK],
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), len: 0 }
    }
}

impl<T> Clone for Sparse<T> {
    fn clone(&self) -> Self {
        Self { pages: self.pages.clone(), len: self.len }
    }

    fn clone_from(&mut self, source: &Self) {
        self.pages.clone_from(&source.pages);
        self.len = source.len;
    }
}

impl<T: Clone> Sparse<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.pages.iter().flat_map(|page| &page.0).map(|values| values.dense.capacity()).sum()
    }

    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        let values = self.pages.get(slot as usize / BLOCK).and_then(|page| page.0.as_ref());
        values.is_some_and(|values| values.index_of(slot).is_some())
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<&T> {
        let values = self.pages.get(slot as usize / BLOCK)?.0.as_ref()?;
        values.dense.get(values.index_of(slot)?)
    }

    #[inline]
    pub fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        self.pages.get_mut(slot as usize / BLOCK)?.get_mut(slot)
    }

    #[inline]
    pub fn insert(&mut self, slot: u32, value: T) {
        let page = slot as usize / BLOCK;
        self.grow(page + 1);
        let former = self.pages[page].insert(slot, value);
        self.len += usize::from(former.is_none());
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) -> Option<T> {
        let removed = self.pages.get_mut(slot as usize / BLOCK)?.remove(slot)?;
        self.len -= 1;
        Some(removed)
    }

    pub fn pages(&self) -> &[SparsePage<T>] {
        &self.pages
    }

    /// Lends out at least `count` pages, for workers to change.
    pub fn with_pages<R>(
        &mut self,
        count: usize,
        work: impl FnOnce(&mut [SparsePage<T>]) -> R,
    ) -> R {
        self.grow(count);
        let result = work(&mut self.pages);
        self.len = self.pages.iter().map(SparsePage::len).sum();
        result
    }

    /// Each slot with its value, lowest slot first.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.pages.iter().enumerate().flat_map(|(number, page)| page.iter(number))
    }

    /// The slots whose values may differ between this set and another that was once its clone.
    pub fn differing<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u32> {
        let unshared = |ours: &'a Self, theirs: &'a Self| {
            let is_own = move |&(number, page): &(usize, &SparsePage<T>)| {
                !theirs.pages.get(number).is_some_and(|other| page.is_same(other))
            };
            ours.pages.iter().enumerate().filter(is_own).flat_map(|(number, it)| it.iter(number))
        };
        unshared(self, other).chain(unshared(other, self)).map(|(slot, _)| slot)
    }

    /// Checks that the indices and the dense lists agree.
    pub fn validate(&self) -> Validity {
        let stored = self.pages.iter().map(SparsePage::len).sum();
        ensure([stored, self.iter().count()] == [self.len; 2], 0, "a store counts its values")?;
        self.iter().try_for_each(|(slot, _)| {
            let values = self.pages[slot as usize / BLOCK].0.as_ref();
            let owner = values.and_then(|it| it.offsets.get(it.index_of(slot)?));
            let is_own = owner.is_some_and(|&owner| usize::from(owner) == offset(slot));
            ensure(is_own, slot, "a store's index finds each value")
        })
    }

    #[inline]
    fn grow(&mut self, pages: usize) {
        if self.pages.len() < pages {
            self.pages.resize_with(pages, || SparsePage(None));
        }
    }
}

impl<T> Clone for SparsePage<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T: Clone> SparsePage<T> {
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |values| values.dense.len())
    }

    #[inline]
    pub fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        let values = self.0.as_mut()?;
        let index = values.index_of(slot)?;
        values.dense.get_mut(index)
    }

    /// Returns the slot's former value.
    #[inline]
    pub fn insert(&mut self, slot: u32, value: T) -> Option<T> {
        let values = &mut **self.0.get_or_insert_with(Values::new);
        if let Some(index) = values.index_of(slot) {
            return Some(std::mem::replace(&mut values.dense[index], value));
        }
        values.present[offset(slot) / 64] |= 1 << (slot % 64);
        values.indices[offset(slot)] = values.dense.len() as u16;
        values.offsets.push(offset(slot) as u16);
        values.dense.push(value);
        None
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) -> Option<T> {
        let index = self.0.as_ref()?.index_of(slot)?;
        let values = &mut **self.0.as_mut()?;
        values.present[offset(slot) / 64] &= !(1 << (slot % 64));
        values.indices[usize::from(*values.offsets.last()?)] = index as u16;
        values.offsets.swap_remove(index);
        Some(values.dense.swap_remove(index))
    }

    /// Each slot with its value, lowest slot first. `number` is this page's.
    pub fn iter(&self, number: usize) -> impl Iterator<Item = (u32, &T)> {
        self.0.iter().flat_map(move |values| {
            let words = values.present.iter().enumerate();
            let offsets = words.flat_map(|(word, &bits)| ones(bits).map(move |it| word * 64 + it));
            offsets.map(move |offset| {
                let value = &values.dense[usize::from(values.indices[offset])];
                ((number * BLOCK + offset) as u32, value)
            })
        })
    }

    /// As [`iter`](Self::iter), but in no particular order.
    pub fn iter_mut(&mut self, number: usize) -> impl Iterator<Item = (u32, &mut T)> {
        self.0.iter_mut().flat_map(move |values| {
            let Values { dense, offsets, .. } = &mut **values;
            offsets.iter().map(move |&it| (number * BLOCK) as u32 + u32::from(it)).zip(dense)
        })
    }

    fn is_same(&self, other: &Self) -> bool {
        self.0.as_ref().zip(other.0.as_ref()).is_some_and(|(ours, theirs)| ours.is_same(theirs))
    }
}

impl<T> Values<T> {
    #[cold]
    fn new() -> CowBox<Self> {
        let (dense, offsets) = Default::default();
        CowBox::new(Self { dense, offsets, present: [0; _], indices: [0; _] })
    }

    #[inline]
    fn index_of(&self, slot: u32) -> Option<usize> {
        let is_present = self.present[offset(slot) / 64] >> (slot % 64) & 1 == 1;
        is_present.then(|| self.indices[offset(slot)].into())
    }
}

impl<T> Drop for Values<T> {
    fn drop(&mut self) {
        drop_each(&mut self.dense);
    }
}

#[inline(always)]
fn offset(slot: u32) -> usize {
    slot as usize % BLOCK
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use std::collections::BTreeMap;

    #[test]
    fn a_set_and_its_clone_each_behave_as_a_sorted_map() {
        let (mut set, mut model, mut random) = (Sparse::default(), BTreeMap::new(), Random::new(3));
        for round in 0..20 {
            let (set_before, model_before) = (set.clone(), model.clone());
            for value in 0..300 {
                let slot = (random.below(400) + round % 4 * 900) as u32;
                if random.chance(0.6) {
                    set.insert(slot, value);
                    model.insert(slot, value);
                } else {
                    assert_eq!(set.remove(slot), model.remove(&slot));
                }
            }
            for (set, model) in [(&set, &model), (&set_before, &model_before)] {
                assert!(set.iter().eq(model.iter().map(|(&slot, value)| (slot, value))));
                assert!(set.validate().is_ok());
            }
            let differing = Vec::from_iter(set.differing(&set_before));
            let mut changed = (0..4000).filter(|slot| model.get(slot) != model_before.get(slot));
            assert!(changed.all(|slot| differing.contains(&slot)));
        }
    }
}
