//! Where keys go: a press elsewhere ends typing, and each event has the modifiers of its own moment.

use crate::harness::*;
use InputEvent::{Cursor, Press, Release, Text};

fn two_cubes() -> Project {
    Project::new(json!([cube("A", [0.0; 3]), cube("B", [4.0, 0.0, 0.0])]))
}

fn eye(editor: &Editor) -> Vec3 {
    editor.engine.world().active_camera().unwrap().position()
}

#[test]
fn a_press_of_any_button_in_the_viewport_ends_typing_in_any_field() {
    let fields: [fn(&mut Editor); 2] = [|it| it.click("name"), |it| it.press(&[Key::F2])];
    for (field, button) in fields.into_iter().flat_map(|field| {
        [Key::MouseLeft, Key::MouseRight, Key::MouseMiddle].map(|button| (field, button))
    }) {
        let project = two_cubes();
        let mut editor = project.edit();
        editor.click("A");
        field(&mut editor);
        editor.ctrl(Key::A);
        editor.type_in("Ai");
        let (before, corner) = (eye(&editor), editor.at("Scene view") - 200.0);
        editor.frame([Text('m'), Cursor(corner), Press(button), Press(Key::W), Text('w')]);
        editor.type_in("wwww");
        assert_eq!(editor.rows(), ["Scene", "Aim", "B"], "{button:?}");
        assert_eq!(eye(&editor) != before, button == Key::MouseRight);
    }
}

#[test]
fn flying_types_nothing_into_a_script() {
    let project = two_cubes();
    project.write("spin.lua", "return {}");
    let mut editor = project.edit();
    editor.double_click("spin.lua");
    editor.click("Source");
    editor.frame([Cursor(editor.at("Scene view"))]);
    editor.holding(Key::MouseRight, |editor| editor.type_in("www"));
    assert!(!editor.is_unsaved());
}

#[test]
fn a_drag_after_typing_is_a_step_of_its_own() {
    let project = two_cubes();
    let mut editor = project.edit();
    ["A", "name"].into_iter().for_each(|name| editor.click(name));
    editor.type_in("im");
    editor.drag(editor.at("position y"), editor.at("position y") + Vec2::X * 60.0);
    assert!(editor.nut("Aim").unwrap().position().y > 0.5);
    editor.ctrl(Key::Z);
    assert_eq!(editor.nut("Aim").unwrap().position(), Vec3::ZERO);
}

#[test]
fn a_number_goes_to_the_nut_that_it_was_typed_for() {
    let project = two_cubes();
    let mut editor = project.edit();
    ["A", "position y"].into_iter().for_each(|name| editor.click(name));
    let row = editor.at("B");
    editor.frame([Text('7'), Cursor(row), Press(Key::MouseLeft), Release(Key::MouseLeft)]);
    editor.steps(3);
    assert_eq!(["A", "B"].map(|name| editor.nut(name).unwrap().position().y), [7.0, 0.0]);
    assert_eq!(editor.value("name"), "B");
}

#[test]
fn a_save_takes_the_name_that_is_being_typed_in_a_row() {
    let project = two_cubes();
    let mut editor = project.edit();
    editor.click("A");
    editor.press(&[Key::F2]);
    editor.type_in("Dropped");
    editor.press(&[Key::Escape]);
    assert!(!editor.is_unsaved());
    editor.press(&[Key::F2]);
    editor.type_in("Kept");
    editor.ctrl(Key::S);
    assert_eq!(project.json("main.nut")["children"][0]["name"], "Kept");
}

#[test]
fn a_quick_chord_holds_for_its_own_key_or_click_and_for_no_other() {
    let project = two_cubes();
    let mut editor = project.edit();
    editor.click("A");
    let (control, left) = (Key::LeftControl, Key::MouseLeft);
    editor.frame([
        Cursor(editor.at("B")),
        Press(control),
        Press(left),
        Release(left),
        Release(control),
    ]);
    editor.steps(3);
    assert!(editor.says("2 nuts are selected"));

    // X alone would change the gizmo's axes, and Ctrl+V would paste.
    editor.frame([Press(control), Press(Key::X), Release(Key::X), Release(control)]);
    editor.press(&[Key::V]);
    assert!(editor.rows() == ["Scene"] && editor.find("Global").is_some());
}
