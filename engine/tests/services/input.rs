//! Text, the cursor, what a GUI captures, pads, actions and the window.

use crate::clock::watch;
use crate::harness::*;
use scurry::ButtonState::{Down, Pressed, Released, Up};
use scurry::InputEvent::*;
use scurry::glam::uvec2;
use scurry::prelude::*;
use scurry::{Binding, Capture, ErrorKind, InputEvent, Modifiers, PadAxis as Axis, WindowChange};
use serde_json::json;

fn tell(game: &mut Game, events: &[InputEvent]) {
    events.iter().for_each(|&event| game.engine.input(event));
}

/// Plays a frame with these events, and gives what its `update` saw.
fn frame(game: &mut Game, events: &[InputEvent]) -> Input {
    tell(game, events);
    game.act(|cx| cx.input().clone())
}

fn with_actions(app: App) -> App {
    app.action("jump", &["Space", "PadSouth", "Wheel"])
        .action("walk", &["W", "-S", "PadLeftY"])
        .action("turn", &["MouseX * 0.5", "Right * 3"])
}

/// A game whose GUI captures what is pushed to the log, in the next frame.
fn with_gui() -> (Game, Log<Capture>, Log<Vec<InputEvent>>) {
    let (captures, heard) = (Log::<Capture>::new(), Log::new());
    let (due, ears) = (captures.clone(), heard.clone());
    let gui = Task::exclusive("gui", Stage::First, move |world| {
        assert_eq!(world.input().events(), world.raw_input().events());
        ears.push(world.raw_input().events().to_vec());
        due.take().into_iter().for_each(|capture| world.capture_input(capture));
    });
    (Game::new(with_actions(App::new().workers(2)).task(gui)), captures, heard)
}

#[test]
fn a_frame_has_its_events_in_order_and_what_they_add_up_to() {
    let game = &mut Game::new(App::new());
    let events = [
        Scale(2.0),
        Cursor(vec2(3.0, 4.0)),
        Press(Key::RightShift),
        Text('É'),
        Repeat(Key::Backspace),
        Text('x'),
        Wheel(1.0),
        SideWheel(-2.0),
        Wheel(2.0),
    ];
    let input = frame(game, &events);
    assert_eq!(input.events(), events);
    assert_eq!((input.text(), input.wheel(), input.side_wheel()), ("Éx", 3.0, -2.0));
    assert_eq!(input.modifiers(), Modifiers { shift: true, ..Modifiers::default() });
    assert!(!input.pressed(Key::Backspace));

    let input = frame(game, &[]);
    assert_eq!((input.events(), input.text(), input.wheel()), (&[][..], "", 0.0));
    assert_eq!((input.cursor(), input.scale_factor()), (Some(vec2(3.0, 4.0)), 2.0));
    assert!(input.has_focus() && input.modifiers().shift);

    let input = frame(game, &[FocusLost, CursorLeft]);
    assert_eq!((input.has_focus(), input.cursor()), (false, None));
    assert_eq!(input.modifiers(), Modifiers::default());
    assert!(frame(game, &[FocusGained]).has_focus());
}

#[test]
fn a_key_has_the_modifiers_that_were_held_when_it_went_down() {
    let game = &mut Game::new(App::new());
    let (control, plain) =
        (Modifiers { control: true, ..Modifiers::default() }, Modifiers::default());
    let (down, up) = (Press(Key::LeftControl), Release(Key::LeftControl));

    let input = frame(game, &[down, Press(Key::A), up, Press(Key::H)]);
    assert!(input.pressed_with(Key::A, control) && input.pressed_with(Key::H, plain));
    assert!(!input.pressed_with(Key::A, plain) && !input.pressed_with(Key::H, control));
    assert_eq!(input.modifiers(), plain);

    assert_eq!(frame(game, &[Press(Key::D), down]).modifiers(), plain);
    assert_eq!(frame(game, &[]).modifiers(), control);
    assert_eq!(frame(game, &[Press(Key::S), up]).modifiers(), control);
    let input = frame(game, &[]);
    assert!(input.modifiers() == plain && !input.pressed_with(Key::S, control));
}

#[test]
fn events_that_cannot_be_are_left_out() {
    let game = &mut Game::new(App::new());
    let events = [
        Mouse(Vec2::NAN),
        Cursor(Vec2::INFINITY),
        Wheel(f32::NAN),
        Wheel(f32::MIN),
        Mouse(vec2(0.0, f32::MAX)),
        Scale(0.0),
        Text('\n'),
        PadPress(8, PadButton::South),
        PadDisconnected(255),
        PadAxis(0, Axis::LeftX, f32::NAN),
    ];
    let input = frame(game, &events);
    assert_eq!((input.events(), input.pads().count()), (&[][..], 0));
    assert!(!input.pad(255).is_connected());
}

