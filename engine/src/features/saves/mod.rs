//! Saved games and named checkpoints, and the writing of scenes and dumps.
//!
//! | part | job |
//! |---|---|
//! | `requests` | the API. Hooks ask, and the engine acts when their frame has ended |
//! | `rewind` | a host's own checkpoints of the game |
//! | `format`, `outline` | what a saved game holds, and how it finds its nuts in a patched scene |
//! | `checksum` | tells a damaged file from a whole one |
//! | `write` | turns a checkpoint into a saved game, and a subtree into a scene |
//! | `read`, `build` | read a saved game without touching the world, and then put it in |
//! | `edits` | reads the resources that the game had changed |
//! | `nested` | reads the saved games of 0.1 |
//! | `store` | keeps saved games on the disk or in memory, and tells how that went |

mod build;
mod checksum;
mod edits;
mod format;
mod nested;
mod outline;
mod read;
mod requests;
mod rewind;
mod store;
mod write;

pub(crate) use read::LoadedGame;
pub(crate) use requests::Request;
pub use rewind::Moment;
pub(crate) use rewind::Rewinding;
pub(crate) use store::{DiskAccess, Outcome, SaveReads, Saves};
pub use store::{SaveAction, SaveInfo, SaveResult};
pub(crate) use write::GameToSave;

use crate::base::{Fields, NutId, StateHasher};
use crate::world::{Feature, Snapshot, World, WorldCheckpoint};
use scurry_assets::Revision;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One world's requests that wait for the end of the frame.
#[derive(Clone, Default)]
pub(crate) struct SavedGames {
    requests: Vec<(NutId, Request)>,
    /// What a loaded game had of features and extensions that this build lacks, for the next save.
    unknown_features: Fields,
    unknown_extensions: Vec<format::SavedExtension>,
}

/// The worlds of all of a game's states at one moment.
pub(crate) struct GameCheckpoint {
    /// By the index of the state. A state may have no world, and a host's is left out.
    pub worlds: Vec<Option<Arc<WorldCheckpoint>>>,
    pub playing: usize,
    /// The last state to be played that is no menu.
    pub last_in_game: Option<usize>,
    pub resources: Revision,
}

/// The checkpoints that the game has taken, by name.
pub(crate) type NamedCheckpoints = BTreeMap<String, Arc<GameCheckpoint>>;

impl Feature for SavedGames {
    const NAME: &str = "Saves";
    type Checkpoint = Self;

    fn new(_: &mut World) -> Self {
        Self::default()
    }

    fn checkpoint(&self, _: &Snapshot) -> Self {
        self.clone()
    }

    fn restore(world: &mut World, checkpoint: &Self) {
        *world.saved_games_mut() = checkpoint.clone();
    }

    fn hash(&self, _: &Snapshot, hasher: &mut StateHasher) {
        hasher.add(&self.requests);
    }
}

impl Snapshot {
    pub(crate) fn saves(&self) -> &Saves {
        self.services.of_features.of()
    }
}

impl World {
    pub(crate) fn saves_mut(&mut self) -> &mut Saves {
        self.snapshot.services.of_features.of_mut()
    }

    fn saved_games_mut(&mut self) -> &mut SavedGames {
        self.snapshot.features.of_mut()
    }
}
