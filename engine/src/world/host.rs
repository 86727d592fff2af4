//! Support for a host, such as the editor, that runs a game. See [`App::host`](crate::App::host).

use super::{Snapshot, StateSwitch, World};
use crate::base::PLAY;

impl Snapshot {
    /// The name of the run's [host](crate::App::host) state, if it has started in one.
    pub fn host(&self) -> Option<&str> {
        self.services.host.as_deref()
    }

    /// Whether this is the host's world, in which none of the game's code runs.
    #[inline]
    pub fn is_host(&self) -> bool {
        self.services.host.as_ref() == Some(&self.state_name)
    }
}

impl World {
    /// [Restarts](Self::restart_state) `"play"`, with this text as its scene from now on in place
    /// of `"On Load Nut"`. A text that cannot be loaded is reported, and changes nothing.
    pub fn play_text(&mut self, scene: String) {
        self.private.switch =
            Some(StateSwitch { state: PLAY.into(), restart: true, text: Some(scene) });
    }

    /// Makes the next frame exactly one fixed step long, and pauses the game after it.
    pub fn play_one_step(&mut self) {
        self.snapshot.time.is_step_due = true;
    }

    /// Forgets the errors reported so far, so that each is reported again if it recurs.
    pub fn forget_errors(&mut self) {
        self.snapshot.services.reporter.forget_all();
    }
}
