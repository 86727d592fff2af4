//! egui from hooks and tasks.

use crate::harness::*;
use scurry_gui::Stats;
use std::sync::{Arc, Mutex};

/// A menu of two buttons and, in the top left corner, a text field.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Shop {
    acorns: u32,
    name_tag: String,
    has_field: bool,
    closed: bool,
}

impl Nut for Shop {
    type Base = PlainNut;

    fn update(&mut self, cx: &mut Context) {
        self.closed &= !cx.input().pressed(Key::Enter);
        if self.closed {
            return;
        }
        cx.gui(|me: &mut Self, ui, cx| {
            ui.hud(Anchor::BottomLeft, |ui| ui.label(format!("Acorns: {}", me.acorns)));
            if me.has_field {
                let panel = egui::Panel::top("field").exact_size(40.0);
                panel.show(ui, |ui| ui.text_edit_singleline(&mut me.name_tag));
                return;
            }
            ui.menu(|ui| {
                me.acorns += u32::from(ui.button("Buy").clicked());
                if ui.button("Leave").clicked() {
                    cx.destroy();
                }
            });
        });
    }
}

fn shop(app: App, properties: Value) -> Game {
    let mut game = Game::new(
        app.register::<Shop>("Shop"),
        json!([nut("Shop", "Shop", properties, json!([]))]),
    );
    game.steps(2);
    game
}

#[test]
fn a_nuts_closure_changes_its_fields_and_acts_through_its_context() {
    let mut game = shop(app(), json!({}));
    game.click(320.0, 220.0);
    assert_eq!(game.get("Shop", "acorns"), 1);
    assert_eq!(game.presses(), NONE);

    // The HUD lets a click through.
    game.click(30.0, 458.0);
    assert_eq!(game.presses(), ["MouseLeft"]);

    game.click(320.0, 262.0);
    assert!(game.engine.world().find("/Scene/Shop").is_none());
    game.steps(2);
    game.click(320.0, 262.0);
    game.keys(&[Key::Enter]);
    assert_eq!(game.presses(), ["MouseLeft", "Enter"]);
}

#[test]
fn its_menu_is_worked_by_keys_and_by_a_pad() {
    let mut game = shop(app(), json!({}));
    game.keys(&[Key::Enter, Key::Escape, Key::Space]);
    game.pad(&[PadButton::South]);
    assert_eq!(game.get("Shop", "acorns"), 3);
    game.pad(&[PadButton::Down, PadButton::South]);
    assert!(game.engine.world().find("/Scene/Shop").is_none());
    assert_eq!(game.presses(), ["Escape"]);
}

#[test]
fn the_key_that_opens_its_menu_presses_nothing() {
    let mut game = shop(app(), json!({}));
    game.set("Shop", "closed", json!(true));
    game.keys(&[Key::Enter]);
    game.steps(2);
    assert_eq!(game.get("Shop", "acorns"), 0);
    game.keys(&[Key::Enter]);
    assert_eq!(game.get("Shop", "acorns"), 1);
}

#[test]
fn a_text_field_takes_the_keyboard_and_can_copy_and_paste() {
    let mut game = shop(app(), json!({"has_field": true}));
    game.keys(&[Key::W]);
    game.click(50.0, 10.0);
    game.frame("né!".chars().map(InputEvent::Text));
    game.keys(&[Key::Backspace, Key::W]);
    game.frame([InputEvent::Press(Key::LeftControl)]);
    game.keys(&[Key::A, Key::C, Key::V, Key::V]);
    assert_eq!(game.get("Shop", "name_tag"), "néné");
    assert_eq!(game.presses(), ["W"]);
}

/// Adds a button to a list that all share, so that its place depends on the order of the closures.
#[derive(Default, Serialize, Deserialize)]
struct Row {
    top: f32,
    clicks: u32,
}

impl Nut for Row {
    type Base = PlainNut;

    fn update(&mut self, cx: &mut Context) {
        cx.gui(|me: &mut Self, ui, _| {
            let response = ui.button("Row");
            me.top = response.rect.top();
            me.clicks += u32::from(response.clicked());
        });
    }
}

