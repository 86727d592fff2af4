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

#[test]
fn a_box_selects_what_lies_in_it_but_for_what_is_hidden_or_locked() {
    let cubes = [("A", -3.0), ("B", -1.0), ("C", 1.0), ("D", 3.0), ("E", 7.0)];
    let project = Project::new(cubes.map(|(name, x)| cube(name, [x, 0.0, 0.0])).into());
    let mut editor = project.edit();
    for (name, key) in [("B", Key::H), ("C", Key::L)] {
        editor.click(name);
        editor.press(&[key]);
    }
    assert!(editor.nut("B").unwrap().is_hidden() && !editor.is_unsaved());
    editor.click_all(["View", "Top", "Box select"]);
    let eye = editor.engine.world().active_camera().unwrap();
    assert!(
        eye.forward().abs_diff_eq(Vec3::NEG_Y, 1e-5)
            && eye.get::<CameraNut>().unwrap().orthographic_height > 0.0
    );
    let corners = [vec3(-4.0, 0.0, 3.0), vec3(7.0, 0.0, -3.0)];
    let [from, to] = corners.map(|it| editor.engine.world().pixel_of(it).unwrap());
    editor.drag(from, to);
    editor.press(&[Key::Delete]);
    assert_eq!(editor.rows(), ["Scene", "B", "C", "E"]);
    editor.click("Hide B");
    assert!(!editor.nut("B").unwrap().is_hidden());
}

#[test]
fn a_second_click_on_an_instance_selects_its_part_which_the_gizmo_moves() {
    let project = Project::new(json!([{"prefab": "./hut.nut", "name": "Hut"}]));
    project.write(
        "hut.nut",
        json!({"type": "WorldNut", "name": "Hut", "children": [cube("Wall", [0.0; 3])]})
            .to_string(),
    );
    let mut editor = project.edit();
    (0..2).for_each(|_| editor.click_at(on_screen(&editor, Vec3::ZERO), Key::MouseLeft));
    editor.click("Snap");
    editor.drag(on_screen(&editor, Vec3::X * 1.5), on_screen(&editor, Vec3::X * 4.6));
    assert_eq!(
        editor.saved_nuts(&project)[0]["overrides"],
        json!({"Wall": {"position": [3, 0, 0]}})
    );
}

#[test]
fn knobs_size_a_collider_and_limit_a_joint() {
    let shape = json!({"type": "box", "boxHalfDimensions": [3, 1, 1]});
    let project = Project::new(json!([
        {"type": "PhysicsNut", "name": "Door", "collisionShape": shape},
        {"type": "JointNut", "name": "Rail", "jointType": "slider", "axis": [1, 0, 0], "limits": [-3, 3]},
    ]));
    let mut editor = project.edit();
    editor.click_all(["Colliders", "Snap"]);
    for name in ["Door", "Rail"] {
        editor.click(name);
        editor.drag(on_screen(&editor, Vec3::X * -3.0), on_screen(&editor, Vec3::X * -5.1));
    }
    let nuts = editor.saved_nuts(&project);
    assert_eq!(nuts[0]["collisionShape"]["boxHalfDimensions"], json!([5, 1, 1]));
    assert_eq!(nuts[1]["limits"], json!([-5, 3]));
}

#[test]
fn knobs_turn_a_hinge_and_size_a_character() {
    let project = Project::new(json!([
        {"type": "JointNut", "name": "Hinge", "jointType": "hinge", "axis": [0, 1, 0], "limits": [-1, 1]},
        {"type": "CharacterNut", "name": "Giant", "radius": 2, "height": 4.4},
    ]));
    let mut editor = project.edit();
    editor.click_all(["Colliders", "Snap"]);
    let drag = |editor: &mut Editor, from, to| {
        editor.drag(on_screen(editor, from), on_screen(editor, to));
    };
    let turned = |angle| Quat::from_rotation_y(angle) * Vec3::Y.any_orthonormal_vector();
    editor.click("Hinge");
    drag(&mut editor, turned(1.0), turned(2.1));
    // An axis stays on the half of its sphere that it is on, which here faces the camera.
    let toward = editor.engine.world().active_camera().unwrap().global_position().z.signum();
    drag(&mut editor, Vec3::Y, Vec3::Z * toward);
    editor.click("Giant");
    drag(&mut editor, Vec3::Y * 2.2, Vec3::Y * 3.05);
    drag(&mut editor, Vec3::X * 2.0, Vec3::X * 2.9);

    let nuts = editor.saved_nuts(&project);
    assert_eq!(nuts[0]["limits"], json!([-1, 2.094]));
    assert_eq!(nuts[0]["axis"], json!([0, 0, toward as i32]));
    assert_eq!([&nuts[1]["radius"], &nuts[1]["height"]], [3, 6]);
}

#[test]
fn a_selected_camera_has_a_preview_for_as_long_as_it_is_selected() {
    let project = Project::new(
        json!([{"type": "CameraNut", "name": "Eye", "fov": 33, "position": [1, 2, 3]}]),
    );
    let mut editor = project.edit();
    let preview = |editor: &Editor| {
        let mut cameras = editor.engine.world().all_with::<CameraNut>();
        cameras
            .find(|(_, it)| it.is_active && it.target.is_some())
            .map(|(nut, it)| (nut.position(), it.fov))
    };
    editor.click("Eye");
    assert_eq!(preview(&editor), Some((vec3(1.0, 2.0, 3.0), 33.0)));
    editor.click("Scene");
    assert_eq!(preview(&editor), None);
}
