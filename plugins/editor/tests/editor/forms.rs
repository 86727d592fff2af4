//! The forms of layers, curves and actions, a change of type, and the text editor's keys.

use crate::harness::*;

#[test]
fn layers_are_ticked_and_named() {
    let project = Project::new(json!([{"type": "CharacterNut", "name": "Ann"}]));
    let mut editor = project.edit();
    editor.click_all(["Ann", "layers", "Layer 3"]);
    editor.fill("Name of layer 3", "Heroes");
    assert_eq!(editor.saved_nuts(&project)[0]["layers"], 5);
    assert_eq!(project.json("layers.json"), json!({"physics": {"3": "Heroes"}}));
}

#[test]
fn a_curve_gets_a_key_which_is_dragged() {
    let project = Project::new(json!([{"type": "ParticlesNut", "name": "Smoke", "alpha": 1}]));
    let mut editor = Editor::new(project.app().option("Window Size", json!([1400, 1600])));
    editor.click_all(["Smoke", "Add a key to alpha", "Add a key to color"]);
    let key = editor.at("alpha key 2");
    editor.drag(key, key + Vec2::Y * 22.0);
    let smoke = &editor.saved_nuts(&project)[0];
    assert_eq!(
        [&smoke["alpha"], &smoke["color"]],
        [&json!([1, 0.5]), &json!([[1, 1, 1], [1, 1, 1]])]
    );
}

#[test]
fn an_action_is_bound_by_typing_and_by_pressing() {
    let project = Project::new(json!([]));
    let mut editor = project.edit();
    editor.click("Settings tab");
    editor.fill("Search settings", "actions");
    editor.click("Actions");
    editor.fill("New action", "walk");
    ["Nonsense", "-S", "Q"].into_iter().for_each(|text| editor.fill("Binding for walk", text));
    editor.click_all(["Unbind Q from walk", "Listen for walk"]);
    editor.press(&[Key::W]);
    editor.ctrl(Key::S);
    let game = project.app().strict().build().unwrap();
    assert_eq!(game.world().option("Actions").unwrap(), json!({"walk": ["-S", "W"]}));
}

#[test]
fn a_new_type_drops_only_the_former_types_properties() {
    let mut nut = cube("A", [1.0; 3]);
    nut["note"] = "mine".into();
    let project = Project::new(json!([nut]));
    let mut editor = project.edit();
    editor.click_all(["A", "type", "LightNut"]);
    let wanted =
        json!({"type": "LightNut", "name": "A", "position": [1.0, 1.0, 1.0], "note": "mine"});
    assert_eq!(editor.saved_nuts(&project)[0], wanted);
}

#[test]
fn text_is_indented_and_searched() {
    let project = Project::new(json!([]));
    project.write("a.lua", "");
    let mut editor = project.edit();
    editor.double_click("a.lua");
    editor.click("Source");
    for line in ["if é then", "Go()", "go()"] {
        editor.type_in(line);
        editor.press(&[Key::Enter]);
    }
    editor.press(&[Key::LeftShift, Key::Tab]);
    editor.press(&[Key::End]);
    editor.type_in("end");
    assert_eq!(editor.value("Source"), "if é then\n  Go()\n  go()\nend");
    editor.ctrl(Key::A);
    editor.press(&[Key::Tab]);

    editor.ctrl(Key::F);
    editor.type_in("GO");
    editor.press(&[Key::Enter]);
    assert!(editor.says("2 of 2"));
    editor.press(&[Key::Escape]);
    editor.type_in("stop");
    assert_eq!(editor.value("Source"), "  if é then\n    Go()\n    stop()\n  end");
}