#[test]
fn the_world_is_the_same_at_any_worker_count() {
    let run = |app: App| {
        let rows = |world: &mut World| (0..100).for_each(|_| _ = world.spawn(Row::default()));
        let app = app.option("Chunk Size", 4).option("Window Size", json!([300, 200]));
        let mut game = Game::new(app.register::<Row>("Row").setup(rows), json!([]));
        game.click(10.0, 52.0);
        let world = game.engine.world();
        let rows: Vec<&Row> = world.all::<Row>().map(|it| world.fields(it.id()).unwrap()).collect();
        assert!(rows.is_sorted_by(|a, b| a.top < b.top));
        assert_eq!(rows.iter().position(|row| row.clicks == 1), Some(2));
        world.hash()
    };
    let first = run(app());
    assert_eq!([first; 2], [2, 5].map(|workers| run(app().workers(workers))));
}

#[test]
fn the_stats_take_no_click_and_leave_the_hash_alone() {
    let run = |app| {
        let mut game = shop(app, json!({}));
        game.click(600.0, 30.0);
        game.click(420.0, 220.0);
        assert_eq!((game.presses().len(), game.get("Shop", "acorns")), (1, json!(1)));
        game.engine.world().hash()
    };
    assert_eq!(run(app()), run(app().setup(Stats::toggle)));
}

#[test]
fn a_task_draws_with_the_whole_world_and_panels_keep_to_what_it_leaves() {
    let editor = Task::exclusive("editor", Stage::Update, |world| {
        world.gui(|ui, world| {
            egui::Panel::left("tools").exact_size(100.0).resizable(false).show(ui, |ui| {
                if ui.button("Add").clicked() {
                    world.spawn(PlainNut).set_name("Added");
                }
            });
        });
    });
    let hud = nut("PanelNut", "Hud", json!({}), json!([button("A")]));
    let mut game = Game::new(app().task(editor), json!([hud]));
    game.click(20.0, 10.0);
    game.click(50.0, 300.0);
    game.click(290.0, 10.0);
    assert!(game.engine.world().find("/Added").is_some());
    assert_eq!((game.buttons(), game.presses().len()), (vec!["A".into()], 0));
    assert_eq!(game.engine.edit(|world| world.gui(|_, _| ())), None);
}

#[derive(Default, Serialize, Deserialize)]
struct Clumsy;

impl Nut for Clumsy {
    type Base = PlainNut;

    fn update(&mut self, cx: &mut Context) {
        cx.gui(|_: &mut Self, ui, _| ui.hud(Anchor::Top, |_| panic!("dropped it")));
        cx.gui(|_: &mut Witness, _, _| {});
    }
}

#[test]
fn a_closure_that_panics_disables_its_nut_and_the_others_draw_on() {
    let clumsy = |world: &mut World| _ = world.spawn(Clumsy).set_name("Clumsy");
    let task = Task::exclusive("rash", Stage::Update, |world| _ = world.gui(|_, _| panic!("oops")));
    let mut game = shop(app().register::<Clumsy>("Clumsy").setup(clumsy).task(task), json!({}));
    let errors = game.errors().join("\n");
    for words in ["/Clumsy: panicked, and is disabled: dropped it", "Witness", "\"rash\" panicked"]
    {
        assert!(errors.contains(words), "{errors}");
    }
    game.click(320.0, 220.0);
    assert_eq!(game.get("Shop", "acorns"), 1);
}

#[test]
fn scripted_clicks_are_recorded_and_replay() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    let script = json!([
        {"frame": 4, "cursor": [320, 200], "press": "MouseLeft"},
        {"frame": 5, "release": "MouseLeft"},
        {"frame": 7, "press": "PadSouth"},
    ]);
    std::fs::write(path("input"), script.to_string()).unwrap();
    let run = |flags: &[&str]| {
        let acorns = Arc::new(Mutex::new(0));
        let seen = Arc::clone(&acorns);
        let count = Task::exclusive("count", Stage::Last, move |world| {
            let shop = world.all::<Shop>().next().unwrap().id();
            *seen.lock().unwrap() = world.fields::<Shop>(shop).unwrap().acorns;
        });
        let app = app().register::<Shop>("Shop").setup(|world| _ = world.spawn(Shop::default()));
        let app = app.task(count).args(["--headless", "--strict"]).args(flags);
        assert_eq!(app.run(), ExitCode::SUCCESS);
        *acorns.lock().unwrap()
    };
    let (input, tape) = (path("input"), path("tape"));
    assert_eq!(
        run(&["--frames", "12", "--set", "Gui.scale=2", "--input", &input, "--record", &tape]),
        2
    );
    assert_eq!(run(&["--replay", &tape, "--workers", "3", "--stats"]), 2);
}
