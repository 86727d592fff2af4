//! A program that links the engine computes the same bits on every processor and system.
//!
//! A hash that changes here means that old recordings no longer replay.

use scurry::glam::{EulerRot, Quat, Vec3};
use std::hint::black_box;

/// Pairs of numbers of either sign, from tiny to huge, of which most are of everyday size.
fn inputs() -> impl Iterator<Item = (f64, f64)> {
    const SCALES: [f64; 8] = [1e-9, 0.02, 1.0, 1.0, 4.0, 30.0, 1e3, 1e9];
    let number = |at: u64, stride: u64| at.wrapping_mul(stride) as i64 as f64 / i64::MAX as f64;
    (0..40_000).map(move |at| {
        let x = number(at, 0x9e37_79b9_7f4a_7c15) * SCALES[at as usize % 8];
        black_box((x, number(at, 0xc13f_a9a9_02a6_328f) * SCALES[at as usize / 8 % 8]))
    })
}

/// Counts all NaNs as one, since their sign is not promised.
fn hash(results: impl Iterator<Item = f64>) -> u64 {
    let bits = results.map(|it| if it.is_nan() { 1 } else { it.to_bits() });
    bits.fold(0, |hash, bits| (hash.rotate_left(23) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// Checks the hash of each expression as `f32` and as `f64`.
macro_rules! check {
    (|$x:ident, $y:ident| $($result:expr => $wanted:expr,)*) => {
        let mut changed = Vec::new();
        $(
            let singles = inputs().map(|(x, y)| (x as f32, y as f32));
            let singles = hash(singles.map(|($x, $y)| f64::from($result)));
            let doubles = hash(inputs().map(|($x, $y)| $result));
            if [singles, doubles] != $wanted {
                let result = stringify!($result);
                changed.push(format!("{result} => [{singles:#018x}, {doubles:#018x}],"));
            }
        )*
        assert!(changed.is_empty(), "\n{}", changed.join("\n"));
    };
}

#[test]
fn the_standard_functions_of_one_number_give_known_bits() {
    check! { |x, _y|
        x.sin() => [0xd584dcf32f6b1117, 0x444faf607916131b],
        x.cos() => [0xc46b8a622eabcb3d, 0x60ab01ee393b1685],
        x.sin_cos().0 - x.sin_cos().1 => [0x9e1cc09c17d2328f, 0xf3a37638b7724b11],
        x.tan() => [0x7bec846b1956b766, 0x3eb63f3ccb5cada2],
        x.asin() => [0x08d2dc64bc9a9e80, 0x38333438b9c7daac],
        x.acos() => [0x8725707d42b14398, 0x7ea71862dfcce1d5],
        x.atan() => [0x542c111cd75116b6, 0xc9d95309b8c8d54e],
        x.sinh() => [0xe209b11610386ba6, 0x5d2e45e610b00d30],
        x.cosh() => [0xce5969e2c26308da, 0xe46b89e5cb9fb5fa],
        x.tanh() => [0xcca7b739528aefd5, 0x55c862c812f9c658],
        x.asinh() => [0x4e046aa592a4e24e, 0x61ff523284d1bf18],
        x.acosh() => [0x05398a3b3fe7a0a0, 0xed3053471d677634],
        x.atanh() => [0x48d8216429f40143, 0x606f48a1ab4ab9ba],
        x.exp() => [0xc9d62e3b1f93d94c, 0x888df91f5c5f541b],
        x.exp2() => [0x93f6203919088eb8, 0x83fbe427a2791a2e],
        x.exp_m1() => [0xdceaedac1b776939, 0xcf642cf3cd1c5caa],
        x.ln() => [0x95983bc6c9e59010, 0xd375e53191868efa],
        x.log2() => [0x6ae5f10bac6f4e40, 0xee9a0326c792e00a],
        x.log10() => [0x705cec2c9cb4dc1d, 0x71856620eab8f948],
        x.ln_1p() => [0xd487e86397b669a3, 0x95f82df5b3d8861e],
        x.cbrt() => [0xf3d7715f2569081c, 0xf18472e3dc621610],
        x.round() => [0xea1bf374b49f1cf1, 0xbed19647f206220e],
    }
}

#[test]
fn the_standard_functions_of_two_numbers_give_known_bits() {
    check! { |x, y|
        x.atan2(y) => [0x5f93f09e892fead1, 0x5fee85baec34a16d],
        x.hypot(y) => [0x7960a8f4092408de, 0xfd18326f851979fb],
        x.powf(y) => [0x9712d7e0aa429fa8, 0x53eb66a3471bcc4e],
        x.powi(y as i32) => [0x51f4b949781780ca, 0xddb5ae1d589c5a4b],
        x.log(y) => [0x7bee12298d05e450, 0x7b2ea5134a71910d],
        x.mul_add(y, -x * y) => [0x8e85caa6c7013550, 0x874cf2a26dc1e4c4],
        x % y => [0xf7df9ae6767ef3bb, 0x8b70bc9de7ba2aae],
    }
}

#[test]
fn rotations_give_known_bits() {
    let results = inputs().flat_map(|(x, y)| {
        let (x, y) = (x as f32, y as f32);
        let from = Quat::from_euler(EulerRot::YXZ, x, y, x - y);
        let to = Quat::from_axis_angle((from * Vec3::ONE).normalize(), y);
        let (yaw, pitch, roll) = from.slerp(to, 0.3).to_euler(EulerRot::YXZ);
        [yaw, pitch, roll, from.angle_between(to)].map(f64::from)
    });
    assert_eq!(hash(results), 0xc5a84b1160023bef);
}
