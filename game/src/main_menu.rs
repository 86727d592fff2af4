//! A menu in a state of its own, and a setting that changes in play.

use scurry::prelude::*;
use scurry_audio::{Audio, AudioSettings, Sound, Sounds};
use scurry_gui::prelude::*;

/// A panel with the buttons "Play", "Music" and "Quit".
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MainMenu {
    click: Sound,
}

impl Nut for MainMenu {
    type Base = PanelNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Pressed>();
    }
}

impl Receive<Pressed> for MainMenu {
    fn receive(&mut self, cx: &mut Context, pressed: &Pressed) {
        cx.play_sound(&self.click);
        match pressed.name.as_str() {
            "Play" => cx.restart_state("play"),
            "Music" => toggle_music(cx, pressed.button),
            "Quit" => cx.quit(),
            _ => {}
        }
    }
}

fn toggle_music(cx: &mut Context, button: NutId) {
    let is_on = |settings: &AudioSettings| settings.music > 0.0;
    let (volume, text) = match cx.world().settings::<Audio>().is_some_and(is_on) {
        true => (0.0, "Music: off"),
        false => (1.0, "Music: on"),
    };
    cx.modify(button, move |button: &mut ButtonNut| button.text = text.into());
    cx.defer(move |world| {
        if let Err(error) = world.set_setting("Audio", "music", volume.into()) {
            world.report(error);
        }
    });
}
