//! The passes that work on the finished picture.

use std::f32::consts::PI;

use super::*;

impl Studio {
    /// A white square of so many pixels a side in a black picture of 65 x 65, so many right of its
    /// middle.
    fn with_spot(side: u32, right: i32, brightness: f32) -> Self {
        let mut studio = Self::new();
        studio.stage.view.size = [65, 65];
        let spot = squares(&[(Vec3::ZERO, Vec3::NEG_Z, side as f32)]);
        let batch = studio.stage.batch(spot, Vec3::ONE);
        studio.stage.put(0, batch, at(right as f32, 0.0, 32.5));
        studio.stage.lights = vec![glare(brightness)];
        studio
    }

    /// The light of the middle pixel after some frames of a tenth of a second.
    fn after(&mut self, frames: usize) -> f32 {
        for _ in 0..frames {
            let mut packet = self.renderer.acquire().unwrap();
            self.stage.record_into(&mut packet);
            packet.dt = 0.1;
            self.renderer.submit(packet);
        }
        light(&self.renderer.capture().unwrap(), MID, MID).y
    }
}

/// Ambient light in which white shows this much light.
fn glare(ambient_intensity: f32) -> Light {
    Light { ambient_intensity, ..ambient(1.0) }
}

/// All the light in a picture.
fn total(image: &Image) -> f32 {
    (0..image.width * image.height)
        .map(|at| light(image, at % image.width, at / image.width).y)
        .sum()
}

#[test]
fn exposure_starts_settled_and_converges_at_the_stated_rates() {
    let mut studio = Studio::with_wall();
    studio.passes("geometry lighting exposure toneMapping");
    studio.set(|it| (it.exposure.ignore_darkest, it.exposure.ignore_brightest) = (0.0, 0.0));
    studio.stage.lights = vec![glare(37.0)];
    assert_close(studio.after(1), 0.18, 0.02);
    // Two stops darker. One time constant later, 1 / e of them are left.
    studio.stage.lights = vec![glare(37.0 / 4.0)];
    assert_close(studio.after(10), 0.18 * (-2.0 / 1_f32.exp()).exp2(), 0.02);
    assert_close(studio.after(60), 0.18, 0.02);
    studio.stage.lights = vec![glare(37.0)];
    assert_close(studio.after(3), 0.18 * (2.0 / 1_f32.exp()).exp2(), 0.02);
    // Darkness leaves it where it was.
    studio.after(20);
    studio.stage.lights.clear();
    assert_eq!(studio.after(20), 0.0);
    studio.stage.lights = vec![glare(37.0)];
    assert_close(studio.after(1), 0.18, 0.02);
}

#[test]
fn exposure_keeps_to_its_limits() {
    let mut studio = Studio::with_wall();
    studio.passes("geometry lighting exposure toneMapping");
    studio.set(|Settings { exposure, .. }| {
        (exposure.most_brightening, exposure.most_darkening) = (3.0, 2.0);
        (exposure.brightening_time, exposure.darkening_time) = (0.0, 0.0);
    });
    for (level, expected) in [(0.01, 0.08), (3.0, 0.75), (1e30, 1.0)] {
        studio.stage.lights = vec![glare(level)];
        assert_close(studio.after(1), expected, 0.02);
    }
}

#[test]
fn exposure_ignores_black_and_a_small_bright_light() {
    let mut studio = Studio::with_spot(13, 0, 5000.0);
    studio.passes("geometry lighting exposure toneMapping");
    studio.set(|it| (it.exposure.most_darkening, it.exposure.darkening_time) = (16.0, 0.0));
    assert_close(light(&studio.shoot(), 32, 32).y, 0.18, 0.06);
    studio.stage.view.background = Vec3::ONE;
    studio.set(|it| it.exposure.brightening_time = 0.0);
    assert_close(light(&studio.shoot(), 0, 0).y, 0.18, 0.06);
}

#[test]
fn bloom_moves_light_and_adds_none() {
    for right in [0, 1, 3] {
        let mut studio = Studio::with_spot(1, right, 8.0);
        studio.passes("geometry lighting bloom toneMapping");
        studio.set(|it| (it.bloom.strength, it.bloom.radius) = (1.0, 0.1));
        let image = studio.shoot();
        assert_close(total(&image), 8.0, 0.02);
        let glow = [0, 3, 6, 9].map(|away| light(&image, (32 + right + away) as u32, 32).y);
        assert!(glow.is_sorted_by(|near, far| near > far) && glow[3] > 0.0, "{glow:?}");
    }
}

#[test]
fn bloom_leaves_an_even_picture_alone_at_any_size() {
    let mut studio = Studio::new();
    studio.stage.view.background = Vec3::splat(0.6);
    studio.passes("forward bloom toneMapping");
    studio.set(|it| (it.bloom.strength, it.bloom.radius) = (0.7, 1.0));
    for size in [[1, 1], [2, 37], [45, 19]] {
        studio.stage.view.size = size;
        let image = studio.shoot();
        assert!(image.rgba.chunks(4).all(|pixel| pixel[0].abs_diff(153) <= 1), "{size:?}");
    }
}

