//! Saved games across the game's two states, and `--verify-rollback`.

use crate::project::*;
use serde_json::{Value, json};

/// Presses these keys one after another, from a frame on.
fn taps(first: u64, keys: &str) -> impl Iterator<Item = Value> {
    keys.split(' ').zip(0..).map(move |(key, turn)| tap(first + 3 * turn, key))
}

/// From the title through a shot to "Save", which is pressed in frame 26.
fn play_and_save() -> impl Iterator<Item = Value> {
    [tap(2, "Enter"), tap(15, "MouseLeft")].into_iter().chain(taps(20, "Escape Down Enter"))
}

/// From the pause menu's "Save": resumes, and shoots again.
fn go_on(first: u64) -> impl Iterator<Item = Value> {
    taps(first, "Up Enter Space MouseLeft")
}

fn text<'a>(tree: &'a Value, path: &str) -> &'a Value {
    &find(tree, path).expect(path)["text"]
}

#[test]
fn a_round_that_is_continued_in_another_run_goes_on_as_the_one_that_never_stopped() {
    let project = Project::own();
    let hash = |flags| project.report(&format!("--input input.json {flags}"))["world_hash"].clone();
    project.script(play_and_save());
    assert_eq!(text(&project.after(60), "Scene/Pause Menu/Title"), "Saved");
    // The title is set anew by the pause at the end.
    project.script(play_and_save().chain(go_on(61)).chain([tap(72, "Escape")]));
    let wanted = hash("--frames 77 --dump dump.nut");
    assert!(count(&project.json("dump.nut"), "Bullet") > 0);

    // "Continue" is pressed in frame 5, which is 21 frames sooner than "Save" was.
    project.script(taps(2, "Down Enter").chain(go_on(40)).chain([tap(51, "Escape")]));
    assert_eq!(hash("--frames 56"), wanted);
}

#[test]
fn the_title_offers_a_game_that_was_just_saved_and_says_if_it_cannot_be_loaded() {
    let project = Project::own();
    project.script(play_and_save().chain(taps(29, "Down Down Enter Down Enter")));
    assert_eq!(find(&project.after(40), "Menu/Main Menu/Continue").unwrap()["enabled"], true);
    assert_eq!(find(&project.after(45), "Scene/Pause Menu").unwrap()["visible"], true);

    for file in std::fs::read_dir(project.path("Saves")).unwrap() {
        let file = file.unwrap().path();
        let whole = std::fs::read(&file).unwrap();
        std::fs::write(file, &whole[..whole.len() - 40]).unwrap();
    }
    project.script(taps(2, "Down Enter"));
    project.run("--input input.json --frames 9 --dump dump.nut");
    assert_eq!(text(&project.json("dump.nut"), "Menu/Main Menu/Continue"), "Could not load");
}

#[test]
fn the_menus_a_fight_and_the_airlock_sound_the_same_when_every_frame_is_played_again() {
    let project = Project::own();
    let round = json!([{"frame": 100, "press": "W"}, {"frame": 60, "mouse": [0, 25]}]);
    let menus = play_and_save().chain(taps(29, "Down Down Enter Down Enter"));
    project.script(menus.chain(go_on(45)).chain([round, tap(130, "MouseLeft")]));
    let run = |flags: &str| {
        std::fs::remove_dir_all(project.path("Saves")).ok();
        let outputs = "--audio-out out.wav --dump dump.nut";
        let report = project.report(&format!("--input input.json --frames 440 {outputs} {flags}"));
        (report["world_hash"].clone(), std::fs::read(project.path("out.wav")).unwrap())
    };
    assert!(run("") == run("--verify-rollback 3"));
    assert!(find(&project.json("dump.nut"), "Forest").is_some());
}

#[test]
fn the_scripted_airlock_and_a_burst_enemy_are_the_same_when_they_are_played_again() {
    let mesh = json!({"type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube"});
    let enemy = body("Enemy", "Enemy", [0.0, 1.0, 25.0], [0.5, 1.0, 0.5]);
    let project = Project::new([
        with(enemy, json!({"speed": 1, "shards": 5, "children": [mesh]})),
        json!({"type": "AirlockSceneLoading", "name": "Loader"}),
    ]);
    project.write("Resources/secondLevel.nut", level(10));
    project.script([json!([{"frame": 0, "press": "W"}]), tap(240, "MouseLeft")]);
    project.report("--input input.json --frames 280 --verify-rollback 3 --dump dump.nut");
    let tree = project.json("dump.nut");
    assert_eq!(["Enemy", "Shard", "WorldNut"].map(|kind| count(&tree, kind)), [0, 5, 9]);
}
