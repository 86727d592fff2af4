//! Textures, and what each property of a material does.

use scurry_assets::{Mesh, Part, TextureFormat, TextureWrap};

use super::*;

fn flat(rgba: [u8; 4]) -> Option<Handle<Texture>> {
    texture([1, 1], |_, _| rgba)
}

fn row(image: &Image) -> Vec<u8> {
    (0..image.width).map(|x| pixel(image, x, image.height / 4)[0]).collect()
}

#[test]
fn a_texture_is_upright_and_keeps_its_colours_in_either_space() {
    let mut studio = Studio::with_poster(|_| {});
    for names in ["forward", DEFERRED] {
        studio.passes(names);
        studio.restyle(0, |it| it.texture = quarters(32));
        assert_eq!(corners(&studio.shoot()), [RED, GREEN, BLUE, WHITE]);
        studio.restyle(0, |it| it.texture = flat([51, 128, 204, 0]));
        assert_shade(studio.middle(), [0.2, 0.5, 0.8]);
        studio.restyle(0, |it| it.texture = Some(Texture::hdr([1, 1], [0.25; 4]).unwrap().into()));
        assert_shade(studio.middle(), srgb([0.25; 3]));
        // Far more checks than pixels come to half the light.
        let checks = texture([256; 2], |x, y| [[0, 0, 0, 255], [255; 4]][(x + y) as usize % 2]);
        studio.restyle(0, |it| it.texture = checks);
        assert_shade(studio.middle(), srgb([0.5; 3]));
    }
    for (texture_wrap, expected) in [
        (TextureWrap::Repeat, [GREEN, RED, WHITE, BLUE]),
        (TextureWrap::Clamp, [GREEN, GREEN, WHITE, WHITE]),
        (TextureWrap::Mirror, [GREEN, GREEN, WHITE, WHITE]),
    ] {
        studio.restyle(0, |it| {
            (it.texture, it.uv_offset.x, it.texture_wrap) = (quarters(2), 0.5, texture_wrap);
            it.texture_filter = TextureFilter::Nearest;
        });
        assert_eq!(corners(&studio.shoot()), expected);
    }
}

