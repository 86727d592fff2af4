//! Changing a setting from code, for a title screen that has a button called "Music".

use scurry::prelude::*;
use scurry_audio::Audio;
use scurry_gui::prelude::*;

/// Makes the button's text say whether the music is on.
pub fn refresh(cx: &mut Context) {
    show(cx, is_on(cx));
}

/// Turns the music off, or on again.
pub fn toggle(cx: &mut Context) {
    let is_on = !is_on(cx);
    show(cx, is_on);
    let volume = if is_on { 1.0 } else { 0.0 };
    cx.defer(move |world| {
        if let Err(error) = world.set_setting("Audio", "music", volume.into()) {
            world.report(error);
        }
    });
}

fn is_on(cx: &Context) -> bool {
    cx.world().settings::<Audio>().is_some_and(|settings| settings.music > 0.0)
}

fn show(cx: &mut Context, is_on: bool) {
    let text = if is_on { "Music: on" } else { "Music: off" };
    if let Some(button) = cx.find("Music") {
        cx.modify(button, move |button: &mut ButtonNut| button.text = text.into());
    }
}
