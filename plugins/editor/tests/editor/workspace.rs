//! What the editor remembers between runs, and what it does at rest.

use crate::harness::*;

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
        project.write(".scurry/workspace.json", text);
        let editor = project.edit();
        assert_eq!(editor.rows(), ["Scene", "A"]);
        assert!(editor.engine.world().active_camera().unwrap().position().is_finite());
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
