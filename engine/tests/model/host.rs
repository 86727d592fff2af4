//! A state that hosts the game, and what else a tool needs: options by name and the fields of structs.

use scurry::prelude::*;
use scurry::serde_json::json;
use scurry::{Error, PropertyKind};
use std::sync::{Arc, Mutex};

const SCENE: &str = r#"{"type": "Counter", "name": "Counter", "keepRunning": true}"#;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Counter {
    hooks: u32,
    steps: u32,
}

impl Nut for Counter {
    type Base = PlainNut;

    fn ready(&mut self, _: &mut Context) {
        self.hooks += 1;
    }

    fn update(&mut self, _: &mut Context) {
        self.hooks += 1;
    }

    fn fixed_update(&mut self, _: &mut Context) {
        self.steps += 1;
    }
}

struct Rules;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct RulesSettings {
    lives: u32,
}

impl Extension for Rules {
    type Settings = RulesSettings;
    const SCOPE: Scope = Scope::Plugin;

    fn new(_: &RulesSettings, _: &mut World) -> Self {
        Self
    }
}

fn app() -> App {
    App::new()
        .workers(1)
        .register::<Counter>("Counter")
        .extension::<Rules>("Rules")
        .host("tool", "--tool", "")
}

fn counter(engine: &Engine) -> &Counter {
    engine.world().fields(engine.world().find("/Counter").unwrap().id()).unwrap()
}

#[test]
fn none_of_the_games_code_runs_in_a_host() {
    let ran = Arc::new(Mutex::new(Vec::new()));
    let note = |name| {
        let ran = Arc::clone(&ran);
        move |_: &mut World| ran.lock().unwrap().push(name)
    };
    let app = app().option("On Load Nut", "missing.nut").setup(note("setup"));
    let app = app.task(Task::exclusive("game", Stage::Update, note("game")));
    let app = app.task(Task::exclusive("device", Stage::Last, note("device")).also_in_host());
    let mut engine = app.args(["--tool"]).build().unwrap();
    engine.edit(|world| world.attach(NutId::ROOT, world.instantiate_text(SCENE).unwrap()).id());
    engine.step().unwrap();
    assert_eq!((counter(&engine).hooks, ran.lock().unwrap().clone()), (0, vec!["device"]));
}

#[test]
fn quitting_comes_back_to_the_host_and_takes_back_what_the_game_did() {
    let mut engine = app().state("menu", |_| {}).args(["--tool"]).build().unwrap();
    let cube = engine.world().load("builtin:cube").unwrap();
    for _ in 0..2 {
        engine.edit(|world| world.play_text(SCENE.into()));
        engine.step().unwrap();
        assert_eq!(counter(&engine).hooks, 2);
        engine.edit(|world| world.switch_state("menu"));
        assert_eq!((engine.world().state(), engine.world().nut_count()), ("menu", 0));
        engine.edit(|world| {
            world.spawn(PlainNut);
            world.set_setting("Rules", "lives", 9.into()).unwrap();
            world.set_shared(&cube, Mesh::plane());
            world.quit();
        });
        assert!(engine.world().is_host() && !engine.is_quitting());
        assert_eq!(engine.world().setting("Rules", "lives").unwrap(), 0);
        assert_eq!(cube.get().triangles().len(), 12);
    }
    engine.edit(World::quit);
    assert!(engine.is_quitting());
}

#[test]
fn a_run_that_starts_elsewhere_has_no_host() {
    let mut engine = app().build().unwrap();
    engine.edit(World::quit);
    assert!(engine.world().host().is_none() && engine.is_quitting());
}

#[test]
fn one_step_is_one_at_any_frame_rate() {
    for fps in [20, 60, 500] {
        let mut engine = app().option("Target FPS", fps).build().unwrap();
        engine.edit(|world| world.play_text(SCENE.into()));
        engine.edit(World::play_one_step);
        (0..20).for_each(|_| engine.step().unwrap());
        assert!(counter(&engine).steps == 1 && engine.world().time().is_paused(), "{fps}");
    }
}

#[test]
fn an_error_that_is_forgotten_is_heard_again() {
    let heard = Arc::new(Mutex::new(0));
    let count = Arc::clone(&heard);
    let mut engine = app().watch_errors(move |_| *count.lock().unwrap() += 1).build().unwrap();
    engine.edit(|world| {
        (0..2).for_each(|_| world.report(Error::custom("oh")));
        world.forget_errors();
        world.report(Error::custom("oh"));
    });
    assert_eq!(*heard.lock().unwrap(), 2);
}

#[test]
fn options_are_described_and_set_by_name() {
    let mut engine = app().build().unwrap();
    engine.edit(|world| {
        for option in world.option_types().iter().filter(|it| !it.default.is_null()) {
            world.set_option(&option.name, option.default.clone()).unwrap();
        }
        world.set_option("fixed fps", 30.into()).unwrap();
        assert!(
            world.set_option("Fixed FPS", 0.into()).is_err()
                && world.set_option("Target FPS", json!(null)).is_err()
        );
        world.restart_state("play");
    });
    assert_eq!(engine.world().time().fixed_dt(), 1.0 / 30.0);
    engine.edit(|world| world.set_option("Fixed FPS", json!(null))).unwrap();
    assert_eq!(engine.world().option("Fixed FPS").unwrap(), 60.0);

    let options = engine.world().option_types();
    let fields = &options.iter().find(|it| it.name == "Ambient Occlusion").unwrap().fields;
    assert!(
        fields.iter().any(|it| it.name == "method" && matches!(it.kind, PropertyKind::Choice(_)))
    );
    assert!(options.iter().find(|it| it.name == "Actions").unwrap().fields.is_empty());
}
