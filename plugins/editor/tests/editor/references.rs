//! Paths between nuts, while the nuts are cut, pasted, deleted and exported.

use crate::harness::*;
use std::collections::BTreeMap;

/// Ann's friend is Bob, whose friend is the cart.
fn friends() -> Project {
    let walker = |name, friend| json!({"type": "Walker", "name": name, "friend": friend});
    let mut cart = cube("Cart", [0.0; 3]);
    cart["children"] = json!([cube("Seat", [0.0; 3])]);
    Project::new(json!([walker("Ann", "../Bob"), walker("Bob", "../Cart"), cart]))
}

#[test]
fn paths_to_and_from_a_cut_nut_follow_it_and_an_undo_takes_them_back() {
    let project = friends();
    let before = project.json("main.nut")["children"].clone();
    let mut editor = project.edit();
    editor.click("Bob");
    editor.ctrl(Key::X);
    assert!(editor.says("not in the scene until it is pasted"));
    ["Fold Cart", "Seat"].into_iter().for_each(|name| editor.click(name));
    editor.ctrl(Key::V);
    let nuts = editor.saved_nuts(&project);
    assert_eq!([&nuts[0]["friend"], &nuts[1]["children"][1]["friend"]], ["../Cart/Bob", ".."]);
    assert!(!editor.says("leads to no nut"));
    project.app().strict().build().unwrap().step().unwrap();

    (0..2).for_each(|_| editor.ctrl(Key::Z));
    assert_eq!(editor.saved_nuts(&project), before);
}

#[test]
fn deleting_a_nut_names_those_that_refer_to_it() {
    let project = friends();
    let mut editor = project.edit();
    editor.click("Bob");
    editor.press(&[Key::Delete]);
    assert!(editor.says(r#"Ann refers to "../Bob", which is not in the scene"#));
}

#[test]
fn an_exported_nut_is_still_the_one_that_paths_lead_to() {
    let ann = json!({"type": "Walker", "name": "Ann", "friend": "../Oak#2"});
    let project = Project::new(json!([ann, cube("Oak", [0.0; 3]), cube("Oak", [1.0; 3])]));
    let mut editor = project.edit();
    editor.click_at(editor.at("Oak"), Key::MouseRight);
    editor.click("Export as prefab…");
    editor.press(&[Key::Enter]);
    let nuts = editor.saved_nuts(&project);
    assert_eq!(
        [&nuts[0]["friend"], &nuts[2]["name"], &nuts[2]["prefab"]],
        ["../Oak#2", "Oak", "./oak.nut"]
    );
    assert!(!editor.says("not in the scene"));
}

#[test]
fn a_scripts_path_to_a_child_follows_it_though_the_script_was_never_inspected() {
    let mut tank = cube("Tank", [0.0; 3]);
    (tank["script"], tank["gun"]) = ("./tank.lua".into(), "Gun".into());
    tank["children"] = json!([cube("Gun", [0.0; 3])]);
    let project = Project::new(json!([tank]));
    project.write("tank.lua", "return { gun = NO_NUT }");
    let mut editor = Editor::new(project.app().plugin(scurry_lua::LuaPlugin::default()));
    ["Fold Tank", "Gun"].into_iter().for_each(|name| editor.click(name));
    editor.fill("name", "Cannon");
    assert_eq!(editor.saved_nuts(&project)[0]["gun"], "Cannon");
}

#[test]
fn moving_a_scripts_target_logs_no_error() {
    let pointer =
        json!({"type": "Nut", "name": "Pointer", "script": "./pointer.lua", "target": "../Red"});
    let project = Project::new(json!([cube("Red", [0.0; 3]), cube("Blue", [2.0; 3]), pointer]));
    project.write("pointer.lua", "return { target = NO_NUT }");
    let mut editor = Editor::new(project.app().plugin(scurry_lua::LuaPlugin::default()));
    editor.drag(editor.at("Red"), editor.at("Blue"));
    assert_eq!(editor.get("Pointer", "target"), json!(editor.nut("Blue/Red").unwrap().id()));
    editor.ctrl(Key::Z);
    assert!(!editor.says("leads to no nut"));
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Rack {
    guns: Vec<NutId>,
    hands: BTreeMap<String, NutId>,
    ammo: BTreeMap<NutId, u32>,
    labels: Vec<String>,
}

impl Nut for Rack {
    type Base = WorldNut;
}

#[test]
fn paths_to_a_child_follow_it_in_lists_and_maps_and_other_texts_do_not() {
    let rack = |gun: &str| {
        json!([{
            "type": "Rack", "name": "Rack", "children": [cube(gun, [0.0; 3])],
            "guns": [gun], "hands": {"left": gun}, "ammo": {gun: 6}, "labels": ["Gun"],
            "script": "./rack.lua", "spare": [{"$nut": gun}],
        }])
    };
    let project = Project::new(rack("Gun"));
    project.write("rack.lua", "return { spare = {} }");
    let app = project.app().register::<Rack>("Rack").plugin(scurry_lua::LuaPlugin::default());
    let mut editor = Editor::new(app);
    editor.click_all(["Fold Rack", "Gun"]);
    editor.fill("name", "Cannon");
    assert_eq!(editor.saved_nuts(&project), rack("Cannon"));
}
