//! What the Add menu makes, and where it puts that.

use crate::harness::*;

#[test]
fn a_sky_a_player_particles_and_a_menu_are_ready_to_play() {
    let ground = json!({
        "type": "MeshNut", "name": "Ground", "mesh": "builtin:cube", "position": [0, 1.5, 0], "scale": [40, 1, 40],
        "components": {"PhysicsNut": {"collisionShape": {"type": "box"}, "static": true, "scaleShape": true}},
    });
    let eye = json!({"type": "CameraNut", "name": "Eye", "isActive": true});
    let project = Project::new(
        json!([eye, ground, {"type": "WorldNut", "name": "Team", "position": [5, 5, 5]}]),
    );
    let app = || project.app().plugin(scurry_lua::LuaPlugin::default());
    let mut editor = Editor::new(app());
    for name in ["Sky", "Particles", "Menu", "Player"] {
        editor.click_all(["Team", "Add", name]);
    }
    let feet = editor.nut("Team/Player").unwrap().global_position() - Vec3::Y * 0.9;
    assert!(
        feet.abs_diff_eq(vec3(5.0, 2.0, 5.0), 1e-3) && editor.nut("Team/Sky").is_some(),
        "{feet}"
    );
    editor.ctrl(Key::S);

    let mut game = app().plugin(scurry_gui::GuiPlugin).strict().build().unwrap();
    let place = |game: &Engine| game.world().find("/Scene/Team/Player").unwrap().global_position();
    assert_eq!(game.world().active_camera().unwrap().path(), "/Scene/Team/Player/Camera");
    let start = place(&game);
    game.input(InputEvent::Press(Key::W));
    (0..60).for_each(|_| game.step().unwrap());
    assert!(place(&game).abs_diff_eq(start + Vec3::Z * 5.0, 0.3), "{}", place(&game));
}

#[test]
fn widgets_line_up_in_their_panel_which_is_dragged_in_the_viewport() {
    let project =
        Project::new(json!([{"type": "PanelNut", "name": "Hud", "anchor": "bottomRight"}]));
    let mut editor = project.edit();
    editor.click("Hud");
    for name in ["Label", "Button"] {
        editor.click_all(["Add", "Widget", name]);
    }
    assert!(editor.nut("Hud/Label").is_some() && editor.nut("Hud/Button").is_some());
    let view = editor.find("Scene view").unwrap();
    let button = vec2(view.right() - 100.0, view.bottom() - 20.0);
    editor.drag(button, button - vec2(60.0, 40.0));
    assert_eq!(editor.saved_nuts(&project)[0]["offset"], json!([60, 40]));
    editor.click_at(button - vec2(60.0, 40.0), Key::MouseLeft);
    assert_eq!(editor.value("name"), "Button");
}

#[test]
fn a_control_is_tied_to_a_setting_from_a_list_of_those_that_fit() {
    let project = Project::new(json!([]));
    let mut editor = project.edit();
    editor.click_all(["Add", "Menu", "Add", "Widget", "Checkbox", "setting"]);
    assert!(editor.find("Stats.shown").is_some() && editor.find("Gui.scale").is_none());
    editor.click("Fullscreen");
    assert_eq!(editor.saved_nuts(&project)[0]["children"][2]["setting"], "Fullscreen");
}
