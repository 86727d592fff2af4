//! The API of saved games and of named checkpoints.

use super::{GameToSave, LoadedGame, Outcome, SaveInfo, SaveResult};
use crate::base::{Error, NutId};
use crate::world::{Context, Snapshot, World};
use serde::Serialize;
use std::sync::Arc;

/// Something that the engine does when the frame has ended. Each has the name that it concerns.
#[derive(Clone, Serialize)]
pub(crate) enum Request {
    Save { name: String, label: String },
    Load(String),
    Delete(String),
    Checkpoint(String),
    Restore(String),
    Forget(String),
}

/// Saved games. Each call takes effect when the frame ends, and gives a [`SaveResult`] later.
impl Context<'_> {
    /// Saves the game under a name, which may be any text. The frame takes a checkpoint, and the
    /// file is written in the background. If that fails, an older save of that name stays whole.
    pub fn save_game(&mut self, name: &str) {
        self.save_labelled_game(name, "");
    }

    /// As [`save_game`](Self::save_game), with a label for [`Snapshot::save_infos`] to show.
    pub fn save_labelled_game(&mut self, name: &str, label: &str) {
        self.request(Request::Save { name: name.into(), label: label.into() });
    }

    /// Puts a saved game in the place of this one, and plays the state that it is of. See
    /// [`World::load_game`].
    pub fn load_game(&mut self, name: &str) {
        self.request(Request::Load(name.into()));
    }

    /// Deletes a saved game.
    pub fn delete_game(&mut self, name: &str) {
        self.request(Request::Delete(name.into()));
    }

    fn request(&mut self, request: Request) {
        let asker = self.id();
        self.defer(move |world| world.saved_games_mut().requests.push((asker, request)));
    }
}

/// Checkpoints, which stay in memory. Each call takes effect when the frame ends.
impl Context<'_> {
    /// Keeps the whole game under a name, in place of any checkpoint of that name.
    pub fn checkpoint(&mut self, name: &str) {
        self.request(Request::Checkpoint(name.into()));
    }

    /// Takes the game back to a checkpoint, exactly and with no hook. The checkpoint stays, and so
    /// do the input, the settings and the profile.
    pub fn restore(&mut self, name: &str) {
        self.request(Request::Restore(name.into()));
    }

    /// Frees a checkpoint, if there is one of that name.
    pub fn forget_checkpoint(&mut self, name: &str) {
        self.request(Request::Forget(name.into()));
    }
}

impl Snapshot {
    /// The names of the games in `"Save Folder"`, sorted. See [`save_infos`](Self::save_infos).
    pub fn saved_games(&self) -> Result<Vec<String>, Error> {
        Ok(self.save_infos()?.into_iter().map(|info| info.name).collect())
    }

    /// The games in `"Save Folder"`, sorted by name. A save that is still being written is among
    /// them. This reads the start of each file, so ask as a menu opens and not in every frame.
    pub fn save_infos(&self) -> Result<Vec<SaveInfo>, Error> {
        self.saves().list()
    }

    /// The saves, loads and deletions that have ended since the last frame, whoever asked for them.
    pub fn save_results(&self) -> &[SaveResult] {
        &self.saves().results
    }

    /// Whether the game has a [checkpoint](Context::checkpoint) of this name.
    pub fn has_checkpoint(&self, name: &str) -> bool {
        self.saves().checkpoints.contains_key(name)
    }
}

impl World {
    /// Saves this one world as it stands, for a test or a tool. The file is written in the
    /// background. Within a frame, use [`Context::save_game`], which misses nothing that is queued.
    pub fn save_game(&self, name: &str) -> Result<(), Error> {
        let game = GameToSave::new(self, vec![Arc::new(self.checkpoint()?)], self.state(), None);
        self.saves().save(self, name, "", NutId::NONE, Ok(game));
        Ok(())
    }

    /// Waits until every saved game is on the disk. Returns the first unreported failure.
    pub fn finish_saves(&self) -> Result<(), Error> {
        self.saves().finish().into_iter().next().map_or(Ok(()), Err)
    }

    /// Reads a saved game, which takes the place of this one when the frame or this
    /// [`Engine::edit`](crate::Engine::edit) ends. After an error, nothing changes.
    ///
    /// The game goes on as the one that was saved would have, with the same ids. The old nuts go
    /// without a `destroyed` hook, and the saved ones get [`restored`](crate::Nut::restored) in
    /// place of `ready`. Types that this build lacks are kept for the next save.
    pub fn load_game(&mut self, name: &str) -> Result<(), Error> {
        let game = LoadedGame::read(self, name)?;
        self.saves_mut().loaded = Some(game);
        Ok(())
    }

    /// The requests of the frame that has just ended, each with the nut that made it.
    pub(crate) fn take_requests(&mut self) -> Vec<(NutId, Request)> {
        std::mem::take(&mut self.saved_games_mut().requests)
    }

    /// Shows results to the coming frame, and sends each to the nut that asked for it.
    pub(crate) fn deliver_results(&mut self, outcomes: &[Outcome]) {
        let results = &mut self.saves_mut().results;
        results.clear();
        results.extend(outcomes.iter().map(|outcome| outcome.result.clone()));
        for Outcome { result, asker, state } in outcomes {
            if state == self.state() && *asker != NutId::ROOT && self.tree.exists(*asker) {
                self.edit(*asker).send(result.clone());
            }
        }
    }
}
