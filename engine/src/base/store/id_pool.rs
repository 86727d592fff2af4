//! Hands out slot and row numbers, always the lowest free one.
//!
//! A last-in, first-out free list would be simpler, but it shuffles: after some churn, a pool's
//! rows would point all over the tree. Lowest first keeps rows and slots in the same order.

use super::CowBox;
use crate::base::StateHasher;

#[derive(Clone, Default)]
pub(crate) struct IdPool {
    /// A bit for each number below `end`, set if it is free.
    free: CowBox<Vec<u64>>,
    free_count: usize,
    /// No word before this one has a bit set.
    first_word: usize,
    end: usize,
}

impl IdPool {
    pub fn take(&mut self) -> u32 {
        if self.free_count == 0 {
            self.end += 1;
            self.free.resize(self.end.div_ceil(64), 0);
            return self.end as u32 - 1;
        }
        while self.free[self.first_word] == 0 {
            self.first_word += 1;
        }
        let word = &mut self.free[self.first_word];
        let bit = word.trailing_zeros();
        *word &= *word - 1;
        self.free_count -= 1;
        self.first_word as u32 * 64 + bit
    }

    /// Takes `wanted` if it is free, and otherwise the lowest free number.
    #[inline]
    pub fn take_preferring(&mut self, wanted: Option<u32>) -> u32 {
        wanted.filter(|&number| self.claim(number as usize)).unwrap_or_else(|| self.take())
    }

    #[cold]
    fn claim(&mut self, number: usize) -> bool {
        while self.end <= number {
            self.free.resize(self.end / 64 + 1, 0);
            self.free[self.end / 64] |= 1 << (self.end % 64);
            self.first_word = self.first_word.min(self.end / 64);
            (self.end, self.free_count) = (self.end + 1, self.free_count + 1);
        }
        let (word, bit) = (&mut self.free[number / 64], 1 << (number % 64));
        let is_free = *word & bit != 0;
        *word &= !bit;
        self.free_count -= usize::from(is_free);
        is_free
    }

    pub fn release(&mut self, number: u32) {
        assert!(self.is_used(number), "the id {number} is released twice");
        let word = number as usize / 64;
        self.free[word] |= 1 << (number % 64);
        self.free_count += 1;
        self.first_word = self.first_word.min(word);
        while let Some(last) = self.end.checked_sub(1)
            && self.free[last / 64] >> (last % 64) & 1 == 1
        {
            self.free[last / 64] &= !(1 << (last % 64));
            self.free_count -= 1;
            self.end = last;
        }
    }

    pub fn is_used(&self, number: u32) -> bool {
        (number as usize) < self.end && self.free[number as usize / 64] >> (number % 64) & 1 == 0
    }

    /// Hashes which numbers are free, and so which will be given out next.
    pub fn hash(&self, hasher: &mut StateHasher) {
        hasher.add(&(self.end, &self.free[..self.end.div_ceil(64)]));
    }

    /// One past the highest number in use.
    pub fn end(&self) -> usize {
        self.end
    }

    pub fn in_use(&self) -> usize {
        self.end - self.free_count
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use std::collections::BTreeSet;

    #[test]
    #[should_panic = "released twice"]
    fn a_double_release_is_caught() {
        let mut pool = IdPool::default();
        let [first, _] = [pool.take(), pool.take()];
        pool.release(first);
        pool.release(first);
    }

    #[test]
    fn the_lowest_free_number_comes_first_unless_another_is_wanted() {
        let (mut numbers, mut used, mut random) =
            (IdPool::default(), BTreeSet::new(), Random::new(1));
        for step in 0..8000 {
            if used.is_empty() || random.chance(if step / 1000 % 2 == 0 { 0.7 } else { 0.3 }) {
                let lowest = (0..).find(|number| !used.contains(number)).unwrap();
                let wanted = random.chance(0.1).then(|| random.below(700) as u32);
                let due = wanted.filter(|number| !used.contains(number)).unwrap_or(lowest);
                assert_eq!(numbers.take_preferring(wanted), due);
                used.insert(due);
            } else {
                let number = *used.iter().nth(random.below(used.len())).unwrap();
                used.remove(&number);
                numbers.release(number);
            }
            let end = used.last().map_or(0, |last| *last as usize + 1);
            assert_eq!((numbers.in_use(), numbers.end()), (used.len(), end));
        }
    }
}
