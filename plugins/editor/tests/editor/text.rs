//! Files that are edited both as text and in the other panels.

use crate::harness::*;

const MOSS: &str = r#"{"diffuse": [0, 1, 0]}"#;

/// A cube with the material moss.mat, which is open as text and in the inspector.
fn moss() -> (Project, Editor) {
    let mut rock = cube("Rock", [0.0; 3]);
    rock["material"] = "./moss.mat".into();
    let project = Project::new(json!([rock]));
    project.write("moss.mat", MOSS);
    let mut editor = project.edit();
    editor.double_click("moss.mat");
    (project, editor)
}

fn open_as_text(editor: &mut Editor, file: &str) {
    editor.click_at(editor.at(file), Key::MouseRight);
    editor.click("Edit as text");
}

/// Types after the text's first brace.
fn insert(editor: &mut Editor, text: &str) {
    editor.click("Source");
    editor.ctrl(Key::Home);
    editor.press(&[Key::Right]);
    editor.type_in(text);
}

fn metalness(editor: &Editor) -> f32 {
    let mesh = editor.nut("Rock").unwrap().get::<MeshNut>().unwrap();
    mesh.material.as_ref().unwrap().get().metalness
}

#[test]
fn typing_and_the_inspector_edit_one_material_in_one_history() {
    let (project, mut editor) = moss();
    insert(&mut editor, r#""metalness": 1, "#);
    editor.fill("diffuse x", "0.5");
    assert_eq!(metalness(&editor), 1.0);
    insert(&mut editor, r#""opacity": 0.5,"#);
    editor.ctrl(Key::S);
    assert_eq!(
        project.json("moss.mat"),
        json!({"opacity": 0.5, "metalness": 1, "diffuse": [0.5, 1, 0]})
    );
    assert!(!editor.is_unsaved());

    editor.click("Rock");
    (0..2).for_each(|_| editor.ctrl(Key::Z));
    assert_eq!(editor.value("Source"), r#"{"metalness": 1, "diffuse": [0, 1, 0]}"#);
    editor.ctrl(Key::Z);
    assert_eq!((editor.value("Source").as_str(), metalness(&editor)), (MOSS, 0.0));
}

#[test]
fn a_shape_and_the_options_keep_both_kinds_of_edit() {
    let project = Project::new(json!([]));
    project.write("ball.shape", r#"{"type": "sphere"}"#);
    let mut editor = project.edit();
    editor.double_click("ball.shape");
    editor.fill("sphereRadius", "2");
    insert(&mut editor, r#""position": [0, 1, 0],"#);
    editor.double_click("options.json");
    insert(&mut editor, r#""Fixed FPS": 30,"#);
    editor.click("Settings tab");
    editor.fill("Gravity y", "-3");
    editor.ctrl(Key::S);
    assert_eq!(
        project.json("ball.shape"),
        json!({"position": [0, 1, 0], "type": "sphere", "sphereRadius": 2})
    );
    let game = project.app().strict().build().unwrap();
    let option = |name| game.world().option(name).unwrap();
    assert_eq!(
        [option("Fixed FPS").as_f64(), option("Gravity")[1].as_f64()],
        [Some(30.0), Some(-3.0)]
    );
}

#[test]
fn a_typed_scene_is_shown_played_and_saved_with_its_other_edits() {
    let project = Project::new(json!([cube("Rock", [0.0; 3])]));
    let mut editor = project.edit();
    editor.click("Rock");
    open_as_text(&mut editor, "main.nut");
    editor.click("Source");
    editor.ctrl(Key::End);
    (0..2).for_each(|_| editor.press(&[Key::Left]));
    editor.type_in(r#", {"type": "Walker", "name": "Ann"}"#);
    editor.wait_until(|editor| editor.nut("Ann").is_some());
    editor.fill("position x", "4");
    editor.click("Play");
    assert!(editor.get("Ann", "isReady") == true && editor.get("Rock", "position")[0] == 4.0);
    editor.ctrl(Key::S);
    let saved = &project.json("main.nut")["children"];
    assert_eq!((&saved[0]["position"][0], &saved[1]["name"]), (&json!(4), &json!("Ann")));
}

#[test]
fn text_that_does_not_parse_is_never_written_over_and_is_saved_as_typed() {
    let (project, mut editor) = moss();
    insert(&mut editor, r#""metalness": "#);
    let typed = editor.value("Source");
    editor.fill("diffuse x", "0.5");
    assert!(editor.says("mend or undo the text first: ./moss.mat:1"));
    assert_eq!(editor.value("Source"), typed);

    editor.click("Close moss.mat");
    editor.frame([InputEvent::CloseRequested]);
    editor.steps(3);
    editor.click("Save");
    assert_eq!(project.read("moss.mat"), r#"{"metalness": "diffuse": [0, 1, 0]}"#);
}

#[test]
fn a_scene_whose_text_does_not_parse_is_neither_played_nor_edited() {
    let project = Project::new(json!([cube("Rock", [0.0; 3])]));
    let mut editor = project.edit();
    open_as_text(&mut editor, "main.nut");
    insert(&mut editor, "oops");
    editor.click("Rock");
    editor.fill("position x", "4");
    editor.press(&[Key::Delete]);
    editor.click("Play");
    assert!(editor.engine.world().is_host() && editor.says("main.nut:1"));
    assert_eq!(editor.nut("Rock").unwrap().position(), Vec3::ZERO);
    editor.ctrl(Key::Z);
    assert!(!editor.is_unsaved());
}

#[test]
fn both_kinds_of_edit_and_unfinished_text_are_recovered() {
    let (project, mut editor) = moss();
    editor.fill("diffuse x", "0.5");
    insert(&mut editor, r#""metal"#);
    drop(editor);

    let mut editor = project.edit();
    ["Recover", "Text tab", "Source"].into_iter().for_each(|name| editor.click(name));
    editor.ctrl(Key::Home);
    editor.press(&[Key::End]);
    editor.type_in(r#"ness": 1,"#);
    editor.ctrl(Key::S);
    assert_eq!(project.json("moss.mat"), json!({"metalness": 1, "diffuse": [0.5, 1, 0]}));
    assert_eq!(metalness(&editor), 1.0);
}

#[test]
fn a_change_on_disk_reaches_the_tab_and_is_asked_about_once_there_is_typing() {
    let (project, mut editor) = moss();
    project.write("moss.mat", r#"{"metalness": 0.5}"#);
    editor.wait_until(|editor| editor.value("Source") == r#"{"metalness": 0.5}"#);
    insert(&mut editor, r#""opacity": 1, "#);
    project.write("moss.mat", "{}");
    editor.ctrl(Key::S);
    editor.click("Load theirs");
    assert_eq!(editor.value("Source"), "{}");
    editor.ctrl(Key::Z);
    assert_eq!(editor.value("Source"), r#"{"opacity": 1, "metalness": 0.5}"#);
}
