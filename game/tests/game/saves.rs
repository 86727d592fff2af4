//! Saved games across the game's two states, and `--verify-rollback`.

use crate::arena::*;
use crate::project::*;
use serde_json::{Value, json};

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
    assert!(count(&project.json("dump.nut"), "Acorn") > 0);

    // "Continue" is pressed in frame 5, which is 21 frames sooner than "Save" was.
    project.script(taps(2, "Down Enter").chain(go_on(40)).chain([tap(51, "Escape")]));
    assert_eq!(hash("--frames 56"), wanted);
}

#[test]
fn a_save_holds_a_running_horde_and_ragdolls_in_the_air() {
    let project = arena([nest([0.0, 0.0, 14.0], 30)]);
    let hash = |frames| {
        let flags = format!("--input input.json --frames {frames} --dump dump.nut");
        project.report(&flags)["world_hash"].clone()
    };
    let fight = [mouse(1, 0.0, 40.0), tap(20, "MouseLeft")];
    let pause_and_save = fight.into_iter().chain(taps(60, "Escape Down Enter"));
    project.script(pause_and_save.chain(taps(99, "Up Enter")).chain([tap(130, "Escape")]));
    let wanted = hash(135);
    assert!(count(&project.json("dump.nut"), "JointNut") >= 5);

    // "Continue" is pressed in frame 5, which is 61 frames sooner than "Save" was.
    project
        .write("options.json", with(project.json("options.json"), json!({"First State": "menu"})));
    project.script(taps(2, "Down Enter").chain(taps(38, "Up Enter")).chain([tap(69, "Escape")]));
    assert_eq!(hash(74), wanted);
}

#[test]
fn the_title_offers_a_game_that_was_just_saved_and_says_if_it_cannot_be_loaded() {
    let project = Project::own();
    project.script(play_and_save().chain(taps(29, "Down Down Down Enter Down Enter")));
    assert_eq!(find(&project.after(43), "Menu/Main Menu/Continue").unwrap()["enabled"], true);
    assert_eq!(find(&project.after(48), "Scene/Pause Menu").unwrap()["visible"], true);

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
fn the_menus_the_airlock_and_a_rewind_sound_the_same_when_every_frame_is_played_again() {
    let project = Project::own();
    let menus = play_and_save().chain(taps(29, "Down Down Down Enter Down Enter"));
    let round = [hold_for(60..200, "W"), hold_for(70..200, "MouseLeft"), hold_for(185..188, "R")];
    project.script(menus.chain(go_on(48)).chain(round));
    let run = |flags: &str| {
        std::fs::remove_dir_all(project.path("Saves")).ok();
        let outputs = "--audio-out out.wav --dump dump.nut";
        let report = project.report(&format!("--input input.json --frames 200 {outputs} {flags}"));
        (report["world_hash"].clone(), std::fs::read(project.path("out.wav")).unwrap())
    };
    assert!(run("") == run("--verify-rollback 2"));
    assert!(find(&project.json("dump.nut"), "Valley").is_some());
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
