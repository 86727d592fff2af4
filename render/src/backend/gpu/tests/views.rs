//! Other cameras, and the aids to debugging.

use super::*;

#[test]
fn an_orthographic_view_shows_the_same_size_at_any_distance() {
    let mut studio = Studio::new();
    studio.stage.view.orthographic_height = Some(11.0);
    studio.add_cube(0, Vec3::X, at(-5.0, 0.0, 1.0));
    studio.add_cube(1, Vec3::Y, at(3.0, 2.0, 800.0));
    studio.add_cube(2, Vec3::Z, at(7.0, 0.0, 100.0));
    for names in ["forward", DEFERRED] {
        studio.passes(names);
        let image = studio.lit(&[sun(Vec3::Z)]);
        assert_eq!([pixel(&image, 1, MID), pixel(&image, 25, 10)], [RED, GREEN]);
        assert_eq!(image.rgba.chunks(4).filter(|pixel| pixel[..3] != BLACK).count(), 2 * 9);
        assert_eq!(studio.stage.record().1.visible, 2);
    }
}

#[test]
fn a_camera_draws_into_a_texture_in_the_same_frame_and_may_see_it() {
    let target = texture([16, 8], |_, _| [0, 0, 255, 255]).unwrap();
    let mut studio = Studio::with_poster(|it| it.texture = Some(target.clone()));
    studio.add_cube(1, Vec3::X, at(0.0, 0.0, -10.0) * scaled(40.0, 40.0, 1.0));
    let ahead = studio.stage.view;
    let behind = View { rotation: Quat::from_rotation_y(std::f32::consts::PI), ..ahead };
    assert_eq!(studio.middle(), BLUE);
    for (names, colour) in [("forward", Vec3::new(0.8, 0.4, 0.2)), (DEFERRED, Vec3::Y * 0.6)] {
        studio.passes(names);
        studio.restyle(1, |it| it.diffuse = colour);
        for view in [behind, ahead] {
            studio.stage.frontend.add_camera(&view, &target);
            assert_shade(studio.middle(), colour);
        }
        assert_shade(studio.middle(), colour);
    }
}

#[test]
fn a_line_is_faint_behind_a_surface() {
    let mut studio = Studio::new();
    studio.add_cube(0, Vec3::ZERO, at(0.0, 0.0, 2.0));
    studio
        .stage
        .debug_draw
        .add_line([Vec3::new(-9.0, 0.0, 4.0), Vec3::new(9.0, 0.0, 4.0)], Vec3::X);
    studio
        .stage
        .debug_draw
        .add_line([Vec3::new(0.0, -9.0, 1.5), Vec3::new(0.0, 9.0, 1.5)], Vec3::Y);
    studio.stage.debug_draw.add_line([Vec3::Z, Vec3::NAN], Vec3::Z);
    for (names, quality) in [("forward", Quality::High), (DEFERRED, Quality::Low)] {
        studio.passes(names);
        studio.set(|it| it.quality = quality);
        let image = studio.shoot();
        let found = [(2, MID), (2, MID + 1), (MID, MID + 2)].map(|(x, y)| pixel(&image, x, y));
        assert_eq!(found, [RED, BLACK, GREEN]);
        assert_shade(pixel(&image, MID + 2, MID), [0.25, 0.0, 0.0]);
    }
}

#[test]
fn each_channel_of_the_g_buffer_can_be_shown() {
    let mut studio = Studio::with_poster(|it| {
        (it.diffuse, it.emissive) = (Vec3::new(0.2, 0.4, 0.6), Vec3::new(0.7, 0.0, 0.3));
        (it.roughness, it.metalness, it.smoothness) = (Some(0.3), 0.8, 0.25);
        it.occlusion_map = texture([1, 1], |_, _| [153; 4]);
    });
    studio.passes(DEFERRED);
    for (view, expected) in [
        (DebugView::Albedo, Vec3::new(0.2, 0.4, 0.6)),
        (DebugView::Normal, Vec3::new(0.5, 0.5, 0.0)),
        (DebugView::Roughness, Vec3::splat(0.3)),
        (DebugView::Metalness, Vec3::splat(0.8)),
        (DebugView::Specular, srgb([0.04; 3])),
        (DebugView::Emissive, Vec3::new(0.7, 0.0, 0.3)),
        (DebugView::Occlusion, Vec3::splat(0.6)),
        (DebugView::Depth, Vec3::splat(40_f32.log10() / 4.0)),
    ] {
        studio.set(|it| it.debug_view = view);
        assert_shade(studio.middle(), expected);
    }
}

