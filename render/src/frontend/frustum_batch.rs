//! Tests scattered objects against the frustum, four to an instruction.
//!
//! Spheres are first copied into columns. That loop is short and its loads are independent, so its
//! cache misses overlap. The test then has full SIMD lanes however sparse the objects are.

use glam::Vec4;

use super::bits::{Bits, ones};
use super::frustum::{Frustum, Lanes};

const CAPACITY: usize = 64;

pub(super) struct FrustumBatch<'a> {
    frustum: &'a Frustum,
    /// The centres' X, Y and Z, and the radii.
    columns: [[f32; CAPACITY]; 4],
    indices: [u16; CAPACITY],
    len: usize,
    visible: &'a mut Bits,
}

impl<'a> FrustumBatch<'a> {
    /// An empty batch, which sets a bit in `visible` for each object that passes.
    #[inline(always)]
    pub fn new(frustum: &'a Frustum, visible: &'a mut Bits) -> Self {
        Self { frustum, columns: [[0.0; CAPACITY]; 4], indices: [0; CAPACITY], len: 0, visible }
    }

    /// Adds `count` objects, at most 64, which `each` pushes.
    #[inline(always)]
    pub fn add(&mut self, count: usize, each: impl FnOnce(&mut BatchWriter<'_>)) {
        if self.len + count > CAPACITY {
            self.flush();
        }
        each(&mut BatchWriter {
            columns: &mut self.columns,
            indices: &mut self.indices,
            at: self.len,
        });
        self.len += count;
    }

    /// Tests the buffered spheres, and empties the batch.
    #[inline(never)]
    pub fn flush(&mut self) {
        let len = std::mem::take(&mut self.len);
        let mut touching = 0;
        for first in (0..len.min(CAPACITY - 3)).step_by(4) {
            let [x, y, z, radii] =
                self.columns.each_ref().map(|column| Vec4::from_slice(&column[first..]));
            touching |= u64::from(self.frustum.touches(&Lanes([x, y, z]), radii)) << first;
        }
        for at in ones(touching & !u64::MAX.unbounded_shl(len as u32)) {
            let index: usize = self.indices[at].into();
            self.visible[index / 64] |= 1 << (index % 64);
        }
    }
}

pub(super) struct BatchWriter<'a> {
    columns: &'a mut [[f32; CAPACITY]; 4],
    indices: &'a mut [u16; CAPACITY],
    at: usize,
}

impl BatchWriter<'_> {
    #[inline(always)]
    pub fn push(&mut self, index: usize, sphere: [f32; 4]) {
        for (column, part) in self.columns.iter_mut().zip(sphere) {
            column[self.at % CAPACITY] = part;
        }
        self.indices[self.at % CAPACITY] = index as u16;
        self.at += 1;
    }
}
