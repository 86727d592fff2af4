//! Skyboxes, their light, distance fog, and the tone curves that keep a palette.

use super::*;

const LISTS: [&str; 2] = ["sky forward toneMapping", "geometry sky lighting toneMapping"];
/// In the order of a cube's faces.
const AXES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

fn with_sky(list: &str, change: impl FnOnce(&mut Sky)) -> Studio {
    let (mut studio, mut sky) = (Studio::new(), Sky::default());
    change(&mut sky);
    studio.passes(list);
    studio.set(|it| it.sky = Some(sky));
    studio.stage.lights.clear();
    studio
}

/// A colour that names a direction.
fn color_of(direction: Vec3) -> Vec3 {
    0.5 + 0.5 * direction.normalize()
}

fn painted(size: [u32; 2], direction: impl Fn(Vec2) -> Vec3) -> SkyImage {
    let paint = |x, y| {
        let color = color_of(direction(Vec2::new(x as f32 + 0.5, y as f32 + 0.5)));
        (color.extend(1.0) * 255.0).round().to_array().map(|it| it as u8)
    };
    SkyImage::Texture(texture(size, paint).unwrap())
}

/// The direction of a point on a face, which runs from 0 to 32, as a camera inside would see it.
fn on_face(face: usize, point: Vec2) -> Vec3 {
    let up = [Vec3::Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z, Vec3::Y, Vec3::Y][face];
    AXES[face] + up.cross(AXES[face]) * (point.x / 16.0 - 1.0) + up * (1.0 - point.y / 16.0)
}

#[test]
fn a_panorama_and_every_layout_of_a_cube_show_each_direction_where_it_is() {
    let panorama = painted([128, 64], |point| {
        let Vec2 { x: bearing, y: drop } = (point - Vec2::X * 64.0) * std::f32::consts::PI / 64.0;
        Vec3::new(bearing.sin() * drop.sin(), drop.cos(), bearing.cos() * drop.sin())
    });
    let strip = painted([192, 32], |point| on_face(point.x as usize / 32, point % 32.0));
    let cross = painted([128, 96], |point| {
        let face = [2, [1, 4, 0, 5][point.x as usize / 32], 3][point.y as usize / 32];
        on_face(face, point % 32.0)
    });
    let faces = std::array::from_fn(|face| painted([32; 2], |point| on_face(face, point)));
    let mut studio = with_sky(LISTS[1], |_| {});
    let images = [panorama, strip, cross].map(|image| (Some(image), None));
    for (number, (image, cube)) in images.into_iter().chain([(None, Some(faces))]).enumerate() {
        studio.set(|it| it.sky = Some(Sky { image, cube, ..Sky::default() }));
        for axis in AXES {
            let direction = (axis * 2.0 + Vec3::new(0.3, 0.9, 0.6)).normalize();
            studio.stage.view.rotation = Quat::from_rotation_arc(Vec3::Z, direction);
            let found = Vec3::from(studio.middle().map(f32::from)) / 255.0;
            assert!(found.abs_diff_eq(color_of(direction), 0.03), "{number} {axis}: {found}");
        }
    }
    // A quarter turn to the left brings what was to the right ahead.
    studio.set(|it| it.sky.as_mut().unwrap().rotation = std::f32::consts::FRAC_PI_2);
    studio.stage.view.rotation = Quat::IDENTITY;
    assert!(studio.middle()[0] > 250);
}

#[test]
fn a_white_surface_under_an_even_sky_is_as_bright_as_that_sky() {
    for list in LISTS {
        let grey = Texture::from_fn([64, 32], |_, _| [128, 128, 128, 255]).unwrap();
        let mut studio = with_sky(list, |it| it.image = Some(SkyImage::Texture(grey.into())));
        studio.add_cube(0, Vec3::ONE, at(0.0, 0.0, 3.0));
        // The sun's ambient light gives way to the sky's.
        let image =
            studio.lit(&[Light { diffuse: Vec3::ZERO, ambient: Vec3::ONE, ..sun(Vec3::Z) }]);
        assert_shade(pixel(&image, MID, MID), [128.0 / 255.0; 3]);
    }
}

