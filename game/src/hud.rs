//! Changing widgets that a file declares.

use crate::round::{FULL_HEALTH, Round};
use scurry::prelude::*;
use scurry_gui::prelude::*;

/// A panel that shows the round's state in its bar "Health" and its label "Score".
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hud {
    /// The score and the health that the widgets show.
    #[serde(skip_serializing_if = "Option::is_none")]
    shown: Option<(u32, u32)>,
}

impl Nut for Hud {
    type Base = PanelNut;

    fn ready(&mut self, cx: &mut Context) {
        // The last sting pauses the game, and the health bar must still drop to zero.
        cx.edit(cx.id()).set_keep_running(true);
    }

    fn late_update(&mut self, cx: &mut Context) {
        let Some(&Round { popped, health, .. }) = cx.extension::<Round>() else { return };
        if self.shown.replace((popped, health)) == Some((popped, health)) {
            return;
        }
        if let (Some(bar), Some(score)) = (cx.find("Health"), cx.find("Score")) {
            cx.modify(bar, move |bar: &mut BarNut| bar.value = health as f32 / FULL_HEALTH as f32);
            cx.modify(score, move |label: &mut LabelNut| label.text = format!("Burrs: {popped}"));
        }
    }
}