#[test]
fn no_pipeline_is_built_in_the_middle_of_play() {
    for passes in [PassList::default(), Quality::High.passes(false)] {
        let mut studio = Studio::new();
        studio.set(|it| (it.passes, it.shadows.resolution) = (passes, Some(128)));
        studio.renderer.prepare(Arc::new(studio.settings.clone()));
        let before = studio.renderer.resources().unwrap().pipelines_built;

        let target = quarters(8).unwrap();
        for (slot, alpha_mode) in
            (0..6).zip([AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend].repeat(2))
        {
            let mirror = scaled(slot as f32 - 2.5, 1.0, 1.0);
            studio.add_cube(slot, Vec3::ONE, at(0.0, 0.0, 3.0) * mirror);
            studio.restyle(slot as u32, |it| {
                (it.alpha_mode, it.double_sided) = (alpha_mode, slot % 2 == 0);
                (it.texture, it.stochastic_tiling) = (Some(target.clone()), true);
            });
        }
        studio.stage.debug_draw.add_line([Vec3::Z, Vec3::ONE], Vec3::ONE);
        studio.stage.frontend.add_camera(&studio.stage.view, &target);
        studio.set(|it| it.debug_view = DebugView::Normal);
        studio.stage.view.size = [20, 11];
        studio
            .lit(&[sun(Vec3::ONE), Light::default()].map(|it| Light { cast_shadows: true, ..it }));
        assert!(before > 0);
        assert_eq!(studio.renderer.resources().unwrap().pipelines_built, before);
    }
}

#[test]
fn a_camera_with_a_target_has_its_own_exposure_and_shows_lines() {
    let target = texture([9, 9], |_, _| [0; 4]).unwrap();
    let mut studio = Studio::with_wall();
    studio.passes("geometry lighting exposure toneMapping");
    studio.set(|it| it.exposure.key = 0.25);
    // Behind the eye is a wall with an eighth of the light. The window shows the target as it is.
    studio.add_cube(1, srgb([0.125; 3]), at(0.0, 0.0, -10.0) * scaled(40.0, 40.0, 1.0));
    let corner = |uv| OverlayVertex { position: uv * 33.0, uv, color: [255; 4] };
    let corners = [Vec2::ZERO, Vec2::X * 2.0, Vec2::Y * 2.0].map(corner);
    let overlay = Overlay::new(&corners, &[0, 1, 2]).texture(&target);
    studio.stage.debug_draw.add_overlay(overlay).unwrap();
    studio
        .stage
        .debug_draw
        .add_line([Vec3::new(-9.0, 0.0, -4.0), Vec3::new(9.0, 0.0, -4.0)], Vec3::X);
    let behind =
        View { rotation: Quat::from_rotation_y(std::f32::consts::PI), ..studio.stage.view };
    for _ in 0..3 {
        studio.stage.frontend.add_camera(&behind, &target);
        let image = studio.shoot();
        assert_close(light(&image, MID, 4).x, 0.25, 0.03);
        assert_eq!(pixel(&image, MID, MID), RED);
    }
}

#[test]
fn another_list_builds_only_the_passes_that_differ() {
    let mut studio = Studio::with_wall();
    studio.stage.lights = vec![Light { ambient_intensity: 0.5, ..ambient(1.0) }];
    let mut built = |names| {
        studio.passes(names);
        assert_shade(studio.middle(), srgb([0.5; 3]));
        studio.renderer.resources().unwrap().pipelines_built
    };
    let plain = built(DEFERRED);
    assert_eq!(built("geometry lighting toneMapping fxaa"), plain + 1);
    assert_eq!(built(DEFERRED), plain + 1);
    // A blur of light and one of screen colours have different targets.
    let before = built("geometry lighting blur toneMapping");
    assert!(built("geometry lighting toneMapping blur") > before);
}

#[test]
fn a_target_of_floats_takes_light_that_no_lens_and_no_curve_has_changed() {
    let target: Handle<Texture> = Texture::hdr([4, 4], [0.0; 64]).unwrap().into();
    let mut studio = Studio::with_poster(|it| {
        (it.diffuse, it.emissive, it.emissive_intensity) = (Vec3::ZERO, Vec3::ONE, 0.05);
        it.emissive_map = Some(target.clone());
    });
    studio.add_cube(1, Vec3::ZERO, at(0.0, 0.0, -10.0) * scaled(40.0, 40.0, 1.0));
    studio.restyle(1, |it| {
        (it.diffuse, it.emissive, it.emissive_intensity) = (Vec3::ZERO, Vec3::ONE, 6.0)
    });
    let behind =
        View { rotation: Quat::from_rotation_y(std::f32::consts::PI), ..studio.stage.view };
    // A list that has only screen colours cuts them off at 1.
    for (names, expected) in [
        ("geometry lighting transparent bloom toneMapping fxaa", srgb([0.3; 3])),
        ("forward", Vec3::splat(0.05)),
        ("forward toneMapping", srgb([0.3; 3])),
    ] {
        studio.passes(names);
        studio.stage.frontend.add_camera(&behind, &target);
        assert_shade(studio.middle(), expected);
    }
}
