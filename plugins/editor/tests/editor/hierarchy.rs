//! Making, naming and arranging nuts.

use crate::harness::*;

fn three_cubes() -> Project {
    Project::new(json!([
        cube("A", [0.0; 3]),
        cube("B", [2.0, 0.0, 0.0]),
        cube("C", [4.0, 0.0, 0.0])
    ]))
}

#[test]
fn nuts_are_made_renamed_copied_and_deleted_and_each_step_is_undone() {
    let project = Project::new(json!([]));
    let mut editor = project.edit();
    let mut past = vec![editor.rows()];
    let steps: [fn(&mut Editor); 5] = [
        |editor| ["Add", "Sphere"].into_iter().for_each(|name| editor.click(name)),
        |editor| {
            editor.press(&[Key::F2]);
            editor.type_in("Ball");
            editor.press(&[Key::Enter]);
        },
        |editor| editor.ctrl(Key::D),
        |editor| [Key::C, Key::V].into_iter().for_each(|key| editor.ctrl(key)),
        |editor| {
            editor.click("Ball");
            editor.press(&[Key::Delete]);
        },
    ];
    for step in steps {
        step(&mut editor);
        past.push(editor.rows());
    }
    assert_eq!(past[1], ["Scene", "Sphere"]);
    assert_eq!(past[4], ["Scene", "Ball", "Ball 2", "Ball 3"]);
    assert_eq!(past[5], ["Scene", "Ball 2", "Ball 3"]);
    assert!(editor.nut("Ball").is_none() && editor.get("Ball 3", "mesh") == "builtin:sphere");
    for rows in past.iter().rev().skip(1) {
        assert!(editor.is_unsaved());
        editor.ctrl(Key::Z);
        assert_eq!(&editor.rows(), rows);
    }
    assert!(!editor.is_unsaved());
    (0..5).for_each(|_| editor.ctrl(Key::Y));
    assert_eq!(editor.rows(), past[5]);
}

#[test]
fn dragged_nuts_change_parents_and_stay_where_they_are() {
    let tilted = json!({"type": "WorldNut", "name": "Cart", "position": [1, 2, 3], "eulerAngles": [0, 1, 0], "scale": [2, 2, 2]});
    let project = Project::new(json!([cube("A", [0.0; 3]), cube("B", [2.0, 0.0, 0.0]), tilted]));
    let mut editor = project.edit();
    editor.click("A");
    editor.holding(Key::LeftControl, |editor| editor.click("B"));
    editor.drag(editor.at("A"), editor.at("Cart"));
    assert_eq!(editor.rows(), ["Scene", "Cart", "A", "B"]);
    let matrix = editor.nut("Cart/B").unwrap().global_matrix();
    assert!(
        matrix.abs_diff_eq(scurry::glam::Affine3A::from_translation(Vec3::X * 2.0), 1e-3),
        "{matrix}"
    );

    editor.drag(editor.at("Cart"), editor.at("B"));
    assert!(editor.says("cannot be moved into itself"));
    editor.click("B");
    editor.drag(editor.at("B"), editor.at("Cart") - Vec2::Y * 8.0);
    assert_eq!(editor.rows(), ["Scene", "B", "Cart", "A"]);
    (0..2).for_each(|_| editor.ctrl(Key::Z));
    assert!(!editor.is_unsaved() && editor.get("B", "position") == json!([2.0, 0.0, 0.0]));
}

#[test]
fn shift_selects_a_range_and_the_arrows_move_the_selection() {
    let project = three_cubes();
    let mut editor = project.edit();
    editor.click("B");
    editor.holding(Key::LeftShift, |editor| editor.click("C"));
    editor.ctrl(Key::X);
    assert_eq!(editor.rows(), ["Scene", "A"]);
    editor.click("Scene");
    editor.press(&[Key::Down]);
    editor.press(&[Key::Delete]);
    editor.ctrl(Key::V);
    assert_eq!(editor.rows(), ["Scene", "B", "C"]);
}

#[test]
fn of_a_hundred_thousand_nuts_only_those_in_view_are_widgets_and_an_edit_remakes_no_other() {
    let nuts = (0..100_000).map(|number| json!({"type": "WorldNut", "name": format!("N{number}")}));
    let project = Project::new(nuts.collect());
    let mut editor = project.edit();
    assert!((10..40).contains(&editor.rows().len()), "{}", editor.rows().len());
    let neighbour = editor.nut("N77778").unwrap().id();
    editor.fill("Search nuts", "n77777");
    assert_eq!(editor.rows(), ["N77777"]);
    editor.click("N77777");
    editor.fill("position y", "5");
    editor.ctrl(Key::D);
    assert_eq!(editor.get("N77777 2", "position"), json!([0.0, 5.0, 0.0]));
    assert_eq!(editor.nut("N77778").unwrap().id(), neighbour);
}
