//! Frames that are played again, and loaded games.

use crate::harness::*;
use InputEvent::{Cursor, PadPress, PadRelease, Press, Release, Text};
use Key::MouseLeft;
use std::time::Duration;

const DT: Duration = Duration::from_millis(20);

/// A row of egui's widgets, each 100 points wide.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Form {
    text: String,
    dragged: f32,
    drags: u32,
    clicks: u32,
    is_open: bool,
}

impl Nut for Form {
    type Base = PlainNut;

    fn update(&mut self, cx: &mut Context) {
        cx.gui(|me: &mut Self, ui, _| {
            let cell = |at: f32| {
                egui::Rect::from_min_size(egui::pos2(100.0 * at, 0.0), egui::vec2(90.0, 20.0))
            };
            ui.put(cell(0.0), egui::TextEdit::singleline(&mut me.text));
            let handle = ui.allocate_rect(cell(1.0), egui::Sense::drag());
            me.dragged += handle.drag_delta().x;
            me.drags += u32::from(handle.drag_started()) + u32::from(handle.drag_stopped());
            ui.scope_builder(egui::UiBuilder::new().max_rect(cell(2.0)), |ui| {
                let header = ui.collapsing("More", |ui| {
                    me.clicks +=
                        u32::from(ui.add_sized([90.0, 60.0], egui::Button::new("Go")).clicked());
                });
                me.is_open = header.body_returned.is_some();
            });
        });
    }
}

/// A menu from code, which goes away when a button is pressed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Question {
    answer: String,
}

impl Nut for Question {
    type Base = PlainNut;

    fn update(&mut self, cx: &mut Context) {
        if self.answer.is_empty() {
            cx.gui(|me: &mut Self, ui, _| {
                let is_pressed = |ui: &mut egui::Ui, answer: &str| ui.button(answer).clicked();
                ui.menu(|ui| {
                    me.answer
                        .extend(["Yes", "No", "Maybe"].into_iter().filter(|it| is_pressed(ui, it)))
                });
            });
        }
    }
}

fn verified(scene: Value) -> Game {
    let app = app().register::<Form>("Form").register::<Question>("Question");
    Game::new(app.args(["--verify-rollback", "3", "--scratch-saves"]), scene)
}

fn alone(kind: &str) -> Value {
    json!([nut(kind, kind, json!({}), json!([]))])
}

/// The buttons "A" and "B", at the top left.
fn menu() -> Value {
    let properties = json!({"menu": true, "spacing": 0});
    json!([nut("PanelNut", "Menu", properties, json!([button("A"), button("B")]))])
}

#[test]
fn clicks_keys_pads_and_capture_are_the_same_again() {
    let mut game = verified(menu());
    game.frame([Cursor(vec2(50.0, 60.0)), Press(MouseLeft)]);
    game.steps(4);
    game.frame([Release(MouseLeft)]);
    game.keys(&[Key::Up, Key::Enter, Key::Escape]);
    game.pad(&[PadButton::Down, PadButton::South]);
    game.click(400.0, 400.0);
    game.steps(4);
    assert_eq!(game.buttons(), ["B", "A", "B"]);
    assert_eq!(game.presses(), ["Escape", "MouseLeft"]);
}

#[test]
fn text_with_its_undo_a_drag_and_a_layout_that_changes_are_the_same_again() {
    let mut game = verified(alone("Form"));
    game.click(20.0, 10.0);
    for events in [[Text('o'), Text('a')], [Text('f'), Press(Key::F)], [Text('s'), Text('!')]] {
        game.frame(events);
        // Time for egui to make an undo step of that.
        (0..12).for_each(|_| game.engine.step_by(Duration::from_millis(100)).unwrap());
    }
    game.frame([Press(Key::LeftControl)]);
    game.keys(&[Key::Z, Key::Z]);
    game.frame([Release(Key::LeftControl)]);
    game.frame([Text('k')]);

    game.frame([Cursor(vec2(120.0, 10.0))]);
    game.frame([Press(MouseLeft)]);
    (1..=6).for_each(|step| game.frame([Cursor(vec2(120.0 + 50.0 * step as f32, 10.0))]));
    game.frame([Release(MouseLeft)]);

    for [x, y] in [[225.0, 10.0], [250.0, 50.0], [225.0, 10.0], [250.0, 50.0]] {
        game.click(x, y);
        game.steps(1);
    }
    game.steps(3);
    let form = ["text", "dragged", "drags", "clicks", "is_open"].map(|it| game.get("Form", it));
    assert_eq!(json!(form), json!(["oak", 300.0, 2, 1, false]));
    assert!(!game.presses().contains(&"F".into()));
}

