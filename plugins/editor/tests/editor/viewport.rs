//! Pointing at the scene.

use crate::harness::*;

/// Where a point of the world is in the window.
fn on_screen(editor: &Editor, point: Vec3) -> Vec2 {
    let (eye, rect) =
        (editor.engine.world().active_camera().unwrap(), editor.find("Scene view").unwrap());
    let seen = eye.global_rotation().inverse() * (point - eye.global_position());
    let focal =
        rect.height() / 2.0 / (eye.get::<CameraNut>().unwrap().fov.to_radians() / 2.0).tan();
    editor.at("Scene view") + vec2(seen.x, -seen.y) * focal / seen.z
}

/// The point of an axis's handle, for a nut at the origin.
fn handle(editor: &Editor, axis: Vec3) -> Vec2 {
    let origin = on_screen(editor, Vec3::ZERO);
    origin + (on_screen(editor, axis) - origin).normalize() * 55.0
}

#[test]
fn a_click_selects_the_nearest_mesh_and_a_body_before_its_mesh() {
    let body = json!({"type": "PhysicsNut", "name": "Body", "collisionShape": {"type": "box"}, "position": [4, 0, 0], "children": [cube("Skin", [0.0; 3])]});
    let floor = json!({"type": "MeshNut", "name": "Floor", "mesh": "builtin:plane", "position": [0, -1, 0], "scale": [40, 1, 40]});
    let lamp = json!({"type": "LightNut", "name": "Lamp", "position": [-4, 0, 0]});
    let project = Project::new(json!([floor, cube("Box", [0.0; 3]), body, lamp]));
    let mut editor = project.edit();
    for (x, clicks, gone) in
        [(0.0, 1, "Box"), (-4.0, 1, "Lamp"), (4.0, 2, "Body/Skin"), (0.0, 1, "Floor")]
    {
        (0..clicks).for_each(|_| editor.click_at(on_screen(&editor, Vec3::X * x), Key::MouseLeft));
        let count = editor.engine.world().nut_count();
        editor.press(&[Key::Delete]);
        assert!(
            editor.nut(gone).is_none() && editor.engine.world().nut_count() == count - 1,
            "{gone}"
        );
    }
}

#[test]
fn the_gizmo_moves_turns_and_scales_with_one_step_for_each_drag() {
    let project = Project::new(json!([cube("Box", [0.0; 3])]));
    let mut editor = project.edit();
    editor.click("Box");
    let (along, across) = (handle(&editor, Vec3::X), handle(&editor, Vec3::Y));
    editor.press(&[Key::R]);
    editor.holding(Key::LeftControl, |editor| editor.drag(across, across - Vec2::Y * 55.0));
    assert_eq!(editor.get("Box", "scale"), json!([1.0, 2.0, 1.0]));

    editor.press(&[Key::W]);
    editor.click("Snap");
    editor.drag_on(along, along + Vec2::X * 100.0);
    assert!(editor.nut("Box").unwrap().position().x > 1.0);
    editor.press(&[Key::Escape]);
    editor.frame([InputEvent::Release(Key::MouseLeft)]);
    assert_eq!(editor.nut("Box").unwrap().position(), Vec3::ZERO);
    editor.drag(on_screen(&editor, Vec3::X * 1.5), on_screen(&editor, Vec3::X * 4.6));
    assert_eq!(editor.get("Box", "position"), json!([3.0, 0.0, 0.0]));

    (0..2).for_each(|_| editor.ctrl(Key::Z));
    assert!(!editor.is_unsaved());
}

#[test]
fn a_model_lands_where_it_is_dropped_and_a_scene_cannot_be_dropped_into_itself() {
    let project = Project::new(json!([]));
    project.write("tile.obj", "v 0 -1 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    project.write("outer.nut", r#"{"prefab": "main.nut"}"#);
    let mut editor = project.edit();
    editor.click("Snap");
    editor.drag(editor.at("tile.obj"), on_screen(&editor, vec3(3.1, 0.0, -2.1)));
    editor.drag(editor.at("outer.nut"), editor.at("Scene view"));
    assert!(editor.says("would include itself"));
    editor.ctrl(Key::S);
    assert_eq!(
        project.json("main.nut")["children"],
        json!([{"prefab": "./tile.obj", "name": "tile", "position": [3, 1, -2]}])
    );
}

#[test]
fn the_camera_focuses_orbits_and_flies() {
    let far = vec3(300.0, 20.0, -50.0);
    let project = Project::new(json!([cube("Far", far.into())]));
    let mut editor = project.edit();
    let eye = |editor: &Editor| editor.engine.world().active_camera().unwrap().transform();
    editor.click("Far");
    editor.press(&[Key::F]);
    let (focused, corner) = (eye(&editor), editor.at("Scene view") - 200.0);
    editor.drag(corner, corner + Vec2::X * 150.0);
    let orbited = eye(&editor);
    assert!(
        focused.position.distance(far) < 5.0 && orbited.position.distance(focused.position) > 1.0
    );
    assert!(on_screen(&editor, far).distance(editor.at("Scene view")) < 1.0);

    editor.holding(Key::MouseRight, |editor| editor.holding(Key::S, |editor| editor.steps(30)));
    let flown = (eye(&editor).position - orbited.position).normalize();
    assert!(
        flown.abs_diff_eq(orbited.rotation * Vec3::NEG_Z, 1e-2) && !editor.is_unsaved(),
        "{flown}"
    );

    editor.press(&[Key::LeftControl, Key::LeftShift, Key::F]);
    assert!(editor.nut("Far").unwrap().global_matrix().abs_diff_eq(eye(&editor).matrix(), 1e-3));
}
