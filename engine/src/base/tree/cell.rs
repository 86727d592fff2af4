//! Values that workers write through a shared reference.
//!
//! Each cell has one writer in a pass and no reader but that writer, and the pool's join orders one
//! pass before the next. So relaxed atomics are enough, and they compile to plain loads and stores.
//! They are what lets the tree be written in parallel without any `unsafe`.

use crate::base::ones;
use glam::{Vec3, Vec4};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

#[derive(Default)]
pub(super) struct Vec3Cell([AtomicU32; 3]);

impl Vec3Cell {
    #[inline(always)]
    pub fn get(&self) -> Vec3 {
        let part = |index: usize| f32::from_bits(self.0[index].load(Relaxed));
        Vec3::new(part(0), part(1), part(2))
    }

    /// Loads the cell into the cache. The compiler keeps an atomic load whose value goes unused.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.0[0].load(Relaxed);
        self.0[2].load(Relaxed);
    }

    #[inline(always)]
    pub fn set(&self, value: Vec3) {
        self.0[0].store(value.x.to_bits(), Relaxed);
        self.0[1].store(value.y.to_bits(), Relaxed);
        self.0[2].store(value.z.to_bits(), Relaxed);
    }
}

#[derive(Default)]
#[repr(align(16))]
pub(super) struct Vec4Cell([AtomicU64; 2]);

impl Vec4Cell {
    #[inline(always)]
    pub fn get(&self) -> Vec4 {
        bytemuck::cast([self.0[0].load(Relaxed), self.0[1].load(Relaxed)])
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        self.0[0].load(Relaxed);
    }

    #[inline(always)]
    pub fn set(&self, value: Vec4) {
        let [low, high] = bytemuck::cast(value);
        self.0[0].store(low, Relaxed);
        self.0[1].store(high, Relaxed);
    }
}

/// Sets bits. Skips the write if they are already set, to avoid contention for the cache line.
#[inline(always)]
pub(super) fn set_bits(word: &AtomicU64, bits: u64) {
    if word.load(Relaxed) & bits != bits {
        word.fetch_or(bits, Relaxed);
    }
}

/// A set of pages that any worker may add to.
#[derive(Default)]
pub(super) struct PageSet(Vec<AtomicU64>);

impl PageSet {
    pub fn make_room(&mut self, pages: usize) {
        self.0.resize_with(pages.div_ceil(64), AtomicU64::default);
    }

    #[inline]
    pub fn insert(&self, page: usize) {
        set_bits(&self.0[page / 64], 1 << (page % 64));
    }

    pub fn contains(&self, page: usize) -> bool {
        self.0[page / 64].load(Relaxed) >> (page % 64) & 1 == 1
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.load(Relaxed).count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate();
        words.flat_map(|(at, word)| ones(word.load(Relaxed)).map(move |bit| at * 64 + bit))
    }

    pub fn add_all(&mut self, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word.get_mut() |= other.load(Relaxed);
        }
    }

    pub fn clear(&mut self) {
        self.0.fill_with(AtomicU64::default);
    }
}
