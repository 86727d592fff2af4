//! The atmosphere, against the optical depths that its settings imply.

use std::f32::consts::PI;

use super::*;

/// What the default air's molecules scatter in a kilometre at sea level.
const RAYLEIGH: Vec3 = Vec3::new(5.802e-3, 13.558e-3, 33.1e-3);

impl Studio {
    /// Nothing but the sky, from sea level.
    fn outdoors() -> Self {
        let mut studio = Self::new();
        studio.passes("geometry atmosphere lighting toneMapping");
        studio.set(|it| it.atmosphere.altitude = 0.0);
        studio
    }

    /// Puts the sun at an elevation in degrees, toward +Z.
    fn sun_at(&mut self, elevation: f32) {
        self.stage.lights = vec![sun(-toward(elevation, 0.0))];
    }

    /// The light from a direction, measured so many stops brighter.
    fn look(&mut self, direction: Vec3, stops: f32) -> Vec3 {
        self.stage.view.rotation = Quat::from_rotation_arc(Vec3::Z, direction);
        self.set(|it| it.exposure_compensation = stops);
        let found = light(&self.shoot(), MID, MID);
        assert!(found.max_element() < 1.0, "overexposed");
        found / stops.exp2()
    }

    /// Puts a matte square at a place, facing the eye.
    fn card(&mut self, place: Vec3, colour: Vec3) {
        let card = squares(&[(place, -place.normalize(), place.length())]);
        let batch = self.stage.batch(card, colour);
        self.stage.put(0, batch, Affine3A::IDENTITY);
    }
}

/// The direction at an elevation and a bearing from +Z, in degrees.
fn toward(elevation: f32, bearing: f32) -> Vec3 {
    Quat::from_rotation_y(bearing.to_radians())
        * Quat::from_rotation_x(-elevation.to_radians())
        * Vec3::Z
}

#[track_caller]
fn assert_light(found: Vec3, expected: Vec3, share: f32) {
    assert!((found / expected).abs_diff_eq(Vec3::ONE, share), "{found} is not {expected}");
}

#[test]
fn the_noon_sky_is_blue_the_horizon_at_dusk_red_and_the_night_dark() {
    let mut studio = Studio::outdoors();
    studio.sun_at(70.0);
    let noon = studio.look(toward(45.0, 180.0), 2.0);
    assert!(noon.z > 1.5 * noon.y && noon.y > 1.5 * noon.x, "{noon}");
    studio.sun_at(-1.0);
    let dusk = studio.look(toward(1.0, 15.0), 1.0);
    assert!(dusk.x > 1.5 * dusk.y && dusk.y > 1.5 * dusk.z, "{dusk}");
    let overhead = studio.look(Vec3::Y, 6.0);
    assert!(overhead.z > overhead.x, "{overhead}");
    studio.sun_at(-30.0);
    assert_eq!(studio.look(toward(10.0, 0.0), 6.0), Vec3::ZERO);
}

#[test]
fn single_scattering_matches_theory_and_multiple_scattering_adds_to_it() {
    let mut studio = Studio::outdoors();
    studio.set(|Settings { atmosphere: it, .. }| {
        (it.mie, it.ozone, it.multiple_scattering) = (0.0, 0.0, 0.0);
    });
    // With the sun and the eye's ray equally high, light crosses the same air wherever it turns.
    studio.sun_at(45.0);
    let depth = RAYLEIGH * 8.0 * 2_f32.sqrt();
    let single = studio.look(toward(45.0, 180.0), 3.0);
    assert_light(single, 3.0 / 16.0 * depth * (-depth).exp(), 0.03);

    studio.set(|it| it.atmosphere.brightness = 2.0);
    assert_light(studio.look(toward(45.0, 180.0), 2.0), 2.0 * single, 0.01);

    studio.set(|it| (it.atmosphere.brightness, it.atmosphere.multiple_scattering) = (1.0, 1.0));
    let gain = studio.look(toward(45.0, 180.0), 2.0) / single;
    assert!(1.1 < gain.x && gain.x < gain.z && gain.z < 2.5, "{gain}");
}

#[test]
fn sunlight_is_dimmed_and_reddened_by_the_air_on_its_way() {
    let mut studio = Studio::outdoors();
    studio.set(|it| it.atmosphere.ambient = 0.0);
    let ozone = Vec3::new(0.650e-3, 1.881e-3, 0.085e-3) * 15.0;
    let straight_up = RAYLEIGH * 8.0 + 8e-3 / 0.9 * 1.2 + ozone;
    for (elevation, airmass) in [(90.0, 1.0), (30.0, 2.0)] {
        studio.sun_at(elevation);
        studio.card(-toward(elevation, 0.0), Vec3::ONE);
        let found = studio.look(-toward(elevation, 0.0), 0.0);
        assert_light(found, (-straight_up * airmass).exp(), 0.015);
    }
    studio.sun_at(2.0);
    studio.card(Vec3::NEG_Z, Vec3::ONE);
    let low = studio.look(Vec3::NEG_Z, 0.0);
    assert!(low.x > 2.0 * low.y && low.y > 4.0 * low.z, "{low}");
    studio.sun_at(-2.0);
    assert_eq!(studio.look(Vec3::NEG_Z, 4.0), Vec3::ZERO);
}

