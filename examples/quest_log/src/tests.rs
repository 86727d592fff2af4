use super::*;
use scurry::serde_json::json;

const LEVEL: &str = r#"{ "type": "Nut", "name": "Scene", "children": [
    { "type": "WorldNut", "name": "Hero" },
    { "type": "WorldNut", "name": "A", "position": [5, 0, 0], "components": { "Goal": { "quest": "Acorns" } } },
    { "type": "WorldNut", "name": "B", "position": [9, 0, 0], "components": { "Goal": { "quest": "Acorns" } } },
    { "type": "WorldNut", "name": "C", "position": [20, 0, 0], "components": { "Goal": { "quest": "Home" } } }
] }"#;

fn game() -> App {
    let settings = json!({ "mostActive": 1, "steps": { "Acorns": 2 } });
    App::new().strict().workers(2).plugin(Quests).option("QuestLog", settings)
}

fn started(game: App) -> Engine {
    let mut engine = game.build().unwrap();
    engine.edit(|world| {
        let level = world.instantiate_text(LEVEL).unwrap();
        world.attach(NutId::ROOT, level);
    });
    engine
}

fn walk_to(engine: &mut Engine, x: f32) {
    engine.edit(|world| {
        let hero = world.find("/Scene/Hero").unwrap().id();
        world.edit(hero).set_position(vec3(x, 0.0, 0.0));
    });
    engine.step().unwrap();
    engine.step().unwrap();
}

fn active(engine: &Engine) -> Vec<(&str, u32)> {
    let log = engine.world().extension::<QuestLog>().unwrap();
    log.active().map(|quest| (quest.title.as_str(), quest.steps_left)).collect()
}

#[test]
fn quests_take_turns_and_each_goal_counts_once() {
    let mut engine = started(game());
    walk_to(&mut engine, 20.0);
    assert_eq!(active(&engine), [("Acorns", 2)]);
    walk_to(&mut engine, 5.0);
    assert_eq!(active(&engine), [("Acorns", 1)]);
    walk_to(&mut engine, 9.0);
    assert_eq!(active(&engine), [("Home", 1)]);
    walk_to(&mut engine, 20.0);
    assert_eq!(engine.world().extension::<QuestLog>().unwrap().done().count(), 2);
}

#[test]
fn a_setting_changes_in_play_and_a_senseless_one_is_refused() {
    let mut engine = started(game());
    engine.edit(|world| world.set_setting("QuestLog", "mostActive", json!(2))).unwrap();
    assert_eq!(active(&engine), [("Acorns", 2), ("Home", 1)]);

    let refused = game().option("QuestLog.steps", json!({ "Nap": 0 })).build().err().unwrap();
    assert!(refused.to_string().contains("\"Nap\" needs a step"), "{refused}");
}

#[test]
fn a_saved_game_brings_the_log_back_in_another_run() {
    let folder = tempfile::tempdir().unwrap();
    let options = json!({ "Window Name": "Quests", "Window Size": [64, 48], "On Load Nut": "empty.nut",
        "Background Color": [0, 0, 0], "Target FPS": 60 });
    std::fs::write(folder.path().join("options.json"), options.to_string()).unwrap();
    std::fs::write(folder.path().join("empty.nut"), r#"{ "type": "Nut", "name": "Menu" }"#)
        .unwrap();

    let mut first = started(game().project(folder.path()));
    walk_to(&mut first, 5.0);
    first.world().save_game("slot").unwrap();
    walk_to(&mut first, 9.0);
    assert_eq!(active(&first), [("Home", 1)]);
    drop(first);

    let mut second = game().project(folder.path()).build().unwrap();
    assert_eq!(active(&second), []);
    second.edit(|world| world.load_game("slot")).unwrap();
    // The goal that the hero stands on has counted already.
    walk_to(&mut second, 5.0);
    assert_eq!(active(&second), [("Acorns", 1)]);
    walk_to(&mut second, 9.0);
    assert_eq!(active(&second), [("Home", 1)]);
}

#[test]
fn a_walk_past_every_goal_is_the_same_when_it_is_played_again() {
    let walk = |world: &mut World| {
        let hero = world.find("/Scene/Hero").unwrap().id();
        world.edit(hero).translate(Vec3::X);
    };
    let game = game().task(Task::exclusive("walk", Stage::First, walk));
    let game = game.args(["--verify-rollback", "3"]).on_error(|_| scurry::Response::Stop);
    let mut engine = started(game);
    (0..25).for_each(|_| engine.step().unwrap());
    assert_eq!(engine.world().extension::<QuestLog>().unwrap().done().count(), 2);
}
