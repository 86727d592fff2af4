//! Writing nuts back to files: scenes, dumps and saved games.

mod games;
mod layout;
mod store;
mod write;

pub(crate) use store::{DiskAccess, SaveReads, Saves};

use crate::base::serialize::StateHasher;
use crate::world::{Feature, Snapshot, World};
use games::{SaveRequest, SavedGame};

/// One world's saves and loads that wait for the end of the frame.
#[derive(Default)]
pub(crate) struct SavedGames {
    /// What hooks have asked for, each with the game's name.
    requests: Vec<(SaveRequest, String)>,
    /// The game that has been read, and is to take the place of this one.
    loaded: Option<SavedGame>,
}

impl Feature for SavedGames {
    fn new(_: &mut World) -> Self {
        Self::default()
    }

    /// Only now, so that a saved game is just what the next frame starts from.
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
