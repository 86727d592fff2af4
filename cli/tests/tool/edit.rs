//! `scurry edit`.

use crate::project::Project;

#[test]
fn the_editor_opens_a_scene_of_unknown_types_and_simulates_nothing() {
    let project = Project::new();
    project.edit("Resources/main.nut", "LightNut", "Lantern");
    let ended = project.tool("edit game --headless --frames 30 --dump tree.nut");
    assert_eq!(ended.code, 0, "{ended:?}");
    let nuts = &project.json("tree.nut")["children"][1]["children"];
    assert_eq!((&nuts[0]["type"], &nuts[2]["position"][1]), (&"Lantern".into(), &2.0.into()));
}
