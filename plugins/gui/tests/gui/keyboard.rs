//! The focus, and the order of keys, modifiers and clicks within one frame.

use crate::harness::*;
use InputEvent::{Cursor, FocusGained, FocusLost, Press, Release, Text};
use Key::{LeftControl, MouseLeft, MouseRight};

const FIRST: Vec2 = vec2(50.0, 10.0);
const SECOND: Vec2 = vec2(50.0, 50.0);
const WORLD: Vec2 = vec2(300.0, 300.0);

/// Two text fields. It notes whether Ctrl was held at each click and at each press of K.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Form {
    fields: [String; 2],
    controls: Vec<bool>,
}

impl Nut for Form {
    type Base = PlainNut;

    fn update(&mut self, cx: &mut Context) {
        cx.gui(|me: &mut Self, ui, _| {
            for (name, text) in ["first", "second"].into_iter().zip(&mut me.fields) {
                egui::Panel::top(name)
                    .exact_size(40.0)
                    .show(ui, |ui| ui.text_edit_singleline(text));
            }
            ui.input(|input| {
                let is_due = input.key_pressed(egui::Key::K) || input.pointer.any_click();
                me.controls.extend(is_due.then_some(input.modifiers.ctrl));
            });
        });
    }
}

fn form() -> Game {
    let scene = json!([nut("Form", "Form", json!({}), json!([]))]);
    let mut game = Game::new(app().register::<Form>("Form"), scene);
    game.steps(2);
    game
}

fn tap(key: Key) -> Vec<InputEvent> {
    vec![Press(key), Release(key)]
}

fn control(events: Vec<InputEvent>) -> Vec<InputEvent> {
    [vec![Press(LeftControl)], events, vec![Release(LeftControl)]].concat()
}

fn click(at: Vec2) -> Vec<InputEvent> {
    [vec![Cursor(at)], tap(MouseLeft)].concat()
}

fn text(text: &str) -> Vec<InputEvent> {
    text.chars().map(Text).collect()
}

#[test]
fn letters_after_a_quick_chord_are_text_wherever_the_frames_fall() {
    let events =
        [click(FIRST), text("old"), control(tap(Key::A)), tap(Key::H), text("Health")].concat();
    for per_frame in 1..=events.len() {
        let mut game = form();
        events.chunks(per_frame).for_each(|events| game.frame(events.to_vec()));
        game.steps(5);
        assert_eq!(game.get("Form", "fields")[0], "Health", "{per_frame} events in a frame");
    }
}

#[test]
fn each_key_and_click_of_one_frame_has_the_modifiers_of_its_own_moment() {
    let mut game = form();
    game.frame([control(tap(Key::K)), tap(Key::K), control(click(WORLD)), click(FIRST)].concat());
    game.steps(5);
    assert_eq!(game.get("Form", "controls"), json!([true, false, true, false]));
}

#[test]
fn letters_of_one_frame_go_to_the_field_that_had_the_focus_when_they_were_typed() {
    let mut game = form();
    game.frame([click(FIRST), text("oak"), click(SECOND), text("elm")].concat());
    game.steps(5);
    assert_eq!(game.get("Form", "fields"), json!(["oak", "elm"]));
}

#[test]
fn losing_the_window_lets_go_of_the_modifiers() {
    let mut game = form();
    game.click(FIRST.x, FIRST.y);
    game.frame([Press(LeftControl), FocusLost, FocusGained, Text('a')]);
    assert_eq!(game.get("Form", "fields")[0], "a");
}

#[test]
fn a_drag_in_the_world_gives_the_keyboard_back_to_the_game() {
    let mut game = form();
    game.click(FIRST.x, FIRST.y);
    game.frame([Cursor(WORLD), Press(MouseRight)]);
    game.frame([Press(Key::W), Text('w')]);
    assert_eq!(game.get("Form", "fields")[0], "");
    assert_eq!(game.presses(), ["MouseRight", "W"]);
}