#[test]
fn the_focus_in_a_menu_from_code_is_the_same_again() {
    let mut game = verified(alone("Question"));
    game.steps(2);
    game.keys(&[Key::Down, Key::Down]);
    game.pad(&[PadButton::Up]);
    game.frame([PadPress(0, PadButton::South), PadRelease(0, PadButton::South)]);
    game.steps(4);
    assert_eq!(game.get("Question", "answer"), "No");
}

#[test]
fn a_press_before_a_checkpoint_is_released_after_a_restore_though_its_button_has_gone_since() {
    let mut game = Game::new(app(), menu());
    game.frame([Cursor(vec2(50.0, 20.0)), Press(MouseLeft)]);
    let checkpoint = game.engine.checkpoint().unwrap();
    game.set("Menu", "visible", json!(false));
    game.frame([Release(MouseLeft)]);
    game.steps(2);
    assert_eq!(game.buttons(), NONE);

    game.engine.restore(&checkpoint);
    game.engine.input(Release(MouseLeft));
    game.engine.resimulate(DT).unwrap();
    assert_eq!(game.buttons(), ["A"]);
}

#[test]
fn letters_that_first_show_in_a_frame_that_is_played_again_are_drawn_later() {
    let label = nut("LabelNut", "Label", json!({"text": "a"}), json!([]));
    let scene = json!([nut("PanelNut", "Hud", json!({}), json!([label]))]);
    let [mut plain, mut again] = [(); 2].map(|()| Game::new(app(), scene.clone()));
    plain.set("Hud/Label", "text", json!("Quartz"));

    let (before, label) = (again.engine.screenshot().unwrap(), again.id("Hud/Label"));
    again.engine.edit(|world| world.set_property(label, "text", json!("Quartz"))).unwrap();
    again.engine.resimulate(DT).unwrap();
    assert!(again.engine.screenshot().unwrap() == before);
    again.steps(1);
    let after = again.engine.screenshot().unwrap();
    assert!(after != before && after == plain.engine.screenshot().unwrap());
}

#[test]
fn a_loaded_menu_has_the_keys_at_once_and_not_the_press_that_the_old_game_had() {
    let saves = tempfile::tempdir().unwrap();
    let mut game = Game::new(app().saves(saves.path()), menu());
    let load = |game: &mut Game| game.engine.edit(|world| world.load_game("slot")).unwrap();
    game.engine.world().save_game("slot").unwrap();
    game.set("Menu", "visible", json!(false));
    load(&mut game);
    game.keys(&[Key::Enter]);
    assert_eq!((game.buttons(), game.presses()), (vec!["A".into()], vec![]));

    game.frame([Cursor(vec2(50.0, 60.0)), Press(MouseLeft)]);
    load(&mut game);
    game.frame([Release(MouseLeft)]);
    assert_eq!(game.buttons(), NONE);
    game.click(50.0, 60.0);
    assert_eq!(game.buttons(), ["B"]);
}

#[test]
fn a_rendering_option_starts_at_its_default_and_its_change_is_the_same_again() {
    let slider = json!({"setting": "Render Scale", "min": 0.25, "step": 0.25});
    let slider = nut("SliderNut", "Scale", slider, json!([]));
    let mut game =
        verified(json!([nut("PanelNut", "Menu", json!({"menu": true}), json!([slider]))]));
    game.steps(4);
    assert_eq!(game.get("Menu/Scale", "value"), 1.0);
    game.keys(&[Key::Left]);
    game.steps(4);
    assert_eq!(game.engine.world().option("Render Scale").unwrap(), 0.75);
}
