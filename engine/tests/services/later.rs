//! Tweens and timers.

use crate::harness::*;
use scurry::prelude::*;
use scurry::{Ease, ErrorKind, Tween, TweenFinished};
use serde_json::json;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Door {
    heard: Vec<String>,
    creak: f32,
    knocks: u8,
    hinge: Quat,
}

/// Setting its `level` by name would lose its `cache`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Tank {
    level: f32,
    #[serde(skip)]
    cache: u32,
}

impl Component for Tank {}

#[derive(Serialize, Deserialize)]
struct Knock(String);

impl Nut for Door {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<TweenFinished>().receives::<Knock>();
    }
}

impl Receive<TweenFinished> for Door {
    fn receive(&mut self, _: &mut Context, finished: &TweenFinished) {
        self.heard.push(finished.name.clone());
    }
}

impl Receive<Knock> for Door {
    fn receive(&mut self, _: &mut Context, Knock(word): &Knock) {
        self.heard.push(word.clone());
    }
}

fn each_door(test: impl Fn(&mut Game, NutId)) {
    each_with(
        |app| app.register::<Door>("Door").message::<Knock>("knock").option("Save Folder", "saves"),
        |game| {
            let door = game.attach(&json!({"type": "Door", "name": "Door"}));
            test(game, door);
        },
    );
}

fn heard(game: &Game, door: NutId) -> String {
    game.world().fields::<Door>(door).unwrap().heard.join(" ")
}

#[test]
fn steps_follow_each_other_or_run_together_and_end_exactly() {
    each_door(|game, door| {
        let turn = Quat::from_rotation_y(1.0);
        let tween = Tween::by("position", Vec3::Y * 4.0, 1.0)
            .ease(Ease::InQuad)
            .with(Tween::to("rotation", turn, 0.5))
            .then(Tween::wait(0.5))
            .then(Tween::to("creak", 0.3, 0.5).from(0.1))
            .with(Tween::to("knocks", 10.0, 0.5))
            .with(Tween::to("tint", Vec3::X, 0.5));
        game.set(door, |it| it.set_position(Vec3::X).tween(tween.name("open")));
        game.run(30);
        assert_near(game.at(door), vec3(1.0, 1.0, 0.0), 1e-3);
        assert!(game.nut(door).rotation().abs_diff_eq(turn, 1e-6));
        game.run(75);
        assert_eq!((game.at(door), game.get(door, "knocks")), (vec3(1.0, 4.0, 0.0), json!(5)));
        assert_about(game.world().fields::<Door>(door).unwrap().creak, 0.2, 1e-3);
        assert_eq!(heard(game, door), "");
        game.run(15);
        assert_eq!(game.get(door, "tint"), json!([1.0, 0.0, 0.0]));
        assert_eq!(heard(game, door), "open");
    });
}

#[test]
fn a_quaternion_field_turns_the_short_way_and_an_amount_turns_it_on() {
    each_door(|game, door| {
        let assert_yaw = |game: &Game, yaw| {
            let hinge = game.world().fields::<Door>(door).unwrap().hinge;
            assert_about(hinge.dot(Quat::from_rotation_y(yaw)).abs(), 1.0, 1e-5);
        };
        let there = Tween::to("hinge", -Quat::from_rotation_y(2.0), 1.0);
        let on = Tween::by("hinge", Quat::from_rotation_y(0.5), 0.5);
        game.set(door, |it| it.tween(there.then(on)));
        game.run(15);
        assert_yaw(game, 0.5);
        game.run(90);
        assert_yaw(game, 2.5);
    });
}

#[test]
fn a_tween_never_resets_a_field_that_serde_skips() {
    let game = &mut Game::new(App::new().component::<Tank>("Tank"));
    let nut = game.attach(&json!({"type": "WorldNut", "name": "Tank"}));
    game.set(nut, |it| it.insert(Tank { level: 0.0, cache: 7 }));
    game.set(nut, |it| it.tween(Tween::to("Tank.level", 1.0, 0.1)));
    game.error(ErrorKind::BadRequest);
    game.run(10);
    assert_eq!(game.nut(nut).get::<Tank>().unwrap().cache, 7);
}

#[test]
fn every_easing_starts_and_ends_in_place_and_has_no_jump() {
    for curve in ["Sine", "Quad", "Cubic", "Expo", "Back", "Elastic", "Bounce"] {
        for side in ["in", "out", "inOut"] {
            let ease: Ease = serde_json::from_value(json!(format!("{side}{curve}"))).unwrap();
            let values = Vec::from_iter((0..=2000).map(|at| ease.at(at as f32 / 2000.0)));
            assert_eq!([values[0], values[2000]], [0.0, 1.0]);
            assert!(values.array_windows().all(|[a, b]| (a - b).abs() < 0.01), "{ease:?}");
        }
    }
}

#[test]
fn a_newer_tween_takes_a_property_and_a_stopped_one_leaves_it() {
    each_door(|game, door| {
        let both = Tween::to("position", Vec3::X * 2.0, 1.0).with(Tween::to("scale", 3.0, 1.0));
        game.set(door, |it| it.tween(both));
        game.run(30);
        game.set(door, |it| it.tween(Tween::by("position", Vec3::Y, 0.25).looping().name("rise")));
        game.run(45);
        game.set(door, |it| it.stop_tweens(Some("rise")));
        game.run(30);
        assert_near(game.at(door), vec3(1.0, 3.0, 0.0), 1e-3);
        assert_eq!((game.nut(door).scale(), &*heard(game, door)), (Vec3::splat(3.0), ""));
    });
}

