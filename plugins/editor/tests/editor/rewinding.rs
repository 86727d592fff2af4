//! The running game: its own nuts, its values, its timeline and the camera in a pause.

use crate::harness::*;

const COUNTER: &str = "local Counter = { count = 0 }
function Counter:ready(cx) cx:spawn({ type = 'Walker', name = 'Spawned' }) end
function Counter:fixed_update(cx) self.count += 1 end
return Counter
";

fn playing() -> (Project, Editor) {
    let eye = json!({"type": "CameraNut", "name": "Eye", "position": [0, 0, -5], "isActive": true});
    let counter = json!({"type": "Nut", "name": "Counter", "script": "./counter.lua"});
    let project = Project::new(json!([counter, cube("Crate", [0.0; 3]), eye]));
    project.write("counter.lua", COUNTER);
    let mut editor = Editor::new(project.app().plugin(scurry_lua::LuaPlugin::default()));
    editor.press(&[Key::F5]);
    editor.steps(60);
    (project, editor)
}

fn count(editor: &Editor) -> f64 {
    editor.get("Counter", "count").as_f64().unwrap()
}

#[test]
fn a_spawned_nut_has_a_row_and_its_values_change_the_game_alone() {
    let (_project, mut editor) = playing();
    editor.fill("Search nuts", "spawned");
    editor.click("Spawned");
    editor.fill("speed", "6");
    editor.steps(60);
    assert!(editor.engine.world().all::<Walker>().next().unwrap().position().x > 5.0);
    editor.click("Stop");
    assert!(!editor.is_unsaved());
}

#[test]
fn the_timeline_goes_either_way_and_the_game_plays_on_with_an_edited_script() {
    let (_project, mut editor) = playing();
    editor.press(&[Key::F6]);
    let end = count(&editor);
    (0..2).for_each(|_| editor.press(&[Key::LeftShift, Key::F7]));
    assert_eq!(count(&editor), end - 2.0);
    editor.click("Step forward");
    assert_eq!(count(&editor), end - 1.0);
    let slider = editor.at("Timeline");
    editor.drag(slider, slider.with_x(0.0));
    assert_eq!(count(&editor), 1.0);
    editor.click_at(slider, Key::MouseLeft);
    let middle = count(&editor);
    assert!((middle - end / 2.0).abs() < 3.0, "{middle} of {end}");

    editor.double_click("counter.lua");
    editor.click("Source");
    editor.ctrl(Key::F);
    editor.type_in("+= 1");
    editor.press(&[Key::Escape]);
    editor.type_in("+= 1000");
    editor.ctrl(Key::S);
    editor.press(&[Key::F7]);
    editor.click("Step forward");
    assert_eq!(count(&editor), middle + 2000.0);
    editor.press(&[Key::F6]);
    assert!(count(&editor) > middle + 4000.0);
    editor.drag(slider, slider.with_x(0.0));
    assert_eq!(count(&editor), 1.0);
}

#[test]
fn in_a_pause_the_camera_is_free_and_the_games_own_stays() {
    let (_project, mut editor) = playing();
    editor.press(&[Key::F6]);
    let (middle, eye) = (editor.at("Scene view"), editor.nut("Eye").unwrap().transform());
    let picks_crate = |editor: &mut Editor, point| {
        editor.click_at(point, Key::MouseLeft);
        editor.says("/Scene/Crate")
    };
    let aside = middle + Vec2::X * 200.0;
    assert!(picks_crate(&mut editor, middle) && !picks_crate(&mut editor, aside));
    editor.holding(Key::LeftShift, |editor| editor.drag(middle, middle + Vec2::X * 150.0));
    assert!(picks_crate(&mut editor, aside) && !picks_crate(&mut editor, middle));
    assert_eq!(editor.nut("Eye").unwrap().transform(), eye);
}