#[test]
fn a_captured_click_reaches_the_gui_and_neither_hook() {
    let (mut game, captures, heard) = with_gui();
    let (_, fixed, update) = watch(&mut game, |cx| {
        let input = cx.input();
        (input.state(Key::MouseLeft), input.state("jump"), input.value("turn"), input.state(Key::W))
    });
    let click =
        [Cursor(Vec2::ONE), Press(Key::MouseLeft), Mouse(Vec2::X), Wheel(1.0), Press(Key::W)];
    captures.push(Capture::POINTER);
    assert_eq!(frame(&mut game, &click).cursor(), None);
    // The menu has gone by the time that the button comes up.
    assert_eq!(frame(&mut game, &[]).cursor(), Some(Vec2::ONE));
    frame(&mut game, &[Release(Key::MouseLeft)]);
    frame(&mut game, &[Press(Key::MouseLeft)]);
    // A drag that began in the game passes over a menu.
    captures.push(Capture::POINTER);
    let dropped = frame(&mut game, &[Mouse(Vec2::X), Release(Key::MouseLeft)]);
    assert_eq!(dropped.cursor(), Some(Vec2::ONE));

    assert_eq!(heard.take()[0], click);
    let wanted = [
        (Up, Up, 0.0, Pressed),
        (Up, Up, 0.0, Down),
        (Up, Up, 0.0, Down),
        (Pressed, Up, 0.0, Down),
        (Released, Up, 0.5, Down),
    ];
    assert_eq!([fixed.take(), update.take()], [wanted; 2]);
}

#[test]
fn captures_add_up_and_let_what_was_held_come_up() {
    let (mut game, captures, _) = with_gui();
    frame(&mut game, &[Press(Key::D), PadAxis(0, Axis::LeftY, 1.0)]);
    [Capture::KEYBOARD, Capture::PADS].into_iter().for_each(|capture| captures.push(capture));
    let typing = [Release(Key::D), Press(Key::Space), Text(' '), PadPress(0, PadButton::South)];
    let input = frame(&mut game, &typing);
    assert_eq!((input.events(), input.text()), (&[Release(Key::D)][..], ""));
    assert_eq!(
        (input.state("jump"), input.state("walk"), input.value("walk")),
        (Up, Released, 0.0)
    );
    assert_eq!(frame(&mut game, &[]).value("walk"), 1.0);

    game.act(|cx| cx.capture_input(Capture::KEYBOARD));
    assert_eq!(frame(&mut game, &[Text('a')]).text(), "");
    assert_eq!(frame(&mut game, &[Text('b')]).text(), "b");
}

#[test]
fn a_request_to_close_ends_the_game_unless_it_is_refused_in_that_frame() {
    let game = &mut Game::new(App::new());
    tell(game, &[CloseRequested]);
    assert!(game.act(|cx| {
        cx.keep_open();
        cx.input().close_requested()
    }));
    assert!(!frame(game, &[]).close_requested() && !game.engine.is_quitting());
    frame(game, &[CloseRequested]);
    assert!(game.engine.is_quitting());
}

#[test]
fn a_dead_zone_is_round_and_the_stick_rises_from_its_edge() {
    let game = &mut Game::new(App::new().option("Stick Dead Zone", 0.2));
    for (raw, wanted) in [
        (vec2(0.14, -0.14), Vec2::ZERO),
        (vec2(0.0, -0.6), vec2(0.0, -0.5)),
        (vec2(0.36, 0.48), vec2(0.3, 0.4)),
        (vec2(1.0, 1.0), Vec2::ONE.normalize()),
    ] {
        let input =
            frame(game, &[PadAxis(0, Axis::RightX, raw.x), PadAxis(0, Axis::RightY, raw.y)]);
        let stick = vec2(input.pad_axis(Axis::RightX), input.pad_axis(Axis::RightY));
        assert!(stick.abs_diff_eq(wanted, 1e-6), "{raw} gave {stick}");
    }
    game.edit(|world| world.set_dead_zones(0.0, 0.5));
    game.edit(|world| world.set_dead_zones(1.0, f32::NAN));
    game.error(ErrorKind::BadSetting);
    let input = frame(game, &[PadAxis(0, Axis::LeftTrigger, 0.75), PadAxis(0, Axis::LeftX, 0.125)]);
    assert_eq!([Axis::LeftTrigger, Axis::LeftX].map(|axis| input.pad_axis(axis)), [0.5, 0.125]);
}

#[test]
fn a_tapped_action_is_seen_once_by_each_hook_however_many_steps_its_frame_holds() {
    each_with(with_actions, |game| {
        let (_, fixed, update) =
            watch(game, |cx| (cx.input().pressed("jump"), cx.input().released("jump")));
        let jump = game.world().input().action_id("jump").unwrap();
        let taps: [&[InputEvent]; 4] = [
            &[Press(Key::Space), Release(Key::Space)],
            &[PadPress(3, PadButton::South), PadRelease(3, PadButton::South)],
            &[Wheel(1.0)],
            &[Action(jump, 1.0), Action(jump, 0.0)],
        ];
        for (tap, length) in taps.into_iter().flat_map(|tap| [(tap, 0.2), (tap, 1.0), (tap, 2.0)]) {
            tell(game, tap);
            game.run_by(1, length);
            game.run(3);
            for seen in [fixed.take(), update.take()] {
                let presses = seen.iter().filter(|edges| edges.0).count();
                let releases = seen.iter().filter(|edges| edges.1).count();
                assert_eq!((presses, releases), (1, 1), "{tap:?} in {length} steps");
            }
        }
    });
}

