//! A menu in a state of its own, and loading a saved game.

use crate::classic::music_button;
use crate::pause_menu::SAVE;
use crate::settings_menu::SettingsMenu;
use scurry::SaveResult;
use scurry::prelude::*;
use scurry_audio::{Sound, Sounds};
use scurry_gui::prelude::*;

/// A panel with the buttons "Play", "Continue", "Settings" and "Quit".
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MainMenu {
    click: Sound,
}

impl Nut for MainMenu {
    type Base = PanelNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Pressed>().receives::<SaveResult>();
    }

    fn ready(&mut self, cx: &mut Context) {
        let has_save = cx.world().saved_games().is_ok_and(|names| names.contains(&SAVE.into()));
        if let Some(button) = cx.find("Continue") {
            cx.modify(button, move |button: &mut ButtonNut| button.enabled = has_save);
        }
        music_button::refresh(cx);
    }
}

impl Receive<Pressed> for MainMenu {
    fn receive(&mut self, cx: &mut Context, pressed: &Pressed) {
        cx.play_sound(&self.click);
        match pressed.name.as_str() {
            "Play" => cx.restart_state("play"),
            "Continue" => cx.load_game(SAVE),
            "Settings" => SettingsMenu::open(cx),
            "Music" => music_button::toggle(cx),
            "Quit" => cx.quit(),
            _ => {}
        }
    }
}

impl Receive<SaveResult> for MainMenu {
    fn receive(&mut self, cx: &mut Context, result: &SaveResult) {
        if let (Some(_), Some(button)) = (&result.error, cx.find("Continue")) {
            cx.modify(button, |button: &mut ButtonNut| button.text = "Could not load".into());
        }
    }
}
