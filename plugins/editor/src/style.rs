//! The editor's colours.

use scurry_gui::egui::{Color32, Style};

/// Applies the editor's style, which the game's own GUI does not get.
pub fn apply_style(style: &mut Style) {
    let visuals = &mut style.visuals;
    visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(170);
    (visuals.error_fg_color, visuals.warn_fg_color) =
        (Color32::from_rgb(255, 115, 105), Color32::from_rgb(240, 190, 80));
}
