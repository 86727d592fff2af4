//! Each object's own look, and the views that choose among objects.

use super::*;

const LISTS: [&str; 3] =
    ["forward", "forward toneMapping", "geometry lighting transparent toneMapping"];

fn dress(studio: &mut Studio, slot: u32, change: impl FnOnce(&mut Look)) {
    let mut look = Look::PLAIN;
    change(&mut look);
    studio.stage.frontend.set_look(slot, &look);
}

#[test]
fn tints_and_flashes_share_a_draw_and_are_sent_once() {
    for list in LISTS {
        let mut studio = Studio::new();
        studio.passes(list);
        let batch = studio.stage.batch(cube(2.0), Vec3::ONE);
        for (slot, x) in [(0, -3.0), (1, 0.0), (5000, 3.0)] {
            studio.stage.put(slot, batch, at(x, 0.0, 6.0));
        }
        dress(&mut studio, 0, |it| it.tint = Vec3::new(1.0, 0.5, 0.0));
        dress(&mut studio, 5000, |it| (it.tint, it.flash) = (Vec3::ZERO, Vec3::Z));
        let image = studio.shoot();
        assert_shade(pixel(&image, 7, MID), [1.0, 0.5, 0.0]);
        assert_eq!([pixel(&image, MID, MID), pixel(&image, 25, MID)], [WHITE, BLUE], "{list}");

        dress(&mut studio, 0, |it| it.tint = Vec3::new(1.0, 0.5, 0.0));
        let (packet, stats) = studio.stage.record();
        assert_eq!((stats.draw_calls, packet.looks.len()), (1, 0));
        dress(&mut studio, 5000, |_| {});
        assert_eq!(pixel(&studio.shoot(), 25, MID), WHITE);
    }
}

#[test]
fn a_new_backend_gets_the_looks() {
    let mut studio = Studio::with_wall();
    dress(&mut studio, 0, |it| it.tint = Vec3::Y);
    studio.shoot();
    studio.renderer = Renderer::offscreen(GraphicsApi::Auto).unwrap();
    studio.stage.frontend.resend_all();
    assert_eq!(studio.middle(), GREEN);
}

#[test]
fn a_solid_material_fades_and_a_cut_out_keeps_its_holes() {
    for list in LISTS {
        let mut studio = Studio::with_poster(|it| {
            it.texture = texture([2, 1], |x, _| [255, 255, 255, [30, 200][x as usize]]);
            (it.texture_filter, it.alpha_mode) = (TextureFilter::Nearest, AlphaMode::Mask);
        });
        studio.passes(list);
        dress(&mut studio, 0, |it| it.opacity = 0.25);
        let faded = if list == "forward" { Vec3::splat(0.25) } else { srgb([0.25; 3]) };
        let image = studio.shoot();
        assert_eq!(pixel(&image, 8, MID), BLACK);
        assert_shade(pixel(&image, 24, MID), faded);
        studio.restyle(0, |it| it.opacity = 0.1);
        assert_shade(studio.middle(), faded);
    }
}

#[test]
fn a_pass_that_cannot_blend_dithers_a_faded_object() {
    let mut studio = Studio::with_wall();
    studio.passes(DEFERRED);
    dress(&mut studio, 0, |it| it.opacity = 0.3);
    let covered = studio.shoot().rgba.chunks(4).filter(|it| it[0] > 0).count();
    assert_close(covered as f32, 0.3 * 33.0 * 33.0, 0.1);
}

#[test]
fn a_billboard_faces_the_camera_from_anywhere() {
    let mut studio = Studio::new();
    let batch = studio.stage.batch(squares(&[(Vec3::ZERO, Vec3::NEG_Z, 2.0)]), Vec3::ONE);
    studio.stage.put(0, batch, Affine3A::from_rotation_x(2.0) * scaled(2.0, 1.0, 1.0));
    let mut area_from = |yaw: f32, pitch: f32, billboard| {
        dress(&mut studio, 0, |it| it.billboard = billboard);
        let rotation = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch);
        (studio.stage.view.rotation, studio.stage.view.position) =
            (rotation, rotation * Vec3::Z * -4.0);
        studio.shoot().rgba.chunks(4).filter(|it| it[0] > 0).count()
    };
    assert_eq!(area_from(0.0, 0.0, Billboard::None), 0);
    assert_eq!([0.0, 2.5].map(|yaw| area_from(yaw, 1.0, Billboard::Full)), [17 * 9; 2]);
    assert_eq!(area_from(2.5, 0.0, Billboard::Upright), 17 * 9);
    assert!((50..110).contains(&area_from(2.5, 1.0, Billboard::Upright)));
}

