//! Random numbers that do not depend on which thread draws them, or when.

use glam::Vec3;
use std::ops::Range;

/// A stream of random numbers (SplitMix64). Not for secrets.
///
/// [`Context::random`](crate::Context::random) keys one by the `"Seed"` option, the nut and the
/// hook call, so a run repeats exactly.
#[derive(Clone, Debug)]
pub struct Random(u64);

/// Scrambles the bits of a number. No two inputs give the same output.
#[inline]
pub(crate) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Random {
    /// The stream that follows from a seed.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The stream that is seeded by several numbers together.
    pub(crate) fn keyed(parts: &[u64]) -> Self {
        Self(parts.iter().fold(0, |key, &part| Self(key ^ part).bits()))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from the start of the range up to, but not including, its end.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        let number = range.start + (range.end - range.start) * self.fraction();
        // The sum can round up to the end.
        if number == range.end { range.start } else { number }
    }

    /// A whole number below `count`, or 0 if `count` is 0.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// A vector of length 1, in any direction alike.
    pub fn direction(&mut self) -> Vec3 {
        let height = self.range(-1.0..1.0);
        let (sin, cos) = self.range(0.0..std::f32::consts::TAU).sin_cos();
        let radius = (1.0 - height * height).sqrt();
        Vec3::new(radius * cos, height, radius * sin)
    }
}
