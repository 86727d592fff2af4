//! The game's side of particles: what is emitted, and when an emitter has finished.

use crate::harness::*;
use scurry::ParticlesFinished;
use scurry::prelude::*;
use serde_json::{Value, json};

/// Notes the frames in which it hears that an emitter has finished.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Listener {
    heard: Vec<u64>,
}

impl Nut for Listener {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<ParticlesFinished>();
    }
}

impl Receive<ParticlesFinished> for Listener {
    fn receive(&mut self, cx: &mut Context, finished: &ParticlesFinished) {
        assert!(cx.nut(finished.emitter).is_some());
        self.heard.push(cx.time().frame());
    }
}

fn each_emitter(mut properties: Value, test: impl Fn(&mut Game, NutId)) {
    (properties["type"], properties["name"]) = ("ParticlesNut".into(), "Sparks".into());
    each_with(
        |app| app.register::<Listener>("Listener"),
        |game| {
            game.attach(&json!({"type": "Listener", "name": "Owner", "children": [properties]}));
            test(game, game.id("Owner/Sparks"));
        },
    );
}

fn alive_after(game: &mut Game, frames: usize) -> usize {
    game.run(frames);
    game.engine.report().particles
}

fn heard(game: &Game) -> &[u64] {
    &game.world().fields::<Listener>(game.id("Owner")).unwrap().heard
}

#[test]
fn a_one_shot_says_once_that_it_has_finished_and_can_destroy_itself() {
    let shot = json!({"burst": 20, "rate": 60, "duration": 0.5, "oneShot": true, "destroyWhenFinished": true});
    each_emitter(shot, |game, _| {
        assert!((49..=50).contains(&alive_after(game, 50)));
        assert!(alive_after(game, 35) > 0 && heard(game).is_empty());
        assert_eq!(alive_after(game, 15), 0);
        assert!(matches!(heard(game), [89..=92]), "{:?}", heard(game));
        assert!(!game.has("Owner/Sparks"));
    });
}

#[test]
fn a_one_shot_plays_again_when_it_is_turned_on_and_an_empty_one_finishes_too() {
    each_emitter(json!({"oneShot": true, "duration": 0.1}), |game, sparks| {
        game.run(10);
        assert!(
            heard(game).len() == 1 && !game.nut(sparks).get::<ParticlesNut>().unwrap().emitting
        );
        game.set(sparks, |it| {
            it.modify_component(|it: &mut ParticlesNut| (it.emitting, it.burst) = (true, 7))
        });
        assert_eq!(alive_after(game, 30), 7);
        assert_eq!((alive_after(game, 40), heard(game).len()), (0, 2));
    });
}

#[test]
fn bursts_add_up_and_obey_pause_and_time_scale() {
    each_emitter(json!({"emitting": false}), |game, sparks| {
        game.run(30);
        game.act(move |cx| _ = cx.edit(sparks).emit_particles(10));
        game.run(30);
        game.act(move |cx| _ = cx.edit(sparks).emit_particles(5));
        game.edit(|world| world.set_paused(true));
        assert_eq!(alive_after(game, 100), 15);
        game.edit(|world| (world.set_paused(false), world.set_time_scale(2.0)));
        assert_eq!((alive_after(game, 20), heard(game).len()), (5, 0));
        assert_eq!((alive_after(game, 15), heard(game).len()), (0, 1));
    });
}

#[test]
fn frames_that_are_played_again_emit_nothing_twice() {
    each_emitter(json!({"burst": 10, "duration": 0.25, "lifetime": 9}), |game, _| {
        game.run(10);
        let checkpoint = game.engine.checkpoint().unwrap();
        let (alive, hash) = (alive_after(game, 10), game.world().hash());
        game.engine.restore(&checkpoint);
        let step = std::time::Duration::from_secs_f64(1.0 / 60.0);
        (0..9).for_each(|_| game.engine.resimulate(step).unwrap());
        assert_eq!((alive_after(game, 1), game.world().hash()), (alive, hash));
        assert_eq!(alive, 20);
    });
}

#[test]
fn a_loaded_game_has_its_stream_and_none_of_the_former_games_particles() {
    let app = App::new().workers(2).args(["--scratch-saves"]);
    let mut game = Game::new(app);
    let smoke = game.attach(
        &json!({"type": "ParticlesNut", "name": "Smoke", "rate": 60, "burst": 500, "duration": 99}),
    );
    game.run(90);
    game.act(|cx| cx.save_game("slot"));
    game.act(move |cx| _ = cx.edit(smoke).emit_particles(1000));
    game.act(|cx| cx.load_game("slot"));
    assert!((59..=61).contains(&alive_after(&mut game, 12)));
}

#[test]
fn a_curve_is_one_value_or_a_list_and_a_wrong_one_is_named() {
    let game = Game::new(App::new());
    let read = |key: &str, value: Value| {
        game.world()
            .instantiate_text(&json!({"type": "ParticlesNut", "name": "", key: value}).to_string())
    };
    for (key, value) in [
        ("size", json!(1)),
        ("size", json!([0, 1.5])),
        ("color", json!([1, 0, 0])),
        ("color", json!([[1, 0, 0], [0, 0, 1]])),
    ] {
        read(key, value).unwrap();
    }
    for value in [json!([]), json!("big"), json!([[1]])] {
        assert!(read("size", value).err().unwrap().to_string().contains("size"));
    }
}
