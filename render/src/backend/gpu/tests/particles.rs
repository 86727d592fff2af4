//! Particles as quads and as meshes.

use super::*;
use crate::testing::emitter;

const LISTS: [&str; 2] = ["forward", "geometry lighting transparent toneMapping"];

/// One still particle with a side of 2 m, on the camera's axis.
fn quad(distance: f32, color: Vec3, alpha: f32, blend: ParticleBlend) -> Emitter {
    let mut one = emitter();
    one.style =
        ParticleStyle::new(&[color].into(), &[alpha].into(), &[2.0].into(), &[0.0].into(), blend);
    (one.style.lifetime, one.style.brightness, one.style.sheet) = (1.0, 1.0, Vec2::ONE);
    (one.world_from_local, one.emission.burst) = (at(0.0, 0.0, distance), 1);
    one
}

fn show(studio: &mut Studio, emitters: &[Emitter], sprite: &Option<Handle<Texture>>) -> Image {
    for (emitter, key) in emitters.iter().zip(0..) {
        studio.stage.frontend.set_emitter(key, emitter, sprite.as_ref());
    }
    let image = studio.shoot();
    // A frame without them ends the emitters, so the next call starts anew.
    studio.stage.frame(&mut studio.renderer);
    image
}

#[test]
fn quads_blend_from_back_to_front_and_fade_near_a_surface() {
    let solid = &texture([1; 2], |_, _| [255; 4]);
    for (list, quality) in [(LISTS[0], Quality::High), (LISTS[1], Quality::Low)] {
        let mut studio = Studio::with_wall();
        studio.restyle(0, |it| it.diffuse = Vec3::ZERO);
        studio.passes(list);
        studio.set(|it| it.quality = quality);
        let screen = |light: [f32; 3]| if list == "forward" { light.into() } else { srgb(light) };
        let mut middle =
            |emitters: &[Emitter]| pixel(&show(&mut studio, emitters, solid), MID, MID);
        let [near, far] = [(2.0, Vec3::X), (3.0, Vec3::Z)]
            .map(|(z, color)| quad(z, color, 0.5, ParticleBlend::Unlit));
        assert_shade(middle(&[near, far]), screen([0.5, 0.0, 0.25]));
        let fire = quad(3.0, Vec3::Y, 0.25, ParticleBlend::Additive);
        assert_shade(middle(&[fire, fire]), screen([0.0, 0.5, 0.0]));
        assert_eq!(middle(&[quad(4.1, Vec3::ONE, 1.0, ParticleBlend::Unlit)]), BLACK);
        let mut soft = quad(3.5, Vec3::ONE, 1.0, ParticleBlend::Unlit);
        soft.style.softness = 2.0;
        assert_shade(middle(&[soft]), screen([0.25; 3]));
    }
}

#[test]
fn a_lit_quad_takes_the_light_and_the_fog() {
    let (mut studio, solid) = (Studio::new(), &texture([1; 2], |_, _| [255; 4]));
    studio.stage.lights = vec![ambient(0.2)];
    let smoke = [quad(3.0, Vec3::ONE, 1.0, ParticleBlend::Lit)];
    assert_shade(pixel(&show(&mut studio, &smoke, solid), MID, MID), [0.2; 3]);
    studio.set(|it| it.fog = Some(Fog { color: Some(Vec3::X), start: 0.0, end: 1.0 }));
    assert_eq!(pixel(&show(&mut studio, &smoke, solid), MID, MID), RED);
}

#[test]
fn a_sprite_stands_upright_and_a_sheet_plays_its_frames_in_order() {
    let (mut studio, sprite) = (Studio::new(), quarters(32));
    let mut one = quad(1.0, Vec3::ONE, 1.0, ParticleBlend::Unlit);
    assert_eq!(corners(&show(&mut studio, &[one], &sprite)), [RED, GREEN, BLUE, WHITE]);
    one.style.sheet = Vec2::splat(2.0);
    let frames = [0.1, 0.3, 0.6, 0.9].map(|age| {
        one.emission.age = age - 0.1;
        studio.stage.frontend.set_emitter(0, &one, sprite.as_ref());
        studio.middle()
    });
    assert_eq!(frames, [RED, RED, BLUE, WHITE]);
}

#[test]
fn a_stretched_quad_lies_along_its_path() {
    let (mut studio, solid) = (Studio::new(), &texture([1; 2], |_, _| [255; 4]));
    let mut streak = quad(8.0, Vec3::ONE, 1.0, ParticleBlend::Unlit);
    (streak.direction, streak.speed, streak.style.stretch) = (Vec3::X, 4.0, 2.0);
    let image = show(&mut studio, &[streak], solid);
    assert_eq!(
        [(25, MID), (29, MID), (MID, 20)].map(|(x, y)| pixel(&image, x, y)),
        [WHITE, BLACK, BLACK]
    );
}

#[test]
fn particles_that_are_meshes_are_lit_and_cast_shadows() {
    let mut studio = Studio::with_wall();
    studio.set(|_| {});
    studio.stage.lights = vec![Light { cast_shadows: true, ..sun(Vec3::Z) }];
    let mesh = Some(studio.stage.batch(cube(0.5), Vec3::ONE));
    let debris = |distance| Emitter { mesh, ..quad(distance, Vec3::Y, 1.0, ParticleBlend::Unlit) };
    assert_eq!(pixel(&show(&mut studio, &[debris(2.0)], &None), MID, MID), GREEN);
    let image = show(&mut studio, &[debris(-3.0)], &None);
    assert_eq!([pixel(&image, MID, MID), pixel(&image, 3, 3)], [BLACK, WHITE]);
}
