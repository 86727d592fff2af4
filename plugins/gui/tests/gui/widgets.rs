//! Panels and buttons that a file declares.

use crate::harness::*;

/// A, B and C, with their middles at x = 320 and y = 190, 240 and 290.
fn menu() -> Value {
    let properties = json!({"anchor": "center", "spacing": 10, "menu": true});
    nut("PanelNut", "Menu", properties, json!([button("A"), button("B"), button("C")]))
}

fn menu_game() -> Game {
    Game::new(app(), json!([menu()]))
}

#[test]
fn a_click_presses_the_button_under_it_and_is_kept_from_the_game() {
    let mut game = menu_game();
    game.click(320.0, 290.0);
    game.click(222.0, 172.0);
    game.click(320.0, 190.0);
    assert_eq!(game.buttons(), ["C", "A", "A"]);
    assert_eq!(game.get("Menu/A", "presses"), 2);
    assert_eq!(game.presses(), NONE);

    game.click(100.0, 100.0);
    assert_eq!(game.buttons(), NONE);
    assert_eq!(game.presses(), ["MouseLeft"]);
}

#[test]
fn a_press_that_is_dragged_off_or_loses_the_window_is_no_click() {
    let mut game = menu_game();
    let down = [InputEvent::Cursor(vec2(320.0, 240.0)), InputEvent::Press(Key::MouseLeft)];
    let up = InputEvent::Release(Key::MouseLeft);
    for end in [InputEvent::Cursor(vec2(5.0, 5.0)), InputEvent::CursorLeft, InputEvent::FocusLost] {
        game.frame(down);
        game.frame([end]);
        game.frame([up, InputEvent::FocusGained]);
    }
    assert_eq!(game.buttons(), NONE);
    game.click(320.0, 240.0);
    assert_eq!(game.buttons(), ["B"]);
}

#[test]
fn a_locked_mouse_points_at_nothing() {
    let mut game = menu_game();
    game.engine.edit(|world| world.set_mouse_locked(true));
    game.click(320.0, 240.0);
    assert_eq!((game.buttons().len(), game.presses().len()), (0, 1));
}

#[test]
fn keys_move_through_a_menu_and_those_it_has_no_use_for_reach_the_game() {
    let mut game = menu_game();
    game.keys(&[Key::Enter, Key::Down, Key::Space, Key::Down, Key::Down, Key::Enter]);
    game.keys(&[Key::Up, Key::Left, Key::NumpadEnter, Key::Tab, Key::Escape, Key::W, Key::Enter]);
    assert_eq!(game.buttons(), ["A", "B", "A", "C", "A"]);
    assert_eq!(game.presses(), ["Escape", "W"]);

    game.frame([InputEvent::Press(Key::Enter)]);
    game.frame([InputEvent::Repeat(Key::Enter)]);
    assert_eq!(game.buttons(), ["A"]);
}

#[test]
fn a_pad_moves_through_a_menu_and_a_held_stick_repeats() {
    let mut game = menu_game();
    game.pad(&[PadButton::Down, PadButton::Down, PadButton::South, PadButton::Start]);
    assert_eq!((game.buttons(), game.presses()), (vec!["C".into()], vec!["PadStart".into()]));

    game.frame([InputEvent::PadAxis(0, PadAxis::LeftY, 1.0)]);
    game.steps(20);
    assert_eq!(game.get("Menu", "selected"), 1);
    game.steps(6);
    assert_eq!(game.get("Menu", "selected"), 0);
    game.steps(8);
    assert_eq!(game.get("Menu", "selected"), 2);
}

#[test]
fn arrows_follow_the_layout_of_rows_in_a_column() {
    let row =
        |a, b| nut("PanelNut", "Row", json!({"direction": "row"}), json!([button(a), button(b)]));
    let grid =
        nut("PanelNut", "Menu", json!({"menu": true}), json!([row("A", "B"), row("C", "D")]));
    let mut game = Game::new(app(), json!([grid]));
    for key in [Key::Right, Key::Down, Key::Left, Key::Down] {
        game.keys(&[key, Key::Enter]);
    }
    assert_eq!(game.buttons(), ["B", "D", "C", "A"]);
}

#[test]
fn what_is_hidden_or_disabled_cannot_be_pressed() {
    let mut game = menu_game();
    game.set("Menu/B", "enabled", json!(false));
    game.click(320.0, 240.0);
    game.keys(&[Key::Down, Key::Enter]);
    assert_eq!((game.buttons(), game.presses().len()), (vec!["C".into()], 0));

    // The two that are left close up, with their middles at y = 215 and 265.
    game.set("Menu/B", "visible", json!(false));
    game.click(320.0, 230.0);
    assert_eq!(game.buttons(), ["A"]);

    game.set("Menu", "visible", json!(false));
    game.click(320.0, 230.0);
    game.keys(&[Key::Enter]);
    assert_eq!((game.buttons().len(), game.presses().len()), (0, 2));
}

