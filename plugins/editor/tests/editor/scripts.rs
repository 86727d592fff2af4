//! Lua scripts, of which the editor knows only the file's ending.

use crate::harness::*;

const SPIN: &str = "local Spin = { rate = 2, label = 'top' }
function Spin:ready(cx) self.label = 'spinning' end
return Spin
";

#[test]
fn a_scripts_properties_are_in_the_inspector_and_its_hooks_wait_for_play() {
    let project = Project::new(json!([cube("A", [0.0; 3])]));
    project.write("spin.lua", SPIN);
    let mut editor = Editor::new(project.app().plugin(scurry_lua::LuaPlugin::default()));
    editor.drag(editor.at("spin.lua"), editor.at("A"));
    editor.click("A");
    editor.fill("rate", "5");
    assert_eq!(editor.get("A", "label"), "top");
    editor.click("Play");
    assert_eq!(
        [editor.get("A", "rate").as_f64().into(), editor.get("A", "label")],
        [json!(5.0), json!("spinning")]
    );
}

#[test]
fn a_new_script_is_sound_and_a_broken_one_shows_its_line_whether_or_not_it_is_in_use() {
    for is_used in [false, true] {
        let project = Project::new(json!([cube("A", [0.0; 3])]));
        let mut editor = Editor::new(project.app().plugin(scurry_lua::LuaPlugin::default()));
        ["New", "Script…", "Save"].into_iter().for_each(|name| editor.click(name));
        if is_used {
            editor.drag(editor.at("new.lua"), editor.at("A"));
        }
        assert!(!editor.says("new.lua:"));
        editor.click("Source");
        editor.ctrl(Key::A);
        editor.type_in("local a = 1");
        editor.press(&[Key::Enter]);
        editor.type_in("local = 2");
        editor.ctrl(Key::S);
        editor.wait_until(|editor| editor.find("Go to line 2").is_some());
        editor.ctrl(Key::A);
        editor.type_in("return {}");
        editor.ctrl(Key::S);
        assert!(editor.find("Go to line 2").is_none());
    }
}
