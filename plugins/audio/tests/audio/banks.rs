//! Events with variations, and impacts.

use crate::harness::*;
use scurry::prelude::*;
use scurry::serde_json::{Value, json};
use scurry_audio::{Sounds, Surface};

#[test]
fn an_event_varies_its_file_and_never_repeats_the_last() {
    let step = json!({"files": ["./a.wav", "./b.wav", "./c.wav"], "bus": "ambience"});
    let brief = |hertz| tone(hertz, 0.1);
    let project = Project::new().json("game.bank", json!({"version": 1, "events": {"step": step}}));
    let mut game = (project.file("a.wav", brief(400.0)).file("b.wav", brief(600.0)))
        .file("c.wav", brief(1000.0))
        .start();
    let mut order = String::new();
    for _ in 0..12 {
        game.engine.edit(|world| world.play_sound("step"));
        order += &game.hear(6).tones();
    }
    assert!(order.len() == 12 && "abc".chars().all(|tone| order.contains(tone)), "{order}");
    assert!(order.as_bytes().windows(2).all(|two| two[0] != two[1]), "{order}");

    game.engine.edit(|world| world.set_setting("Audio", "ambience", json!(0))).unwrap();
    game.engine.edit(|world| world.play_sound("step"));
    assert_eq!(game.settled().peak(), 0.0);
}

#[test]
fn a_nut_keeps_its_variation_until_it_starts_again() {
    let hum = json!({"files": ["./a.wav"], "pitch": [2, 4], "volume": 0.5, "minDistance": 10});
    let project = Project::new().json("game.bank", json!({"events": {"hum": hum}}));
    let mut game =
        project.scene(json!([source("S", "hum", json!({"position": [0, 0, 10]}))])).start();
    let first = game.settled();
    assert!((800.0..1600.0).contains(&first.pitch()));
    assert_near(first.peak(), PEAK * 0.5 * 0.707, 0.01);
    game.hear(40);
    assert_near(game.settled().pitch(), first.pitch(), 0.001);
    game.set("S", "time", json!(0));
    assert!((game.settled().pitch() - first.pitch()).abs() > 5.0);
}

#[test]
fn a_bad_bank_stops_the_game_with_its_file_and_the_cause() {
    let event = |more| json!({"events": {"step": more}});
    let cases = [
        (json!({"version": 2}), "version 2"),
        (event(json!({})), "\"step\": it needs \"files\""),
        (event(json!({"files": ["./a.wav"], "pitch": [0, 1]})), "\"pitch\" is 0"),
        (event(json!({"files": ["./a.wav"], "pitch": "high"})), "expected a number"),
        (event(json!({"files": ["./a.wav"], "volumne": 1})), "volumne"),
        (event(json!({"files": ["./a.wav"], "bus": "musik"})), "musik"),
        (json!({"events": {"a.b": {"files": ["./a.wav"]}}}), "mark a path"),
        (json!({"impacts": {"wood": [{"minImpulse": -1}]}}), "\"wood\": \"minImpulse\" is -1"),
    ];
    for (bank, cause) in cases {
        let error = Project::new().json("game.bank", bank).app().build().err().unwrap().to_string();
        assert!(error.contains("game.bank") && error.contains(cause), "{error}");
    }
}

#[test]
fn an_unknown_event_is_reported_once() {
    let mut game = Project::new().scene(json!([source("S", "humm", json!({}))])).start();
    game.hear(5);
    let expected = "/Scene/S: none of the \"banks\" of \"Audio\" has the sound event \"humm\"";
    assert_eq!(game.project.errors(), [expected]);
}

#[derive(Default, Serialize, Deserialize)]
struct Bullet;

impl Nut for Bullet {
    type Base = PhysicsNut;

    fn collision_start(&mut self, cx: &mut Context, _: &Collision) {
        cx.destroy();
    }
}

/// What is heard when a bullet of 1 kg, which the hit destroys, meets a wall just ahead.
fn impact(bullet: Value, wall: Option<Surface>, speed: f32) -> (Heard, Vec<String>) {
    let impacts = json!({
        "wood": [
            {"sound": "./b.wav", "minImpulse": 6, "fullImpulse": 6},
            {"sound": "./a.wav", "minImpulse": 1, "fullImpulse": 8},
        ],
        "metal": [{"sound": "clang"}],
    });
    let bank = json!({"events": {"clang": {"files": ["./c.wav"]}}, "impacts": impacts});
    let nut = json!({
        "type": "Bullet", "name": "B", "position": [0, 0, -0.1], "gravityScale": 0, "elasticity": 0,
        "components": {"Surface": bullet},
    });
    let project = Project::new().json("game.bank", bank);
    let cube = Handle::new(Shape::Box { half_extents: Vec3::splat(0.5) });
    let mut game = project.start_with(|app| app.register::<Bullet>("Bullet"));
    game.engine.edit(|world| {
        let mut fixed = PhysicsNut::fixed(cube.clone());
        fixed.elasticity = 0.0;
        world.spawn(fixed).set_position(Vec3::Z).insert(wall.unwrap_or_default());
        let mut nut = nut;
        nut["collisionShape"] = json!({"type": "box", "boxHalfDimensions": [0.5, 0.5, 0.5]});
        let bullet = world.instantiate_text(&nut.to_string()).unwrap();
        world.attach(NutId::ROOT, bullet);
    });
    game.engine.edit(|world| {
        world.edit(world.find("/B").unwrap().id()).set_linear_velocity(Vec3::Z * speed);
    });
    game.hear(20);
    assert!(game.engine.world().find("/B").is_none());
    (game.hear(6), game.project.errors())
}

#[test]
fn an_impact_sounds_by_its_force() {
    let wood = |speed| impact(json!({"material": "wood"}), None, speed).0;
    assert_eq!(wood(0.7).peak(), 0.0);
    assert_near(wood(2.0).ears(400.0)[0], 0.707 * 2.0 / 8.0, 0.1);
    assert_near(wood(4.0).ears(400.0)[0], 0.707 * 4.0 / 8.0, 0.1);
    assert_eq!(wood(9.0).tones(), "b");
}

#[test]
fn each_body_sounds_its_own_surface_unless_the_two_are_alike() {
    let (wood, metal) = (json!({"material": "wood"}), Some(Surface::of("metal")));
    assert_eq!(impact(wood.clone(), metal.clone(), 4.0).0.tones(), "ac");
    assert_near(impact(wood, Some(Surface::of("wood")), 4.0).0.ears(400.0)[0], 0.354, 0.1);
    assert_eq!(impact(json!({"material": "wood", "sound": "./b.wav"}), metal, 4.0).0.tones(), "bc");
    assert_eq!(impact(json!({"sound": "clang"}), None, 4.0).0.tones(), "c");
    assert_eq!(impact(json!({}), None, 4.0).0.peak(), 0.0);

    let (_, errors) = impact(json!({"material": "wool"}), None, 4.0);
    assert!(
        errors.len() == 1 && errors[0].starts_with("/B: ") && errors[0].contains("\"wool\""),
        "{errors:?}"
    );
}
