//! The game's own menus, settings and sounds, and how a round is lost.

use crate::arena::*;
use crate::project::*;
use serde_json::json;

#[test]
fn a_pause_holds_the_world_until_it_is_resumed() {
    let project = arena([]);
    project.script([hold("W"), tap(30, "Escape"), tap(60, "Enter")]);
    let [paused, later, resumed] = [35, 58, 90].map(|frames| project.after(frames));
    assert_eq!(property(&later, "Pause Menu", "visible"), true);
    assert_eq!(vector(&paused, PLAYER, "position"), vector(&later, PLAYER, "position"));
    assert_eq!(property(&resumed, "Pause Menu", "visible"), false);
    assert!(vector(&resumed, PLAYER, "position")[2] > vector(&later, PLAYER, "position")[2] + 2.0);
}

#[test]
fn a_player_that_is_stung_too_often_loses_and_can_start_over() {
    let project = arena([burr([0.0, 0.0, 2.0])]);
    project.script([tap(700, "Escape"), tap(710, "Enter")]);
    let lost = project.after(705);
    assert_eq!(property(&lost, "Hud/Health", "value"), 0.0);
    assert_eq!(property(&lost, "Pause Menu/Title", "text"), "Burred out");
    assert_eq!(property(&lost, "Pause Menu", "visible"), true);
    let anew = project.after(718);
    assert_eq!(property(&anew, "Hud/Health", "value"), 1.0);
    assert_eq!(property(&anew, "Pause Menu", "visible"), false);
}

#[test]
fn the_settings_open_over_the_pause_menu_and_last_into_the_next_run() {
    let project = arena([]);
    let keys = "Escape Up Up Enter Up Up Up Up Enter J Up Right Right Right Right";
    project.script(taps(2, keys).chain(taps(50, "Down Down Down Down Enter")));
    let menus = |frames| {
        std::fs::remove_dir_all(project.path("Saves")).ok();
        let tree = project.after(frames);
        ["Pause Menu", "Settings Menu"].map(|menu| property(&tree, menu, "visible") == true)
    };
    assert_eq!([14, 66].map(menus), [[true, true], [true, false]]);

    // J now jumps, and the mouse turns the camera twice as far.
    project.script([tap(5, "J"), mouse(5, 100.0, 0.0)]);
    let next = project.after(20);
    assert!(vector(&next, PLAYER, "position")[1] > 1.5);
    assert_eq!(*property(&next, "Camera", "yaw"), json!(-0.5));
}

#[test]
fn the_titles_settings_turn_the_music_off_and_a_throw_is_still_heard() {
    let project = Project::own();
    let loudest = |frames: u64| {
        let flags = "--input input.json --audio-out out.wav --set Audio.interface=0";
        project.run(&format!("--strict {flags} --frames {frames}")).ok();
        project.loudest("out.wav")
    };
    project.script([]);
    assert!(loudest(30) > 0.1);

    project.script(taps(2, &format!("Down Enter{}", " Left".repeat(10))));
    project.after(40);
    project.script([tap(2, "Enter"), tap(20, "MouseLeft")]);
    assert!(loudest(19) < 0.02 && loudest(30) > 0.1);
}
