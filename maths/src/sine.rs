//! The sine and cosine of an `f32`. Every rotation needs them, so they must be as fast as the
//! system's.
//!
//! They are Taylor series in `f64`, long enough that nearly every result is correctly rounded.

use crate::series::{INVERSE_FACTORIALS, nearest, polynomial};
use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

/// Below this, three terms of a series are enough. One frame's turn is usually this small.
const SMALL: f32 = 1.0 / 32.0;
/// Below this, an angle has fewer than 2^20 quarter turns.
const LARGE: f32 = 1_048_576.0;

/// The first 33 bits of π/2, whose product with a 20-bit integer is exact.
const QUARTER_HIGH: f64 = f64::from_bits(FRAC_PI_2.to_bits() >> 20 << 20);
/// The rest of π/2. The last term is what `FRAC_PI_2` itself lacks.
const QUARTER_LOW: f64 = (FRAC_PI_2 - QUARTER_HIGH) + 6.123_233_995_736_766e-17;

/// The series of sin(x) / x and of cos(x), in x².
const SINE: [f64; 8] = alternating(1);
const COSINE: [f64; 8] = alternating(0);

#[inline(always)]
pub fn sin(angle: f32) -> f32 {
    sin_cos(angle).0
}

#[inline(always)]
pub fn cos(angle: f32) -> f32 {
    sin_cos(angle).1
}

#[inline(always)]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    if angle.abs() < SMALL {
        let x = f64::from(angle);
        let square = x * x;
        let [sin, cos] = [three_terms(&SINE, square), three_terms(&COSINE, square)];
        ((x * sin) as f32, cos as f32)
    } else {
        by_quadrant(angle)
    }
}

#[inline(never)]
fn by_quadrant(angle: f32) -> (f32, f32) {
    let x = f64::from(angle);
    if angle.abs() < LARGE {
        let (quarters, quadrant) = nearest(x * FRAC_2_PI);
        let rest = (x - quarters * QUARTER_HIGH) - quarters * QUARTER_LOW;
        let sin = (rest * polynomial(&SINE, rest * rest)) as f32;
        let cos = polynomial(&COSINE, rest * rest) as f32;
        // The quadrant is an index, because a branch on it would often be mispredicted.
        let cycle = [sin, cos, -sin, -cos];
        (cycle[quadrant as usize % 4], cycle[(quadrant + 1) as usize % 4])
    } else {
        by_libm(x)
    }
}

/// Takes huge angles, infinity and NaN.
#[cold]
fn by_libm(x: f64) -> (f32, f32) {
    let (sin, cos) = libm::sincos(x);
    (sin as f32, cos as f32)
}

#[inline(always)]
fn three_terms([a, b, c, ..]: &[f64; 8], x: f64) -> f64 {
    (a + b * x) + c * (x * x)
}

/// 1/n!, -1/(n + 2)!, 1/(n + 4)! and so on.
const fn alternating(n: usize) -> [f64; 8] {
    let (mut series, mut at) = ([0.0; 8], 0);
    while at < series.len() {
        series[at] = [1.0, -1.0][at % 2] * INVERSE_FACTORIALS[n + 2 * at];
        at += 1;
    }
    series
}