#[test]
fn blur_turns_a_point_into_a_gaussian() {
    let mut studio = Studio::with_spot(1, 0, 20.0);
    studio.passes("geometry lighting blur toneMapping");
    for sigma in [2.0, 3.5] {
        studio.set(|it| it.blur.sigma = sigma);
        let image = studio.shoot();
        for (x, y) in [(0, 0), (1, 0), (0, 2), (3, 0), (2, 3)] {
            let spread = 2.0 * sigma * sigma;
            let expected = 20.0 * (-((x * x + y * y) as f32) / spread).exp() / (PI * spread);
            assert_close(light(&image, 32 + x, 32 - y).y, expected, 0.025);
        }
        assert_close(total(&image), 20.0, 0.02);
    }
}

#[test]
fn blur_works_on_screen_colours_too_and_spans_its_range() {
    let mut studio = Studio::with_spot(21, 0, 1.0);
    let sharp = studio.shoot();
    studio.passes("forward blur");
    studio.set(|it| it.blur.sigma = 0.0);
    assert_eq!(difference(&studio.shoot(), &sharp), 0);
    // The share of a Gaussian within 10.5 / 32 standard deviations is 0.2572.
    studio.set(|it| it.blur.sigma = 32.0);
    assert_shade(pixel(&studio.shoot(), 32, 32), [0.2572 * 0.2572; 3]);
}

/// The mean column of one channel's light in the left half of the middle row.
fn centre_on_left(image: &Image, channel: usize) -> f32 {
    let weights = || (0..32).map(|x| light(image, x, 32)[channel]);
    weights().zip(0..).map(|(weight, x)| weight * x as f32).sum::<f32>() / weights().sum::<f32>()
}

#[test]
fn a_ghost_lies_opposite_its_light_with_red_outermost() {
    let mut studio = Studio::with_spot(3, 14, 400.0);
    studio.passes("geometry lighting lensFlare toneMapping");
    studio.set(|Settings { lens_flare: it, .. }| {
        (it.ghosts, it.ghost_strength, it.halo_strength) = (1, 0.005, 0.0);
        (it.threshold, it.chromatic_aberration) = (0.0, 0.2);
        it.softness = 0.05;
    });
    let image = studio.shoot();
    // The light is all in the block of columns 44 to 47, whose middle is 13.5 from the picture's.
    for (channel, spread) in [(0, 1.2), (1, 1.0), (2, 0.8)] {
        assert_close(32.0 - centre_on_left(&image, channel), 13.5 * spread, 0.03);
    }
    assert_close(total(&image) - 9.0, 0.005 * 9.0 * 400.0, 0.03);

    studio.set(|it| it.lens_flare.threshold = 400.0);
    assert_close(total(&studio.shoot()), 9.0, 1e-3);
}

#[test]
fn a_light_in_the_middle_has_a_ring_of_the_stated_radius() {
    let mut studio = Studio::with_spot(5, 0, 100.0);
    studio.passes("geometry lighting lensFlare toneMapping");
    studio.set(|Settings { lens_flare: it, .. }| {
        (it.ghosts, it.halo_strength, it.halo_radius, it.threshold) = (0, 0.01, 0.3, 0.0);
    });
    let mut image = studio.shoot();
    assert!(light(&image, 32, 12).y > 0.1 && light(&image, 46, 46).y > 0.1);
    assert_eq!(pixel(&image, 32, 26), BLACK);
    image.rgba[4 * (32 * 65 + 30)..][..8].copy_from_slice(&[0, 0, 0, 255].repeat(2));
    assert_close(32.0 - centre_on_left(&image, 1), 0.3 * 65.0, 0.05);
}

#[test]
fn fxaa_brings_a_slanted_edge_near_its_true_coverage() {
    for upright in [false, true] {
        // White below a line through the middle that rises by 1 in 6.
        let mut studio = Studio::new();
        let batch =
            studio.stage.batch(squares(&[(Vec3::Y * -50.0, Vec3::NEG_Z, 100.0)]), Vec3::ONE);
        let turn = (1.0_f32 / 6.0).atan() + if upright { PI / 2.0 } else { 0.0 };
        studio.stage.put(0, batch, at(0.0, 0.0, 16.5) * Affine3A::from_rotation_z(turn));
        let [jagged, smooth] = ["forward", "forward fxaa"].map(|names| {
            studio.passes(names);
            studio.set(|it| it.fxaa.subpixel = 0.0);
            let image = studio.shoot();
            let errors = (-10..=10).flat_map(|x| (-5..=5).map(move |y| (x, y))).map(|(x, y)| {
                let covered = (0.5 + x as f32 / 6.0 - y as f32).clamp(0.0, 1.0);
                let (right, up) = if upright { (-y, x) } else { (x, y) };
                let found = pixel(&image, (16 + right) as u32, (16 - up) as u32)[1];
                (f32::from(found) / 255.0 - covered).abs()
            });
            errors.sum::<f32>()
        });
        assert!(smooth < 0.4 * jagged, "{smooth} against {jagged}");
    }
}

#[test]
fn fxaa_leaves_a_straight_edge_sharp() {
    let mut studio = Studio::with_spot(41, 0, 1.0);
    studio.passes("forward fxaa");
    studio.set(|it| it.fxaa.subpixel = 0.0);
    let image = studio.shoot();
    assert_eq!([11, 12, 52, 53].map(|x| pixel(&image, x, 32)), [BLACK, WHITE, WHITE, BLACK]);
}
