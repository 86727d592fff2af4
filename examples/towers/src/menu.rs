//! Pausing, saving and loading.

use crate::map::{Map, Phase};
use crate::treasury::Treasury;
use scurry::prelude::*;
use scurry_gui::prelude::*;

const SAVE: &str = "towers";

/// A panel that shows in a pause, and when the game is over. Its file has it keep running.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Menu {
    title: NutId,
    resume: NutId,
    save: NutId,
    load: NutId,
    over: bool,
}

impl Nut for Menu {
    type Base = PanelNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Pressed>();
    }

    /// So the player has a moment to see how things stand.
    fn restored(&mut self, cx: &mut Context) {
        self.open(cx, "Loaded");
    }

    fn update(&mut self, cx: &mut Context) {
        let input = cx.input();
        if input.pressed("load") && has_save(cx) {
            cx.load_game(SAVE);
        } else if self.over {
            // Only a load or a restart leads on from here.
        } else if let Some(verdict) = verdict(cx.world()) {
            self.over = true;
            self.open(cx, verdict);
        } else if input.pressed("save") {
            self.save(cx);
        } else if input.pressed("pause") && cx.time().is_paused() {
            show(cx, false);
        } else if input.pressed("pause") {
            self.open(cx, "Paused");
        }
    }
}

impl Receive<Pressed> for Menu {
    fn receive(&mut self, cx: &mut Context, pressed: &Pressed) {
        match pressed.name.as_str() {
            "Resume" => show(cx, false),
            "Save" => self.save(cx),
            "Load" => cx.load_game(SAVE),
            "Restart" => cx.restart_state("play"),
            "Quit" => cx.quit(),
            _ => {}
        }
    }
}

impl Menu {
    fn open(&self, cx: &mut Context, title: &'static str) {
        cx.modify(self.title, |label: &mut LabelNut| label.text = title.into());
        let goes_on = !self.over;
        for (button, enabled) in
            [(self.resume, goes_on), (self.save, goes_on), (self.load, has_save(cx))]
        {
            cx.modify(button, move |button: &mut ButtonNut| button.enabled = enabled);
        }
        show(cx, true);
    }

    fn save(&self, cx: &mut Context) {
        cx.save_game(SAVE);
        self.open(cx, "Saved");
        cx.modify(self.load, |button: &mut ButtonNut| button.enabled = true);
    }
}

fn show(cx: &mut Context, shown: bool) {
    cx.set_paused(shown);
    if let Some(panel) = cx.base::<PanelNut>() {
        (panel.visible, panel.selected) = (shown, 0);
    }
}

fn has_save(cx: &Context) -> bool {
    cx.world().saved_games().is_ok_and(|names| names.iter().any(|name| name == SAVE))
}

fn verdict(world: &Snapshot) -> Option<&'static str> {
    if Treasury::coffers(world).acorns == 0 {
        return Some("The store is empty");
    }
    Map::siege(world).is_some_and(|it| it.phase == Phase::Won).then_some("Winter can come")
}
