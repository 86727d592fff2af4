//! A menu over another menu. Its controls bind themselves to settings, in `settings.nut`.

use scurry::prelude::*;
use scurry_audio::{Sound, Sounds};
use scurry_gui::prelude::*;

/// A panel of controls, which its one button or the action "pause" closes.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SettingsMenu {
    click: Sound,
}

impl SettingsMenu {
    /// Shows the panel "Settings Menu" that is a sibling of the calling hook's nut.
    pub fn open(cx: &mut Context) {
        if let Some(menu) = cx.find("../Settings Menu") {
            cx.modify(menu, |panel: &mut PanelNut| (panel.visible, panel.selected) = (true, 0));
        }
    }
}

impl Nut for SettingsMenu {
    type Base = PanelNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Pressed>();
    }

    fn update(&mut self, cx: &mut Context) {
        if cx.input().pressed("pause") {
            close(cx);
        }
    }
}

impl Receive<Pressed> for SettingsMenu {
    fn receive(&mut self, cx: &mut Context, _: &Pressed) {
        cx.play_sound(&self.click);
        close(cx);
    }
}

fn close(cx: &mut Context) {
    if let Some(panel) = cx.base::<PanelNut>() {
        panel.visible = false;
    }
}
