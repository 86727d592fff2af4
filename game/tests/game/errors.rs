//! Bad input gets one message that says where and why, and an exit code.

use crate::project::*;
use serde_json::{Value, json};

/// Plays a scene in which these entries are on line 4, in a child of `Scene/Room`.
fn play_nut(project: &Project, entries: &str, flags: &str) -> Ended {
    let scene = format!(
        "{{\"type\": \"Nut\", \"name\": \"Scene\", \"children\": [\n\
         {{\"type\": \"Nut\", \"name\": \"Room\", \"children\": [\n\n{{{entries}}}\n]}}]}}"
    );
    project.write("main.nut", scene);
    project.run(&format!("--frames 3 {flags}"))
}

#[test]
fn unreadable_options_are_code_11() {
    let project = Project::bare([]);
    project.run("--project nowhere").says(11, &["nowhere", "options.json", "no such file"]);
    for (text, line) in [("", 1), ("{\n\"Window Name\":\n oops}", 3), ("\n[1]", 2)] {
        project.write("options.json", text);
        project.run("").says(11, &[&format!("options.json:{line}: ")]);
    }
}

#[test]
fn a_missing_option_has_the_manuals_code() {
    let project = Project::bare([]);
    let required = ["Window Name", "Window Size", "On Load Nut", "Background Color", "Target FPS"];
    for (key, code) in required.into_iter().zip([12, 13, 15, 20, 23]) {
        let mut options = options();
        options.as_object_mut().unwrap().remove(key);
        project.write("options.json", options);
        project.run("--frames 1").says(code, &["options.json:1: ", key, "missing"]);
    }
}

#[test]
fn a_wrong_option_has_the_manuals_code_and_its_line() {
    let project = Project::bare([]);
    for (key, value, code) in [
        ("Window Name", json!([]), 12),
        ("Window Size", json!([640]), 14),
        ("Window Size", json!([640, 0]), 14),
        ("Window Size", json!("large"), 14),
        ("On Load Nut", json!(""), 15),
        ("Background Color", json!([1, 1]), 21),
        ("Background Color", json!([255, 128, 0]), 21),
        ("Target FPS", json!(0), 23),
        ("Worker Count", json!(-1), 30),
    ] {
        let text = with(options(), Value::from_iter([(key, value)])).to_string();
        project.write("options.json", text.replace(&format!("\"{key}"), &format!("\n\n\"{key}")));
        project.run("--frames 1").says(code, &["options.json:3: ", key]);
    }
}

#[test]
fn a_misspelt_option_is_only_a_warning() {
    let project = Project::bare([]);
    project.write("options.json", with(options(), json!({"Worker Cont": 2})));
    project.run("--frames 1 --strict").says(0, &["warn: ", "options.json:1", "\"Worker Count\"?"]);
}

