//! The passes that work on the finished picture.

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
    (0..image.width * image.height).map(|at| light(image, at % image.width, at / image.width).y).sum()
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
