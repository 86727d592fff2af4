//! Properties of every kind, from types that the editor has never heard of.

use crate::harness::*;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Health {
    points: u32,
}

impl Component for Health {}

#[test]
fn a_games_own_type_and_component_are_edited_by_their_descriptions() {
    let project = Project::new(json!([{"type": "Walker", "name": "Ann"}, cube("Box", [0.0; 3])]));
    let mut editor = Editor::new(project.app().component::<Health>("Health"));
    editor.click("Ann");
    editor.fill("speed", "25");
    editor.fill("eulerAngles y", "20");
    editor.drag(editor.at("Box"), editor.at("friend"));
    ["Gait", "limps", "Add component", "Health"].into_iter().for_each(|name| editor.click(name));
    editor.fill("points", "7");
    let wanted = json!({
        "type": "Walker", "name": "Ann", "speed": 10, "eulerAngles": [0.0, 0.3490659, 0.0], "friend": "../Box",
        "gait": {"stride": 0.0, "limps": true}, "components": {"Health": {"points": 7}},
    });
    assert_eq!(editor.saved_nuts(&project)[0].to_string(), wanted.to_string());
    assert_eq!(editor.get("Ann", "Health.points"), 7);

    ["Reset speed", "Remove Health", "Box"].into_iter().for_each(|name| editor.click(name));
    editor.fill("name", "Crate");
    let ann = &editor.saved_nuts(&project)[0];
    assert_eq!(
        (&ann["friend"], ann.get("speed"), ann.get("components")),
        (&json!("../Crate"), None, None)
    );
}

#[test]
fn looking_changes_nothing_and_what_is_unknown_survives_a_save() {
    let strange = json!({"type": "Dragon", "name": "Old", "Position": [1, 2, 3], "hoard": {"gold": [1, 2.5]}, "components": {"Fire": {"heat": 9}}});
    let odd = json!({"type": "LightNut", "name": "Odd", "intensity": "-3", "light_type": "Spot", "flicker": true});
    let broken = json!({"type": "PhysicsNut", "name": "Broken", "collisionShape": "gone.shape", "children": [cube("Skin", [0.0; 3])]});
    let project = Project::new(json!([strange, odd, broken]));
    let before = project.contents();
    let mut editor = project.edit();
    ["Old", "Odd", "Broken"].into_iter().for_each(|name| editor.click(name));
    assert!(editor.says("gone.shape") && editor.nut("Broken/Skin").is_some());
    editor.click("Settings tab");
    editor.ctrl(Key::S);
    drop(editor);
    assert_eq!(project.contents(), before);

    let mut editor = project.edit();
    editor.click("Old");
    editor.fill("heat", "4");
    let mut changed = strange.clone();
    changed["components"]["Fire"]["heat"] = 4.into();
    assert_eq!(editor.saved_nuts(&project), json!([changed, odd, broken]));
}

#[test]
fn a_drag_is_one_step_and_goes_to_every_selected_nut() {
    let project = Project::new(json!([cube("A", [1.0, 0.0, 0.0]), cube("B", [2.0, 0.0, 0.0])]));
    let mut editor = project.edit();
    editor.ctrl(Key::A);
    editor.drag(editor.at("position y"), editor.at("position y") + Vec2::X * 60.0);
    let [a, b] = ["A", "B"].map(|name| editor.nut(name).unwrap().position());
    assert!(a.y > 0.5 && b - a == Vec3::X, "{a} {b}");
    editor.ctrl(Key::Z);
    assert!(!editor.is_unsaved() && editor.nut("A").unwrap().position() == Vec3::X);
}

