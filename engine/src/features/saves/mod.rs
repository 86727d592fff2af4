//! Saving and loading games, and writing scenes and dumps. `write` turns nuts into text, `store`
//! keeps saved games on the disk or in memory, and `games` is the API on top of both.

mod games;
mod layout;
mod store;
mod write;

pub(crate) use store::{DiskAccess, SaveReads, Saves};

use crate::base::StateHasher;
use crate::world::{Feature, Snapshot, World};
use games::{SaveRequest, SavedGame};

/// One world's saves and loads that wait for the end of the frame.
#[derive(Default)]
pub(crate) struct SavedGames {
    /// The requests from hooks, each with the saved game's name.
    requests: Vec<(SaveRequest, String)>,
    /// A saved game that has been read, and will replace the world's contents.
    loaded: Option<SavedGame>,
}

impl Feature for SavedGames {
    fn new(_: &mut World) -> Self {
        Self::default()
    }

    /// Requests run last in the frame, so that a save holds what the next frame starts from.
    fn frame_ended(world: &mut World) {
        world.run_save_requests();
    }

    fn hash(&self, _: &Snapshot, hasher: &mut StateHasher) {
        hasher.add(&(&self.requests, self.loaded.is_some()));
    }
}

impl Snapshot {
    pub(crate) fn saves(&self) -> &Saves {
        self.services.of_features.of()
    }
}
