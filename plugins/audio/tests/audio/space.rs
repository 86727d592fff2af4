//! Panning, fading and doppler.

use crate::harness::*;
use scurry::prelude::*;
use scurry::serde_json::json;
use std::f32::consts::{FRAC_1_SQRT_2, PI};

fn loudness(heard: &Heard) -> f32 {
    Vec2::from(heard.ears(400.0)).length()
}

#[test]
fn a_sound_is_louder_in_the_nearer_ear_and_as_strong_from_every_side() {
    let mut game = solo(json!({"position": [0, 0, 1]}));
    game.settled().ears(400.0).into_iter().for_each(|ear| assert_near(ear, FRAC_1_SQRT_2, 0.01));
    for (x, near) in [(1, 1), (-1, 0)] {
        game.set("S", "position", json!([x, 0, 0]));
        game.hear(1);
        let heard = game.settled();
        assert!(heard.ears(400.0)[near] > 5.0 * heard.ears(400.0)[1 - near]);
        assert_near(loudness(&heard), 1.0, 0.01);
    }
}

#[test]
fn the_active_camera_listens() {
    let mut game = solo(json!({"position": [10, 0, 0]}));
    let camera = game.engine.edit(|world| {
        world.spawn(CameraNut::default()).set_position(vec3(9.0, 0.0, 0.0));
        world.spawn(CameraNut::active(70.0)).set_position(vec3(12.0, 0.0, 0.0)).id()
    });
    let heard = game.settled();
    assert_near(loudness(&heard), 0.5, 0.01);
    assert!(heard.ears(400.0)[0] > 5.0 * heard.ears(400.0)[1]);

    game.engine.edit(|world| _ = world.edit(camera).rotate(Space::Local, Vec3::Y, PI));
    let [left, right] = game.settled().ears(400.0);
    assert!(right > 5.0 * left);
}

#[test]
fn amplitude_is_the_inverse_of_distance_until_the_range_ends() {
    let cases = [
        (json!({"position": [0, 0, 0]}), 1.0),
        (json!({"position": [0, 0, 2]}), 0.5),
        (json!({"position": [0, 40, 0]}), 0.025),
        (json!({"position": [0, 0, 3], "minDistance": 5}), 1.0),
        (json!({"position": [0, 0, 20], "minDistance": 5, "volume": 0.5}), 0.125),
        (json!({"position": [0, 0, 9], "range": 10}), 0.5 / 9.0),
        (json!({"position": [0, 0, 10], "range": 10}), 0.0),
        (json!({"position": [500, 0, 0], "spatial": false}), 2.0_f32.sqrt()),
    ];
    for (properties, expected) in cases {
        assert_near(loudness(&solo(properties).settled()), expected, 0.01);
    }
}

/// The pitch while the source and the camera move along Z at these speeds.
fn pitch_in_motion(source: f32, camera: f32, strength: f32) -> f32 {
    let mut game = solo(json!({"position": [0, 0, 40], "minDistance": 40}));
    let nut = game.id("S");
    let eye = game.engine.edit(|world| {
        world.set_setting("Audio", "doppler", strength.into()).unwrap();
        world.spawn(CameraNut::active(70.0)).id()
    });
    let frames = (0..12).map(|_| {
        game.engine.edit(|world| {
            world.edit(nut).translate(Vec3::Z * source / 60.0);
            world.edit(eye).translate(Vec3::Z * camera / 60.0);
        });
        game.hear(1).0
    });
    Heard(frames.collect::<Vec<_>>()[2..].concat()).pitch()
}

#[test]
fn motion_changes_pitch_as_in_air() {
    assert_near(pitch_in_motion(-49.0, 0.0, 1.0), 400.0 * 343.0 / 294.0, 0.002);
    assert_near(pitch_in_motion(49.0, 0.0, 1.0), 400.0 * 343.0 / 392.0, 0.002);
    assert_near(pitch_in_motion(0.0, 49.0, 1.0), 400.0 * 392.0 / 343.0, 0.002);
    assert_near(pitch_in_motion(49.0, 49.0, 1.0), 400.0, 0.002);
    assert_near(pitch_in_motion(-49.0, 0.0, 0.0), 400.0, 0.002);
}

#[test]
fn a_teleport_neither_bends_the_pitch_nor_clicks() {
    let mut game = solo(json!({"position": [0, 0, 30], "minDistance": 10}));
    game.hear(3);
    game.set("S", "position", json!([-2, 0, 0]));
    let heard = game.hear(2);
    assert_near(heard.pitch(), 400.0, 0.002);
    assert!(heard.steepest() < 0.03);
}

#[test]
fn pitch_multiplies_the_frequency_and_shortens_the_sound() {
    let mut game = solo(json!({"pitch": 2.5, "looping": false}));
    assert_near(game.hear(23).pitch(), 1000.0, 0.001);
    assert_eq!(game.get("S", "playing"), true);
    assert_eq!(game.settled().peak(), 0.0);
    assert_eq!(game.get("S", "playing"), false);
}
