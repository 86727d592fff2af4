//! Transmission, the order of transparent parts, and the other kinds of material that glTF has.

use scurry_assets::{Mesh, Part};

use super::*;

const LISTS: [&str; 2] = ["forward toneMapping", "geometry lighting transparent toneMapping"];

/// A poster before a wall of half white.
fn window() -> Studio {
    let mut studio = Studio::with_poster(|_| {});
    let wall = studio.stage.batch(squares(&[(Vec3::ZERO, Vec3::NEG_Z, 20.0)]), srgb([0.5; 3]));
    studio.stage.put(1, wall, at(0.0, 0.0, 6.0));
    studio
}

fn glass(it: &mut Material) {
    (it.transmission, it.roughness) = (1.0, Some(0.0));
}

#[test]
fn glass_tints_what_is_behind_it_and_keeps_its_own_light() {
    let mut studio = window();
    for names in LISTS {
        studio.passes(names);
        studio.restyle(0, |it| {
            glass(it);
            (it.diffuse, it.emissive) = (srgb([1.0, 0.5, 0.0]), srgb([0.0, 0.0, 0.25]));
        });
        assert_shade(studio.middle(), srgb([0.48, 0.24, 0.25]));
        studio.restyle(0, |it| {
            glass(it);
            it.transmission = 0.5;
        });
        assert_shade(studio.middle(), srgb([0.5 + 0.24; 3]));
    }
    // With no pass that blends, most pixels are left out.
    studio.passes(DEFERRED);
    studio.restyle(0, glass);
    let seen = studio.shoot().rgba.chunks(4).filter(|pixel| pixel[0] < 200).count();
    assert_close(seen as f32 / (33.0 * 33.0), 0.75, 0.1);
}

#[test]
fn where_a_transmission_map_is_black_glass_hides_transparent_things_behind_it() {
    let mut studio = window();
    let glow = material(|it| (it.diffuse, it.alpha_mode) = (Vec3::X, AlphaMode::Blend));
    let frontend = &mut studio.stage.frontend;
    // The second square puts the centre of this mesh before the glass, so it is blended last.
    let faces = [(Vec3::ZERO, Vec3::NEG_Z, 20.0), (Vec3::NEG_Z * 9.0, Vec3::NEG_Z, 1.0)];
    let (mesh, glow) = (frontend.add_mesh(squares(&faces)), frontend.add_material(&glow));
    let batch = frontend.add_batch(mesh, glow);
    studio.stage.put(2, batch, at(0.0, 0.0, 5.0));
    studio.restyle(0, |it| {
        glass(it);
        it.transmission_map = quarters(32);
    });
    for names in LISTS {
        studio.passes(names);
        assert_eq!(corners(&studio.shoot()), [RED, WHITE, WHITE, RED]);
    }
}

#[test]
fn clear_glass_casts_no_shadow() {
    let mut studio = window();
    studio.passes("shadows forward toneMapping");
    studio.stage.lights = vec![Light { cast_shadows: true, ..sun(Vec3::Z) }];
    studio.restyle(0, glass);
    assert_shade(studio.middle(), srgb([0.48; 3]));
}

#[test]
fn transparent_parts_are_sorted_by_their_centres() {
    let panes = squares(&[(Vec3::NEG_Z, Vec3::NEG_Z, 2.0), (Vec3::Z, Vec3::NEG_Z, 2.0)]);
    let parts = [0..6, 6..12].map(|indices| Part { indices, material: None });
    let mesh = Mesh::new(panes.vertices.clone(), panes.indices.clone()).unwrap();
    let mut studio = Studio::new();
    let frontend = &mut studio.stage.frontend;
    let mesh = frontend.add_mesh(Arc::new(mesh.with_parts(parts.into()).unwrap()));
    let colors = [Vec3::X, Vec3::Z].map(|diffuse| {
        frontend.add_material(&material(|it| {
            (it.diffuse, it.alpha_mode, it.double_sided) = (diffuse, AlphaMode::Blend, true);
        }))
    });
    let batch = frontend.add_batch(mesh, colors[0]);
    frontend.set_batch_materials(batch, &colors);
    studio.stage.put(0, batch, at(0.0, 0.0, 4.0));
    assert_eq!(studio.middle(), RED);
    studio.stage.shift(0, at(0.0, 0.0, 4.0) * scaled(-1.0, 1.0, -1.0));
    assert_eq!(studio.middle(), BLUE);
}

#[test]
fn an_unlit_material_shows_its_colour_in_any_light() {
    let mut square = Arc::into_inner(squares(&[(Vec3::ZERO, Vec3::NEG_Z, 8.0)])).unwrap();
    square.vertices.iter_mut().for_each(|vertex| vertex.color = [255, 0, 255, 255]);
    let mut studio = Studio::with_poster(|it| (it.unlit, it.diffuse.z) = (true, 0.5));
    studio.stage.frontend.replace_mesh(MeshId(0), Arc::new(square));
    for names in ["forward", DEFERRED] {
        studio.passes(names);
        for lights in [&[][..], &[ambient(1.0), sun(Vec3::Z)]] {
            assert_shade(pixel(&studio.lit(lights), MID, MID), [1.0, 0.0, 0.5]);
        }
    }
}

#[test]
fn specular_glossiness_gold_is_the_same_as_metallic_gold() {
    let mut studio = Studio::with_poster(|_| {});
    studio.stage.lights = vec![ambient(0.3), Light { intensity: 0.3, ..sun(Vec3::Z) }];
    let gold = || texture([1, 1], |_, _| [255, 204, 102, 128]);
    for names in LISTS {
        studio.passes(names);
        studio.restyle(0, |it| (it.texture, it.metalness, it.roughness) = (gold(), 1.0, Some(0.7)));
        let metallic = studio.shoot();
        studio.restyle(0, |it| (it.specular_map, it.glossiness) = (gold(), Some(0.6)));
        assert!(difference(&studio.shoot(), &metallic) <= 2);
    }
    // Blinn-Phong shows it at any angle, and its highlight does not wash it out.
    studio.passes("forward");
    studio.restyle(0, |it| (it.specular_map, it.glossiness) = (gold(), Some(1.0)));
    assert_shade(pixel(&studio.lit(&[ambient(1.0)]), MID, MID), [0.75, 0.6, 0.3]);
    let [red, green, blue] = pixel(&studio.lit(&[sun(Vec3::Z)]), MID, MID);
    assert!(red > 230 && green < 210 && blue < 110, "{red}, {green}, {blue}");
}
