//! Sliders, checkboxes, text fields, choices and bindings, by mouse, keys and pad.

use crate::harness::*;
use InputEvent::{Clipboard, Cursor, PadPress, PadRelease, Press, Release, Repeat, Text};
use Key::{Down, Enter, Escape, Left, MouseLeft, Right};

/// A menu at the top left, whose rows are 400 x 44 and 52 apart. A value starts at 180.
fn menu(rows: &[(&str, Value)]) -> Value {
    let row = |(at, (kind, properties)): (usize, &(&str, Value))| {
        nut(kind, &at.to_string(), properties.clone(), json!([]))
    };
    json!([nut(
        "PanelNut",
        "Menu",
        json!({"menu": true}),
        rows.iter().enumerate().map(row).collect()
    )])
}

fn typed(text: &str) -> impl Iterator<Item = InputEvent> {
    text.chars().map(Text)
}

fn shortcut(game: &mut Game, before: impl IntoIterator<Item = InputEvent>, key: Key) {
    game.frame(
        [Press(Key::LeftControl)].into_iter().chain(before).chain([Press(key), Release(key)]),
    );
    game.frame([Release(Key::LeftControl)]);
}

#[test]
fn a_slider_keeps_to_its_steps_and_its_ends_and_says_only_what_changes() {
    let mut game = Game::new(
        app(),
        menu(&[("SliderNut", json!({"min": 1, "max": 2, "step": 0.1, "value": 1.1}))]),
    );
    game.keys(&[Right, Right]);
    game.pad(&[PadButton::Left]);
    assert_eq!(game.changes(), [1.2, 1.3, 1.2]);
    // The track runs from 190 to 312. A click on the label is no drag.
    game.click(50.0, 22.0);
    game.frame([Cursor(vec2(251.0, 22.0)), Press(MouseLeft)]);
    game.frame([Cursor(vec2(600.0, 300.0))]);
    game.frame([Release(MouseLeft)]);
    game.keys(&[Right]);
    assert_eq!(game.changes(), [1.5, 2.0]);
    assert_eq!(game.presses(), NONE);
}

#[test]
fn a_checkbox_and_a_choice_answer_to_each_device_unless_disabled() {
    let choice = json!({"options": ["Low", "Mid", "High"], "values": [10, 20]});
    let mut game = Game::new(
        app(),
        menu(&[
            ("CheckboxNut", json!({})),
            ("CheckboxNut", json!({"enabled": false})),
            ("ChoiceNut", choice),
        ]),
    );
    game.click(100.0, 22.0);
    game.keys(&[Key::Space]);
    game.pad(&[PadButton::South]);
    game.click(100.0, 74.0);
    assert_eq!(game.changes(), [true, false, true]);
    game.keys(&[Down, Right, Enter]);
    game.pad(&[PadButton::Right]);
    game.click(190.0, 126.0);
    game.click(380.0, 126.0);
    assert_eq!(game.changes(), [json!(20), json!("High"), json!(10), json!("High"), json!(10)]);
}

#[test]
fn a_text_field_has_a_caret_a_clipboard_and_an_input_method_and_keeps_keys_from_the_game() {
    let rows = [("TextFieldNut", json!({"text": "Ha", "maxLength": 10})), ("ButtonNut", json!({}))];
    let mut game = Game::new(app().args(["--verify-rollback", "2"]), menu(&rows));
    game.keys(&[Enter]);
    game.frame(typed("zelll").chain([Press(Key::L), Release(Key::L)]));
    game.frame([Press(Key::Backspace), Repeat(Key::Backspace), Release(Key::Backspace)]);
    game.keys(&[Left, Left, Key::Space]);
    game.frame(typed("-"));
    assert_eq!(game.get("Menu/0", "text"), "Haz-el");

    shortcut(&mut game, [], Key::A);
    shortcut(&mut game, [], Key::X);
    shortcut(&mut game, [], Key::V);
    assert_eq!(game.get("Menu/0", "text"), "Haz-el");
    shortcut(&mut game, "\r\nnutshell".chars().map(Clipboard), Key::V);
    assert_eq!(game.get("Menu/0", "text"), "Haz-el nut");

    shortcut(&mut game, [], Key::A);
    game.frame(InputEvent::composing("e"));
    game.frame(InputEvent::composing("e'"));
    assert_eq!(game.get("Menu/0", "text"), "e'");
    game.frame(InputEvent::composing("").chain(typed("é")));
    game.keys(&[Enter]);
    assert_eq!(
        [game.get("Menu/0", "text"), game.get("Menu/0", "editing")],
        [json!("é"), json!(false)]
    );
    assert_eq!((game.presses(), game.changes().pop()), (vec![], Some(json!("é"))));
    game.keys(&[Down, Enter]);
    assert_eq!(game.buttons(), ["1"]);
}