#[test]
fn a_texture_sharpens_under_the_budget_and_a_new_value_comes_all_at_once() {
    let (mut studio, backend) = (Studio::with_poster(|_| {}), &mut backend(true));
    shown(&mut studio.stage, backend);
    studio.stage.frontend.set_upload_budget(1000);
    let map = quarters(32);
    studio.restyle(0, |it| it.texture.clone_from(&map));
    // It has 5,460 bytes. The first frame brings the levels up to 8 x 8.
    let frames = [(); 6].map(|()| shown(&mut studio.stage, backend));
    let blurred = |image| row(image).iter().filter(|&&red| red > 5 && red < 250).count();
    assert!(blurred(&frames[0]) > blurred(&frames[1]) && blurred(&frames[1]) > blurred(&frames[5]));
    assert_eq!(corners(&frames[0]), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(studio.stage.frontend.pending_upload_bytes(), 0);

    let blue = Texture::from_fn([32; 2], |_, _| [0, 0, 255, 255]).unwrap();
    for resource in scurry_assets::Assets::new("").replace(map.as_ref().unwrap(), blue) {
        studio.stage.frontend.refresh(resource);
    }
    let after = [(); 6].map(|()| shown(&mut studio.stage, backend));
    assert!(after[..5].iter().all(|image| *image == frames[5]));
    assert_eq!(corners(&after[5]), [BLUE; 4]);

    drop(map);
    for textures in [1, 0] {
        studio.stage.frontend.sweep();
        shown(&mut studio.stage, backend);
        assert_eq!(backend.resources().textures, textures);
        studio.restyle(0, |_| {});
    }
}

/// A texture of 12 x 8 pixels, with one block all over each level.
fn compressed(format: TextureFormat, block: &[u8]) -> Option<Handle<Texture>> {
    let levels = [6, 2, 1, 1].map(|blocks| block.repeat(blocks));
    Some(Texture::from_levels([12, 8], format, levels.into()).unwrap().into())
}

#[test]
fn compressed_maps_look_the_same_on_a_device_that_cannot_read_them() {
    let mut studio = Studio::with_poster(|it| {
        it.texture = compressed(TextureFormat::Bc1, &[0xe0, 0xff, 0, 0, 0, 0, 0, 0]);
        let slope = [[204, 0, 0, 0, 0, 0, 0, 0], [128, 0, 0, 0, 0, 0, 0, 0]];
        it.normal_map = compressed(TextureFormat::Bc5, slope.as_flattened());
    });
    studio.stage.lights = vec![sun(Vec3::Z)];
    for (has_bc, limit) in [(true, 0), (false, 0), (true, 4), (true, 2)] {
        studio.set(|it| it.max_texture_size = limit);
        studio.stage.frontend.resend_all();
        // Yellow, and with a slope of 0.6 the normal's third part is 0.8.
        let image = shown(&mut studio.stage, &mut backend(has_bc));
        assert_shade(pixel(&image, MID, MID), [0.8, 0.8, 0.0]);
    }
}

#[test]
fn a_normal_map_has_red_to_the_right_and_green_up_however_it_is_turned() {
    let mut studio = Studio::with_poster(|it| {
        (it.normal_map, it.double_sided) = (flat([204, 166, 0, 0]), true);
    });
    let turned = Affine3A::from_rotation_y(std::f32::consts::PI);
    // From behind, a bump is a dent.
    for (transform, [right, up]) in [
        (Affine3A::IDENTITY, [0.6, 0.3]),
        (scaled(-1.0, 1.0, 1.0), [-0.6, 0.3]),
        (scaled(1.0, -1.0, 1.0), [0.6, -0.3]),
        (turned, [0.6, -0.3]),
    ] {
        studio.stage.shift(0, at(0.0, 0.0, 4.0) * transform);
        let normal = Vec3::new(right, up, -0.55_f32.sqrt());
        for to_light in [Vec3::new(0.6, 0.0, -0.8), Vec3::new(0.0, 0.6, -0.8)] {
            let image = studio.lit(&[sun(-to_light)]);
            assert_shade(pixel(&image, MID, MID), [normal.dot(to_light); 3]);
        }
    }
}

#[test]
fn emission_needs_no_light_and_occlusion_dims_only_ambient_light() {
    let mut studio = Studio::with_poster(|it| {
        (it.emissive, it.emissive_intensity, it.emissive_map) = (Vec3::ONE, 0.25, quarters(32));
        it.occlusion_map = flat([102; 4]);
    });
    studio.passes(DEFERRED);
    assert_shade(pixel(&studio.lit(&[]), 8, 8), srgb([0.25, 0.0, 0.0]));
    assert_shade(pixel(&studio.lit(&[ambient(1.0)]), 8, 8), srgb([0.65, 0.4, 0.4]));
    let direct = Light { intensity: 0.5, ..sun(Vec3::Z) };
    assert_shade(pixel(&studio.lit(&[direct]), 8, 8), srgb([0.75, 0.5, 0.5]));
}

#[test]
fn a_metal_highlight_has_the_height_that_ggx_gives() {
    let mut studio = Studio::with_poster(|_| {});
    studio.passes(DEFERRED);
    for green in [128, 204, 255] {
        studio.restyle(0, |it| {
            let map = flat([0, green, 255, 0]);
            (it.diffuse, it.metalness) = (Vec3::X, 1.0);
            (it.roughness_map, it.metalness_map) = (map.clone(), map);
        });
        // Head-on, D is 1 / (pi a^2) and the rest is F / 4.
        let alpha = (f32::from(green) / 255.0).powi(2);
        let image = studio.lit(&[Light { intensity: 0.2, ..sun(Vec3::Z) }]);
        assert_shade(pixel(&image, MID, MID), srgb([0.2 / (4.0 * alpha * alpha), 0.0, 0.0]));
    }
}

#[test]
fn a_white_furnace_gains_no_energy() {
    let mut studio = Studio::new();
    studio.passes(DEFERRED);
    let ball = studio.stage.frontend.add_mesh(Arc::new(Mesh::sphere()));
    let material = studio.stage.frontend.add_material(&Material::default());
    let batch = studio.stage.frontend.add_batch(ball, material);
    studio.stage.put(0, batch, at(0.0, 0.0, 1.4 * Mesh::sphere().reach()));
    // A radiance of 0.5 from all round: once as ambient light, and once from many suns.
    let suns = Vec::from_iter((0..400).map(|at| {
        let (z, turn) = ((at as f32 + 0.5) / 200.0 - 1.0, at as f32 * 2.399_963);
        let direction = (Vec2::from_angle(turn) * (1.0 - z * z).sqrt()).extend(z);
        Light { intensity: 0.5 * 4.0 / 400.0, ..sun(direction) }
    }));
    for (metalness, roughness, least) in
        [(0.0, 0.6, 0.93), (0.0, 1.0, 0.93), (1.0, 0.6, 0.65), (1.0, 1.0, 0.28)]
    {
        studio.restyle(0, |it| {
            (it.metalness, it.roughness, it.smoothness) = (metalness, Some(roughness), 0.25);
        });
        for lights in [&[Light { ambient_intensity: 0.5, ..ambient(1.0) }][..], &suns] {
            let image = studio.lit(lights);
            let shares = Vec::from_iter((2..31).map(|x| light(&image, x, MID).x / 0.5));
            let is_sound = shares.iter().all(|share| (least..1.02).contains(share));
            assert!(is_sound, "{metalness}, {roughness}: {shares:?}");
        }
    }
}

#[test]
fn a_mask_leaves_holes_and_only_a_double_sided_material_has_a_back() {
    let mut studio = Studio::with_poster(|_| {});
    let ramp = texture([33, 1], |x, _| [255, 255, 255, 8 * x.min(31) as u8]);
    for names in ["forward", DEFERRED] {
        studio.passes(names);
        for (alpha_mode, holes) in [(AlphaMode::Opaque, 0), (AlphaMode::Mask, 8)] {
            for double_sided in [false, true] {
                studio.restyle(0, |it| {
                    (it.texture, it.alpha_cutoff) = (ramp.clone(), 0.235);
                    (it.alpha_mode, it.double_sided) = (alpha_mode, double_sided);
                });
                let back = if double_sided { holes } else { 33 };
                for (x, z, expected) in [(1.0, 1.0, holes), (-1.0, 1.0, holes), (1.0, -1.0, back)] {
                    studio.stage.shift(0, at(0.0, 0.0, 4.0) * scaled(x, 1.0, z));
                    let black = row(&studio.shoot()).iter().filter(|&&red| red == 0).count();
                    assert_eq!(black, expected, "{names}, {alpha_mode:?}, {x}, {z}");
                }
            }
        }
    }
}

#[test]
fn blended_objects_are_drawn_from_back_to_front() {
    let mut studio = Studio::with_wall();
    let pane = || squares(&[(Vec3::ZERO, Vec3::NEG_Z, 20.0)]);
    let [red, green] = [(1, Vec3::X), (2, Vec3::Y)].map(|(number, diffuse)| {
        let batch = studio.stage.batch(pane(), diffuse);
        studio.restyle(number, |it| {
            (it.diffuse, it.opacity, it.alpha_mode) = (diffuse, 0.5, AlphaMode::Blend);
        });
        batch
    });
    for (slot, batch, z) in [(1, red, 1.0), (2, red, 3.0), (3, green, 2.0), (4, green, 5.0)] {
        studio.stage.put(slot, batch, at(0.0, 0.0, z));
    }
    let mixed = Vec3::new(0.75, 0.375, 0.125);
    assert_shade(studio.middle(), mixed);
    for names in ["forward toneMapping", "geometry lighting transparent toneMapping"] {
        studio.passes(names);
        assert_shade(studio.middle(), srgb(mixed));
    }

    // With no pass to blend it, the nearest pane covers half of the pixels.
    studio.passes(DEFERRED);
    let reds = studio.shoot().rgba.chunks(4).filter(|pixel| pixel[..3] == RED).count();
    assert_close(reds as f32, 33.0 * 33.0 / 2.0, 0.05);
}

#[test]
fn each_part_has_its_material_times_its_vertex_colours() {
    let faces = [-2.0, 2.0].map(|x| (Vec3::X * x, Vec3::NEG_Z, 4.0));
    let TestMesh { mut vertices, indices } = Arc::into_inner(squares(&faces)).unwrap();
    vertices.iter_mut().for_each(|vertex| vertex.color = [255, 51, 255, 255]);
    let parts = [0..6, 6..12].map(|indices| Part { indices, material: None });
    let mesh = Mesh::new(vertices, indices).unwrap().with_parts(parts.into()).unwrap();

    let mut studio = Studio::new();
    let frontend = &mut studio.stage.frontend;
    let mesh = frontend.add_mesh(Arc::new(mesh));
    let yellow = frontend.add_material(&material(|it| it.diffuse.z = 0.0));
    let clear = material(|it| (it.opacity, it.alpha_mode) = (0.6, AlphaMode::Blend));
    let clear = frontend.add_material(&clear);
    let batch = frontend.add_batch(mesh, yellow);
    studio.stage.put(0, batch, at(0.0, 0.0, 4.0));
    assert_shade(pixel(&studio.shoot(), 24, MID), [1.0, 0.2, 0.0]);
    studio.stage.frontend.set_batch_materials(batch, &[yellow, clear]);
    let image = studio.shoot();
    assert_shade(pixel(&image, 8, MID), [1.0, 0.2, 0.0]);
    assert_shade(pixel(&image, 24, MID), [0.6, 0.12, 0.6]);
}

#[test]
fn parallax_shifts_a_sunken_map_by_its_depth_and_fades_with_distance() {
    // Red is `u`, so a pixel tells where the map was read.
    let ramp = texture([256, 1], |x, _| [x as u8, 0, 0, 255]);
    let mut studio = Studio::with_poster(|_| {});
    for distance in [4.0, 40.0] {
        // The poster's middle is seen from the left, at a slope of 0.6.
        studio.stage.view.position = Vec3::new(-0.6 * distance, 0.0, 4.0 - distance);
        studio.stage.view.rotation = Quat::from_rotation_y(0.6_f32.atan());
        let shift = if distance < 10.0 { 0.6 * 0.25 * (1.0 - 0.4) } else { 0.0 };
        let [level, sunken] = [0.0, 0.25].map(|parallax| {
            studio.restyle(0, |it| {
                (it.texture, it.height_map, it.parallax) = (ramp.clone(), flat([102; 4]), parallax);
            });
            f32::from(studio.middle()[0]) / 255.0
        });
        assert!((sunken - level - shift).abs() < 0.008, "{sunken} and {level} at {distance} m");
    }
}

#[test]
fn stochastic_tiling_hides_the_period_and_keeps_the_mean() {
    let mut studio = Studio::with_poster(|_| {});
    studio.passes(DEFERRED);
    studio.stage.view.size = [128, 128];
    let [tiled, shuffled] = [false, true].map(|stochastic_tiling| {
        studio.restyle(0, |it| {
            (it.texture, it.uv_scale) = (quarters(16), Vec2::splat(8.0));
            it.stochastic_tiling = stochastic_tiling;
        });
        let image = studio.shoot();
        let red = |at, shift| light(&image, at % 112 + shift, at / 112).x;
        let mean = |of: &dyn Fn(u32) -> f32| (0..112 * 128).map(of).sum::<f32>() / (112.0 * 128.0);
        assert_close(mean(&|at| red(at, 0)), 0.5, 0.1);
        mean(&|at| (red(at, 0) - red(at, 16)).abs())
    });
    assert!(tiled < 0.01 && shuffled > 0.3, "{tiled} and {shuffled}");
}

#[test]
fn a_thousand_lights_with_ranges_add_up_to_what_theory_says() {
    let mut studio = Studio::with_wall();
    let lights = Vec::from_iter((0..1000).map(|at| Light {
        kind: if at % 3 == 0 { LightKind::Spot } else { LightKind::Point },
        position: Vec3::new((at % 40) as f32 * 0.2 - 4.0, (at / 40) as f32 * 0.3 - 3.7, 3.6),
        intensity: if at % 7 == 0 { 0.4 } else { 0.03 },
        range: 0.7,
        outer_angle: 0.8,
        ..Light::default()
    }));
    for names in ["forward toneMapping", DEFERRED] {
        studio.passes(names);
        let image = studio.lit(&lights);
        for x in 0..33 {
            let arriving = lights.iter().map(|light| {
                let path = on_wall(x) - light.position;
                let cosine = path.normalize().z;
                let window = (1.0 - (path.length() / 0.7).powi(4)).max(0.0).powi(2);
                let cone = ((cosine - 0.8_f32.cos()) / (1.0 - 0.8_f32.cos())).max(0.0);
                let cone = if light.kind == LightKind::Spot { cone } else { 1.0 };
                light.intensity * cosine * window * cone
            });
            assert_shade(pixel(&image, x, MID), srgb([arriving.sum::<f32>(); 3]));
        }
    }
}

#[test]
fn a_limit_on_size_leaves_out_the_largest_levels() {
    let level =
        |side: u32, rgb: [u8; 3]| [rgb[0], rgb[1], rgb[2], 255].repeat((side * side) as usize);
    let levels = vec![level(8, RED), level(4, GREEN), level(2, BLUE), level(1, WHITE)];
    let mut studio = Studio::with_poster(|it| {
        it.texture =
            Some(Texture::from_levels([8; 2], TextureFormat::Rgba8, levels).unwrap().into());
    });
    for (limit, colour, pixels) in [(0, RED, 85), (7, GREEN, 21), (1, WHITE, 1), (8, RED, 85)] {
        studio.set(|it| it.max_texture_size = limit);
        assert_eq!(studio.middle(), colour);
        assert_eq!(studio.renderer.resources().unwrap().texture_bytes, 4 * pixels);
    }
}
