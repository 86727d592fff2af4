//! Power series, and the rounding that brings an argument into their range.

/// Adding this to a smaller number rounds it to an integer, which lands in the sum's lowest bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// The nearest integer to `x`, as a float and as an integer. Without SSE4.1, `round` is a call.
#[inline(always)]
pub fn nearest(x: f64) -> (f64, i32) {
    let sum = x + ROUNDER;
    (sum - ROUNDER, sum.to_bits() as i32)
}

/// A polynomial whose coefficients, lowest first, number a multiple of four. Each four go by
/// Estrin's scheme, so that few operations wait for one another.
#[inline(always)]
pub fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    let fourth_power = (x * x) * (x * x);
    let (highest, lower) = coefficients.as_chunks().0.split_last().expect("there are four");
    lower.iter().rfold(cubic(highest, x), |sum, four| cubic(four, x) + fourth_power * sum)
}

#[inline(always)]
fn cubic([a, b, c, d]: &[f64; 4], x: f64) -> f64 {
    (a + b * x) + (x * x) * (c + d * x)
}

/// 1/n!, which is also the series of e^x.
pub const INVERSE_FACTORIALS: [f64; 16] = {
    let (mut inverses, mut factorial, mut n) = ([1.0; 16], 1.0, 1);
    while n < inverses.len() {
        factorial *= n as f64;
        inverses[n] = 1.0 / factorial;
        n += 1;
    }
    inverses
};
