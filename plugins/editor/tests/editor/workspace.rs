//! What the editor remembers between runs, and what it does at rest.

use crate::harness::*;
use fastrand::Rng;

const WORKSPACE: &str = ".scurry/workspace.json";

#[test]
fn the_layout_the_cameras_and_the_open_files_come_back() {
    let project = Project::new(json!([cube("A", [9.0; 3])]));
    project.write(
        "cave.nut",
        json!({"type": "Nut", "name": "Scene", "children": [cube("Bat", [0.0; 3])]}).to_string(),
    );
    project.write("notes.lua", "-- notes");
    let mut editor = project.edit();
    ["notes.lua", "cave.nut"].into_iter().for_each(|name| editor.double_click(name));
    editor.click("Bat");
    [Key::H, Key::Digit7].into_iter().for_each(|key| editor.press(&[key]));
    let view = editor.find("Scene view").unwrap();
    let edge = vec2(view.right() + 5.0, view.center().y);
    editor.drag(edge, edge - Vec2::X * 150.0);
    let state = |editor: &Editor| {
        let eye = editor.engine.world().active_camera().unwrap().transform();
        (editor.find("Scene view"), eye, editor.nut("Bat").unwrap().is_hidden())
    };
    let before = state(&editor);
    assert!(before.0 != Some(view) && before.2);
    drop(editor);
    assert_eq!(project.read(".scurry/.gitignore"), "*\n");

    let mut editor = project.edit();
    assert_eq!(state(&editor), before);
    editor.click_all(["Show main.nut", "Text tab"]);
    assert_eq!(editor.value("Source"), "-- notes");
}

#[test]
fn a_damaged_workspace_is_passed_over() {
    for text in [
        "{",
        r#"{"layout": {"row": [9, [{"tabs": []}, {"tabs": ["Text", "Text"]}]]}, "shown": "gone.nut"}"#,
        r#"{"scenes": [{"path": "main.nut", "camera": {"distance": -1, "yaw": 1e99}, "hidden": ["../x"]}]}"#,
    ] {
        let project = Project::new(json!([cube("A", [0.0; 3])]));
        project.write(WORKSPACE, text);
        let editor = project.edit();
        assert_eq!(editor.rows(), ["Scene", "A"]);
        assert!(editor.engine.world().active_camera().unwrap().position().is_finite());
    }
}

/// Opens the editor, locks or unlocks every nut, and returns the workspace that it leaves.
fn toggle_locks(project: &Project) -> Vec<u8> {
    let mut editor = project.edit();
    let camera = editor.engine.world().active_camera().unwrap();
    assert!(editor.nut("A").is_some() && camera.position().is_finite());
    editor.ctrl(Key::A);
    editor.press(&[Key::L]);
    drop(editor);
    std::fs::read(project.path(WORKSPACE)).unwrap()
}

#[test]
fn a_workspace_has_a_version_and_a_newer_one_is_neither_read_nor_replaced() {
    let project = Project::new(json!([cube("A", [0.0; 3])]));
    toggle_locks(&project);
    assert_eq!(project.json(WORKSPACE)["version"], 1);
    let newer = r#"{"version": 2, "scenes": [{"path": "main.nut", "hidden": ["A"]}]}"#;
    project.write(WORKSPACE, newer);
    assert!(!project.edit().nut("A").unwrap().is_hidden());
    assert_eq!(toggle_locks(&project), newer.as_bytes());
}

#[test]
fn the_workspace_of_a_release_is_read_whole() {
    let project = Project::new(json!([]));
    project.write(WORKSPACE, include_str!("../../../../cli/tests/stored/0.2.0/workspace.json"));
    let scene = json!({"type": "Nut", "name": "Scene", "children": [cube("Eye", [0.0; 3])]});
    project.write("Resources/main.nut", scene.to_string());
    let stored = project.json(WORKSPACE);
    // A change makes the editor write all that it has read.
    let mut editor = project.edit();
    editor.click("Eye");
    editor.press(&[Key::H]);
    drop(editor);
    let written = project.json(WORKSPACE);
    assert_eq!(written["scenes"][0]["hidden"], json!(["Eye"]));
    assert_eq!(written["scenes"][0]["locked"], json!(["Eye"]));
    assert_eq!(written["scenes"][0]["camera"], stored["scenes"][0]["camera"]);
    assert_eq!(written["shown"], stored["shown"]);
}

