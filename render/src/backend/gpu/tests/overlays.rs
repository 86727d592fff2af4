//! What is drawn over the finished picture.

use scurry_assets::TextureWrap;

use super::*;

const QUAD: [u32; 6] = [0, 1, 2, 1, 2, 3];

fn square(side: f32, color: [u8; 4]) -> [OverlayVertex; 4] {
    [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|uv| OverlayVertex {
        position: uv * side,
        uv,
        color,
    })
}

#[test]
fn overlays_blend_in_order_within_their_clips_after_any_list() {
    let mut studio = Studio::new();
    studio.stage.view.background = Vec3::Z;
    let (red, green) = (square(20.0, [255, 0, 0, 255]), square(33.0, [0, 102, 0, 102]));
    for overlay in [
        Overlay::new(&red, &QUAD),
        Overlay::new(&green, &QUAD).clip(Vec2::new(10.0, -5.0), Vec2::new(500.0, 10.0)),
        Overlay::new(&green, &QUAD).clip(Vec2::splat(40.0), Vec2::splat(50.0)),
        Overlay::new(&green, &QUAD).clip(Vec2::splat(9.0), Vec2::NAN),
        Overlay::new(&[], &[]),
    ] {
        studio.stage.debug_draw.add_overlay(overlay).unwrap();
    }
    for names in ["forward", "geometry lighting toneMapping fxaa"] {
        studio.passes(names);
        let image = studio.shoot();
        let found =
            [(9, 9), (19, 10), (19, 19), (20, 19), (19, 20)].map(|(x, y)| pixel(&image, x, y));
        assert_eq!(found, [RED, RED, RED, BLUE, BLUE]);
        assert_shade(pixel(&image, 10, 9), [0.6, 0.4, 0.0]);
        assert_shade(pixel(&image, 32, 0), [0.0, 0.4, 0.6]);
    }
}

#[test]
fn a_canvas_is_patched_outlives_the_backend_and_is_freed() {
    let (mut studio, canvas) = (Studio::new(), Canvas::new([2, 2]).unwrap());
    let corners_of = square(33.0, [255; 4]);
    let overlay = Overlay::new(&corners_of, &QUAD).canvas(&canvas);
    let overlay = overlay.sampling(TextureFilter::Nearest, TextureWrap::Clamp);
    studio.stage.debug_draw.add_overlay(overlay).unwrap();
    canvas.paint([0, 0], [2, 1], &[255, 0, 0, 255, 0, 255, 0, 255]).unwrap();
    assert_eq!(corners(&studio.shoot()), [RED, GREEN, BLACK, BLACK]);
    // Premultiplied, so with no alpha it adds.
    canvas.paint([1, 1], [1, 1], &[0, 0, 255, 0]).unwrap();
    assert_eq!(corners(&studio.shoot()), [RED, GREEN, BLACK, BLUE]);

    studio.renderer.provoke(Fault::DeviceLoss);
    studio.renderer.restart().unwrap();
    studio.stage.frontend.resend_all();
    assert_eq!(corners(&studio.shoot()), [RED, GREEN, BLACK, BLUE]);

    studio.stage.debug_draw.clear();
    let mut held = || {
        studio.stage.frontend.sweep();
        studio.stage.frame(&mut studio.renderer);
        studio.renderer.resources().unwrap().textures
    };
    assert_eq!(held(), 1);
    drop(canvas);
    assert_eq!(held(), 0);
}

#[test]
fn a_texture_has_straight_alpha() {
    let mut studio = Studio::new();
    let map = texture([1, 1], |_, _| [255, 128, 0, 102]).unwrap();
    let corners = square(33.0, [255; 4]);
    studio.stage.debug_draw.add_overlay(Overlay::new(&corners, &QUAD).texture(&map)).unwrap();
    assert_shade(studio.middle(), [0.4, 0.2, 0.0]);
}
