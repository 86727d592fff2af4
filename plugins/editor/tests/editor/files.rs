//! Scenes and prefabs, and that no work is lost.

use crate::harness::*;

/// The editor, with the scene's one nut renamed.
fn edited(project: &Project) -> Editor {
    let mut editor = project.edit();
    editor.click("A");
    editor.fill("name", "Mine");
    editor
}

fn one_cube() -> Project {
    Project::new(json!([cube("A", [1.0, 2.0, 3.0])]))
}

#[test]
fn a_scene_that_the_engine_has_written_opens_and_keeps_its_version() {
    let project = one_cube();
    let engine = project.app().build().unwrap();
    let text = engine.world().dump(engine.world().find("/Scene").unwrap().id()).unwrap();
    project.write("main.nut", text);
    let version = project.json("main.nut")["version"].clone();
    assert_eq!(edited(&project).saved_nuts(&project)[0]["name"], "Mine");
    assert_eq!((&project.json("main.nut")["version"], version.as_u64()), (&version, Some(2)));
}

#[test]
fn closing_with_unsaved_work_asks() {
    for (answer, quits, is_saved) in
        [("Cancel", false, false), ("Discard", true, false), ("Save", true, true)]
    {
        let project = one_cube();
        let mut editor = edited(&project);
        editor.frame([InputEvent::CloseRequested]);
        editor.steps(3);
        assert!(!editor.engine.is_quitting());
        editor.click(answer);
        assert_eq!(
            (editor.engine.is_quitting(), project.read("main.nut").contains("Mine")),
            (quits, is_saved)
        );
        drop(editor);
        assert_eq!(project.edit().says("Recover unsaved work?"), !quits, "{answer}");
    }
}

#[test]
fn closing_in_play_with_nothing_unsaved_ends_the_run() {
    let project = one_cube();
    let mut editor = project.edit();
    editor.click("Play");
    editor.frame([InputEvent::CloseRequested]);
    editor.steps(1);
    assert!(editor.engine.is_quitting());
}

#[test]
fn work_is_recovered_from_the_copy_that_is_kept_while_editing() {
    let (project, elsewhere) = (one_cube(), one_cube());
    let mut editor = edited(&project);
    let copy = ".scurry/unsaved-1.json";
    editor.wait_until(|_| project.path(copy).exists() && project.read(copy).contains("Mine"));
    // As a crash leaves it: written before any orderly end, and locked by nobody.
    std::fs::create_dir(elsewhere.path(".scurry")).unwrap();
    elsewhere.write(copy, project.read(copy));

    let mut editor = elsewhere.edit();
    editor.click("Recover");
    assert!(editor.nut("Mine").is_some() && editor.is_unsaved());
    editor.ctrl(Key::S);
    assert!(elsewhere.read("main.nut").contains("Mine") && !elsewhere.path(copy).exists());
}

#[test]
fn a_scene_that_has_changed_on_disk_is_not_overwritten_unasked() {
    for (answer, on_disk, shown) in [
        ("Cancel", "Theirs", "Mine"),
        ("Load theirs", "Theirs", "Theirs"),
        ("Overwrite", "Mine", "Mine"),
    ] {
        let project = one_cube();
        let mut editor = edited(&project);
        project.write("main.nut", project.read("main.nut").replace("\"A\"", "\"Theirs\""));
        editor.ctrl(Key::S);
        editor.press(&[Key::Enter]);
        editor.click(answer);
        assert!(
            project.read("main.nut").contains(on_disk) && editor.nut(shown).is_some(),
            "{answer}"
        );
    }
}

#[test]
fn a_scene_is_made_saved_opened_and_deleted() {
    let project = one_cube();
    let mut editor = edited(&project);
    editor.ctrl(Key::W);
    editor.click("Discard");
    assert_eq!(editor.rows(), ["Scene", "Sun", "Camera"]);
    editor.ctrl(Key::S);
    editor.type_in("../out");
    assert!(editor.says("lies outside") && editor.find("Save").is_none());
    editor.fill("Path", "levels/two");
    let mut game = project.app().option("On Load Nut", "levels/two.nut").strict().build().unwrap();
    game.step().unwrap();
    assert_eq!(project.json("levels/two.nut")["version"], scurry::files::SCENE_VERSION);

    editor.double_click("main.nut");
    assert_eq!(editor.rows(), ["Scene", "A"]);
    editor.ctrl(Key::O);
    ["./levels/two.nut", "File", "Delete scene…", "Delete"]
        .into_iter()
        .for_each(|name| editor.click(name));
    assert!(
        !project.path("levels/two.nut").exists()
            && project.read(".scurry/trash/1-two.nut").contains("Sun")
    );
}

#[test]
fn an_exported_subtree_becomes_a_prefab_in_its_place() {
    let mut tower = cube("Tower", [1.0, 2.0, 3.0]);
    tower["children"] = json!([cube("Roof", [0.0, 1.0, 0.0])]);
    let project = Project::new(json!([tower]));
    let mut editor = project.edit();
    editor.click_at(editor.at("Tower"), Key::MouseRight);
    editor.click("Export as prefab…");
    editor.press(&[Key::Enter]);
    assert_eq!(editor.nut("Tower/Roof").unwrap().global_position(), vec3(1.0, 3.0, 3.0));
    editor.ctrl(Key::S);
    assert_eq!(
        project.json("main.nut")["children"],
        json!([{"prefab": "./tower.nut", "name": "Tower", "position": [1.0, 2.0, 3.0]}])
    );
    assert_eq!(project.json("tower.nut")["children"], tower["children"]);
}

#[test]
fn a_prefab_has_the_version_of_the_scene_that_it_was_exported_from() {
    let project = one_cube();
    project.write("main.nut", project.read("main.nut").replacen('{', "{\"version\": 1, ", 1));
    let mut editor = project.edit();
    editor.choose("A", "Export as prefab…");
    editor.press(&[Key::Enter]);
    assert_eq!(project.json("a.nut")["version"], 1);
}

#[test]
fn a_project_whose_scene_is_broken_opens_and_keeps_that_file() {
    let project = one_cube();
    project.write("main.nut", "{\n\"type\": \"Nut\",\n oops");
    let before = project.contents();
    let mut editor = project.edit();
    assert!(editor.says("main.nut:3"));
    editor.ctrl(Key::S);
    editor.fill("Path", "main");
    assert!(editor.says("That file exists"));
    drop(editor);
    assert_eq!(project.contents(), before);
}