#[test]
fn half_a_sky_lights_by_the_cosine_law_and_metal_mirrors_it() {
    let half = Texture::from_fn([128, 64], |_, y| if y < 32 { [255; 4] } else { [0, 0, 0, 255] });
    let mut studio =
        with_sky(LISTS[1], |it| it.image = Some(SkyImage::Texture(half.unwrap().into())));
    let batch = studio.stage.batch(squares(&[(Vec3::ZERO, Vec3::NEG_Z, 2.0)]), Vec3::ONE);
    let mut tilted = |radians: f32, roughness, metalness| {
        studio.restyle(0, |it| (it.roughness, it.metalness) = (Some(roughness), metalness));
        studio.stage.put(0, batch, at(0.0, 0.0, 3.0) * Affine3A::from_rotation_x(radians));
        light(&studio.shoot(), MID, MID).x
    };
    for radians in [-0.6_f32, 0.0, 0.6, 1.1] {
        assert_close(tilted(radians, 1.0, 0.0), 0.5 + 0.5 * radians.sin(), 0.1);
    }
    assert!(tilted(0.15, 0.05, 1.0) > 0.9 && tilted(-0.15, 0.05, 1.0) < 0.01);
    assert!((0.05..0.3).contains(&tilted(-0.15, 0.6, 1.0)));
}

#[test]
fn a_gradient_runs_from_below_through_the_horizon_to_overhead() {
    let mut studio =
        with_sky(LISTS[0], |it| (it.top, it.horizon, it.bottom) = (Vec3::Z, Vec3::ONE, Vec3::X));
    for (pitch, wanted) in [(-1.5, BLUE), (1.5, RED)] {
        studio.stage.view.rotation = Quat::from_rotation_x(pitch);
        assert_eq!(studio.middle(), wanted);
    }
    studio.stage.view.rotation = Quat::IDENTITY;
    assert!(studio.middle().iter().all(|&it| it > 215));
}

#[test]
fn fog_covers_a_surface_by_its_distance_in_any_list() {
    for list in ["forward", DEFERRED] {
        let mut studio = Studio::with_wall();
        studio.passes(list);
        studio.stage.view.background = Vec3::Z;
        let mut through = |color, start, end| {
            studio.set(|it| it.fog = Some(Fog { color, start, end }));
            studio.middle()
        };
        assert_eq!(through(Some(Vec3::X), 4.5, 9.0), WHITE);
        assert_eq!([through(Some(Vec3::X), 1.0, 4.0), through(None, 1.0, 4.0)], [RED, BLUE]);
        let half_way = Vec3::new(1.0, 0.25, 0.25);
        assert_shade(
            through(Some(Vec3::X), 2.0, 6.0),
            if list == DEFERRED { srgb(half_way) } else { half_way },
        );
    }
}

#[test]
fn fog_shows_none_of_a_skys_detail_through_a_surface() {
    for list in LISTS {
        let stripes =
            Texture::from_fn([256, 128], |x, _| [[255; 4], [0, 0, 0, 255]][x as usize / 4 % 2]);
        let mut studio =
            with_sky(list, |it| it.image = Some(SkyImage::Texture(stripes.unwrap().into())));
        studio.set(|it| it.fog = Some(Fog { color: None, start: 0.0, end: 1.0 }));
        let across = |image| Vec::from_iter((MID - 8..MID + 8).map(|x| light(&image, x, MID).x));
        let sky = across(studio.shoot());
        assert!(sky.iter().any(|&it| it < 0.1) && sky.iter().any(|&it| it > 0.9), "{sky:?}");
        studio.add_cube(0, Vec3::ONE, at(0.0, 0.0, 8.0) * Affine3A::from_scale(Vec3::splat(8.0)));
        let wall = across(studio.shoot());
        assert!(wall.iter().all(|it| (it - 0.5).abs() < 0.1), "{wall:?}");
    }
}

#[test]
fn the_neutral_curve_keeps_a_palette_and_agx_keeps_grey() {
    let mut studio = Studio::with_wall();
    studio.passes("forward exposure toneMapping");
    studio.set(|it| it.exposure.automatic = false);
    let mut mapped = |curve, color: Vec3| {
        studio.set(|it| it.tone_mapping = curve);
        let (peak, lit) = (color.max_element(), srgb(color / color.max_element()));
        studio.restyle(0, |it| {
            (it.diffuse, it.emissive, it.emissive_intensity) = (Vec3::ZERO, lit, peak)
        });
        studio.middle()
    };
    // A surface reflects 4% of a white surround besides its own colour.
    let color = Vec3::new(0.7, 0.3, 0.05);
    assert_shade(mapped(ToneMapping::Neutral, color + 0.04), srgb(color));
    let [red, green, blue] = mapped(ToneMapping::Neutral, color * 4.0);
    assert!((245..255).contains(&red) && green < 200 && blue < green);
    assert_shade(mapped(ToneMapping::Agx, Vec3::splat(0.18)), [0.5; 3]);
    assert_shade(mapped(ToneMapping::Agx, Vec3::splat(16.3)), [1.0; 3]);
    assert_shade(mapped(ToneMapping::Agx, Vec3::splat(1e-4)), [0.0; 3]);
}
