//! Pausing, saving, and a nut that keeps running.

use crate::round::Round;
use crate::settings_menu::SettingsMenu;
use scurry::SaveResult;
use scurry::prelude::*;
use scurry_audio::{Sound, Sounds};
use scurry_gui::prelude::*;

/// The name of the one saved game.
pub const SAVE: &str = "round";

/// A panel that shows in a pause, and when the round is over. It has the label "Title", and the
/// buttons "Resume", "Save", "Restart", "Settings" and "Main Menu".
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PauseMenu {
    click: Sound,
    over: bool,
}

impl Nut for PauseMenu {
    type Base = PanelNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Pressed>().receives::<SaveResult>();
    }

    fn ready(&mut self, cx: &mut Context) {
        cx.edit(cx.id()).set_keep_running(true);
        cx.set_mouse_locked(true);
    }

    fn update(&mut self, cx: &mut Context) {
        if self.over {
            return;
        }
        if let Some(end_message) = cx.extension::<Round>().and_then(Round::end_message) {
            self.over = true;
            set_title(cx, end_message);
            for button in [cx.find("Resume"), cx.find("Save")].into_iter().flatten() {
                cx.modify(button, |button: &mut ButtonNut| button.visible = false);
            }
            show(cx, true);
        } else if cx.input().pressed("pause") {
            set_title(cx, "Paused");
            show(cx, !cx.time().is_paused());
        }
    }
}

impl Receive<Pressed> for PauseMenu {
    fn receive(&mut self, cx: &mut Context, pressed: &Pressed) {
        cx.play_sound(&self.click);
        match pressed.name.as_str() {
            "Resume" => show(cx, false),
            "Save" => cx.save_game(SAVE),
            "Settings" => SettingsMenu::open(cx),
            "Restart" => cx.restart_state("play"),
            "Main Menu" => cx.restart_state("menu"),
            _ => {}
        }
    }
}

impl Receive<SaveResult> for PauseMenu {
    fn receive(&mut self, cx: &mut Context, result: &SaveResult) {
        if !self.over {
            set_title(cx, if result.error.is_none() { "Saved" } else { "Could not save" });
        }
    }
}

fn set_title(cx: &mut Context, text: &'static str) {
    if let Some(title) = cx.find("Title") {
        cx.modify(title, move |label: &mut LabelNut| label.text = text.into());
    }
}

fn show(cx: &mut Context, shown: bool) {
    cx.set_paused(shown);
    cx.set_mouse_locked(!shown);
    if let Some(panel) = cx.base::<PanelNut>() {
        (panel.visible, panel.selected) = (shown, 0);
    }
}
