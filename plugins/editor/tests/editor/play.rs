//! Playing what is being edited.

use crate::harness::*;

fn walker() -> Project {
    Project::new(json!([{"type": "Walker", "name": "Ann", "speed": 1, "keepRunning": true}]))
}

#[test]
fn the_game_plays_the_unsaved_scene_and_stopping_gives_that_back() {
    let project = walker();
    let mut editor = project.edit();
    editor.click("Ann");
    editor.fill("speed", "6");
    let dump = |editor: &Editor| editor.engine.world().dump(editor.nut(".").unwrap().id()).unwrap();
    let before = dump(&editor);
    assert_eq!(editor.get("Ann", "isReady"), false);

    editor.click("Play");
    editor.steps(60);
    assert!(editor.get("Ann", "isReady") == true && editor.nut("Ann").unwrap().position().x > 6.0);
    editor.press(&[Key::Delete]);
    editor.click("Stop");
    assert_eq!(dump(&editor), before);
    editor.ctrl(Key::Z);
    assert!(!editor.is_unsaved() && editor.get("Ann", "speed") == 1.0);
}

#[test]
fn it_pauses_steps_and_restarts_and_the_games_quit_only_stops_it() {
    let project = walker();
    let mut editor = project.edit();
    let steps = |editor: &Editor| editor.get("Ann", "steps").as_u64().unwrap();
    editor.press(&[Key::F5]);
    editor.steps(30);
    editor.press(&[Key::F6]);
    let paused = steps(&editor);
    (0..2).for_each(|_| editor.click("Step"));
    assert_eq!(steps(&editor), paused + 2);
    editor.press(&[Key::LeftShift, Key::F5]);
    assert_eq!(steps(&editor), 3);
    editor.press(&[Key::Escape]);
    assert!(editor.engine.world().is_host() && !editor.engine.is_quitting());
}

#[test]
fn stopping_undoes_the_games_rendering_options() {
    let project = walker();
    let mut editor = project.edit();
    editor.click("Play");
    editor.engine.edit(|world| world.set_option("Render Scale", 0.25.into())).unwrap();
    editor.click("Stop");
    assert_eq!(editor.engine.world().option("Render Scale").unwrap(), Value::Null);
}

#[test]
fn the_game_gets_the_clicks_in_the_viewport_and_no_others() {
    let project = walker();
    let count = |cx: &mut Context| {
        if cx.input().pressed(Key::MouseLeft) {
            cx.spawn(PlainNut);
        }
    };
    let mut editor = Editor::new(project.app().task(Task::new("count", Stage::Update, count)));
    let view = editor.at("Scene view");
    editor.click("Play");
    editor.click_at(view, Key::MouseLeft);
    editor.click("Ann");
    assert_eq!(editor.engine.world().nut_count(), 3);
}

#[test]
fn a_scene_that_cannot_be_played_says_why_and_stays_open() {
    let project = Project::new(json!([{"prefab": "gone.nut", "name": "Gone"}]));
    let mut editor = project.edit();
    ["Clear", "Play"].into_iter().for_each(|name| editor.click(name));
    assert!(editor.engine.world().is_host() && editor.says("gone.nut"));
}

#[test]
fn without_the_flag_the_game_is_as_it_would_be_without_the_editor() {
    let project = walker();
    let hashes = [
        project.app().plugin(scurry_gui::GuiPlugin),
        project.app().plugin(scurry_editor::EditorPlugin),
    ]
    .map(|app| {
        let mut engine = app.build().unwrap();
        (0..10).for_each(|_| engine.step().unwrap());
        assert_eq!(engine.world().state(), "play");
        engine.world().hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn the_games_rays_and_pixels_are_those_of_the_viewport() {
    let project =
        Project::new(json!([{"type": "CameraNut", "name": "Eye", "fov": 90, "isActive": true}]));
    let mut editor = project.edit();
    let view = editor.find("Scene view").unwrap();
    editor.click("Play");
    let foot = editor.engine.world().pixel_of(vec3(0.0, -1.0, 1.0)).unwrap();
    assert!(foot.abs_diff_eq(vec2(view.center().x, view.bottom()), 1.0), "{foot} {view}");
}

#[test]
fn the_game_saves_loads_and_rewinds_in_play_and_the_scene_stays_as_it_was() {
    let project = walker();
    let keys = |cx: &mut Context| match cx.input().events() {
        [InputEvent::Press(Key::Digit1), ..] => cx.save_game("slot"),
        [InputEvent::Press(Key::Digit2), ..] => cx.load_game("slot"),
        [InputEvent::Press(Key::Digit3), ..] => cx.checkpoint("mark"),
        [InputEvent::Press(Key::Digit4), ..] => cx.restore("mark"),
        _ => {}
    };
    let app = project.app().task(Task::new("keys", Stage::Update, keys));
    let mut editor = Editor::new(app.on_error(|_| scurry::Response::Stop));
    editor.click("Ann");
    editor.fill("speed", "6");
    let dump = |editor: &Editor| editor.engine.world().dump(editor.nut(".").unwrap().id()).unwrap();
    let scene = dump(&editor);

    editor.click("Play");
    for (keep, go_back) in [(Key::Digit1, Key::Digit2), (Key::Digit3, Key::Digit4)] {
        editor.press(&[keep]);
        let kept = dump(&editor);
        editor.steps(20);
        assert_ne!(dump(&editor), kept);
        editor.press(&[go_back]);
        assert_eq!((dump(&editor), editor.rows()), (kept, vec!["Scene".into(), "Ann".into()]));
    }
    editor.click("Stop");
    assert!(editor.is_unsaved() && dump(&editor) == scene);
}

#[test]
fn a_load_in_play_keeps_an_unsaved_material() {
    let mut rock = cube("Rock", [0.0; 3]);
    rock["material"] = "./moss.mat".into();
    let project = Project::new(json!([rock]));
    project.write("moss.mat", r#"{"diffuse": [0, 1, 0]}"#);
    let keys = |cx: &mut Context| match cx.input().events() {
        [InputEvent::Press(Key::Digit1), ..] => cx.save_game("slot"),
        [InputEvent::Press(Key::Digit2), ..] => cx.load_game("slot"),
        _ => {}
    };
    let mut editor = Editor::new(project.app().task(Task::new("keys", Stage::Update, keys)));
    editor.click("Play");
    editor.press(&[Key::Digit1]);
    editor.click("Stop");
    editor.double_click("moss.mat");
    editor.fill("diffuse x", "0.5");

    editor.click("Play");
    editor.press(&[Key::Digit2]);
    editor.steps(3);
    let mesh = editor.nut("Rock").unwrap().get::<MeshNut>().unwrap();
    assert_eq!(mesh.material.as_ref().unwrap().get().diffuse, vec3(0.5, 1.0, 0.0));
}
