//! The Lua API for an immediate-mode GUI, and for translations.

use super::maths::finite;
use super::types::StringList;
use super::{method, to_message};
use crate::call::{Call, HEAVY_STEPS};
use scurry::language::project_path;
use scurry::prelude::*;
use scurry_gui::{GuiAnswer, GuiCall, GuiCalls, translate};

functions! { GUI, cx = method;
    /// Has the widgets that follow go in a window, which the player can move and fold.
    fn window(title: &str) { push(cx, GuiCall::Window(title.into())) }
    /// Has the widgets that follow go at an anchor such as "topLeft". They take no clicks.
    fn hud(anchor: &str) { push(cx, GuiCall::Hud(cx.world().read_json(&anchor.into()).map_err(to_message)?)) }
    /// Has the widgets that follow go in a column in the middle, which keys and pads work.
    fn menu() { push(cx, GuiCall::Menu) }
    /// Puts the next widget beside the last.
    fn same_line() { push(cx, GuiCall::SameLine) }
    /// A line across the window.
    fn separator() { push(cx, GuiCall::Separator) }
    /// Text.
    fn label(text: &str) { push(cx, GuiCall::Label(text.into())) }
    /// The picture in a file, at its own size or at this one.
    fn image(path: &str, size: Option<Vec3>) {
        cx.charge(HEAVY_STEPS);
        let texture = cx.load(&project_path(path)?).map_err(to_message)?;
        push(cx, GuiCall::Image(texture, finite(size.unwrap_or_default())?.truncate()))
    }
    /// A bar that is filled from 0 to 1.
    fn progress(share: f32) { push(cx, GuiCall::Progress(finite(Vec3::splat(share))?.x)) }
    /// A button. Returns whether it was pressed in the last frame.
    fn button(label: &str) -> bool {
        push(cx, GuiCall::Button(label.into()));
        answer(cx, label) == Some(&GuiAnswer::Bool(true))
    }
    /// A box to tick. Returns its value, as the player has left it.
    fn checkbox(label: &str, checked: bool) -> bool {
        let checked = if let Some(&GuiAnswer::Bool(new)) = answer(cx, label) { new } else { checked };
        push(cx, GuiCall::Checkbox(label.into(), checked));
        checked
    }
    /// A slider. Returns its value, as the player has left it.
    fn slider(label: &str, value: f64, least: f64, most: f64) -> f64 {
        let value = if let Some(&GuiAnswer::Number(new)) = answer(cx, label) { new } else { value };
        finite(vec3(value as f32, least as f32, most as f32))?;
        push(cx, GuiCall::Slider(label.into(), [value, least, most]));
        value
    }
    /// A line to type. Returns its text, as the player has left it.
    fn text_field(label: &str, text: &str) -> String {
        let text = if let Some(GuiAnswer::Text(new)) = answer(cx, label) { new } else { text }.to_owned();
        push(cx, GuiCall::TextField(label.into(), text.clone()));
        text
    }
    /// A list to choose from. Returns the index of the chosen option, from 1.
    fn choice(label: &str, chosen: f64, options: StringList) -> f64 {
        let options: Vec<String> = options.each().map(|it| it.map(String::from)).collect::<Result<_, _>>()?;
        let chosen = if let Some(&GuiAnswer::Number(new)) = answer(cx, label) { new + 1.0 } else { chosen };
        cx.charge(options.len() as i64);
        push(cx, GuiCall::Choice(label.into(), options, (chosen - 1.0) as usize));
        chosen
    }
}

functions! { OWN, cx = method;
    /// A text in the player's language. Widgets translate their own words.
    fn tr(text: &str) -> String { translate(cx.world(), text).into() }
    /// Sets the language of all widgets, as a tag such as "de" or "pt-BR".
    fn set_language(language: &str) {
        let language = language.into();
        cx.for_write().defer(move |world| {
            world.set_setting("Gui", "language", language).unwrap_or_else(|error| world.report(error));
        })
    }
}

fn push(cx: &mut Call<'_, '_>, call: GuiCall) {
    cx.for_write().modify_component(move |it: &mut GuiCalls| it.calls.push(call));
}

fn answer<'w>(cx: &Call<'_, 'w>, label: &str) -> Option<&'w GuiAnswer> {
    cx.me().get::<GuiCalls>()?.answers.get(label)
}
