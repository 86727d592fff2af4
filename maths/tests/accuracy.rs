//! The `f32` functions that have code of their own, against `libm`'s `f64` ones.

use scurry_maths as _;
use std::hint::black_box;

const EDGES: [f32; 16] = [
    0.0,
    1e-45,
    f32::MIN_POSITIVE,
    0.03125,
    0.5,
    1.0,
    2.0,
    3.0,
    std::f32::consts::FRAC_PI_2,
    std::f32::consts::PI,
    87.0,
    88.72,
    1_048_576.0,
    f32::MAX,
    f32::INFINITY,
    f32::NAN,
];

fn edges() -> impl Iterator<Item = f32> {
    EDGES.into_iter().flat_map(|x| [x.next_down(), x, x.next_up()]).flat_map(|x| [x, -x])
}

/// The edges, and every `step`th bit pattern.
fn floats(step: usize) -> impl Iterator<Item = f32> {
    edges().chain((0..=u32::MAX).step_by(step).map(f32::from_bits))
}

/// How many floats apart a result is from the rounded `f64`. The two zeros are far apart.
fn ulps(got: f32, wanted: f64) -> u32 {
    let are_nan = got.is_nan() && wanted.is_nan();
    if are_nan { 0 } else { got.to_bits().abs_diff((wanted as f32).to_bits()) }
}

#[test]
fn sines_and_cosines_are_nearly_always_correctly_rounded() {
    let (mut count, mut misrounded) = (0, 0);
    for x in floats(1009) {
        let (sin, cos) = (black_box(x).sin(), black_box(x).cos());
        for error in [ulps(sin, libm::sin(x.into())), ulps(cos, libm::cos(x.into()))] {
            assert!(error <= 1, "{x:e} gives {sin:e} and {cos:e}");
            (count, misrounded) = (count + 1, misrounded + error);
        }
    }
    assert!(misrounded <= count / 1_000_000, "{misrounded} of {count}");
}

#[test]
fn the_floats_nearest_to_a_zero_of_the_sine_or_the_cosine_keep_their_precision() {
    for quarters in 1..700_000 {
        let x = (f64::from(quarters) * std::f64::consts::FRAC_PI_2) as f32;
        let (sin, cos) = x.sin_cos();
        assert!(ulps(sin, libm::sin(x.into())) + ulps(cos, libm::cos(x.into())) <= 1, "{x}");
    }
}

#[test]
fn exponentials_and_logarithms_are_the_rounded_doubles() {
    for x in floats(1009) {
        assert_eq!(ulps(x.exp(), libm::exp(x.into())), 0, "exp({x:e})");
        assert_eq!(ulps(x.ln(), libm::log(x.into())), 0, "ln({x:e})");
    }
}

#[test]
fn powers_are_the_rounded_doubles() {
    let check = |x: f32, y: f32| {
        assert_eq!(ulps(black_box(x).powf(y), libm::pow(x.into(), y.into())), 0, "{x:e}^{y:e}");
    };
    edges().for_each(|x| edges().for_each(|y| check(x, y)));
    // Logarithms of the result from -110 to 110, which is past both ends of an `f32`'s range.
    for (x, at) in floats(2003).zip((-1100..1100).cycle()) {
        check(x.abs(), at as f32 / 10.0 / x.abs().ln());
    }
    // Many of these lie exactly halfway between two floats.
    for x in 1..10_000 {
        check(x as f32, black_box(2.0));
        check(x as f32, black_box(3.0));
    }
}

#[test]
fn a_fused_multiply_add_rounds_once() {
    let fused = |terms| {
        let [x, y, z] = black_box::<[f32; 3]>(terms);
        x.mul_add(y, z)
    };
    // The product is a hair under half of the last place, so rounding twice would go to even.
    let (above, below) = (1.0 + f32::EPSILON, 1.0 - f32::EPSILON);
    for odd in [1.0_f32.next_up(), f32::from_bits(0x1_0001)] {
        let place = odd.next_up() - odd;
        let (x, y) = (above / 65_536.0 / 65_536.0, below * (place * 65_536.0 * 32_768.0));
        for sign in [1.0, -1.0] {
            assert_eq!([fused([x, sign * y, odd]), -fused([x, sign * y, -odd])], [odd; 2]);
        }
    }
    // With these, the sum is exact in `f64`.
    for (x, y) in floats(20_011).zip(floats(20_021)) {
        for z in [0.0, -0.0, -x * y] {
            let exact = f64::from(x) * f64::from(y) + f64::from(z);
            assert_eq!(ulps(fused([x, y, z]), exact), 0, "{x:e} * {y:e} + {z:e}");
        }
    }
}

/// Which of these calls the compiler rewrites depends on the target and on what it has inlined.
#[test]
fn a_call_that_the_compiler_may_rewrite_gives_what_the_plain_call_gives() {
    macro_rules! check {
        ($float:ty, $x:expr) => {
            let (x, two, ten) = ($x, 2.0 as $float, 10.0 as $float);
            let (sin, cos) = x.sin_cos();
            assert_eq!([sin, cos], [black_box(x).sin(), black_box(x).cos()], "{x:e}");
            let plain = [black_box(two).powf(x), black_box(ten).powf(x)];
            assert_eq!([x.exp2(), ten.powf(x)], plain, "{x:e}");
        };
    }
    for x in floats(20_011).filter(|x| x.is_finite()) {
        check!(f32, x);
        check!(f64, f64::from(x) / 3.0);
    }
}
