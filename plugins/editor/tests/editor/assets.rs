//! The file panel: folders, users, and moves that mend every reference.

use crate::harness::*;

/// A model with a material library, which the scene and an unopened prefab both use.
fn fleet() -> Project {
    let project = Project::new(json!([{"prefab": "./art/ship.obj", "name": "Ship"}]));
    project
        .write("art/ship.obj", "mtllib ship.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 1\nusemtl Red\nf 1 2 3\n");
    project.write("art/ship.mtl", "newmtl Red\nKd 1 0 0\n");
    project.write(
        "docks/wreck.nut",
        r#"{"type": "MeshNut", "name": "Wreck", "mesh": "art/ship.obj"}"#,
    );
    project
}

#[track_caller]
fn assert_sound(project: &Project) {
    for scene in ["main.nut", "docks/wreck.nut"] {
        let app = project.app().option("On Load Nut", scene).on_error(|_| scurry::Response::Stop);
        app.build().unwrap().step().unwrap();
    }
}

#[test]
fn renaming_a_model_in_use_mends_every_file_in_one_step() {
    let project = fleet();
    let texts = || ["main.nut", "docks/wreck.nut"].map(|file| project.read(file));
    let (before, mut editor) = (texts(), project.edit());
    editor.choose("art/ship.obj", "Rename or move…");
    editor.type_in("boat");
    editor.press(&[Key::Enter]);
    assert_eq!(texts(), before.clone().map(|text| text.replace("ship.obj", "boat.obj")));
    editor.steps(40);
    assert!(
        !editor.is_unsaved()
            && editor.find("art/boat.obj").is_some()
            && editor.says("Files mended: 2")
    );
    assert!(editor.nut("Ship").unwrap().children().next().is_some() && !editor.says("cannot"));
    assert_sound(&project);

    editor.ctrl(Key::Z);
    assert!(texts() == before && project.path("art/ship.obj").exists() && !editor.is_unsaved());
}

#[test]
fn a_placed_model_with_no_name_keeps_its_name_when_its_file_is_renamed() {
    let project = fleet();
    let ann = json!({"type": "Walker", "name": "Ann", "friend": "../ship"});
    let scene =
        json!({"type": "Nut", "name": "Scene", "children": [{"prefab": "art/ship.obj"}, ann]});
    project.write("main.nut", scene.to_string());
    let mut editor = project.edit();
    editor.choose("art/ship.obj", "Rename or move…");
    editor.type_in("boat");
    editor.press(&[Key::Enter]);
    assert!(project.read("main.nut").contains("boat.obj") && !editor.is_unsaved());
    assert_eq!(editor.get("Ann", "friend"), json!(editor.nut("ship").unwrap().id()));
    assert_sound(&project);

    editor.ctrl(Key::Z);
    assert_eq!((project.json("main.nut"), editor.is_unsaved()), (scene, false));
}

#[test]
fn a_move_that_a_kill_has_interrupted_is_taken_back_as_the_editor_opens() {
    let project = Project::new(json!([cube("A", [0.0; 3])]));
    let journal = json!({
        "version": 1,
        "pairs": [["./main.nut", "./levels/one.nut"]],
        "rewrites": [{"path": "./options.json", "after": 0}],
    });
    project.write(".scurry/move/journal.json", journal.to_string());
    project.write(".scurry/move/0", OPTIONS);
    project.write("levels/one.nut", project.read("main.nut"));
    project.write("options.json", OPTIONS.replace("main.nut", "levels/one.nut"));
    let editor = project.edit();
    assert!(editor.says("taken back") && editor.rows() == ["Scene", "A"]);
    assert_eq!(project.read("options.json"), OPTIONS);
    assert!(!project.path("levels").exists() && !project.path(".scurry/move").exists());
}

#[test]
fn a_file_and_a_folder_are_dragged_into_folders() {
    let project = fleet();
    let mut editor = project.edit();
    editor.drag(editor.at("art/ship.obj"), editor.at("docks"));
    assert!(project.read("docks/ship.obj").starts_with("mtllib ../art/ship.mtl\n"));
    editor.drag(editor.at("art"), editor.at("docks"));
    assert!(project.read("docks/ship.obj").starts_with("mtllib art/ship.mtl\n"));
    assert_sound(&project);
    editor.click("docks");
    assert!(editor.find("docks/art").is_none() && editor.find("main.nut").is_some());
}

#[test]
fn who_uses_a_file_counts_unsaved_edits() {
    let project = fleet();
    let mut editor = project.edit();
    let users = |editor: &mut Editor| {
        editor.choose("art/ship.obj", "Who uses this");
        let shown =
            ["main.nut", "docks/wreck.nut", "options.json"].map(|it| editor.find(it).is_some());
        editor.click("Show all files");
        shown
    };
    assert_eq!(users(&mut editor), [true, true, false]);
    editor.click("Ship");
    editor.press(&[Key::Delete]);
    assert_eq!(users(&mut editor), [false, true, false]);
}
