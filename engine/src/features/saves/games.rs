//! Saving scenes and whole games to files, and loading saved games.

use super::layout::SavedLayout;
use super::write::Purpose;
use super::{DiskAccess, SavedGames};
use crate::base::{Error, NutId, Progress, disk};
use crate::features::scenes::{Entries, ReadOptions, Subtree};
use crate::world::{Context, Snapshot, World};
use scurry_assets::limits::MAX_FILE_BYTES;
use scurry_assets::{SCENE_VERSION, check_version, is_model};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

/// The key of a [`SaveHeader`], which distinguishes a saved game from a scene.
const GAME: &str = "$game";

/// The state of a saved game other than its nuts: the clock and the memory layout.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SaveHeader {
    #[serde(flatten)]
    progress: Progress,
    time_scale: f32,
    paused: bool,
    #[serde(default, rename = "seating")]
    layout: SavedLayout,
}

/// A saved game that has been read and validated.
pub(crate) struct SavedGame {
    nuts: Subtree,
    header: SaveHeader,
}

#[derive(Serialize)]
pub(super) enum SaveRequest {
    Save,
    Load,
}

impl World {
    /// Writes the [`scene_text`](Self::scene_text) of a nut to a path in the project, and waits for
    /// the disk. If that fails, the file is as it was.
    ///
    /// A prefab that is, or that places, this very file is written out in full. Under `--replay`
    /// and `--scratch-saves`, the file changes only in memory.
    pub fn save_scene(&self, top: NutId, path: &str) -> Result<(), Error> {
        let file = self.services.assets.true_path(path);
        let out = disk::confined(self.services.assets.dir(), &file)?;
        if is_model(&file) {
            return Err(disk::unwritable(&out, &"a scene cannot take the place of a model"));
        }
        let text = self.serialize(top, Purpose::Scene, Some(&file), Entries::new())?;
        let text = limit_size(&out, text)?;
        if self.saves().disk_access != DiskAccess::ReadWrite {
            self.services.assets.mount(&file, text.into_bytes());
            return Ok(());
        }
        disk::write_within_folders(&out, text.as_bytes())
    }

    /// Saves the whole world under a name, in `"Save Folder"`: every live nut with its script and
    /// its components, the velocities, the game's extensions and the clock.
    ///
    /// The text is made now and written in the background, where a failure is reported like any
    /// error and leaves the older save whole. Quitting waits for it.
    pub fn save_game(&self, name: &str) -> Result<(), Error> {
        let out = self.saves().file_of(name)?;
        let time = self.time();
        let header = SaveHeader {
            progress: time.progress(),
            time_scale: time.scale(),
            paused: time.is_paused(),
            layout: SavedLayout::of(self),
        };
        let header = serde_json::to_string(&header).map_err(|it| disk::unwritable(&out, &it))?;
        let text = self.serialize(NutId::ROOT, Purpose::Game, None, vec![(GAME.into(), header)])?;
        self.saves().write(self.services.jobs.background(), name, limit_size(&out, text)?)
    }

    /// Waits until every saved game is on the disk. Returns the first unreported failure.
    pub fn finish_saves(&self) -> Result<(), Error> {
        self.saves().flush();
        self.saves().take_failures().into_iter().next().map_or(Ok(()), Err)
    }

    /// Reads a saved game, which takes the place of all that is in the world when this frame or
    /// this [`Engine::edit`](crate::Engine::edit) ends. After an error, nothing changes.
    ///
    /// The game goes on as it would have from the save: in the same order, and with the same random
    /// numbers. It may go another way if bodies were in contact, or a level was streaming in.
    ///
    /// The old nuts go without a `destroyed` hook, and the saved ones get
    /// [`restored`](crate::Nut::restored) in place of `ready`. They have new ids, and each `NutId`
    /// that serde sees is changed to match. Types that this build lacks are kept for the next save.
    pub fn load_game(&mut self, name: &str) -> Result<(), Error> {
        let document = self.saves().read(name)?;
        let file = document.file().to_owned();
        let root = document.root();
        check_version(root, SCENE_VERSION)?;
        let header = root.get(GAME).ok_or_else(|| root.error("it is no saved game"))?.read()?;

        let read_options =
            ReadOptions { is_lenient: true, is_game: true, ..ReadOptions::default() };
        let game = self.loader().read(&Arc::new(document.into()), None, read_options, None)?;
        game.check_size(self.services.options.max_nuts).map_err(|it| it.in_file(file, None))?;
        self.saved_games_mut().loaded = Some(SavedGame { nuts: game.restored(), header });
        Ok(())
    }

    /// Replaces the world's contents by the loaded game, if there is one. Call it between frames.
    pub(crate) fn apply_loaded_game(&mut self) {
        let Some(SavedGame { nuts, header }) = self.saved_games_mut().loaded.take() else { return };
        self.clear();
        header.layout.attach(self, nuts);
        self.set_time_scale(header.time_scale);
        self.set_paused(header.paused);
        self.snapshot.time.resume(header.progress);
        self.sync();
    }

    /// Runs the saves and loads that hooks have requested, and reports failed writes.
    pub(crate) fn run_save_requests(&mut self) {
        self.apply_loaded_game();
        for (request, name) in std::mem::take(&mut self.saved_games_mut().requests) {
            let outcome = match request {
                SaveRequest::Save => self.save_game(&name),
                SaveRequest::Load => self.load_game(&name),
            };
            if let Err(error) = outcome {
                self.report(error);
            }
            self.apply_loaded_game();
        }
        self.report_all(self.saves().take_failures());
    }

    fn saved_games_mut(&mut self) -> &mut SavedGames {
        self.snapshot.features.of_mut()
    }

    /// Flushes pending saves at shutdown. A save that fails now makes the run fail.
    pub(crate) fn close_saves(&mut self) {
        self.saves().flush();
        for error in self.saves().take_failures() {
            self.fail(error);
        }
    }
}

impl Snapshot {
    /// The names of the games in `"Save Folder"`, sorted. It waits for the disk, so ask as a menu
    /// opens and not in every frame.
    pub fn saved_games(&self) -> Result<Vec<String>, Error> {
        self.saves().names()
    }
}

/// Rejects a text that is too large to be loaded again.
fn limit_size(out: &Path, text: String) -> Result<String, Error> {
    if text.len() as u64 > MAX_FILE_BYTES {
        let cause = format!("it would be over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(disk::unwritable(out, &cause));
    }
    Ok(text)
}

/// Saved games. Both wait for the end of the frame, when no change and no message is under way.
impl Context<'_> {
    /// Saves the whole world under a name. See [`World::save_game`].
    pub fn save_game(&mut self, name: &str) {
        self.request(SaveRequest::Save, name);
    }

    /// Puts a saved game in the place of all that is in the world. See [`World::load_game`].
    pub fn load_game(&mut self, name: &str) {
        self.request(SaveRequest::Load, name);
    }

    fn request(&mut self, request: SaveRequest, name: &str) {
        let name: String = name.into();
        self.defer(move |world| world.saved_games_mut().requests.push((request, name)));
    }
}
