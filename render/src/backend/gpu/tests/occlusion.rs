//! Ambient occlusion, by both methods and at both sizes.

use super::*;

/// Runs a check on each way of estimating, with some squares in full ambient light.
fn each_way(faces: &[(Vec3, Vec3, f32)], check: impl Fn(&mut Studio, &str)) {
    let mut studio = Studio::new();
    studio.stage.view.size = [65, 65];
    let batch = studio.stage.batch(squares(faces), Vec3::ONE);
    studio.stage.put(0, batch, Affine3A::IDENTITY);
    studio.passes("geometry ambientOcclusion lighting toneMapping");
    studio.shoot();
    let built = studio.renderer.resources().unwrap().pipelines_built;
    for method in [OcclusionMethod::Ssao, OcclusionMethod::Hbao] {
        for half in [false, true] {
            studio.set(|Settings { ambient_occlusion: it, .. }| {
                (it.method, it.half_size, it.samples) = (method, Some(half), Some(16));
                (it.radius, it.intensity) = (2.0, 1.0);
            });
            check(&mut studio, &format!("{method:?}, half {half}"));
        }
    }
    assert_eq!(studio.renderer.resources().unwrap().pipelines_built, built);
}

fn darkest(image: &Image) -> u8 {
    image.rgba.iter().copied().min().unwrap()
}

#[test]
fn a_flat_surface_is_not_darkened_at_any_slant() {
    for (centre, normal) in
        [(Vec3::Z * 4.0, Vec3::NEG_Z), (Vec3::NEG_Y, Vec3::new(0.28, 0.96, 0.0))]
    {
        each_way(&[(centre, normal, 100.0)], |studio, way| {
            studio.stage.view.background = Vec3::ONE;
            assert_eq!(darkest(&studio.shoot()), 255, "{way}");
        });
    }
}

/// In a right-angled crease half of the sky is hidden. The filter averages that with what is beside it.
#[test]
fn a_crease_darkens_by_up_to_half_and_only_within_the_radius() {
    let wall = |side| (Vec3::Z * 6.0, Vec3::new(side, 0.0, -1.0).normalize(), 40.0);
    each_way(&[wall(1.0), wall(-1.0)], |studio, way| {
        for height in [None, Some(12.0)] {
            studio.stage.view.orthographic_height = height;
            studio.stage.lights = vec![ambient(1.0)];
            let image = studio.shoot();
            let [crease, near, far] = [32, 35, 60].map(|x| light(&image, x, 32).y);
            assert!((0.5..0.8).contains(&crease), "{way}: {crease}");
            assert!(crease < near && near < 0.99 && far > 0.99, "{way}: {crease} {near} {far}");
        }
        // Direct light is not ambient.
        assert_close(light(&studio.lit(&[sun(Vec3::Z)]), 33, 32).y, 0.5_f32.sqrt(), 0.01);
    });
}

#[test]
fn a_thing_far_in_front_of_a_wall_leaves_no_dark_outline() {
    let faces = [(Vec3::Z * 12.0, Vec3::NEG_Z, 40.0), (Vec3::Z * 4.0, Vec3::NEG_Z, 2.0)];
    each_way(&faces, |studio, way| assert_eq!(darkest(&studio.shoot()), 255, "{way}"));
}
