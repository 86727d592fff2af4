//! Joints, against theory.

use crate::harness::*;
use scurry::prelude::*;
use scurry::{ErrorKind, JointBroke, JointNut, JointType};
use serde_json::{Value, json};
use std::f32::consts::TAU;

const G: f32 = 9.81;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Rig {
    breaks: u32,
}

impl Nut for Rig {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<JointBroke>();
    }
}

impl Receive<JointBroke> for Rig {
    fn receive(&mut self, _: &mut Context, _: &JointBroke) {
        self.breaks += 1;
    }
}

fn with_rig(app: App) -> App {
    app.register::<Rig>("Rig").option("Save Folder", "saves")
}

/// A cube of 1 kg and 10 cm, and a joint at the origin that holds it to the world.
fn rig(at: Vec3, mut joint: Value) -> Value {
    (joint["type"], joint["name"], joint["bodyA"]) =
        ("JointNut".into(), "Joint".into(), "../Bob".into());
    let shape = json!({"type": "box", "boxHalfDimensions": [0.05, 0.05, 0.05]});
    let bob = json!({"type": "PhysicsNut", "name": "Bob", "position": at, "density": 1000, "canSleep": false, "collisionShape": shape});
    json!({"type": "Rig", "name": "Rig", "children": [joint, bob]})
}

fn each_rig(at: Vec3, joint: Value, test: impl Fn(&mut Game, NutId, NutId)) {
    each_with(with_rig, |game| {
        game.attach(&rig(at, joint.clone()));
        test(game, game.id("Rig/Joint"), game.id("Rig/Bob"));
    });
}

fn position(game: &Game, joint: NutId) -> f32 {
    game.nut(joint).joint_position().unwrap()
}

fn set(game: &mut Game, nut: NutId, property: &str, value: Value) {
    game.edit(|world| world.set_property(nut, property, value)).unwrap();
}

/// The mean seconds between the times at which a value rises through zero.
fn period(game: &mut Game, value: impl Fn(&Game) -> f32) -> f32 {
    let samples = Vec::from_iter((0..480).map(|_| {
        game.run(1);
        value(game)
    }));
    let rises = samples.array_windows().zip(0..).filter(|([a, b], _)| *a < 0.0 && *b >= 0.0);
    let times = Vec::from_iter(rises.map(|([a, b], at)| (at as f32 + a / (a - b)) * STEP));
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f32
}

#[test]
fn a_pendulum_has_its_period_on_a_hinge_a_ball_and_a_rope() {
    for joint_type in ["hinge", "ball", "rope"] {
        let at = Quat::from_rotation_z(0.1) * Vec3::NEG_Y;
        each_rig(at, json!({"jointType": joint_type, "axis": [0, 0, 1]}), |game, _, bob| {
            assert_about(period(game, |game| game.at(bob).x), TAU / G.sqrt(), 0.01);
            assert_about(game.at(bob).length(), 1.0, 0.005);
        });
    }
}

#[test]
fn a_spring_has_its_frequency_and_sags_by_its_load() {
    each_rig(
        Vec3::NEG_Y,
        json!({"jointType": "spring", "stiffness": 40, "damping": 0}),
        |game, joint, _| {
            let at_rest = 1.0 + G / 40.0;
            assert_about(
                period(game, |game| position(game, joint) - at_rest),
                TAU / 40_f32.sqrt(),
                0.01,
            );
            set(game, joint, "damping", json!(10));
            game.run(120);
            assert_about(position(game, joint), at_rest, 0.002);
        },
    );
}

#[test]
fn each_limit_holds() {
    for (joint, end) in [
        (json!({"jointType": "fixed"}), Vec3::X),
        (
            json!({"jointType": "hinge", "axis": [0, 0, 1], "limits": [-0.5, 2]}),
            Quat::from_rotation_z(-0.5) * Vec3::X,
        ),
        (
            json!({"jointType": "ball", "axis": [1, 0, 0], "swingLimit": 0.7}),
            Quat::from_rotation_z(-0.7) * Vec3::X,
        ),
        (json!({"jointType": "slider", "limits": [-2, 0.5]}), vec3(1.0, -2.0, 0.0)),
        (json!({"jointType": "rope", "length": 3, "position": [1, 1, 0]}), vec3(1.0, -2.0, 0.0)),
    ] {
        each_rig(Vec3::X, joint, |game, _, bob| {
            game.run(180);
            assert_near(game.at(bob), end, 0.02);
        });
    }
}

#[test]
fn a_motor_keeps_its_speed_within_its_force_and_seeks_a_target() {
    each_rig(
        Vec3::ZERO,
        json!({"jointType": "slider", "motorForce": 20, "motorSpeed": 0.5}),
        |game, joint, bob| {
            game.run(120);
            assert_about(position(game, joint), 1.0, 0.02);
            set(game, joint, "motorForce", json!(G - 1.0));
            game.run(60);
            assert_about(game.nut(bob).linear_velocity().y, -0.5, 0.02);
        },
    );
    each_rig(
        Vec3::X * 0.07,
        json!({"jointType": "hinge", "motorForce": 50, "motorSpeed": -1}),
        |game, joint, bob| {
            game.run(60);
            assert_near(game.at(bob), Quat::from_rotation_y(-1.0) * Vec3::X * 0.07, 0.002);
            set(game, joint, "motorTarget", json!(0.5));
            set(game, joint, "damping", json!(5));
            game.run(120);
            assert_about(position(game, joint), 0.5, 0.005);
        },
    );
}

