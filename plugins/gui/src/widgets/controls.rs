//! The widgets whose values a player changes.

use super::declare::control;
use scurry::NutId;
use scurry::glam::{Vec2, vec2};
use scurry::serde_json::Value;
use serde::{Deserialize, Serialize};

/// The player has changed a control's value. The control and every nut above it get this message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Changed {
    /// The control.
    pub widget: NutId,
    /// The control's name.
    pub name: String,
    /// A slider's number, a checkbox's boolean, a field's text, a choice's value or a binding's text.
    pub value: Value,
}

/// The properties that all controls have.
#[derive(Clone, Copy)]
pub(crate) struct Row<'w> {
    pub label: &'w str,
    pub label_share: f32,
    pub text_size: f32,
    pub size: Vec2,
    pub enabled: bool,
}

control! {
    /// A number that the player drags, or moves with left and right.
    SliderNut {
        /// The number.
        value: f64 = 0.0;
        /// The number at its left end.
        min: f64 = 0.0;
        /// The number at its right end.
        max: f64 = 1.0;
        /// The gap between two values. At 0 a drag gives any, and a key moves a twentieth of the way.
        step: f64 = 0.0, in 0.0..=f64::INFINITY;
        /// The setting or the option that it shows and changes, such as "Audio.music".
        setting: String = String::new();
        /// The value of the player's profile that it shows and changes.
        profile: String = String::new();
    }
}

control! {
    /// A box that the player ticks.
    CheckboxNut {
        /// Whether it is ticked.
        checked: bool = false;
        /// The setting or the option that it shows and changes, such as "Fullscreen".
        setting: String = String::new();
        /// The value of the player's profile that it shows and changes.
        profile: String = String::new();
    }
}

control! {
    /// One line that the player types.
    TextFieldNut {
        /// The line.
        text: String = String::new();
        /// The faint words that it shows while it is empty.
        placeholder: String = String::new();
        /// The most characters that the player can type.
        max_length: u32 = 64, in 1.0..=4096.0;
        /// Whether it has the caret. Set this to have the player type at once.
        editing: bool = false;
        /// The value of the player's profile that it shows and changes.
        profile: String = String::new();
    }
}

control! {
    /// One of several options, which the player steps through.
    ChoiceNut {
        /// The words for each option.
        options: Vec<String> = Vec::new();
        /// The value of each option. One that has none here has its words.
        values: Vec<Value> = Vec::new();
        /// The index of the chosen option.
        selected: usize = 0;
        /// The setting or the option that it shows and changes, such as "Render Preset".
        setting: String = String::new();
        /// The value of the player's profile that it shows and changes.
        profile: String = String::new();
    }
}

control! {
    /// A button that rebinds an action to what the player presses next.
    BindingNut {
        /// The action's name.
        action: String = String::new();
        /// Which of the action's bindings it shows and replaces, from 0.
        index: usize = 0;
        /// Whether it waits for a press.
        waiting: bool = false;
    }
}

impl SliderNut {
    /// How far along its value lies, from 0 to 1.
    pub(crate) fn share(&self) -> f32 {
        let share = ((self.value - self.min) / (self.max - self.min)) as f32;
        if share > 0.0 { share.min(1.0) } else { 0.0 }
    }

    /// A slider from 0 to 1 shows a percentage, and any other as many decimals as its step has.
    pub(crate) fn caption(&self) -> String {
        if (self.min, self.max) == (0.0, 1.0) {
            return format!("{:.0}%", self.value * 100.0);
        }
        let step = if self.step > 0.0 {
            self.step
        } else {
            10f64.powf(((self.max - self.min).abs() / 20.0).log10().floor())
        };
        let is_whole = |decimals: &i32| (step * 10f64.powi(*decimals) + 1e-6).fract() < 1e-5;
        format!("{:.*}", (0..6).find(is_whole).unwrap_or(6) as usize, self.value)
    }
}

impl ChoiceNut {
    pub(crate) fn value_at(&self, index: usize) -> Option<Value> {
        let words = self.options.get(index)?;
        Some(self.values.get(index).cloned().unwrap_or_else(|| words.as_str().into()))
    }
}
