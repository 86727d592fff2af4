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
        studio.dress(1, |it| it.diffuse = colour);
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
    studio.stage.sketch.add_line([Vec3::new(-9.0, 0.0, 4.0), Vec3::new(9.0, 0.0, 4.0)], Vec3::X);
    studio.stage.sketch.add_line([Vec3::new(0.0, -9.0, 1.5), Vec3::new(0.0, 9.0, 1.5)], Vec3::Y);
    studio.stage.sketch.add_line([Vec3::Z, Vec3::NAN], Vec3::Z);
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
    for passes in [PassList::default(), Quality::High.passes()] {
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
            studio.dress(slot as u32, |it| {
                (it.alpha_mode, it.double_sided) = (alpha_mode, slot % 2 == 0);
                (it.texture, it.stochastic_tiling) = (Some(target.clone()), true);
            });
        }
        studio.stage.sketch.add_line([Vec3::Z, Vec3::ONE], Vec3::ONE);
        studio.stage.frontend.add_camera(&studio.stage.view, &target);
        studio.set(|it| it.debug_view = DebugView::Normal);
        studio.stage.view.size = [20, 11];
        studio
            .lit(&[sun(Vec3::ONE), Light::default()].map(|it| Light { cast_shadows: true, ..it }));
        assert!(before > 0);
        assert_eq!(studio.renderer.resources().unwrap().pipelines_built, before);
    }
}
