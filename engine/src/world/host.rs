//! A world's side of being a host, or a guest of one. See [`App::host`](crate::App::host).

use super::{Snapshot, StateSwitch, World};
use crate::base::options::PLAY;

impl Snapshot {
    /// The name of the run's [host](crate::App::host) state, if it has started in one.
    pub fn host(&self) -> Option<&str> {
        self.services.host.as_deref()
    }

    /// Whether this is the world of that state, in which none of the game's code runs.
    #[inline]
    pub fn is_host(&self) -> bool {
        self.services.host.as_ref() == Some(&self.state_name)
    }
}

impl World {
    /// As [`restart_state`](Self::restart_state) of `"play"`, which from now on has this text as its
    /// scene in place of `"On Load Nut"`. A text that cannot be loaded is reported, and changes nothing.
    pub fn play_text(&mut self, scene: String) {
        self.private.switch =
            Some(StateSwitch { state: PLAY.into(), restart: true, text: Some(scene) });
    }

    /// Has the next frame be just one fixed step long, after which the game is paused.
    pub fn play_one_step(&mut self) {
        self.snapshot.time.is_step_due = true;
    }

    /// Has each error that was reported so far be reported again when it next comes.
    pub fn forget_errors(&mut self) {
        self.snapshot.services.reporter.forget_all();
    }
}
