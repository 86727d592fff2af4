//! Each map's own texture coordinates, transform and sampler, and the mipmaps that it gets.

use std::f32::consts::FRAC_PI_2;

use scurry_assets::{Mesh, TextureWrap};

use super::*;

const LISTS: [&str; 2] = ["forward", DEFERRED];

#[test]
fn each_map_has_its_own_transform_and_wraps_each_axis_its_own_way() {
    let mut studio = Studio::with_poster(|_| {});
    for names in LISTS {
        studio.passes(names);
        studio.restyle(0, |it| {
            (it.texture, it.texture_filter) = (quarters(2), TextureFilter::Nearest);
            it.mappings.texture.offset = Vec2::splat(0.5);
            it.mappings.texture.wrap_v = Some(TextureWrap::Clamp);
        });
        assert_eq!(corners(&studio.shoot()), [WHITE, BLUE, WHITE, BLUE]);
        // After a quarter turn, the image is read at (v, -u).
        studio.restyle(0, |it| {
            (it.diffuse, it.texture) = (Vec3::ZERO, quarters(32));
            (it.emissive, it.emissive_map) = (Vec3::ONE, quarters(2));
            it.mappings.emissive_map.rotation = FRAC_PI_2;
            it.mappings.emissive_map.filter = Some(TextureFilter::Nearest);
        });
        assert_eq!(corners(&studio.shoot()), [BLUE, RED, WHITE, GREEN]);
    }
}

#[test]
fn a_normal_map_turns_with_its_mapping() {
    let mut studio = Studio::with_poster(|it| {
        it.normal_map = texture([1, 1], |_, _| [204, 128, 0, 0]);
        it.mappings.normal_map.rotation = FRAC_PI_2;
    });
    // The image's right is now the poster's bottom.
    let image = studio.lit(&[sun(Vec3::new(0.0, 0.6, 0.8))]);
    assert_shade(pixel(&image, MID, MID), [1.0; 3]);
}

#[test]
fn a_map_reads_the_second_coordinates_or_else_the_first() {
    let square = squares(&[(Vec3::ZERO, Vec3::NEG_Z, 8.0)]);
    let mirrored = |vertex: &Vertex| [1.0 - vertex.uv[0], vertex.uv[1]];
    let with = |uvs| Mesh::with_second_uvs(square.vertices.clone(), uvs, square.indices.clone());
    let mut studio = Studio::with_poster(|it| {
        (it.texture, it.occlusion_map) = (quarters(32), quarters(32));
        it.roughness_map = quarters(32);
        it.mappings.occlusion_map.second_uvs = true;
    });
    // Occlusion is the image's red, which two opposite quarters have.
    assert_eq!(corners(&studio.shoot()), [RED, BLACK, BLACK, WHITE]);

    // Another mesh comes first in the page, and the upload is cut within the coordinates.
    let frontend = &mut studio.stage.frontend;
    frontend.set_upload_budget(100);
    frontend.add_mesh(Arc::new(with(vec![[0.0; 2]; 4]).unwrap()));
    let mesh = with(square.vertices.iter().map(mirrored).collect()).unwrap();
    frontend.replace_mesh(MeshId(0), Arc::new(mesh));
    (0..5).for_each(|_| studio.stage.frame(&mut studio.renderer));
    for names in LISTS {
        studio.passes(names);
        assert_eq!(corners(&studio.shoot()), [BLACK, GREEN, BLUE, BLACK]);
    }
}

#[test]
fn a_fence_covers_about_as_much_however_small_it_is_drawn() {
    let wires = texture([64; 2], |x, y| [255, 255, 255, 255 * u8::from(x % 16 < 2 || y % 16 < 2)]);
    let mut studio = Studio::with_poster(|_| {});
    studio.stage.view.size = [128, 128];
    studio.passes(DEFERRED);
    for repeats in [1.0, 7.3, 17.1, 53.7, 301.3] {
        studio.restyle(0, |it| {
            (it.texture, it.uv_scale) = (wires.clone(), Vec2::splat(repeats));
            it.alpha_mode = AlphaMode::Mask;
        });
        let solid = studio.shoot().rgba.chunks(4).filter(|pixel| pixel[0] > 0).count();
        assert_close(solid as f32 / (128.0 * 128.0), 0.234, 0.4);
    }
}

#[test]
fn a_camera_draws_into_a_map_whatever_alpha_that_started_with() {
    let screen = texture([8; 2], |x, _| [255, 0, 0, 255 * (x % 2) as u8]);
    let mut studio = Studio::with_poster(|it| it.texture.clone_from(&screen));
    assert_eq!(studio.middle(), RED);
    let away = View { position: Vec3::Z * 9.0, background: Vec3::Z, ..studio.stage.view };
    studio.stage.frontend.add_camera(&away, screen.as_ref().unwrap());
    assert_eq!(studio.middle(), BLUE);
}
