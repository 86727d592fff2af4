//! Decides which frames need not be drawn, so that an idle editor leaves the graphics device idle.

use crate::session::Session;
use scurry::{Animation, World};
use scurry_gui::egui::Ui;

/// The seconds for which drawing goes on after a change, while tooltips, uploads and the exposure
/// catch up.
const SETTLING_TIME: f32 = 1.5;

/// The seconds between two pictures at rest. The system may have lost the window's contents.
const REFRESH_PERIOD: f32 = 1.0;

#[derive(Default)]
pub struct Idleness {
    /// The counters of edits, of changes to the rows, and of messages, as of the last frame.
    counters: [u64; 3],
    since_change: f32,
    since_picture: f32,
}

impl Idleness {
    pub fn can_skip_frame(&mut self, ui: &Ui, session: &Session, world: &World) -> bool {
        let counters = [session.files.document.clock(), session.outline, session.log.read().total];
        let has_changed = std::mem::replace(&mut self.counters, counters) != counters
            || !world.is_host()
            || !world.raw_input().events().is_empty()
            || ui.input(|it| it.pointer.any_down())
            || ui.text_edit_focused()
            || is_animated(world);
        let dt = world.time().real_dt();
        self.since_change = if has_changed { 0.0 } else { self.since_change + dt };
        let is_skipped = self.since_change > SETTLING_TIME && self.since_picture < REFRESH_PERIOD;
        self.since_picture = if is_skipped { self.since_picture + dt } else { 0.0 };
        is_skipped
    }
}

fn is_animated(world: &World) -> bool {
    let mut models = world.all_with::<Animation>().filter_map(|(nut, _)| nut.animated());
    models.any(|it| it.playing().is_some())
}
