//! `--record` and `--replay`, headless. The `window` module records with real timing.

use crate::project::*;
use serde_json::{Value, json};

/// A project with a recording of 60 frames in run.rec, and that run's report.
fn recorded() -> (Project, Value) {
    let project = Project::new(red_cube().into_iter().chain([airlock("level.nut")]));
    project.write("level.nut", level(500));
    project.script([tap(20, "W"), tap(25, "MouseLeft"), tap(40, "Space")]);
    let flags = "--input input.json --frames 60 --set Gravity=[0,-5,0] --workers 1";
    let report = project.report(&format!("{flags} --record run.rec"));
    (project, report)
}

fn edit(project: &Project, change: impl FnOnce(&mut Vec<Value>)) {
    let mut lines = project.recording("run.rec");
    change(&mut lines);
    project.write("edited.rec", String::from_iter(lines.iter().map(|line| format!("{line}\n"))));
}

#[test]
fn a_replay_brings_its_input_its_options_and_its_end() {
    let (project, original) = recorded();
    let replayed = project.report("--replay run.rec --workers 3");
    assert_eq!([&replayed["frames"], &replayed["workers"]], [60, 3]);
    assert_eq!(replayed["world_hash"], original["world_hash"]);
    assert_eq!(project.report("--replay run.rec --frames 7")["frames"], 7);
}

#[test]
fn a_replay_that_diverges_names_the_first_frame_that_does() {
    let (project, _) = recorded();
    // Frame 0 is the second line.
    edit(&project, |lines| lines[21]["input"] = json!([{"press": "S"}]));
    project.run("--replay edited.rec").says(35, &["edited.rec:22: ", "frame 20,", "Main Player"]);
    project.write("level.nut", level(501));
    project.run("--replay run.rec").says(35, &["run.rec:", "differs"]);
}

#[test]
fn a_recording_of_another_version_plays_to_its_end_even_if_it_diverges() {
    let (project, _) = recorded();
    edit(&project, |lines| {
        assert!(lines[0]["engine"].as_str().unwrap().starts_with(scurry::VERSION), "{}", lines[0]);
        lines[0]["engine"] = json!("0.0.9");
        lines[21]["input"] = json!([{"press": "S"}]);
    });
    project
        .run("--replay edited.rec --strict --report r.json")
        .says(0, &["warn: ", "frame 20 ", "0.0.9"]);
    assert_eq!(project.json("r.json")["frames"], 60);
}

#[test]
fn a_recording_that_is_cut_short_replays_up_to_the_cut() {
    let (project, _) = recorded();
    let whole = project.read("run.rec");
    let through_frame_44: usize = whole.split_inclusive('\n').take(46).map(str::len).sum();
    for length in [through_frame_44, through_frame_44 + 12] {
        project.write("cut.rec", &whole[..length]);
        let ended = project.run("--replay cut.rec --strict --report r.json");
        ended.says(0, &["warn: cut.rec", "after 45 frames"]);
        assert_eq!(project.json("r.json")["world_hash"], project.recording("run.rec")[45]["hash"]);
    }
}

#[test]
fn a_newer_or_damaged_recording_is_refused() {
    let (project, _) = recorded();
    edit(&project, |lines| lines[0]["version"] = json!(4));
    project.run("--replay edited.rec").says(27, &["edited.rec:1: ", "version 3"]);
    edit(&project, |lines| lines[9] = json!({"nanos": "soon"}));
    project.run("--replay edited.rec").says(27, &["edited.rec:10: "]);
    edit(&project, |lines| lines[0]["options"]["Gravity"] = json!("down"));
    project.run("--replay edited.rec").says(30, &["edited.rec:1: ", "Gravity"]);
    project.run("--replay main.nut").says(27, &["main.nut", "not a recording"]);
    project.run("--replay gone.rec").says(26, &["gone.rec"]);
}

#[test]
fn a_recording_cannot_name_a_file_to_write_the_sound_to() {
    let project = Project::bare([]);
    project.run("--frames 2 --record run.rec").ok();
    project.write("notes.txt", "mine");
    let file = project.path("notes.txt");
    for (key, value) in [("Audio", json!({"out": file})), ("audio.out", json!(file))] {
        edit(&project, |lines| lines[0]["options"][key] = value);
        project.run("--replay edited.rec").ok();
        assert_eq!(project.read("notes.txt"), "mine");
    }
}

/// X11 has no window of this size, so the sizes come from a recording.
#[test]
fn drawing_resumes_after_a_size_of_nothing() {
    let (project, _) = recorded();
    edit(&project, |lines| {
        lines[3]["input"] = json!([{"resize": [0, 0]}]);
        lines[6]["input"] = json!([{"resize": [40, 0]}, {"resize": [40, 30]}]);
    });
    let draws = |frames: u64| {
        let flags = format!("--replay edited.rec --set Headless_Drawing=true --frames {frames}");
        project.report(&flags)["draw_calls"].clone()
    };
    assert_eq!([4, 9].map(draws), [0, 1]);
}

#[test]
fn every_sort_of_scripted_input_is_recorded_and_a_request_to_close_ends_both_runs() {
    let project = Project::bare([]);
    project.script([json!([
        {"frame": 0, "scale": 2, "focus": false, "cursor": [3, 4], "text": "aß", "sideWheel": 1},
        {"frame": 1, "connect": 2, "press": "PadSouth", "pad": 2, "repeat": "Left"},
        {"frame": 1, "axis": "PadLeftY", "value": -0.5, "cursorLeft": true},
        {"frame": 2, "release": "PadSouth", "pad": 2, "disconnect": 2, "action": "fly"},
        {"frame": 3, "close": true},
    ])]);
    let flags = r#"--input input.json --record run.rec --set Actions={"fly":["-PadLeftY@1*2"]}"#;
    assert_eq!(project.report(flags)["frames"], 4);
    let lines = project.recording("run.rec");
    assert_eq!(lines[0]["options"]["Actions"]["fly"], json!(["-PadLeftY@1 * 2"]));
    let wanted = json!([
        [{"scale": 2.0}, "focusLost", {"cursor": [3.0, 4.0]}, {"text": "a"}, {"text": "ß"}, {"sideWheel": 1.0}],
        [{"padConnected": 2}, {"padPress": [2, "South"]}, {"repeat": "Left"},
            {"padAxis": [0, "LeftY", -0.5]}, "cursorLeft"],
        [{"padRelease": [2, "South"]}, {"padDisconnected": 2}, {"action": [0, 1.0]}],
        ["closeRequested"],
    ]);
    assert_eq!(Value::from_iter(lines[1..5].iter().map(|line| line["input"].clone())), wanted);
    assert_eq!(project.report("--replay run.rec")["frames"], 4);
}