/// Replaces one value somewhere in a workspace, most often with an extreme of its own kind.
fn mutate(value: &mut Value, rng: &mut Rng) {
    let numbers = json!([0, -1, 1e-30, 3e38, -3e38, 1e99]);
    let texts =
        json!(["", ".", "..", "/Scene/A", "A#9", "é\n", "Text", "options.json", "CAVE.nut"]);
    let others = json!([null, true, [], {}, [[]], {"tabs": ["Stats"]}]);
    let pool = match value {
        Value::Array(items) if !items.is_empty() && rng.u8(..12) > 0 => {
            return mutate(rng.choice(items).unwrap(), rng);
        }
        Value::Object(fields) if !fields.is_empty() && rng.u8(..12) > 0 => {
            return mutate(rng.choice(fields.values_mut()).unwrap(), rng);
        }
        Value::Number(_) => numbers,
        Value::String(_) => texts,
        _ => others,
    };
    *value = rng.choice(pool.as_array().unwrap()).unwrap().clone();
}

#[test]
fn the_editor_opens_with_any_workspace_and_reads_back_what_it_writes() {
    let project = Project::new(json!([cube("A", [0.0; 3])]));
    project.write("cave.nut", project.read("main.nut"));
    let camera = json!({"pivot": [1, 2, 3], "distance": 9, "yaw": 1, "pitch": 0.5});
    let right = json!({"column": [0.5, [{"tabs": ["Hierarchy"]}, {"tabs": ["Text", "Assets"]}]]});
    let sound = json!({
        "layout": {"row": [0.7, [{"tabs": ["Viewport"]}, right]]},
        "toolbar": {"tool": "Rotate", "snaps": true, "steps": [1, 5, 2]},
        "scenes": [
            {"path": "./main.nut", "camera": camera, "hidden": ["A"], "locked": ["."]},
            {"path": "./cave.nut", "camera": camera, "hidden": [], "locked": ["A"]},
        ],
        "shown": "./cave.nut",
        "texts": ["./options.json"],
    });
    for seed in 0..64 {
        let (mut rng, mut value) = (Rng::with_seed(seed), sound.clone());
        (0..seed % 4).for_each(|_| mutate(&mut value, &mut rng));
        let mut bytes = value.to_string().into_bytes();
        let at = rng.usize(..bytes.len());
        match seed % 16 {
            0 if seed > 0 => rng.fill(&mut bytes),
            4 => bytes.truncate(at),
            8 | 12 => bytes[at] = rng.u8(..),
            _ => {}
        }
        project.write(WORKSPACE, &bytes);
        let [first, second, third] =
            [(); 3].map(|()| String::from_utf8(toggle_locks(&project)).unwrap());
        assert_ne!(first, second, "seed {seed}");
        assert_eq!(first, third, "seed {seed}");
        assert!(seed > 0 || (first.contains("Rotate") && first.contains("cave.nut")));
    }
}

#[test]
fn at_rest_it_draws_once_a_second_and_after_any_input_at_once() {
    let project = Project::new(json!([cube("A", [0.0; 3])]));
    let mut editor = project.edit();
    let mut is_drawn = |event: Option<InputEvent>| {
        editor.engine.reset_report();
        editor.frame(event);
        editor.engine.report().phase_ms["record"] > 0.0
    };
    let pictures = Vec::from_iter((0..300).map(|_| is_drawn(None)));
    assert!(pictures[0] && (1..=3).contains(&pictures[150..].iter().filter(|it| **it).count()));
    assert!(is_drawn(Some(InputEvent::Cursor(Vec2::ONE))) && is_drawn(None));
}
