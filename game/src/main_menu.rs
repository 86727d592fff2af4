//! A menu in a state of its own, loading a game, and a setting that changes in play.

use crate::pause_menu::SAVE;
use scurry::SaveResult;
use scurry::prelude::*;
use scurry_audio::{Audio, Sound, Sounds};
use scurry_gui::prelude::*;

/// A panel with the buttons "Play", "Continue", "Music" and "Quit".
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
        show_music(cx, is_music_on(cx));
    }
}

impl Receive<Pressed> for MainMenu {
    fn receive(&mut self, cx: &mut Context, pressed: &Pressed) {
        cx.play_sound(&self.click);
        match pressed.name.as_str() {
            "Play" => cx.restart_state("play"),
            "Continue" => cx.load_game(SAVE),
            "Music" => toggle_music(cx),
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

fn is_music_on(cx: &Context) -> bool {
    cx.world().settings::<Audio>().is_some_and(|settings| settings.music > 0.0)
}

fn show_music(cx: &mut Context, is_on: bool) {
    let text = if is_on { "Music: on" } else { "Music: off" };
    if let Some(button) = cx.find("Music") {
        cx.modify(button, move |button: &mut ButtonNut| button.text = text.into());
    }
}

fn toggle_music(cx: &mut Context) {
    let is_on = !is_music_on(cx);
    show_music(cx, is_on);
    let volume = if is_on { 1.0 } else { 0.0 };
    cx.defer(move |world| {
        if let Err(error) = world.set_setting("Audio", "music", volume.into()) {
            world.report(error);
        }
    });
}
