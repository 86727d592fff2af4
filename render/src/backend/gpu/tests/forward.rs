//! The forward pass in screen colours, and the life of a backend.

use super::*;

#[test]
fn the_background_is_as_seen_on_screen() {
    let mut studio = Studio::new();
    studio.stage.view.background = Vec3::new(0.2, 0.7, 0.7);
    studio.stage.view.size = [5, 3];
    let expected = Image { width: 5, height: 3, rgba: [51, 179, 179, 255].repeat(15) };
    assert_eq!(studio.shoot(), expected);
}

#[test]
fn a_directional_light_follows_the_cosine_and_never_fades() {
    let mut studio = Studio::with_wall();
    let fading = Light { linear_attenuation: 1.0, ..sun(Vec3::Z * 3.0) };
    assert_eq!(pixel(&studio.lit(&[fading]), 0, 0), WHITE);
    assert_shade(pixel(&studio.lit(&[sun(Vec3::new(4.0, 0.0, 3.0))]), 3, 30), [0.6; 3]);
    assert_eq!(pixel(&studio.lit(&[sun(Vec3::NEG_Z)]), MID, MID), BLACK);
    assert_eq!(pixel(&studio.lit(&[]), MID, MID), BLACK);
}

#[test]
fn a_point_light_and_its_ambient_fade_with_distance() {
    let mut studio = Studio::with_wall();
    let position = Vec3::new(0.0, 0.0, 2.0);
    for (linear, quadratic) in [(0.0, 0.0), (0.5, 0.0), (0.0, 0.25), (0.2, 0.1)] {
        let image = studio.lit(&[Light {
            position,
            diffuse: Vec3::new(1.0, 0.0, 0.5),
            ambient: Vec3::new(0.0, 0.8, 0.25),
            linear_attenuation: linear,
            quadratic_attenuation: quadratic,
            ..Light::default()
        }]);
        for x in 0..33 {
            let d = on_wall(x).distance(position);
            let unfaded = Vec3::new(2.0 / d, 0.8, 0.5 * 2.0 / d + 0.25);
            assert_shade(pixel(&image, x, MID), unfaded / (1.0 + linear * d + quadratic * d * d));
        }
    }
}

#[test]
fn a_spot_falls_from_its_inner_angle_to_its_outer_but_its_ambient_does_not() {
    let mut studio = Studio::with_wall();
    for (inner, outer) in [(0.2, 0.6), (0.4, 0.4), (0.7, 0.4), (0.0, 0.0_f32)] {
        let image = studio.lit(&[Light {
            kind: LightKind::Spot,
            diffuse: Vec3::X,
            ambient: Vec3::Y,
            inner_angle: inner,
            outer_angle: outer,
            linear_attenuation: 0.1,
            ..Light::default()
        }]);
        for x in (0..33).filter(|&x| x != MID || outer > 0.0) {
            let angle = on_wall(x).angle_between(Vec3::Z);
            let cone = match angle {
                _ if angle >= outer => 0.0,
                _ if angle <= inner => 1.0,
                _ => (angle.cos() - outer.cos()) / (inner.cos() - outer.cos()),
            };
            let fade = 1.0 + 0.1 * on_wall(x).length();
            assert_shade(pixel(&image, x, MID), Vec3::new(cone * angle.cos(), 1.0, 0.0) / fade);
        }
    }
}

#[test]
fn the_highlight_is_blinn_phong_scaled_by_smoothness() {
    let mut studio = Studio::with_wall();
    studio.restyle(0, |it| {
        (it.diffuse, it.specular, it.specularity, it.smoothness) = (Vec3::X, Vec3::Y, 32.0, 0.6);
    });
    let image = studio.lit(&[sun(Vec3::Z)]);
    for x in 0..33 {
        let halfway = on_wall(x).angle_between(Vec3::Z) / 2.0;
        assert_shade(pixel(&image, x, MID), [1.0, 0.6 * halfway.cos().powi(32), 0.0]);
    }
}

#[test]
fn hundreds_of_lights_add_up_and_a_broken_one_is_left_out() {
    let mut lights = vec![ambient(0.002); 300];
    lights[7].position.x = f32::NAN;
    assert_shade(pixel(&Studio::with_wall().lit(&lights), MID, MID), [0.598; 3]);
}

