//! Pausing, and a nut that keeps running.

use crate::round::Round;
use scurry::prelude::*;
use scurry_audio::{Sound, Sounds};
use scurry_gui::prelude::*;

/// The path at which the player's nut looks for the pause menu.
pub const PAUSE_MENU_PATH: &str = "/Scene/Pause Menu";

/// A panel that shows in a pause, and when the round is over. It has the label "Title", and the
/// buttons "Resume", "Restart" and "Main Menu".
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PauseMenu {
    click: Sound,
    over: bool,
}

impl Nut for PauseMenu {
    type Base = PanelNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Pressed>();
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
            if let (Some(title), Some(resume)) = (cx.find("Title"), cx.find("Resume")) {
                cx.modify(title, move |label: &mut LabelNut| label.text = end_message.into());
                cx.modify(resume, |button: &mut ButtonNut| button.visible = false);
            }
            show(cx, true);
        } else if cx.input().pressed("pause") {
            show(cx, !cx.time().is_paused());
        }
    }
}

impl Receive<Pressed> for PauseMenu {
    fn receive(&mut self, cx: &mut Context, pressed: &Pressed) {
        cx.play_sound(&self.click);
        match pressed.name.as_str() {
            "Resume" => show(cx, false),
            "Restart" => cx.restart_state("play"),
            "Main Menu" => cx.switch_state("menu"),
            _ => {}
        }
    }
}

fn show(cx: &mut Context, shown: bool) {
    cx.set_paused(shown);
    cx.set_mouse_locked(!shown);
    if let Some(panel) = cx.base::<PanelNut>() {
        (panel.visible, panel.selected) = (shown, 0);
    }
}