#[test]
fn one_field_has_the_caret_and_a_pad_spells_in_it() {
    let mut game =
        Game::new(app(), menu(&[("TextFieldNut", json!({})), ("TextFieldNut", json!({}))]));
    for (y, letter) in [(74.0, "b"), (22.0, "a")] {
        game.click(300.0, y);
        game.frame(typed(letter));
    }
    assert_eq!(
        [game.get("Menu/0", "text"), game.get("Menu/1", "text"), game.get("Menu/1", "editing")],
        [json!("a"), json!("b"), json!(false)]
    );
    game.keys(&[Escape]);
    assert_eq!(game.get("Menu/0", "editing"), false);
    use PadButton as Pad;
    game.pad(&[
        Pad::South,
        Pad::Right,
        Pad::Down,
        Pad::Down,
        Pad::Right,
        Pad::Right,
        Pad::Left,
        Pad::Up,
        Pad::South,
    ]);
    assert_eq!(
        [game.get("Menu/0", "text"), game.get("Menu/0", "editing")],
        [json!("aC."), json!(false)]
    );
    assert_eq!(game.presses(), NONE);
}

fn bindings(game: &Game) -> Value {
    json!(game.engine.world().input().actions().next().unwrap().1)
}

fn walking() -> App {
    app().action("walk", &["W", "-S", "PadLeftY@1"])
}

#[test]
fn a_binding_takes_the_next_press_alone_and_keeps_its_sign_and_its_pad() {
    let rows = [1, 2, 7].map(|index| ("BindingNut", json!({"action": "walk", "index": index})));
    let saves = tempfile::tempdir().unwrap();
    let mut game = Game::new(walking().saves(saves.path()), menu(&rows));
    game.keys(&[Enter, Escape, Enter, Down]);
    game.pad(&[PadButton::Down, PadButton::South]);
    game.frame([PadPress(0, PadButton::South)]);
    game.frame([PadRelease(0, PadButton::South)]);
    game.click(300.0, 126.0);
    game.click(300.0, 126.0);
    assert_eq!(bindings(&game), json!(["W", "-Down", "PadSouth@1", "MouseLeft"]));
    assert_eq!(
        (game.changes().len(), game.presses(), game.get("Menu/2", "waiting")),
        (3, vec![], json!(false))
    );
}

#[test]
fn a_binding_keeps_its_part_through_a_stick_that_is_pushed_the_negative_way() {
    let stick = |value| InputEvent::PadAxis(0, PadAxis::LeftY, value);
    let saves = tempfile::tempdir().unwrap();
    for (index, by_stick, by_key) in [(0, "-PadLeftY", "K"), (1, "PadLeftY", "-K")] {
        let row = ("BindingNut", json!({"action": "walk", "index": index}));
        let mut game = Game::new(walking().saves(saves.path()), menu(&[row]));
        for _ in 0..2 {
            game.keys(&[Enter]);
            game.frame([stick(-1.0)]);
            game.frame([stick(0.0)]);
        }
        game.keys(&[Enter, Key::K]);
        assert_eq!(game.changes(), [by_stick, by_stick, by_key]);
    }
}

#[test]
fn an_action_that_the_game_adds_late_gets_the_binding_of_the_last_run() {
    let saves = tempfile::tempdir().unwrap();
    let row = ("BindingNut", json!({"action": "walk"}));
    let mut game = Game::new(walking().saves(saves.path()), menu(&[row]));
    game.keys(&[Enter, Key::I]);
    game.engine.world().finish_saves().unwrap();

    let mut next = Game::new(app().saves(saves.path()), json!([]));
    next.engine.edit(|world| world.bind("walk", &[Key::W.into()]));
    next.steps(1);
    assert_eq!(bindings(&next), json!(["I", "-S", "PadLeftY@1"]));
    // The choice is applied once, so the game can still reset it.
    next.engine.edit(|world| world.bind("walk", &[Key::W.into()]));
    next.steps(1);
    assert_eq!(bindings(&next), json!(["W"]));
}

