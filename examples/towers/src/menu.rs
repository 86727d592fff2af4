//! Pausing, saving and loading.

use crate::map::{Map, Phase};
use crate::treasury::Treasury;
use scurry::prelude::*;
use scurry::{SaveAction, SaveResult};
use scurry_gui::prelude::*;

const SAVE: &str = "towers";

/// A panel that shows in a pause, and when the game is over. Its .nut file keeps it running.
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
        ty.receives::<Pressed>().receives::<SaveResult>();
    }

    fn update(&mut self, cx: &mut Context) {
        let input = cx.input();
        if input.pressed("load") && has_save(cx) {
            cx.load_game(SAVE);
        } else if self.over {
            // Once the game is over, only a load or a restart continues it.
        } else if let Some(end_message) = end_message(cx.world()) {
            self.over = true;
            self.open(cx, end_message);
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

impl Receive<SaveResult> for Menu {
    fn receive(&mut self, cx: &mut Context, result: &SaveResult) {
        match (result.action, result.error.is_none()) {
            (SaveAction::Load, true) => self.open(cx, "Loaded"),
            (SaveAction::Load, false) => self.open(cx, "The game could not be loaded"),
            (_, false) => self.open(cx, "The game could not be saved"),
            // The file is written in the background, and the player may have resumed by now.
            (_, true) if self.over || !cx.time().is_paused() => {}
            (_, true) => self.open(cx, "Saved"),
        }
    }
}

impl Menu {
    fn open(&self, cx: &mut Context, title: &'static str) {
        cx.modify(self.title, |label: &mut LabelNut| label.text = title.into());
        let is_live = !self.over;
        let buttons = [(self.resume, is_live), (self.save, is_live), (self.load, has_save(cx))];
        for (button, enabled) in buttons {
            cx.modify(button, move |button: &mut ButtonNut| button.enabled = enabled);
        }
        show(cx, true);
    }

    /// Saves in a pause, so that the loaded game gives the player a moment to look around.
    fn save(&self, cx: &mut Context) {
        cx.save_game(SAVE);
        self.open(cx, "Saving");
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

fn end_message(world: &Snapshot) -> Option<&'static str> {
    if Treasury::coffers(world).acorns == 0 {
        return Some("The store is empty");
    }
    Map::siege(world).is_some_and(|it| it.phase == Phase::Won).then_some("Winter can come")
}