#[test]
fn an_action_is_down_while_any_binding_is_and_a_trembling_stick_presses_it_once() {
    let game = &mut Game::new(with_actions(App::new()).option("Stick Dead Zone", 0));
    let both =
        [Press(Key::Space), PadPress(0, PadButton::South), Release(Key::Space), PadDisconnected(0)];
    assert_eq!(
        both.map(|event| frame(game, &[event]).state("jump")),
        [Pressed, Down, Down, Released]
    );
    let states = [0.45, 0.55, 0.45, 0.55, 0.3, -1.0]
        .map(|value| frame(game, &[PadAxis(0, Axis::LeftY, value)]).state("walk"));
    assert_eq!(states, [Up, Pressed, Down, Down, Released, Up]);
}

#[test]
fn an_axis_takes_the_strongest_binding_each_way_and_adds_motion() {
    let game = &mut Game::new(with_actions(App::new()).option("Stick Dead Zone", 0));
    let walks = [PadAxis(1, Axis::LeftY, 0.25), Press(Key::W), Press(Key::S), Release(Key::W)]
        .map(|event| frame(game, &[event]).value("walk"));
    assert_eq!(walks, [0.25, 1.0, 0.0, -0.75]);
    let input = frame(game, &[Press(Key::Right), Mouse(vec2(2.0, 9.0)), PadDisconnected(1)]);
    assert_eq!(input.value("turn"), 4.0);
    assert!(input.direction("turn", "walk").abs_diff_eq(vec2(4.0, -1.0).normalize(), 1e-6));
}

#[test]
fn an_action_is_rebound_in_play_for_every_state_without_being_pressed() {
    let game = &mut Game::new(with_actions(App::new()).state("menu", |_| {}));
    tell(game, &[Mouse(Vec2::ONE), PadAxis(0, Axis::LeftX, 0.2), Press(Key::J)]);
    game.act(|cx| cx.bind("jump", &[cx.input().any_pressed().unwrap()]));
    assert!(!frame(game, &[]).pressed("jump"));
    game.act(|cx| cx.switch_state("menu"));
    let states = [Release(Key::J), Press(Key::Space), Press(Key::J)];
    assert_eq!(states.map(|event| frame(game, &[event]).state("jump")), [Released, Up, Pressed]);
    let chosen = frame(game, &[PadAxis(2, Axis::LeftX, -0.9)]).any_pressed();
    assert_eq!(chosen.unwrap().to_string(), "-PadLeftX");
}

#[test]
fn options_override_the_bindings_of_the_code_action_by_action() {
    let actions = json!({"jump": ["pad east@1"], "duck": ["ctrl"]});
    let game = &mut Game::new(with_actions(App::new()).option("Actions", actions));
    let listed = Vec::from_iter(
        game.world().input().actions().map(|(name, all)| format!("{name} {}", all[0])),
    );
    assert_eq!(listed, ["duck LeftControl", "jump PadEast@1", "turn MouseX * 0.5", "walk W"]);
    let jump = String::from("jump");
    let states = [0, 1].map(|pad| frame(game, &[PadPress(pad, PadButton::East)]).state(&jump));
    assert_eq!(states, [Up, Pressed]);
}

#[test]
fn a_bad_binding_or_an_unknown_action_is_named() {
    for (text, cause) in [
        ("Spcae", "\"Space\""),
        ("", "no key"),
        ("-", "no key"),
        ("W@1", "not on a pad"),
        ("PadSouth@8", "no pad 8"),
        ("W * much", "a number after the *"),
        ("W * inf", "not finite"),
    ] {
        for app in
            [App::new().action("go", &[text]), App::new().option("Actions", json!({"go": [text]}))]
        {
            let error = app.build().expect_err(text).to_string();
            assert!(error.contains(cause) && error.contains("go"), "{error}");
        }
    }
    let game = &mut Game::new(with_actions(App::new()));
    game.edit(|world| world.bind("jump", &[Binding::from(Key::W).times(f32::NAN)]));
    game.error(ErrorKind::BadBinding);
    assert!(frame(game, &[Press(Key::Space)]).pressed("jump"));
    assert!(!game.act(|cx| cx.input().is_down("jmup")));
    assert!(game.error(ErrorKind::UnknownAction).to_string().contains("\"jump\""));
}

#[test]
fn a_headless_game_gets_the_window_size_that_it_asks_for() {
    let game = &mut Game::new(App::new().option("VSync", true).state("menu", |_| {}));
    game.act(|cx| {
        cx.change_window(WindowChange::Size(uvec2(90, 50)));
        cx.change_window(WindowChange::Size(uvec2(0, 50)));
        cx.change_window(WindowChange::Fullscreen(true));
        cx.switch_state("menu");
    });
    game.error(ErrorKind::BadSetting);
    assert_eq!(frame(game, &[]).window_size(), uvec2(90, 50));
    let window = game.world().window();
    assert_eq!((window.size, window.fullscreen, window.vsync), (uvec2(90, 50), true, true));
}