#[test]
fn tied_controls_show_and_set_their_values_which_last_into_the_next_run() {
    let saves = tempfile::tempdir().unwrap();
    let rows = [
        ("SliderNut", json!({"setting": "Gui.height", "min": 0, "max": 960, "step": 480})),
        ("CheckboxNut", json!({"setting": "VSync"})),
        (
            "ChoiceNut",
            json!({"setting": "Render Preset", "options": ["Low", "High"], "values": ["low", "high"]}),
        ),
        ("TextFieldNut", json!({"profile": "name", "text": "Nobody"})),
        ("BindingNut", json!({"action": "walk"})),
    ];
    let start =
        |scene| Game::new(walking().saves(saves.path()).option("Render Preset", "high"), scene);
    let mut game = start(menu(&rows));
    assert_eq!(game.get("Menu/2", "selected"), 1);
    game.keys(&[Right, Down, Enter, Down, Right, Down, Enter]);
    game.frame(typed("!"));
    game.keys(&[Enter, Down, Enter, Key::I]);
    game.engine.world().finish_saves().unwrap();

    let flags = ["Gui={\"height\": 100}", "render_preset=high", "Actions={\"walk\": [\"K\"]}"];
    let flags = flags.into_iter().flat_map(|it| ["--set", it]);
    let flagged = Game::new(walking().saves(saves.path()).args(flags), menu(&rows));
    let world = flagged.engine.world();
    assert_eq!(
        [world.setting("Gui", "height").unwrap(), world.option("Render Preset").unwrap()],
        [json!(100.0), json!("high")]
    );
    assert!(world.window().vsync && bindings(&flagged) == json!(["K"]));
    drop(flagged);

    let next = start(json!([]));
    let world = next.engine.world();
    assert_eq!(
        [world.setting("Gui", "height").unwrap(), world.option("Render Preset").unwrap()],
        [json!(480.0), json!("low")]
    );
    assert!(world.window().vsync && bindings(&next)[0] == "I");
    let again = start(menu(&rows));
    assert_eq!(
        [again.get("Menu/0", "value"), again.get("Menu/1", "checked"), again.get("Menu/3", "text")],
        [json!(480.0), json!(true), json!("Nobody!")]
    );
}

#[test]
fn a_tie_that_cannot_work_is_reported_with_its_nut() {
    let cases = [
        ("SliderNut", json!({"setting": "Gui.scael"}), "\"scale\""),
        ("CheckboxNut", json!({"setting": "Gui.scale"}), "cannot show 1"),
        ("ChoiceNut", json!({"setting": "Save Folder", "options": ["a", "b"]}), "cannot set"),
        ("BindingNut", json!({"action": "fly"}), "no action \"fly\""),
    ];
    for (kind, properties, cause) in cases {
        let mut game = Game::new(app(), menu(&[(kind, properties)]));
        game.keys(&[Right]);
        let errors = game.errors();
        assert!(
            errors.len() == 1 && errors[0].contains(cause) && errors[0].contains("Menu/0"),
            "{errors:?}"
        );
    }
}

#[test]
fn a_games_own_type_keeps_the_name_of_a_newer_widget() {
    #[derive(Default, Serialize, Deserialize)]
    struct Own;

    impl Nut for Own {
        type Base = PlainNut;
    }

    let first =
        App::new().register::<Own>("SliderNut").plugin(GuiPlugin).register::<Witness>("Witness");
    for app in [first, app().register::<Own>("SliderNut")] {
        let game =
            Game::new(app, menu(&[("SliderNut", json!({})), ("ScurrySliderNut", json!({}))]));
        let nut = |path| game.engine.world().nut(game.id(path)).unwrap();
        assert!(nut("Menu/0").is::<Own>() && nut("Menu/1").is::<SliderNut>());
    }
}

#[test]
fn no_number_in_a_control_or_a_panel_brings_a_panic() {
    for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30] {
        let rows = [
            ("SliderNut", json!({})),
            ("ChoiceNut", json!({"selected": 9})),
            ("TextFieldNut", json!({"editing": true})),
        ];
        let mut game = Game::new(
            app(),
            json!([nut("ScrollNut", "Outer", json!({"menu": true}), menu(&rows))]),
        );
        let [outer, slider] = ["Outer", "Outer/Menu/0"].map(|path| game.id(path));
        game.engine.edit(|world| {
            let it: &mut SliderNut = world.fields_mut(slider).unwrap();
            ([it.max, it.step, it.value], [it.label_share, it.text_size], it.size) =
                ([bad.into(); 3], [bad; 2], Vec2::splat(bad));
            let it: &mut ScrollNut = world.fields_mut(outer).unwrap();
            (it.max_length, it.scroll) = (bad, bad);
        });
        game.keys(&[Escape, Right, Down, Left, Down]);
        game.click(1.0, 1.0);
        game.frame([InputEvent::Wheel(-1.0)]);
        assert!(game.changes().iter().all(|value| !value.is_null()));
    }
}
