//! The play controls.

use super::Workbench;
use crate::action::{Action, Tab};
use crate::session::Session;
use scurry::World;
use scurry_gui::WorldGui;

impl Workbench {
    /// Handles the play controls. The game starts from the document's text in a separate world, so
    /// it cannot change the document.
    pub(super) fn play(&mut self, action: &Action, world: &mut World) {
        let Session { files, log, playback, .. } = &mut self.session;
        match (action, world.is_host()) {
            (Action::Play, false) => {
                playback.reset();
                world.quit();
            }
            (Action::Play, true) | (Action::Restart, false) => {
                let scene = files.document.scene();
                if let Some(error) = files.document.syntax_error(scene) {
                    return log.report(error);
                }
                drop_focus(world);
                self.dock.raise(Tab::Viewport);
                playback.reset();
                world.forget_errors();
                world.play_text(files.document.text(scene));
            }
            (Action::Pause, false) if world.time().is_paused() => {
                drop_focus(world);
                playback.resume(world);
            }
            (Action::Pause, false) => playback.pause(world),
            (Action::Step, false) => playback.step(world),
            (Action::StepBack, false) => match playback.position() {
                (0, _) => playback.pause(world),
                (at, _) => playback.go_to(at - 1, world),
            },
            (Action::Rewind(index), false) => playback.go_to(*index, world),
            _ => {}
        }
    }
}

/// Drops the focus, or the focused widget would take the game's keys.
fn drop_focus(world: &World) {
    if let Some(egui) = world.egui() {
        egui.memory_mut(|it| it.focused().map(|id| it.surrender_focus(id)));
    }
}
