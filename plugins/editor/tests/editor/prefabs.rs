//! The nuts inside prefabs and models, their overrides, and scenes in tabs.

use crate::harness::*;

const LAMP: &str = r#"{"type": "WorldNut", "name": "Lamp", "children": [
    {"type": "LightNut", "name": "Bulb", "intensity": 1},
    {"type": "MeshNut", "name": "Shade", "mesh": "builtin:cube"}
]}"#;

/// Two lamps, with the first one's bulb selected.
fn lamps() -> (Project, Editor) {
    let lamp = |name| json!({"prefab": "./lamp.nut", "name": name});
    let project = Project::new(json!([lamp("A"), lamp("B")]));
    project.write("lamp.nut", LAMP);
    let mut editor = project.edit();
    editor.click_all(["Fold A", "Bulb"]);
    (project, editor)
}

fn intensities(editor: &Editor) -> [Value; 2] {
    ["A/Bulb", "B/Bulb"].map(|bulb| editor.get(bulb, "intensity"))
}

#[test]
fn an_edit_of_a_part_is_an_override_which_is_reverted_or_applied() {
    let (project, mut editor) = lamps();
    assert_eq!(editor.rows(), ["Scene", "A", "Bulb", "Shade", "B"]);
    let shade = editor.nut("A/Shade").unwrap().id();
    editor.fill("intensity", "4");
    assert_eq!(editor.saved_nuts(&project)[0]["overrides"], json!({"Bulb": {"intensity": 4}}));
    assert_eq!(
        (intensities(&editor), editor.nut("A/Shade").unwrap().id()),
        ([4.0, 1.0].map(Value::from), shade)
    );
    editor.click("Revert");
    assert_eq!(intensities(&editor), [1.0, 1.0]);

    editor.ctrl(Key::Z);
    editor.click("Apply");
    assert!(intensities(&editor) == [4.0, 4.0] && project.read("lamp.nut") == LAMP);
    editor.click("Play");
    assert_eq!(intensities(&editor), [4.0, 4.0]);
    editor.click("Stop");
    assert_eq!(editor.saved_nuts(&project)[0], json!({"prefab": "./lamp.nut", "name": "A"}));
    assert_eq!(project.json("lamp.nut")["children"][0]["intensity"], 4);
    editor.ctrl(Key::Z);
    assert_eq!(intensities(&editor), [4.0, 1.0]);
}

#[test]
fn a_deleted_part_keeps_its_row_and_its_namesakes_keep_their_paths() {
    let project = Project::new(json!([{"prefab": "./grove.nut", "name": "Grove"}]));
    let grove = json!({"type": "Nut", "name": "Grove", "children": [cube("Oak", [1.0; 3]), cube("Oak", [2.0; 3])]});
    project.write("grove.nut", grove.to_string());
    let mut editor = project.edit();
    editor.click_all(["Fold Grove", "Oak"]);
    editor.press(&[Key::Up]);
    editor.press(&[Key::Delete]);
    assert!(editor.says("leaves the nut out"));
    editor.press(&[Key::Up]);
    editor.fill("position x", "5");
    let wanted = json!({"Oak": false, "Oak#2": {"position": [5, 2.0, 2.0]}});
    assert_eq!(editor.saved_nuts(&project)[0]["overrides"], wanted);
    editor.click_all(["Oak", "Revert"]);
    assert_eq!(editor.get("Grove/Oak", "position"), json!([1.0, 1.0, 1.0]));
}

#[test]
fn a_models_node_is_overridden_too() {
    let project = Project::new(json!([{"prefab": "./hut.obj", "name": "Hut"}]));
    project.write("hut.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\no Roof\nf 1 2 3\no Wall\nf 3 2 1\n");
    let mut editor = project.edit();
    editor.click_all(["Fold Hut", "Roof", "visible"]);
    assert_eq!(editor.saved_nuts(&project)[0]["overrides"], json!({"Roof": {"visible": false}}));
    project.app().strict().build().unwrap().step().unwrap();
}

#[test]
fn instances_follow_their_file_on_disk_and_as_it_is_typed() {
    let (project, mut editor) = lamps();
    project.write("lamp.nut", LAMP.replace(": 1}", ": 0.5}"));
    editor.wait_until(|editor| intensities(editor) == [0.5, 0.5]);
    editor.choose("lamp.nut", "Edit as text");
    editor.click("Source");
    editor.ctrl(Key::A);
    editor.type_in(&LAMP.replace(": 1}", ": 3}").replace('\n', ""));
    editor.wait_until(|editor| intensities(editor) == [3.0, 3.0]);
}

#[test]
fn an_unsaved_prefab_stays_in_force_when_its_file_is_reloaded() {
    let (_project, mut editor) = lamps();
    editor.fill("intensity", "4");
    editor.click("Apply");
    editor.engine.edit(|world| world.reload_files(&["./lamp.nut".into()]));
    editor.steps(2);
    assert_eq!(intensities(&editor), [4.0, 4.0]);
}

#[test]
fn renaming_a_prefabs_nut_mends_its_overrides_and_discarding_takes_both_back() {
    for (answer, name) in [("Save", "Flame"), ("Discard", "Bulb")] {
        let (project, mut editor) = lamps();
        editor.fill("intensity", "4");
        editor.ctrl(Key::S);
        editor.click_all(["Open the prefab", "Close scene main.nut", "Bulb"]);
        editor.fill("name", "Flame");
        editor.click_all(["Close scene lamp.nut", answer]);
        editor.double_click("main.nut");
        assert!(!editor.is_unsaved() && editor.get(&format!("A/{name}"), "intensity") == 4.0);
        project.app().strict().build().unwrap().step().unwrap();
    }
}

#[test]
fn each_tab_has_its_own_history_selection_and_camera() {
    let (_project, mut editor) = lamps();
    let eye = |editor: &Editor| editor.engine.world().active_camera().unwrap().position();
    editor.fill("intensity", "4");
    let level_eye = eye(&editor);
    editor.click_all(["Open the prefab", "Shade"]);
    editor.fill("position y", "2");
    assert!(editor.rows() == ["Lamp", "Bulb", "Shade"] && eye(&editor) != level_eye);

    editor.click("Show main.nut");
    assert!(editor.says("A/Bulb") && eye(&editor) == level_eye);
    editor.ctrl(Key::Z);
    assert!(intensities(&editor) == [1.0, 1.0] && editor.get("B/Shade", "position")[1] == 2.0);
    editor.click("Show lamp.nut");
    editor.ctrl(Key::Z);
    assert!(!editor.is_unsaved());
}

#[test]
fn a_scene_has_a_preview_light_until_it_has_one_of_its_own() {
    let project = Project::new(json!([cube("A", [0.0; 3])]));
    let mut editor = project.edit();
    let lights = |editor: &Editor| {
        Vec::from_iter(
            editor.engine.world().all_with::<LightNut>().map(|it| it.0.name().to_owned()),
        )
    };
    assert_eq!(lights(&editor), ["Editor's camera"]);
    editor.click_all(["Add", "Point light"]);
    assert_eq!(lights(&editor), ["Point light"]);
}

#[test]
fn a_new_prefab_goes_to_every_selected_instance() {
    let (project, mut editor) = lamps();
    project.write("torch.nut", LAMP);
    editor.click("Refresh");
    editor.ctrl(Key::A);
    editor.click("prefab");
    editor.type_in("torch");
    editor.press(&[Key::Enter]);
    let nuts = editor.saved_nuts(&project);
    assert_eq!([&nuts[0]["prefab"], &nuts[1]["prefab"]], ["./torch.nut"; 2]);
}