#[test]
fn right_is_x_up_is_y_and_forward_is_z() {
    let mut studio = Studio::new();
    studio.add_cube(0, Vec3::X, at(3.0, 0.0, 5.0));
    studio.add_cube(1, Vec3::Y, at(0.0, 3.0, 5.0));
    studio.add_cube(2, Vec3::Z, at(0.0, 0.0, -5.0));
    let image = studio.shoot();
    let found = [(26, MID), (MID, 6), (MID, MID), (6, MID)].map(|(x, y)| pixel(&image, x, y));
    assert_eq!(found, [RED, GREEN, BLACK, BLACK]);

    // A wider picture shows more at the sides, at the same scale.
    studio.stage.view.size = [99, 33];
    assert_eq!(pixel(&studio.shoot(), 33 + 26, MID), RED);

    studio.stage.view.position = Vec3::new(-4.0, 0.0, -5.0);
    studio.stage.view.rotation = Quat::from_rotation_arc(Vec3::Z, Vec3::X);
    assert_eq!(pixel(&studio.shoot(), 49, MID), BLUE);
}

#[test]
fn the_nearer_surface_wins_even_far_away() {
    let mut studio = Studio::with_wall();
    let green = studio.stage.batch(squares(&[(Vec3::ZERO, Vec3::NEG_Z, 20.0)]), Vec3::Y);
    let wall = |z| at(0.0, 0.0, z) * scaled(100.0, 100.0, 1.0);
    studio.stage.shift(0, wall(900.0));
    for (z, expected) in [(899.99, GREEN), (900.01, WHITE)] {
        studio.stage.put(1, green, wall(z));
        assert_eq!(studio.middle(), expected);
    }
    for (near, far, expected) in
        [(0.1, 890.0, BLACK), (910.0, 1e4, BLACK), (0.1, f32::INFINITY, WHITE)]
    {
        (studio.stage.view.near, studio.stage.view.far) = (near, far);
        assert_eq!(studio.middle(), expected);
    }
}

#[test]
fn a_mirrored_object_is_not_inside_out() {
    let mut studio = Studio::new();
    studio.stage.view.background = Vec3::Z;
    studio.add_cube(0, Vec3::ONE, at(0.0, 0.0, 3.0));
    let plain = studio.lit(&[Light::default()]);
    assert_eq!(pixel(&plain, MID, MID), WHITE);
    for scale in [scaled(-1.0, 1.0, 1.0), scaled(1.0, -1.0, -1.0), scaled(-1.0, -1.0, -1.0)] {
        studio.stage.shift(0, at(0.0, 0.0, 3.0) * scale);
        let image = studio.shoot();
        assert!(image.rgba.iter().zip(&plain.rgba).all(|(a, b)| a.abs_diff(*b) <= 1));
        // From inside there are only backs of faces, which are not drawn.
        studio.stage.shift(0, scale);
        assert_eq!(studio.middle(), BLUE);
    }
}

#[test]
fn normals_stay_square_to_a_stretched_surface() {
    let mut studio = Studio::new();
    let slope = squares(&[(Vec3::ZERO, Vec3::new(1.0, 0.0, -1.0).normalize(), 2.0)]);
    let batch = studio.stage.batch(slope, Vec3::ONE);
    studio.stage.lights = vec![sun(Vec3::NEG_X)];
    for (x, z) in [(1.0, 1.0), (3.0, 1.0), (1.0, 3.0), (2.0, 0.0), (1e4, 1e4_f32)] {
        studio.stage.put(0, batch, at(0.0, 0.0, 4.0) * scaled(x, x, z));
        assert_shade(studio.middle(), [z / x.hypot(z); 3]);
    }
}

#[test]
fn transforms_and_materials_outlive_the_growth_of_their_buffers() {
    let mut studio = Studio::new();
    studio.add_cube(1, Vec3::X, at(3.0, 0.0, 5.0));
    studio.shoot();
    for _ in 0..100 {
        studio.stage.frontend.add_material(&Default::default());
    }
    studio.add_cube(70_000, Vec3::Y, at(0.0, 3.0, 5.0));
    let image = studio.shoot();
    assert_eq!([pixel(&image, 26, MID), pixel(&image, MID, 6)], [RED, GREEN]);
}

#[test]
fn more_changes_than_one_scatter_pass_takes_all_arrive() {
    let mut studio = Studio::new();
    let empty = TestMesh { vertices: Vec::new(), indices: Vec::new() };
    let nothing = studio.stage.batch(empty.into(), Vec3::ONE);
    for slot in 0..140_000 {
        studio.stage.put(slot, nothing, at(0.0, 0.0, 5.0));
    }
    studio.add_cube(0, Vec3::X, at(3.0, 0.0, 5.0));
    studio.add_cube(139_999, Vec3::Y, at(0.0, 3.0, 5.0));
    let image = studio.shoot();
    assert_eq!([pixel(&image, 26, MID), pixel(&image, MID, 6)], [RED, GREEN]);
}

