//! An edit of several nuts changes the one field that was edited, in each.

use crate::harness::*;

fn painted(name: &str, material: Value) -> Value {
    json!({"type": "MeshNut", "name": name, "mesh": "builtin:cube", "material": material})
}

/// Selects every nut, of which the last is shown, and gives one property of each as it is saved.
fn after(project: &Project, key: &str, edit: impl FnOnce(&mut Editor)) -> Value {
    let mut editor = project.edit();
    editor.ctrl(Key::A);
    edit(&mut editor);
    editor.ctrl(Key::S);
    let scene = project.json("main.nut");
    scene["children"].as_array().unwrap().iter().map(|nut| nut[key].clone()).collect()
}

#[test]
fn each_material_keeps_its_other_fields_and_components() {
    let project = Project::new(json!([
        painted("Sea", json!({"diffuse": [0, 0.2, 0.9], "opacity": 0.5, "roughness": 1})),
        painted("Bare", Value::Null),
        painted("Snow", json!({"opacity": 0.75})),
    ]));
    let materials = after(&project, "material", |editor| {
        editor.fill("metalness", "0.5");
        editor.fill("diffuse x", "0.25");
        editor.click("Reset opacity");
    });
    let white = json!({"metalness": 0.5, "diffuse": [0.25, 1.0, 1.0]});
    let sea = json!({"diffuse": [0.25, 0.2, 0.9], "roughness": 1, "metalness": 0.5});
    assert_eq!(materials, json!([sea, white, white]));
}

#[test]
fn a_material_from_a_file_or_a_model_stays_and_the_editor_says_so() {
    let tile = json!({"type": "MeshNut", "name": "Tile", "mesh": "./tile.obj"});
    let project = Project::new(json!([
        painted("Moss", "./moss.mat".into()),
        tile,
        painted("Own", json!({}))
    ]));
    project.write("moss.mat", "{}");
    project.write("tile.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    let materials = after(&project, "material", |editor| {
        editor.fill("metalness", "1");
        let told =
            "Moss is unchanged: its material comes from ./moss.mat. Other nuts left unchanged: 1";
        assert!(editor.says(told));
        editor.click("Settings tab");
        assert!(editor.says(told), "the console has it too");
    });
    assert_eq!(materials, json!(["./moss.mat", null, {"metalness": 1}]));
    assert_eq!(project.read("moss.mat"), "{}");
}

#[test]
fn each_shape_keeps_its_type_and_its_other_sizes() {
    let body = |name, shape| json!({"type": "PhysicsNut", "name": name, "collisionShape": shape});
    let project = Project::new(json!([
        body("Ball", json!({"type": "sphere"})),
        body("Beam", json!({"type": "box", "boxHalfDimensions": [1, 2, 3]})),
        body("Crate", json!({"type": "box"})),
    ]));
    let shapes =
        after(&project, "collisionShape", |editor| editor.fill("boxHalfDimensions y", "4"));
    let sized = |size| json!({"type": "box", "boxHalfDimensions": size});
    assert_eq!(
        shapes,
        json!([{"type": "sphere"}, sized(json!([1, 4, 3])), sized(json!([0.5, 4, 0.5]))])
    );
}

#[test]
fn structs_and_typed_json_keep_what_was_not_edited() {
    let walker = |name, stride, gold| json!({"type": "Walker", "name": name, "gait": {"stride": stride}, "purse": {"gold": gold, "keys": [stride, 0]}});
    let project = Project::new(json!([walker("Ann", 1, 10), walker("Bob", 2, 20)]));
    let gaits = after(&project, "gait", |editor| {
        ["Gait", "limps", "purse"].into_iter().for_each(|name| editor.click(name));
        editor.ctrl(Key::A);
        editor.type_in(r#"{"gold": 20, "keys": [2, 7]}"#);
    });
    assert_eq!(gaits, json!([{"stride": 1, "limps": true}, {"stride": 2, "limps": true}]));
    assert_eq!(
        project.json("main.nut")["children"][0]["purse"],
        json!({"gold": 10, "keys": [1, 7]})
    );
}

#[test]
fn a_picked_nut_is_reached_from_each_by_a_path_of_its_own() {
    let walker = |name| json!({"type": "Walker", "name": name});
    let mut cart = cube("Cart", [0.0; 3]);
    cart["children"] = json!([walker("Bob")]);
    let project = Project::new(json!([cart, walker("Ann")]));
    let friends = after(&project, "friend", |editor| {
        editor.click("friend");
        editor.click("Cart in Scene");
    });
    assert_eq!(friends[1], "../Cart");
    assert_eq!(project.json("main.nut")["children"][0]["children"][0]["friend"], "..");
}

#[test]
fn entering_and_leaving_a_number_changes_no_nut() {
    let project = Project::new(json!([cube("A", [5.0; 3]), cube("B", [0.123_456; 3])]));
    let mut editor = project.edit();
    editor.ctrl(Key::A);
    ["position x", "position y", "Console tab"].into_iter().for_each(|name| editor.click(name));
    assert!(!editor.is_unsaved());
}
