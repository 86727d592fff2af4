//! Tests scattered objects against the frustum, four to an instruction.
//!
//! Spheres are first copied into columns. That loop is short and its loads are independent, so its
//! cache misses overlap. The test then has full SIMD lanes however sparse the objects are.

use glam::Vec4;

use super::bits::{Bits, ones};
use super::frustum::{Frustum, Lanes};

const ROOM: usize = 64;

pub(super) struct Sieve<'a> {
    frustum: &'a Frustum,
    /// The centres' X, Y and Z, and the radii.
    columns: [[f32; ROOM]; 4],
    indices: [u16; ROOM],
    len: usize,
    seen: &'a mut Bits,
}

impl<'a> Sieve<'a> {
    /// An empty batch, which sets a bit in `visible` for each object that passes.
    #[inline(always)]
    pub fn new(frustum: &'a Frustum, seen: &'a mut Bits) -> Self {
        Self { frustum, columns: [[0.0; ROOM]; 4], indices: [0; ROOM], len: 0, seen }
    }

    /// Adds `count` objects, at most 64, which `each` pushes.
    #[inline(always)]
    pub fn add(&mut self, count: usize, each: impl FnOnce(&mut Filler<'_>)) {
        if self.len + count > ROOM {
            self.flush();
        }
        each(&mut Filler { columns: &mut self.columns, indices: &mut self.indices, at: self.len });
        self.len += count;
    }

    /// Tests the buffered spheres, and empties the batch.
    #[inline(never)]
    pub fn flush(&mut self) {
        let len = std::mem::take(&mut self.len);
        let mut touching = 0;
        for first in (0..len.min(ROOM - 3)).step_by(4) {
            let [x, y, z, radii] =
                self.columns.each_ref().map(|column| Vec4::from_slice(&column[first..]));
            touching |= u64::from(self.frustum.touches(&Lanes([x, y, z]), radii)) << first;
        }
        for at in ones(touching & !u64::MAX.unbounded_shl(len as u32)) {
            let index: usize = self.indices[at].into();
            self.seen[index / 64] |= 1 << (index % 64);
        }
    }
}

pub(super) struct Filler<'a> {
    columns: &'a mut [[f32; ROOM]; 4],
    indices: &'a mut [u16; ROOM],
    at: usize,
}

impl Filler<'_> {
    #[inline(always)]
    pub fn push(&mut self, index: usize, sphere: [f32; 4]) {
        for (column, part) in self.columns.iter_mut().zip(sphere) {
            column[self.at % ROOM] = part;
        }
        self.indices[self.at % ROOM] = index as u16;
        self.at += 1;
    }
}