#[test]
fn a_mesh_is_the_same_in_parts_and_a_capture_does_not_wait_for_them() {
    let mut studio = Studio::new();
    studio.add_cube(0, Vec3::ONE, at(1.0, -1.0, 2.0));
    let whole = studio.lit(&[sun(Vec3::new(1.0, -2.0, 3.0))]);
    studio.stage.frontend.set_upload_budget(100);
    for frames in [0, 3, 8, 12] {
        studio.stage.frontend.replace_mesh(MeshId(0), cube(0.5));
        assert_ne!(studio.shoot(), whole);
        studio.stage.frontend.replace_mesh(MeshId(0), cube(1.0));
        for _ in 0..frames {
            studio.stage.frame(&mut studio.renderer);
        }
        assert_eq!(studio.shoot(), whole);
        assert_eq!(studio.stage.frontend.pending_upload_bytes() > 0, frames < 11);
        assert_eq!(studio.shoot(), whole);
    }
}

#[test]
fn unloading_gives_the_buffers_back() {
    let mut studio = Studio::new();
    let rounds = [(); 5].map(|()| {
        studio.add_cube(5000, Vec3::ONE, at(0.0, 0.0, 3.0));
        assert_eq!(studio.middle(), WHITE);
        let loaded = studio.renderer.resources().unwrap();
        studio.stage.set(5000, None);
        studio.stage.frontend.remove_batch(BatchId(0));
        studio.stage.frontend.remove_mesh(MeshId(0));
        studio.stage.frontend.remove_material(MaterialId(0));
        assert_eq!(studio.middle(), BLACK);
        [loaded, studio.renderer.resources().unwrap()]
            .map(|held| BackendResources { pass_ms: Vec::new(), ..held })
    });
    assert!(rounds.iter().all(|round| *round == rounds[0]), "{rounds:?}");
    let [loaded, unloaded] = &rounds[0];
    assert_eq!(
        [loaded.meshes, loaded.materials, unloaded.meshes, unloaded.materials],
        [1, 1, 0, 0]
    );
    assert!(loaded.buffer_bytes > unloaded.buffer_bytes);
}

#[test]
fn drawing_resumes_after_sizes_that_cannot_be_drawn() {
    let mut studio = Studio::with_wall();
    let refusal = |studio: &mut Studio| studio.renderer.capture().unwrap_err().to_string();
    assert!(refusal(&mut studio).contains("no frame"));
    let before = studio.lit(&[Light::default()]);
    for size in [[0, 0], [0, 9], [1_000_000, 4], [1, u32::MAX]] {
        for step in 1..20 {
            studio.stage.view.size = [step * 3, 60 - step];
            studio.stage.frame(&mut studio.renderer);
        }
        studio.stage.view.size = size;
        studio.stage.frame(&mut studio.renderer);
        assert!(refusal(&mut studio).contains(&format!("{} x {}", size[0], size[1])));
    }
    studio.stage.view.size = [33, 33];
    assert_eq!(studio.shoot(), before);
}

#[test]
fn wild_objects_and_meshes_do_not_stop_the_device() {
    let mut studio = Studio::with_wall();
    let broken =
        TestMesh { vertices: vec![Vertex::new(Vec3::ONE, Vec2::ONE)], indices: vec![0, 7, 900, 0] };
    let broken = studio.stage.batch(broken.into(), Vec3::NAN);
    studio.stage.put(1, broken, at(0.0, 0.0, 9.0));
    for (slot, scale) in (2..).zip([f32::INFINITY, 1e30, 0.0]) {
        studio.add_cube(slot, Vec3::ONE, at(0.0, 0.0, 9.0) * scaled(1.0, scale, 1.0));
    }
    assert_eq!(studio.middle(), WHITE);
}

#[test]
fn a_restart_brings_the_picture_back_after_either_fault() {
    let mut studio = Studio::with_wall();
    studio.add_cube(1, Vec3::X, at(1.0, 1.0, 3.0));
    let before = studio.lit(&[Light::default()]);
    for fault in [Fault::DeviceLoss, Fault::Panic] {
        studio.stage.frame(&mut studio.renderer);
        studio.renderer.provoke(fault);
        match studio.renderer.acquire().err().unwrap() {
            RenderError::DeviceLost(_) => assert_eq!(fault, Fault::DeviceLoss),
            error => assert!(fault == Fault::Panic && error.to_string().contains("provoked")),
        }
        studio.renderer.restart().unwrap();
        studio.stage.frontend.resend_all();
        assert_eq!(studio.shoot(), before);
    }
}

#[test]
fn four_samples_soften_edges() {
    let [sharp, soft] = [Quality::Low, Quality::High].map(|quality| {
        let mut studio = Studio::new();
        studio.set(|settings| settings.quality = quality);
        studio.add_cube(0, Vec3::ONE, at(0.0, 0.0, 2.0) * Affine3A::from_rotation_z(0.3));
        let image = studio.shoot();
        assert_eq!(pixel(&image, MID, MID), WHITE);
        image.rgba.iter().filter(|&&value| value != 0 && value != 255).count()
    });
    assert!(sharp == 0 && soft > 30, "{sharp} and {soft} greys");
}
