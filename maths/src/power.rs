//! Powers, exponentials and the natural logarithm of an `f32`.
//!
//! Each gives what `libm`'s `f64` function gives, rounded, in a fraction of the time. It sums a
//! short series, and calls `libm` only when that estimate could round either way (Ziv's strategy).

use crate::series::{INVERSE_FACTORIALS, nearest, polynomial};
use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// The bits of an `f64`'s fraction, and how many of them an `f32` lacks.
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
/// A bound on an estimate's error, in units of its last place. The worst is in a power whose
/// logarithm is near [`MAX_LOG`], and is below 2^16.
const MAX_ERROR: u64 = 1 << 17;
/// Up to this logarithm, of either sign, a result is a normal `f32`.
const MAX_LOG: f64 = 87.0;

/// The series of 2 atanh(x) / x in x²: 2/(2n + 1).
const ATANH: [f64; 8] = [2.0, 2. / 3., 2. / 5., 2. / 7., 2. / 9., 2. / 11., 2. / 13., 2. / 15.];

#[inline]
pub fn exp(x: f32) -> f32 {
    rounded_exp(x.into()).unwrap_or_else(|| libm::exp(x.into()) as f32)
}

#[inline]
pub fn ln(x: f32) -> f32 {
    estimate_ln(x).and_then(rounded).unwrap_or_else(|| libm::log(x.into()) as f32)
}

#[inline(always)]
pub fn pow(base: f32, exponent: f32) -> f32 {
    let power = estimate_ln(base).and_then(|ln| rounded_exp(ln * f64::from(exponent)));
    power.unwrap_or_else(|| libm::pow(base.into(), exponent.into()) as f32)
}

/// e^x, unless it is no normal `f32` or its rounding is in doubt.
#[inline(always)]
fn rounded_exp(x: f64) -> Option<f32> {
    let (doublings, exponent) = (x.abs() <= MAX_LOG).then(|| nearest(x * LOG2_E))?;
    let scale = f64::from_bits(((exponent + f64::MAX_EXP - 1) as u64) << FRACTION_BITS);
    rounded(scale * polynomial(&INVERSE_FACTORIALS[..12], x - doublings * LN_2))
}

/// The logarithm to 44 bits, if `x` is positive and finite.
#[inline(always)]
fn estimate_ln(x: f32) -> Option<f64> {
    let bits = (x > 0.0 && x < f32::INFINITY).then(|| f64::from(x).to_bits() as i64)?;
    // The mantissa is taken from √½ to √2, where the series is shortest.
    let exponent = (bits - FRAC_1_SQRT_2.to_bits() as i64) >> FRACTION_BITS;
    let mantissa = f64::from_bits((bits - (exponent << FRACTION_BITS)) as u64);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    Some(exponent as f64 * LN_2 + ratio * polynomial(&ATANH, ratio * ratio))
}

/// The nearest `f32`, unless the estimate is within its error of halfway between two.
#[inline(always)]
fn rounded(estimate: f64) -> Option<f32> {
    let dropped = estimate.to_bits() % (1 << DROPPED_BITS);
    (dropped.abs_diff(1 << (DROPPED_BITS - 1)) > MAX_ERROR).then_some(estimate as f32)
}
