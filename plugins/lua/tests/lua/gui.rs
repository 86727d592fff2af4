//! The immediate-mode GUI, and the messages of controls.

use crate::harness::*;
use scurry::InputEvent::{self, Press, Release, Text};
use scurry_gui::GuiPlugin;

const FORM: &str = r###"
local It = { presses = 0, god = false, speed = 5, title = "", level = 1, shown = true }
function It:update(cx)
  if not self.shown then return end
  local gui = cx.gui
  gui:hud("topRight") gui:label("Hello") gui:progress(0.5)
  gui:menu()
  if gui:button("Go") then self.presses += 1 end
  if gui:button("Go##again") then self.presses += 10 end
  gui:separator()
  self.god = gui:checkbox("God", self.god)
  self.title = gui:text_field("Title", self.title)
  self.speed = gui:slider("Speed", self.speed, 0, 10)
  gui:window("More")
  gui:label("Level") gui:same_line()
  self.level = gui:choice("##level", self.level, { "Easy", "Hard" })
end
return It"###;

fn with_gui() -> Draft {
    draft().with(|app| app.plugin(GuiPlugin).option("Window Size", json!([640, 480])))
}

fn play(game: &mut Game, events: impl IntoIterator<Item = InputEvent>) {
    events.into_iter().for_each(|event| game.engine.input(event));
    game.steps(3);
}

fn keys(game: &mut Game, keys: &[Key]) {
    keys.iter().for_each(|&key| play(game, [Press(key), Release(key)]));
}

#[test]
fn a_scripts_calls_are_answered_once_in_its_next_frame_at_any_worker_count_and_in_rollbacks() {
    let runs = [(1, &[][..]), (3, &["--verify-rollback", "3"])].map(|(workers, flags)| {
        let mut game =
            with_gui().with(|app| app.workers(workers).args(flags.iter().copied())).alone(FORM);
        game.steps(4);
        keys(&mut game, &[Key::Enter, Key::Tab, Key::Enter, Key::Tab, Key::Space, Key::Tab]);
        play(&mut game, "Sir".chars().map(Text));
        keys(&mut game, &[Key::Tab, Key::Right, Key::Right]);
        let [presses, god, title, speed] =
            ["presses", "god", "title", "speed"].map(|it| game.get("It", it));
        assert_eq!([presses, god, title], [json!(11), json!(true), json!("Sir")]);
        assert!(speed.as_f64().unwrap() > 5.0);

        game.set("It", "shown", json!(false)).unwrap();
        keys(&mut game, &[Key::Enter]);
        assert_eq!(game.world().all_with::<scurry_gui::GuiCalls>().count(), 0);
        game.world().hash()
    });
    assert_eq!(runs[0], runs[1]);
}

#[test]
fn a_script_hears_of_a_changed_control_and_translates() {
    let script = r#"return { heard = "", on_changed = function(self, cx, it)
        self.heard ..= `{it.widget:name()} {it.name} {it.value} {cx:tr("Yes")};`
        cx:set_language("de-AT")
    end }"#;
    let slider = json!({"type": "SliderNut", "name": "Volume", "step": 0.25});
    let menu =
        scripted("Menu", "it.lua", json!({"type": "PanelNut", "menu": true, "children": [slider]}));
    let draft = with_gui()
        .file("it.lua", script)
        .file("words.json", json!({"texts": {"Yes": {"de": "Ja"}}}));
    let mut game = draft.with(|app| app.option("Gui.translations", "words.json")).start([menu]);
    game.steps(2);
    keys(&mut game, &[Key::Right, Key::Right]);
    assert_eq!(game.get("Menu", "heard"), "Volume Volume 0.25 Yes;Volume Volume 0.5 Ja;");
}
