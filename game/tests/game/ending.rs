//! Ctrl-C, closing the window and `quit` all end the game in order, also during a load.

use crate::display::Desktop;
use crate::project::*;
use serde_json::json;
use std::process::Command;

const OUTPUTS: &str = "--strict --record run.rec --report report.json --dump dump.nut";

/// Keeps a level from going live before a test is over, however fast it is read.
const SLOW: &str = "--set Attach_Budget=1";

fn loading() -> Project {
    let project = Project::new([airlock("level.nut")]);
    project.write("level.nut", level(100_000));
    project
}

/// Every file was finished, they agree, and the level was still on its way.
#[track_caller]
fn assert_ended_in_mid_load(project: &Project, ended: Ended) {
    ended.ok();
    let (lines, report) = (project.recording("run.rec"), project.json("report.json"));
    let [_, frames @ .., end] = &lines[..] else { panic!("the recording is empty") };
    assert_eq!([end, &report["frames"]], [&json!("end"), &json!(frames.len())]);
    assert_eq!(frames.last().unwrap()["hash"], report["world_hash"]);
    let tree = project.json("dump.nut");
    let state = &find(&tree, "Scene/Airlock").unwrap()["components"]["Airlock"]["state"];
    assert!(state == "loading" || state == "attaching", "the airlock is {state}");
}

#[test]
fn quit_ends_the_game_after_its_frame() {
    let project = loading();
    project.script([tap(4, "Escape")]);
    assert_ended_in_mid_load(&project, project.run(&format!("{OUTPUTS} --input input.json")));
    assert_eq!(project.json("report.json")["frames"], 5);
}

#[test]
fn a_signal_ends_a_headless_game_even_if_it_comes_twice() {
    for signals in [&["INT"][..], &["TERM"], &["STOP", "INT", "TERM", "CONT"]] {
        let project = loading();
        let mut game = project.start(&format!("{OUTPUTS} --set Headless_Load_Frames=4000000000"));
        let frames = || std::fs::read_to_string(project.path("run.rec")).unwrap_or_default();
        game.until("the load to start", || frames().contains("progress"));
        signals.iter().for_each(|signal| game.signal(signal));
        assert_ended_in_mid_load(&project, game.wait());
    }
}

#[test]
fn a_later_signal_ends_a_game_that_is_stuck() {
    let project = Project::bare([]);
    // Nobody reads this pipe, so the report can never be written.
    assert!(Command::new("mkfifo").arg(project.path("pipe")).status().unwrap().success());
    let mut game = project.start("--frames 1 --record run.rec --report pipe");
    game.until("the last frame", || project.recording("run.rec").len() == 3);
    wait_for("the game to give way", || {
        game.signal("INT");
        std::thread::sleep(std::time::Duration::from_millis(200));
        game.has_ended().then_some(())
    });
    assert_eq!(game.wait().code, Some(130));
}

#[test]
fn a_game_in_a_window_ends_in_order_in_every_way() {
    let ways: [fn(Desktop) -> Ended; 3] = [
        |desktop| desktop.close(),
        |mut desktop| {
            desktop.game().signal("INT");
            desktop.wait()
        },
        |desktop| {
            desktop.focus();
            desktop.xdotool("key Escape");
            desktop.wait()
        },
    ];
    for end in ways {
        let project = loading();
        let mut desktop = Desktop::open(&project, SLOW);
        desktop.until_recorded("loads");
        assert_ended_in_mid_load(&project, end(desktop));
    }
}