#[test]
fn the_suns_disc_holds_the_light_that_it_gives() {
    let mut studio = Studio::outdoors();
    studio.set(|Settings { atmosphere: it, .. }| {
        (it.rayleigh, it.mie, it.ozone, it.sun_radius) = (Vec3::ZERO, 0.0, 0.0, 0.2);
    });
    studio.sun_at(40.0);
    // An irradiance of pi, from a solid angle of pi times the radius squared.
    assert_light(studio.look(toward(40.0, 0.0), -5.0), Vec3::splat(25.0), 0.01);
    assert_eq!(studio.look(toward(55.0, 0.0), 0.0), Vec3::ZERO);
}

#[test]
fn ambient_light_is_the_cosine_weighted_mean_of_the_sky() {
    let mut studio = Studio::outdoors();
    studio.set(|it| it.atmosphere.sun_radius = 0.0);
    studio.sun_at(25.0);
    // A wall with its back to the sun sees half sky and half ground.
    let rays = (0..64).map(|at| {
        let out = ((at as f32 + 0.5) / 64.0).sqrt();
        let (sin, cos) = (at as f32 * PI * (3.0 - 5_f32.sqrt())).sin_cos();
        Vec3::new(out * cos, out * sin, -(1.0 - out * out).sqrt())
    });
    let mean = rays.map(|ray| studio.look(ray, 0.0)).sum::<Vec3>() / 64.0;
    studio.card(Vec3::Z, Vec3::ONE);
    assert_light(studio.look(Vec3::Z, 2.0), mean, 0.06);
}

#[test]
fn a_polished_floor_mirrors_the_sky() {
    let mut studio = Studio::outdoors();
    studio.sun_at(20.0);
    let sky = studio.look(toward(30.0, 120.0), 2.0);
    studio.card(Vec3::NEG_Y, Vec3::ZERO);
    studio.stage.put(0, BatchId(0), scaled(20.0, 1.0, 20.0));
    let polished = material(|it| {
        it.diffuse = Vec3::ZERO;
        it.smoothness = 1.0;
        it.specularity = 1e5;
    });
    studio.stage.frontend.replace_material(MaterialId(0), &polished);
    let share = studio.look(toward(-30.0, 120.0), 4.0) / sky;
    assert_light(share, Vec3::splat(share.y), 0.04);
    // Schlick's reflectance at 60 degrees, for 16% head-on.
    assert_close(share.y, 0.16 + 0.84 / 32.0, 0.15);
}

#[test]
fn fog_takes_light_away_by_beers_law_and_adds_blue() {
    let mut studio = Studio::outdoors();
    studio.set(|it| (it.atmosphere.fog, it.atmosphere.ambient) = (1000.0, 0.0));
    studio.card(Vec3::Z * 20.0, Vec3::ONE);
    studio.stage.lights = vec![ambient(1.0)];
    assert_light(studio.look(Vec3::Z, 0.0), (-20.0 * (RAYLEIGH + 8e-3 / 0.9)).exp(), 0.015);
    studio.card(Vec3::Z * 5.0, Vec3::ZERO);
    studio.sun_at(80.0);
    let haze = studio.look(Vec3::Z, 2.0);
    assert!(haze.z > haze.y && haze.y > haze.x && haze.x > 0.0, "{haze}");
    studio.set(|it| it.atmosphere.fog = 0.0);
    assert_eq!(studio.look(Vec3::Z, 2.0), Vec3::ZERO);
}

#[test]
fn forward_and_deferred_agree_under_a_sky_and_without_a_sun_the_background_shows() {
    let mut studio = Studio::outdoors();
    studio.add_cube(0, Vec3::ONE, at(1.0, -1.0, 3.0));
    studio.sun_at(15.0);
    let deferred = studio.shoot();
    studio.passes("atmosphere forward toneMapping");
    assert!(difference(&studio.shoot(), &deferred) <= 1);
    studio.stage.view.background = Vec3::X;
    assert_eq!(pixel(&studio.lit(&[]), 0, 0), RED);
}

#[test]
fn the_ends_of_every_range_give_a_picture() {
    let mut studio = Studio::outdoors();
    studio.stage.view.rotation = Quat::from_rotation_x(1.0);
    studio.set(|it| it.exposure_compensation = 6.0);
    studio.sun_at(90.0);
    for (density, height) in [(0.0, -1e9), (1000.0, 0.0), (1000.0, 1e9), (30.0, 1e9)] {
        studio.stage.view.position.y = height;
        studio.set(|Settings { atmosphere: it, .. }| {
            (it.rayleigh, it.mie, it.mie_anisotropy) = (Vec3::splat(density), density, 0.95);
        });
        // The ground is lit, where a value that is not a number would show as black.
        assert!(!studio.middle().contains(&0), "{density} at {height}");
    }
}

#[test]
fn the_tables_are_made_again_only_when_they_would_differ() {
    let mut studio = Studio::outdoors();
    let mut spent = |frames: u32, change: &dyn Fn(&mut Studio, f32)| {
        for frame in 0..frames {
            change(&mut studio, frame as f32);
            studio.shoot();
        }
        studio.renderer.resources().unwrap().pass_ms[1].1
    };
    // A mean over the frames timed so far, which are all but the last four.
    let turn = |studio: &mut Studio, frame| {
        studio.stage.view.position.x = frame * 100.0;
        studio.stage.view.rotation = Quat::from_rotation_y(frame);
        studio.stage.lights = vec![Light { intensity: frame, ..sun(-toward(30.0, 0.0)) }];
    };
    let first = spent(5, &turn);
    assert_close(spent(9, &turn) as f32 * 10.0, first as f32, 1e-4);
    assert!(spent(10, &|studio, frame| studio.sun_at(frame)) * 20.0 > first * 1.001);
}