#[test]
fn a_bad_nut_is_named_with_its_file_line_and_path() {
    let project = Project::bare([]);
    for (entries, code, cause) in [
        (r#""name": "It""#, 16, "\"type\""),
        (r#""name": "It", "type": "PhysicsNut""#, 25, "collisionShape"),
        (r#""name": "It", "type": "Enemy", "collisionShape": null"#, 25, "collisionShape"),
        (r#""name": "It", "type": "Enemy", "collisionShape": "gone.shape""#, 26, "gone.shape"),
        (r#""name": "It", "type": "WorldNut", "position": [1, 2]"#, 27, "position"),
        (r#""name": "It", "type": "MeshNutt""#, 28, "\"MeshNut\"?"),
    ] {
        play_nut(&project, entries, "").says(code, &["main.nut:4: ", "Scene/Room/It: ", cause]);
    }
    let nameless = play_nut(&project, r#""type": "Nut""#, "");
    nameless.says(17, &["main.nut:4: ", "Scene/Room/", "\"name\""]);
    play_nut(&project, r#""type" "Nut""#, "").says(27, &["main.nut:4: "]);
}

#[test]
fn a_placeholder_is_named_with_its_nut_and_ends_only_a_strict_run() {
    let project = Project::bare([]);
    project.write("bad.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n");
    project.write("bad.mat", "{\n\"diffuse\": }");
    for (property, code, cause) in [
        (r#""mesh": "gone.obj""#, 18, "gone.obj"),
        (r#""mesh": "bad.obj""#, 18, "bad.obj:3"),
        (r#""material": "gone.mat""#, 26, "gone.mat"),
        (r#""material": {"texture": "gone.png"}"#, 26, "gone.png"),
        (r#""material": "bad.mat""#, 27, "bad.mat:2"),
    ] {
        let entries = format!(r#""name": "It", "type": "MeshNut", {property}"#);
        let parts = ["main.nut:4: ", "Scene/Room/It: ", cause, "placeholder"];
        play_nut(&project, &entries, "").says(0, &parts);
        play_nut(&project, &entries, "--strict").says(code, &parts);
    }
}

#[test]
fn a_game_does_not_start_without_its_first_scene() {
    let project = Project::new([]);
    project.run("--frames 1 --set On_Load_Nut=gone.nut").says(26, &["gone.nut"]);
    project.run("--frames 1 --set Max_Nuts=3").says(22, &["main.nut", "4 nuts", "Max Nuts"]);
    project.run("--frames 1 --set Max_Nuts=4").ok();
}

#[test]
fn strict_ends_the_run_at_a_flaw_that_the_game_survives() {
    let project = Project::bare([]);
    for (flags, code) in [("", 0), ("--strict", 29)] {
        let entries = r#""name": "It", "type": "WorldNut", "postion": [1, 2, 3]"#;
        let parts = ["main.nut:4: ", "Scene/Room/It", "\"position\"?"];
        play_nut(&project, entries, flags).says(code, &parts);
    }
}

#[test]
fn a_broken_level_is_reported_once_and_ends_only_a_strict_run() {
    let project = Project::new([airlock("level.nut")]);
    project.write("level.nut", "\n{\"name\": \"Level\"}");
    for (flags, code, frames) in [("", 0, 90..91), ("--strict", 16, 30..35)] {
        let flags = format!("--frames 90 --report r.json {flags}");
        project.run(&flags).says(code, &["level.nut:2: Level: "]);
        assert!(frames.contains(&project.json("r.json")["frames"].as_u64().unwrap()));
    }
}

#[test]
fn error_texts_come_from_the_projects_table() {
    let project = Project::bare([]);
    let play =
        || play_nut(&project, r#""name": "It", "type": "Nuss""#, "--set Error_Texts=de.json");
    play().says(26, &["de.json"]);
    project.write("de.json", json!({"UnknownType": "„{0}“ ist kein Typ {9} {"}));
    play().says(28, &["main.nut:4: Scene/Room/It: „Nuss“ ist kein Typ {9} {"]);
    project.write("de.json", json!({"NoName": "Der Name fehlt"}));
    play().says(28, &["there is no type \"Nuss\""]);
    project.write("de.json", "{\n\"UnknownTyp\": \"\"}");
    play().says(27, &["de.json:2: ", "UnknownType"]);
}

#[test]
fn wrong_usage_is_code_64() {
    let project = Project::bare([]);
    for (flags, cause) in [
        ("--stirct", "\"--strict\"?"),
        ("stray", "stray"),
        ("--frames", "--frames"),
        ("--frames many", "many"),
        ("--workers -1", "--workers"),
        ("--set Seed", "Key=JSON"),
        ("--set Sead=1", "\"Seed\"?"),
        ("--set Gravity=[0,", "Gravity"),
        ("--write", "--tune"),
        ("--tune --dump d.nut", "--tune"),
        ("--replay r --input i", "--replay"),
    ] {
        project.run(flags).says(64, &[cause]);
    }
}

#[test]
fn a_bad_input_script_is_named_with_its_line() {
    let project = Project::bare([]);
    project.run("--input gone.json").says(26, &["gone.json"]);
    for (event, cause) in [
        (r#"{"frame": 1, "press": "Spcae"}"#, "\"Space\""),
        (r#"{"frame": 1, "pres": "W"}"#, "\"press\""),
        (r#"{"press": "W"}"#, "\"frame\""),
        (r#"{"frame": 1, "mouse": [1e39, 0]}"#, "mouse"),
        (r#"{"frame": 1, "press": "PadSuoth"}"#, "\"PadSouth\""),
        (r#"{"frame": 1, "press": "PadLeftX"}"#, "not a key or a button"),
        (r#"{"frame": 1, "press": "PadSouth", "pad": 8}"#, "no pad 8"),
        (r#"{"frame": 1, "axis": "W"}"#, "not a pad's axis"),
        (r#"{"frame": 1, "axis": "PadLeftX", "value": 2}"#, "-1 to 1"),
        (r#"{"frame": 1, "press": "W", "value": 0}"#, "\"value\" goes with"),
        (r#"{"frame": 1, "text": "a\n"}"#, "press its key"),
        (r#"{"frame": 1, "scale": 0}"#, "above 0"),
    ] {
        project.write("input.json", format!("[\n{event}\n]"));
        project.run("--frames 1 --input input.json").says(27, &["input.json:2: ", cause]);
    }
    project.write("input.json", "[\n{\"frame\": 0, \"action\": \"fyl\"}]");
    let flags = r#"--frames 1 --input input.json --set Actions={"fly":[]}"#;
    project.run(flags).says(33, &["input.json:2: ", "no action \"fyl\"", "\"fly\""]);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    let project = Project::bare([]);
    for flag in ["record", "screenshot", "dump", "report"] {
        project.run(&format!("--{flag} gone/file")).says(34, &["gone/file", "folder"]);
        project.run(&format!("--{flag} Resources")).says(34, &["Resources", "folder"]);
    }
}

#[test]
fn an_output_never_takes_the_place_of_another_flags_file() {
    let project = Project::bare([]);
    project.write("input.json", "[]");
    for flags in ["--input input.json --record ./input.json", "--dump out --report ./out"] {
        project.run(&format!("--frames 1 {flags}")).says(64, &["two flags"]);
    }
    assert_eq!(project.read("input.json"), "[]");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_game_says_so_and_keeps_an_older_recording() {
    let project = Project::bare([]);
    project.write("run.rec", "older");
    let ended = Running::new(&mut project.command("--project . --record run.rec")).wait();
    ended.says(3, &["DISPLAY", "--headless"]);
    assert_eq!(project.read("run.rec"), "older");
}
