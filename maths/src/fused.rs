//! The fused multiply-add of an `f32`, without the instruction. `libm`'s misrounds some subnormal
//! results, and only on processors that lack FMA.

/// The product is exact in `f64`. The sum is rounded to odd, which keeps the second rounding, to
/// `f32`, from taking it for a tie.
#[inline]
pub fn mul_add(x: f32, y: f32, z: f32) -> f32 {
    let (product, addend) = (f64::from(x) * f64::from(y), f64::from(z));
    let sum = product + addend;
    // Knuth's two-sum, which is NaN if the sum is not finite.
    let added = sum - product;
    let error = (product - (sum - added)) + (addend - added);
    let odd = match sum.to_bits() % 2 {
        0 if error > 0.0 => sum.next_up(),
        0 if error < 0.0 => sum.next_down(),
        _ => sum,
    };
    odd as f32
}