#[test]
fn the_topmost_menu_has_the_keys_and_its_backdrop_stops_clicks() {
    let properties = json!({"menu": true, "layer": 1, "backdrop": 0.5, "visible": false});
    let dialogue = nut("PanelNut", "Sure", properties, json!([button("Yes")]));
    let mut game = Game::new(app(), json!([dialogue, menu()]));
    let sure = game.id("Sure");
    // The key that is pressed as it comes up does not answer it.
    game.engine.edit(|world| world.set_property(sure, "visible", json!(true))).unwrap();
    game.keys(&[Key::Enter]);
    game.click(320.0, 240.0);
    assert_eq!((game.buttons().len(), game.presses().len()), (0, 0));
    game.keys(&[Key::Enter]);
    assert_eq!(game.buttons(), ["Yes"]);
}

#[test]
fn a_panel_lies_at_its_anchor_at_any_scale() {
    let cases = [
        ("topLeft", [10.0, 20.0]),
        ("top", [230.0, 20.0]),
        ("right", [430.0, 240.0]),
        ("bottomRight", [430.0, 420.0]),
    ];
    for (anchor, [x, y]) in cases {
        let properties = json!({"anchor": anchor, "offset": [10, 20]});
        let scene = json!([nut("PanelNut", "P", properties, json!([button("A")]))]);
        let double = app().option("Window Size", json!([1280, 960])).option("Gui.height", 480);
        for (app, scale) in [(app(), 1.0), (double, 2.0)] {
            let mut game = Game::new(app, scene.clone());
            for (dx, dy) in [(1.0, 1.0), (199.0, 39.0), (-8.0, 20.0), (100.0, 48.0)] {
                game.click((x + dx) * scale, (y + dy) * scale);
            }
            assert_eq!((game.buttons().len(), game.presses().len()), (2, 2), "{anchor}");
        }
    }
}

#[test]
fn a_menu_works_in_a_pause_and_only_in_its_own_state() {
    let mut game = Game::new(app().state("other", |_| {}), json!([menu()]));
    game.engine.edit(|world| world.switch_state("other"));
    game.click(320.0, 190.0);
    game.engine.edit(|world| world.switch_state("play"));
    game.engine.edit(|world| world.set_paused(true));
    game.steps(1);
    game.click(320.0, 290.0);
    assert_eq!(game.buttons(), ["C"]);
}

#[test]
fn odd_values_and_stray_widgets_do_no_harm() {
    let mut deep = button("Deep");
    (0..40).for_each(|_| deep = nut("PanelNut", "P", json!({}), json!([deep.take()])));
    let parts =
        ["LabelNut", "BarNut", "ImageNut"].map(|kind| nut(kind, kind, json!({}), json!([])));
    let odd = nut("PanelNut", "Odd", json!({"menu": true, "selected": 9}), json!(parts));
    let mut game = Game::new(app(), json!([deep, odd, button("Stray")]));
    let errors = game.errors();
    assert_eq!(errors[0], "/Scene/Stray: it is not shown, since its parent is not a PanelNut");
    assert!(errors.len() == 2 && errors[1].ends_with("more than 32 deep"), "{errors:?}");

    let [panel, label, bar] = ["Odd", "Odd/LabelNut", "Odd/BarNut"].map(|path| game.id(path));
    for value in [f32::NAN, f32::INFINITY, -1e30, 0.0] {
        game.engine.edit(|world| {
            let panel: &mut PanelNut = world.fields_mut(panel).unwrap();
            (panel.offset, panel.spacing, panel.padding) = (Vec2::splat(value), value, value);
            let label: &mut LabelNut = world.fields_mut(label).unwrap();
            (label.text, label.text_size, label.width) = ("A b".into(), value, value);
            let bar: &mut BarNut = world.fields_mut(bar).unwrap();
            (bar.value, bar.max, bar.size) = (value, value, Vec2::splat(value));
        });
        game.keys(&[Key::Enter, Key::Tab]);
    }
    game.frame([InputEvent::Resize([0, 0].into())]);
    game.steps(1);
}

#[test]
fn a_font_that_cannot_be_read_stops_the_game_at_its_start() {
    let folder = tempfile::tempdir().unwrap();
    let options = json!({
        "Window Name": "Test", "Window Size": [64, 64], "Background Color": [0, 0, 0],
        "Target FPS": 60, "On Load Nut": "./main.nut", "Gui": {"font": "./font.ttf"},
    });
    std::fs::write(folder.path().join("options.json"), options.to_string()).unwrap();
    std::fs::write(folder.path().join("main.nut"), r#"{"type": "Nut", "name": "A"}"#).unwrap();
    for bytes in [&b"words"[..], b"OTTO"] {
        std::fs::write(folder.path().join("font.ttf"), bytes).unwrap();
        let error = app().project(folder.path()).build().err().unwrap().to_string();
        assert!(error.contains("font.ttf"), "{error}");
    }
    let hack = &egui::FontDefinitions::default().font_data["Hack"];
    std::fs::write(folder.path().join("font.ttf"), hack.bytes()).unwrap();
    let measure = Task::exclusive("measure", Stage::Update, |world| {
        let [thin, wide] =
            world.gui(|ui, _| ["iii", "WWW"].map(|it| ui.label(it).rect.width())).unwrap();
        assert_eq!(thin, wide);
    });
    app().project(folder.path()).task(measure).strict().build().unwrap().step().unwrap();
}
