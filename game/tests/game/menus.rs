//! The game's own menus, HUD and sounds, and how a round ends.

use crate::project::*;
use serde_json::{Value, json};

const PLAYER: &str = "Scene/Main Player";

/// The game's own project, with this input after a press of "Play".
fn playing<const N: usize>(input: [Value; N]) -> Project {
    let project = Project::own();
    project.script(std::iter::once(tap(2, "Enter")).chain(input));
    project
}

fn property<'a>(tree: &'a Value, path: &str, name: &str) -> &'a Value {
    &find(tree, &format!("Scene/{path}")).expect(path)[name]
}

#[test]
fn a_pause_holds_the_world_until_it_is_resumed() {
    let walk = json!([{"frame": 5, "press": "W"}]);
    let project = playing([walk, tap(30, "Escape"), tap(60, "Enter")]);
    let [paused, later, resumed] = [35, 58, 90].map(|frames| project.after(frames));
    assert_eq!(property(&later, "Pause Menu", "visible"), true);
    assert_eq!(vector(&paused, PLAYER, "position"), vector(&later, PLAYER, "position"));
    assert_eq!(property(&resumed, "Pause Menu", "visible"), false);
    assert!(vector(&resumed, PLAYER, "position")[2] > vector(&later, PLAYER, "position")[2] + 2.0);
}

#[test]
fn the_hud_counts_what_was_shot() {
    let project = playing([json!([{"frame": 5, "mouse": [0, 25]}]), tap(150, "MouseLeft")]);
    let score = |frames| property(&project.after(frames), "Hud/Score", "text").clone();
    assert_eq!([149, 170].map(score), ["Burrs: 0", "Burrs: 1"]);
}

#[test]
fn a_player_that_is_stung_too_often_loses_and_can_start_over() {
    let project = playing([tap(900, "Escape"), tap(910, "Enter")]);
    // So that the player is not thrown clear.
    project
        .write("Resources/burr.nut", with(project.json("Resources/burr.nut"), json!({"shove": 0})));
    let lost = project.after(905);
    assert_eq!(property(&lost, "Hud/Health", "value"), 0.0);
    assert_eq!(property(&lost, "Pause Menu/Title", "text"), "Burred out");
    assert_eq!(property(&lost, "Pause Menu", "visible"), true);
    let anew = project.after(915);
    assert_eq!(property(&anew, "Hud/Health", "value"), 1.0);
    assert_eq!(property(&anew, "Pause Menu", "visible"), false);
}

#[test]
fn reaching_the_golden_acorn_wins() {
    let project = playing([json!([{"frame": 5, "press": "W"}])]);
    // With no burrs in the way.
    project.write("Resources/burr.nut", json!({"type": "Nut", "name": "Burr"}));
    let won = project.after(1400);
    assert_eq!(property(&won, "Pause Menu/Title", "text"), "The golden acorn is yours!");
    assert_near(vector(&won, PLAYER, "position"), [0.0, 1.0, 105.7], 0.3);
}

#[test]
fn the_music_can_be_turned_off_and_a_shot_is_still_heard() {
    let project = Project::own();
    let loudest = |flags: &str| {
        project.run(&format!("--strict --input input.json --audio-out out.wav {flags}")).ok();
        project.loudest("out.wav")
    };
    project.script([]);
    assert!(loudest("--frames 30") > 0.1);

    project.script([tap(2, "Down"), tap(5, "Enter")]);
    assert_eq!(find(&project.after(9), "Menu/Main Menu/Music").unwrap()["text"], "Music: off");

    let quiet = "--set Audio.music=0 --set Audio.ambience=0 --set Audio.interface=0";
    project.script([tap(2, "Enter"), tap(20, "MouseLeft")]);
    assert!(loudest(&format!("{quiet} --frames 19")) < 0.02);
    assert!(loudest(&format!("{quiet} --frames 30")) > 0.1);
}
