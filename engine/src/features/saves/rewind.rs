//! A host's own checkpoints of the game that it runs. The game cannot see them, so they are no
//! part of its state.

use super::GameCheckpoint;
use crate::world::World;
use std::sync::Arc;

/// The whole game as one frame left it, for a [host](crate::App::host). Clones share it.
#[derive(Clone)]
pub struct Moment(pub(crate) Arc<GameCheckpoint>);

/// What a host has asked for, which the engine does when the frame has ended.
#[derive(Default)]
pub(crate) struct Rewinding {
    pub is_capture_due: bool,
    pub captured: Option<Moment>,
    pub destination: Option<Moment>,
}

impl std::fmt::Debug for Moment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Moment").finish_non_exhaustive()
    }
}

impl World {
    /// Takes a checkpoint of the game as this frame ends, for [`take_moment`](Self::take_moment).
    pub fn capture_moment(&mut self) {
        self.saves_mut().rewinding.is_capture_due = true;
    }

    /// The latest [captured](Self::capture_moment) moment, once. There is none after an error,
    /// which is reported.
    pub fn take_moment(&mut self) -> Option<Moment> {
        self.saves_mut().rewinding.captured.take()
    }

    /// Goes back, or forward, to a moment of this engine as this frame ends, and leaves the game
    /// paused there with the mouse free. As with [`restore`](crate::Context::restore), the input,
    /// the settings, the profile and reloaded scripts stay as they are.
    pub fn go_to_moment(&mut self, moment: &Moment) {
        self.saves_mut().rewinding.destination = Some(moment.clone());
    }
}