#[test]
fn a_joint_breaks_at_its_force_or_torque_says_so_once_and_can_be_mended() {
    for (joint_type, limit, at, load) in [
        ("fixed", "breakForce", Vec3::NEG_Y, G),
        ("rope", "breakForce", Vec3::NEG_Y, G),
        ("fixed", "breakTorque", Vec3::X * 2.0, 2.0 * G),
        ("hinge", "breakForce", vec3(0.6, 0.3, 0.8), G),
        ("hinge", "breakTorque", vec3(0.6, 0.3, 0.8), G),
        ("slider", "breakTorque", vec3(0.6, 0.3, 0.8), G),
    ] {
        each_rig(at, json!({"jointType": joint_type, "limits": [0, 1]}), |game, joint, bob| {
            game.run(60);
            set(game, joint, limit, json!(load * 1.05));
            game.run(30);
            assert_eq!(game.get(joint, "broken"), false, "{limit} of a {joint_type}");
            set(game, joint, limit, json!(load * 0.95));
            game.run(60);
            assert!(game.at(bob).y < -4.0 && game.get(joint, "broken") == true);
            assert_eq!(game.get(game.id("Rig"), "breaks"), 1);

            let fallen = game.at(bob);
            game.set(bob, |it| it.set_linear_velocity(Vec3::ZERO));
            game.set(joint, |it| it.insert(JointNut::new(JointType::Fixed, bob, NutId::NONE)));
            game.run(30);
            assert_near(game.at(bob), fallen, 0.1);
        });
    }
}

#[test]
fn a_joint_survives_changes_to_its_body_goes_with_its_level_and_ends_with_the_body() {
    each_rig(Vec3::NEG_Y, json!({"jointType": "ball"}), |game, joint, bob| {
        for (property, value) in [
            ("collisionShape", json!({"type": "sphere"})),
            ("layers", json!(4)),
            ("static", json!(true)),
            ("static", json!(false)),
        ] {
            set(game, bob, property, value);
            game.run(20);
            assert_near(game.at(bob), Vec3::NEG_Y, 0.005);
        }
        let rig = game.id("Rig");
        game.set(rig, |it| it.detach());
        game.run(5);
        game.set(rig, |it| it.reparent(NutId::ROOT).set_position(Vec3::X * 9.0));
        game.run(20);
        assert_near(game.at(bob), vec3(9.0, -1.0, 0.0), 0.005);
        game.destroy(bob);
        game.run(1);
        assert_eq!(
            (game.get(joint, "broken"), game.nut(joint).joint_position()),
            (json!(true), None)
        );
    });
}

#[test]
fn a_joint_that_is_removed_and_added_again_holds_its_body_where_that_has_got_to() {
    each_rig(Vec3::NEG_Y, json!({}), |game, joint, bob| {
        game.run(2);
        game.set(joint, |it| it.remove::<JointNut>());
        game.run(30);
        let fallen = game.at(bob);
        game.set(joint, |it| it.insert(JointNut::new(JointType::Fixed, bob, NutId::NONE)));
        game.run(30);
        assert!(fallen.y < -2.0);
        assert_near(game.at(bob), fallen, 0.02);
    });
}

#[test]
fn a_joint_streams_in_with_its_level() {
    each_with(
        |app| with_rig(app).option("Attach Budget", 16),
        |game| {
            let mut level = rig(Vec3::NEG_Y, json!({"jointType": "ball"}));
            level["children"].as_array_mut().unwrap().splice(1..1, many(600, "WorldNut"));
            game.stream(NutId::ROOT, &level);
            assert!(game.run_until(|game| game.has("Rig/Bob")) > 1);
            game.run(30);
            assert_near(game.at(game.id("Rig/Bob")), Vec3::NEG_Y, 0.005);
        },
    );
}

#[test]
fn a_door_ignores_the_static_frame_that_it_hangs_in_unless_they_are_to_collide() {
    for collide in [false, true] {
        let joint = json!({"jointType": "slider", "collide": collide});
        each_with(with_rig, |game| {
            game.body("Frame", PhysicsNut::fixed(BALL), Vec3::NEG_Y);
            game.attach(&rig(Vec3::ZERO, joint.clone()));
            let (joint, frame) = (game.id("Rig/Joint"), game.id("Frame"));
            game.set(joint, |it| it.modify_component(move |it: &mut JointNut| it.body_b = frame));
            game.run(60);
            assert_eq!(game.at(game.id("Rig/Bob")).y > -0.5, collide);
        });
    }
}

#[test]
fn a_joint_that_cannot_hold_is_one_error() {
    for (property, value, words) in
        [("bodyA", json!(NutId::NONE), "one body or two"), ("axis", json!([0, 0, 0]), "\"axis\"")]
    {
        each_rig(Vec3::X, json!({}), |game, joint, _| {
            set(game, joint, property, value.clone());
            game.run(5);
            assert!(game.error(ErrorKind::BadRequest).to_string().contains(words));
        });
    }
    each_rig(Vec3::X, json!({"bodyB": ".."}), |game, _, _| {
        game.run(5);
        assert!(game.error(ErrorKind::BadRequest).to_string().contains("/Rig is no PhysicsNut"));
    });
}