#[test]
fn layers_and_a_range_decide_what_a_view_draws() {
    let mut studio = Studio::with_wall();
    let mut sees = |layers, change: &dyn Fn(&mut Look)| {
        studio.stage.view.layers = layers;
        dress(&mut studio, 0, change);
        studio.stage.record().1.visible == 1
    };
    assert!(sees(1, &|_| {}) && !sees(2, &|_| {}));
    assert!(sees(6, &|it| it.layers = 2) && !sees(5, &|it| it.layers = 2));
    assert!(sees(1, &|it| it.range = [3.9, 4.1]));
    assert!(!sees(1, &|it| it.range = [0.0, 3.9]) && !sees(1, &|it| it.range = [4.1, 9.0]));
    assert!(!sees(1, &|it| it.opacity = 0.0));
}

/// A wall, and out of sight a cube whose shadow falls on the wall's middle.
fn shadowed_wall() -> Studio {
    let mut studio = Studio::with_wall();
    studio.set(|_| {});
    studio.add_cube(1, Vec3::ONE, at(0.0, 0.0, -3.0));
    studio.stage.lights = vec![Light { cast_shadows: true, ..sun(Vec3::Z) }];
    studio
}

#[test]
fn an_object_casts_a_shadow_with_the_default_passes_unless_it_is_told_not_to() {
    let mut studio = shadowed_wall();
    dress(&mut studio, 1, |it| it.layers = 2);
    studio.stage.view.layers = 1;
    assert_eq!(studio.middle(), BLACK);
    dress(&mut studio, 1, |it| it.casts_shadows = false);
    assert_eq!(studio.middle(), WHITE);
}

#[test]
fn an_orthographic_camera_sees_shadows_from_any_distance() {
    let mut studio = shadowed_wall();
    studio.stage.put(1, BatchId(1), at(-6.0, 0.0, -2.0));
    studio.stage.lights[0].direction = Vec3::new(1.0, 0.0, 1.0);
    studio.stage.view.orthographic_height = Some(6.0);
    for distance in [5.0, 100.0, 900.0] {
        studio.stage.view.position.z = -distance;
        let image = studio.shoot();
        assert_eq!(pixel(&image, MID, MID), BLACK, "{distance}");
        assert!(pixel(&image, MID, 3)[0] > 150);
    }
}

#[test]
fn a_view_in_front_hides_the_world_at_any_depth_and_leaves_the_rest() {
    for (list, quality) in
        [("forward", Quality::High), (LISTS[1], Quality::Low), (LISTS[2], Quality::Low)]
    {
        let mut studio = Studio::with_wall();
        studio.passes(list);
        studio.set(|it| it.quality = quality);
        studio.add_cube(1, Vec3::X, at(0.0, 0.0, 9.0) * scaled(3.0, 3.0, 3.0));
        dress(&mut studio, 1, |it| it.layers = 2);
        studio.stage.view.layers = 1;
        studio.stage.frontend.add_view(&View { layers: 2, ..studio.stage.view }, Placement::Front);
        let image = studio.shoot();
        assert_eq!([pixel(&image, MID, MID), pixel(&image, 3, 3)], [RED, WHITE], "{list}");
    }
}

#[test]
fn insets_go_to_their_rectangles() {
    for list in LISTS {
        let mut studio = Studio::with_wall();
        studio.passes(list);
        studio.add_cube(1, Vec3::Y, at(100.0, 0.0, 2.0) * scaled(9.0, 9.0, 1.0));
        let inset = View { position: Vec3::X * 100.0, size: [16, 16], ..studio.stage.view };
        studio.stage.frontend.add_view(&inset, Placement::Inset([17, 0]));
        assert_eq!(corners(&studio.shoot()), [WHITE, GREEN, WHITE, WHITE], "{list}");

        studio.stage.frontend.show_insets_only();
        studio.stage.frontend.add_view(&inset, Placement::Inset([0, 17]));
        studio
            .stage
            .frontend
            .add_view(&View { position: Vec3::ZERO, ..inset }, Placement::Inset([17, 17]));
        assert_eq!(corners(&studio.shoot()), [BLACK, BLACK, GREEN, WHITE], "{list}");
    }
}

#[test]
fn a_shader_reads_each_objects_values() {
    let shader = "
        fn displace(vertex: Vertex, world_from_local: mat4x3f) -> Vertex {
            var moved = vertex;
            moved.position.x += object_values.w;
            return moved;
        }
        fn paint(in: Fragment, surface: Surface) -> Surface {
            var it = surface;
            it.albedo = object_values.xyz;
            return it;
        }";
    let mut studio =
        Studio::with_poster(|it| it.shader = Some(scurry_assets::Shader::new(shader).into()));
    dress(&mut studio, 0, |it| it.values = glam::Vec4::new(0.0, 1.0, 0.0, 4.0));
    assert_eq!(corners(&studio.shoot()), [BLACK, GREEN, BLACK, GREEN]);
}
