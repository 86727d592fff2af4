//! Shading in linear light, and the way from there to the screen.

use super::*;

#[test]
fn a_matte_wall_follows_lambert_with_gamma_applied_once() {
    let mut studio = Studio::with_wall();
    studio.passes(DEFERRED);
    assert_eq!(pixel(&studio.lit(&[sun(Vec3::Z)]), 0, 0), WHITE);
    assert_shade(pixel(&studio.lit(&[sun(Vec3::new(4.0, 0.0, 3.0))]), 3, 30), srgb([0.6; 3]));

    // A colour in full light, and the background, come out as they went in.
    let colour = Vec3::new(0.2, 0.5, 0.8);
    studio.stage.set(0, None);
    studio.stage.view.background = Vec3::new(0.2, 0.7, 0.7);
    studio.add_cube(1, colour, at(0.0, 0.0, 3.0));
    let image = studio.lit(&[sun(Vec3::Z)]);
    assert_shade(pixel(&image, MID, MID), colour);
    assert_eq!(pixel(&image, 0, 0), [51, 179, 179]);
}

#[test]
fn each_curve_matches_its_formula() {
    fn hable(x: f32) -> f32 {
        let (a, b, c, d, e, f) = (0.15, 0.5, 0.1, 0.2, 0.02, 0.3);
        (x * (a * x + c * b) + d * e) / (x * (a * x + b) + d * f) - e / f
    }
    // Solved from the two points that the curve is to pass through.
    fn lottes(x: f32) -> f32 {
        let (top, shoulder) = (|x: f32| x.powf(1.6), |x: f32| x.powf(1.6 * 0.977));
        let b = (top(8.0) - top(0.18) / 0.267) / (shoulder(8.0) - shoulder(0.18));
        top(x) / (shoulder(x) * b + top(8.0) - shoulder(8.0) * b)
    }
    fn uchimura(x: f32) -> f32 {
        let t = x / 0.22;
        let straight = t * t * (3.0 - 2.0 * t);
        match x {
            ..0.22 => 0.22 * t.powf(1.33) * (1.0 - straight) + x * straight,
            ..0.532 => x,
            _ => 1.0 - 0.468 * (-(x - 0.532) / 0.468).exp(),
        }
    }
    let mut studio = Studio::with_wall();
    studio.passes(DEFERRED);
    let mut check = |curve, has_gamma, formula: fn(f32) -> f32| {
        for (levels, stops) in [([0.02, 0.1, 0.4], 0.0), ([0.25, 0.75, 5.0], 2.0_f32)] {
            studio.set(|it| (it.tone_mapping, it.exposure_compensation) = (curve, stops));
            let lights = [0, 1, 2].map(|at| Light {
                ambient: Vec3::AXES[at],
                ambient_intensity: levels[at],
                ..ambient(0.0)
            });
            let curved = Vec3::from(levels).map(|x| formula(x * stops.exp2()));
            let expected = if has_gamma { curved } else { srgb(curved) };
            assert_shade(pixel(&studio.lit(&lights), MID, MID), expected);
        }
    };
    check(ToneMapping::None, false, |x| x);
    check(ToneMapping::Reinhard, false, |x| x / (1.0 + x));
    check(ToneMapping::ReinhardWhitePoint, false, |x| x * (1.0 + x / (4.0 * 4.0)) / (1.0 + x));
    check(ToneMapping::Filmic, true, |x| {
        let x = x - 0.004;
        x * (6.2 * x + 0.5) / (x * (6.2 * x + 1.7) + 0.06)
    });
    check(ToneMapping::Uncharted2, false, |x| hable(2.0 * x) / hable(11.2));
    check(ToneMapping::Unreal3, true, |x| 1.019 * x / (x + 0.155));
    check(ToneMapping::Aces, false, |x| x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
    check(ToneMapping::Lottes, false, lottes);
    check(ToneMapping::Uchimura, false, uchimura);
}

#[test]
fn forward_and_deferred_agree() {
    let mut studio = Studio::with_wall();
    studio.restyle(0, |it| (it.smoothness, it.specularity) = (0.6, 20.0));
    studio.add_cube(
        1,
        Vec3::new(0.9, 0.4, 0.1),
        at(1.0, -1.0, 3.0) * Affine3A::from_rotation_y(0.5),
    );
    let lamp = Light { position: Vec3::X, quadratic_attenuation: 0.3, ..Light::default() };
    studio.stage.lights = vec![lamp, Light { intensity: 0.3, ..sun(Vec3::ONE) }, ambient(0.2)];
    let [forward, deferred] = ["forward toneMapping", DEFERRED].map(|names| {
        studio.passes(names);
        studio.shoot()
    });
    assert!(difference(&forward, &deferred) <= 1);
    assert!(light(&deferred, MID, MID).distance(light(&deferred, 0, 0)) > 0.1);
}

#[test]
fn each_pass_is_timed() {
    let mut studio = Studio::with_wall();
    studio.passes(DEFERRED);
    (0..6).for_each(|_| studio.stage.frame(&mut studio.renderer));
    let (names, times): (Vec<_>, Vec<_>) =
        studio.renderer.resources().unwrap().pass_ms.into_iter().unzip();
    assert_eq!(names.join(" "), DEFERRED);
    assert!(times.iter().sum::<f64>() > 0.0 && times.iter().all(|&ms| ms < 6e4), "{times:?}");
}