#[test]
fn a_material_is_picked_and_edited_in_place_and_reaches_its_file_with_the_save() {
    let project = Project::new(json!([cube("A", [0.0; 3])]));
    project.write("red.mat", r#"{"diffuse": [1, 0, 0]}"#);
    let mut editor = project.edit();
    let diffuse = |editor: &Editor| {
        editor.nut("A").unwrap().get::<MeshNut>().unwrap().material.as_ref().unwrap().get().diffuse
    };
    ["A", "material"].into_iter().for_each(|name| editor.click(name));
    editor.type_in("red");
    editor.press(&[Key::Enter]);
    editor.click("Edit the material file");
    editor.fill("diffuse y", "0.5");
    assert_eq!(
        (diffuse(&editor), project.json("red.mat")),
        (vec3(1.0, 0.5, 0.0), json!({"diffuse": [1, 0, 0]}))
    );
    editor.ctrl(Key::Z);
    assert_eq!(diffuse(&editor), Vec3::X);
    editor.ctrl(Key::Y);
    assert_eq!(editor.saved_nuts(&project)[0]["material"], "./red.mat");
    assert_eq!(project.json("red.mat"), json!({"diffuse": [1, 0.5, 0]}));
}

#[test]
fn a_body_starts_with_the_shape_of_its_mesh_which_is_edited_in_place() {
    let project = Project::new(json!([cube("A", [0.0; 3])]));
    let mut editor = project.edit();
    ["A", "Add component", "PhysicsNut"].into_iter().for_each(|name| editor.click(name));
    editor.fill("boxHalfDimensions x", "2");
    assert_eq!(
        editor.get("A", "PhysicsNut.collisionShape"),
        json!({"type": "box", "boxHalfDimensions": [2.0, 0.5, 0.5]})
    );
    let shape_type =
        editor.find("boxHalfDimensions y").unwrap().center() - scurry_gui::egui::vec2(0.0, 21.0);
    editor.click_at(vec2(shape_type.x, shape_type.y), Key::MouseLeft);
    editor.click("convexHull");
    assert_eq!(
        editor.get("A", "PhysicsNut.collisionShape"),
        json!({"type": "convexHull", "mesh": "builtin:cube"})
    );
}

#[test]
fn a_prefab_shows_its_own_values_and_components_and_gets_them_back_on_a_reset() {
    let project = Project::new(json!([{"prefab": "ann.nut", "name": "Ann"}]));
    project.write(
        "ann.nut",
        r#"{"type": "Walker", "name": "A", "speed": 4, "components": {"Health": {"points": 3}}}"#,
    );
    let mut editor = Editor::new(project.app().component::<Health>("Health"));
    editor.click("Ann");
    editor.fill("speed", "1");
    ["Reset speed", "Remove Health"].into_iter().for_each(|name| editor.click(name));
    assert_eq!(
        [editor.get("Ann", "speed"), editor.get("Ann", "Health.points")],
        [json!(4.0), Value::Null]
    );
    assert_eq!(
        editor.saved_nuts(&project),
        json!([{"prefab": "ann.nut", "name": "Ann", "components": {"Health": null}}])
    );
}

#[test]
fn one_spelling_of_a_rotation_replaces_the_other() {
    let project =
        Project::new(json!([{"type": "WorldNut", "name": "Eye", "eulerAngles": [0, 3, 0]}]));
    let mut editor = project.edit();
    editor.click("Eye");
    editor.fill("yawPitchRoll y", "30");
    let eye = &editor.saved_nuts(&project)[0];
    let pitch = (30_f64.to_radians() * 1e7).round() / 1e7;
    assert_eq!((&eye["yawPitchRoll"], eye.get("eulerAngles")), (&json!([3.0, pitch, 0.0]), None));
    assert!((editor.nut("Eye").unwrap().forward().y - 0.5).abs() < 1e-5);

    editor.ctrl(Key::Z);
    let eye = &editor.saved_nuts(&project)[0];
    assert_eq!((&eye["eulerAngles"], eye.get("yawPitchRoll")), (&json!([0, 3, 0]), None));
}

#[test]
fn a_clip_is_picked_from_a_list_and_plays_at_once() {
    let project = Project::new(json!([{"prefab": "puppet.gltf", "name": "Puppet"}]));
    project.write("puppet.gltf", include_str!("../../../../assets/src/tests/data/puppet.gltf"));
    let mut editor = project.edit();
    ["Puppet", "animation", "Slide"].into_iter().for_each(|name| editor.click(name));
    let hand = |editor: &Editor| editor.nut("Puppet").unwrap().animated().unwrap().bone("Hand");
    let before = hand(&editor);
    editor.steps(10);
    assert_ne!(hand(&editor), before);
    let wanted = json!([{"prefab": "puppet.gltf", "name": "Puppet", "animation": "Slide"}]);
    assert_eq!(editor.saved_nuts(&project), wanted);
}