#[test]
fn a_file_starts_a_tween_once() {
    each_door(|game, _| {
        let tween = json!({"steps": [{"by": {"position": [1, 0, 0]}, "seconds": 0.1}], "times": 3});
        let nut = game.attach(&json!({"type": "WorldNut", "name": "Lift", "tween": tween}));
        game.run(30);
        game.save_and_load();
        game.run(30);
        assert_eq!(game.at(nut), Vec3::X * 3.0);
    });
}

#[test]
fn timers_keep_time_at_any_frame_rate_until_they_are_cancelled() {
    for (frames, steps) in [(60, 1.0), (240, 0.25), (12, 5.0)] {
        each_door(|game, door| {
            game.set(door, |it| {
                it.every(0.25, Knock("tick".into())).after(0.6, Knock("boo".into()))
            });
            game.run_by(frames, steps);
            assert_eq!(heard(game, door), "tick tick boo tick tick");
            game.set(door, |it| {
                it.after(0.5, Knock("end".into())).cancel_timers(|it: &Knock| it.0 == "tick")
            });
            game.run(60);
            assert_eq!(heard(game, door), "tick tick boo tick tick end");
        });
    }
}

#[test]
fn both_obey_pause_and_time_scale_survive_a_load_and_a_rollback_and_end_with_their_nut() {
    each_door(|game, door| {
        let open = Tween::to("position", Vec3::Y * 4.0, 1.0);
        game.set(door, |it| it.tween(open).after(0.9, Knock("late".into())));
        game.edit(|world| world.set_time_scale(0.5));
        game.run(30);
        game.edit(|world| world.set_paused(true));
        game.run(200);
        game.save_and_load();
        assert_near(game.at(door), Vec3::Y, 1e-3);
        game.edit(|world| world.set_paused(false));
        let checkpoint = game.engine.checkpoint().unwrap();
        for _ in 0..2 {
            game.run(90);
            assert_eq!((game.at(door), &*heard(game, door)), (Vec3::Y * 4.0, "late"));
            game.engine.restore(&checkpoint);
        }
        game.destroy(door);
        let heir = game.attach(&json!({"type": "Door", "name": "Heir"}));
        game.run(120);
        assert_eq!((game.at(heir), &*heard(game, heir)), (Vec3::ZERO, ""));
    });
}

#[test]
fn a_request_that_cannot_be_met_is_an_error_and_starts_nothing() {
    each_door(|game, door| {
        let before = game.world().dump(door).unwrap();
        for tween in [
            Tween::to("heard", 1.0, 1.0),
            Tween::to("creak", Vec3::ONE, 1.0),
            Tween::to("creak", f32::NAN, 1.0),
            Tween::to("creak", 1.0, -1.0),
            Tween::to("creak", 1.0, 0.0).looping(),
        ] {
            game.set(door, |it| it.tween(tween));
            game.error(ErrorKind::BadRequest);
        }
        game.set(door, |it| it.every(0.0, Knock(String::new())));
        game.error(ErrorKind::BadRequest);
        game.set(door, |it| it.tween(Tween::to("craek", 1.0, 1.0)).after(1.0, 7_u8));
        let errors = Vec::from_iter(game.errors.take().iter().map(ToString::to_string));
        assert!(
            errors[0].contains("\"creak\"") && errors[1].contains("App::message"),
            "{errors:?}"
        );
        game.run(70);
        assert_eq!(game.world().dump(door).unwrap(), before);
    });
}

#[test]
fn amounts_add_up_with_each_other_and_with_what_else_changes_the_property() {
    each_door(|game, door| {
        let both = Tween::by("position", Vec3::X * 4.0, 1.0).with(Tween::by(
            "position",
            Vec3::Y * 2.0,
            0.5,
        ));
        let flip = Tween::by("yawPitchRoll", Vec3::Y * 2.0, 0.25).times(4);
        game.set(door, |it| it.tween(both).tween(flip));
        game.run(30);
        assert_near(game.at(door), vec3(2.0, 2.0, 0.0), 1e-4);
        game.set(door, |it| it.translate(Vec3::Z));
        game.run(30);
        assert_near(game.at(door), vec3(4.0, 2.0, 1.0), 1e-4);
        assert_about(game.nut(door).forward().y, 8_f32.sin(), 1e-4);
    });
}

#[test]
fn a_dump_goes_on_with_its_tweens_in_an_earlier_frame_and_has_no_timers() {
    let dumps = Log::new();
    each_door(|game, door| {
        game.run(300);
        game.set(door, |it| {
            it.tween(Tween::to("position", Vec3::Y, 1.0)).after(0.6, Knock("boo".into()))
        });
        game.run(30);
        dumps.push(game.world().dump(door).unwrap());
    });
    let dump = serde_json::from_str(&dumps.take()[0]).unwrap();
    each_door(|game, _| {
        let door = game.attach(&dump);
        game.run(30);
        assert_eq!((game.at(door), &*heard(game, door)), (Vec3::Y, ""));
    });
}
