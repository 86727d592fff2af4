//! Saving scenes and whole games to files, and taking a saved game up again.

use super::kept::Entries;
use super::save::Purpose;
use super::seating::Seating;
use super::{DiskAccess, Manner, Subtree};
use crate::context::Context;
use crate::disk;
use crate::error::Error;
use crate::id::NutId;
use crate::queue::{Deed, Entry};
use crate::snapshot::Snapshot;
use crate::time::Progress;
use crate::world::{Nudge, World};
use glam::Vec3;
use rustc_hash::FxHashMap;
use scurry_assets::limits::MAX_FILE_BYTES;
use scurry_assets::{SCENE_VERSION, check_version, is_model};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

/// The key of a [`Bookmark`], by which a saved game is told from a scene.
const GAME: &str = "$game";

/// A nut's `"$state"`.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Motion {
    linear_velocity: Vec3,
    angular_velocity: Vec3,
}

/// What a game needs besides its nuts to go on from where it was.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Bookmark {
    #[serde(flatten)]
    progress: Progress,
    time_scale: f32,
    paused: bool,
    #[serde(default)]
    seating: Seating,
}

/// One that has been read, and found sound.
pub(crate) struct SavedGame {
    nuts: Subtree,
    bookmark: Bookmark,
}

/// What hooks have asked to be done with saved games at the end of the frame, each with its name.
pub(crate) type Errands = Vec<(fn(&mut World, &str) -> Result<(), Error>, String)>;

impl Deed for Motion {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        Nudge::LinearVelocity(self.linear_velocity).run(world, nut, &[]);
        Nudge::AngularVelocity(self.angular_velocity).run(world, nut, &[])
    }
}

impl World {
    /// Writes the [`scene_text`](Self::scene_text) of a nut to a path in the project, and waits for
    /// the disk. If that fails, the file is as it was.
    ///
    /// A prefab that is, or that places, this very file is written out in full. Under `--replay`
    /// and `--scratch-saves`, the file changes only in memory.
    pub fn save_scene(&self, top: NutId, path: &str) -> Result<(), Error> {
        let file = self.loader.assets.true_path(path);
        let place = disk::confined(self.loader.assets.dir(), &file)?;
        if is_model(&file) {
            return Err(disk::unwritable(&place, &"a scene cannot take the place of a model"));
        }
        let text = self.write_out(top, Purpose::Scene, Some(&file), Entries::new())?;
        let text = loadable(&place, text)?;
        if self.loader.saves.disk_access != DiskAccess::ReadWrite {
            self.loader.assets.mount(&file, text.into_bytes());
            return Ok(());
        }
        disk::write_within_folders(&place, text.as_bytes())
    }

    /// Saves the whole world under a name, in `"Save Folder"`: every live nut with its script and
    /// its components, the velocities, the game's extensions and the clock.
    ///
    /// The text is made now and written in the background, where a failure is reported like any
    /// error and leaves the older save whole. Quitting waits for it.
    pub fn save_game(&self, name: &str) -> Result<(), Error> {
        let place = self.loader.saves.place(name)?;
        let time = self.time();
        let bookmark = Bookmark {
            progress: time.progress(),
            time_scale: time.scale(),
            paused: time.is_paused(),
            seating: Seating::of(self),
        };
        let bookmark =
            serde_json::to_string(&bookmark).map_err(|it| disk::unwritable(&place, &it))?;
        let text =
            self.write_out(NutId::ROOT, Purpose::Game, None, vec![(GAME.into(), bookmark)])?;
        self.loader.saves.write(&self.loader.background, name, loadable(&place, text)?)
    }

    /// Waits until every saved game is on the disk. The error is the first that is not reported yet.
    pub fn finish_saves(&self) -> Result<(), Error> {
        self.loader.saves.flush();
        self.loader.saves.take_failures().into_iter().next().map_or(Ok(()), Err)
    }

    /// Reads a saved game, which takes the place of all that is in the world when this frame or this
    /// [`Engine::edit`](crate::Engine::edit) ends. After an error, nothing changes.
    ///
    /// The game goes on as it would have from the save: in the same order, and with the same random
    /// numbers. It may go another way if bodies were in contact, or a level was streaming in.
    ///
    /// The old nuts go without a `destroyed` hook, and the saved ones get
    /// [`restored`](crate::Nut::restored) in place of `ready`. They have new ids, and each `NutId`
    /// that serde sees is changed to match. Types that this build lacks are kept for the next save.
    pub fn load_game(&mut self, name: &str) -> Result<(), Error> {
        let document = self.loader.saves.read(name)?;
        let file = document.file().to_owned();
        let root = document.root();
        check_version(root, SCENE_VERSION)?;
        let bookmark: Bookmark =
            root.get(GAME).ok_or_else(|| root.error("it is no saved game"))?.read()?;

        let manner = Manner { is_lenient: true, is_game: true, ..Manner::default() };
        let game = self.loader.read(&Arc::new(document.into()), None, manner, None)?;
        game.check_size(self.options.max_nuts).map_err(|it| it.in_file(file, None))?;
        self.next_game = Some(Box::new(SavedGame { nuts: game.restored(), bookmark }));
        Ok(())
    }

    /// Puts the game that has been loaded, if any, in the place of this one. Call it between frames.
    pub(crate) fn take_up_game(&mut self) {
        let Some(game) = self.next_game.take() else { return };
        let SavedGame { nuts, bookmark } = *game;
        self.clear();
        bookmark.seating.attach(self, nuts);
        self.set_time_scale(bookmark.time_scale);
        self.set_paused(bookmark.paused);
        self.snapshot.time.resume(bookmark.progress);
        self.sync();
    }

    /// Does what hooks have asked, and reports the saves that have failed.
    pub(crate) fn run_errands(&mut self) {
        self.take_up_game();
        for (errand, name) in std::mem::take(&mut self.errands) {
            if let Err(error) = errand(self, &name) {
                self.reporter.report(error);
            }
            self.take_up_game();
        }
        for error in self.loader.saves.take_failures() {
            self.reporter.report(error);
        }
    }

    /// Writes all that is due as the game ends. A save that is lost then is the game's failure.
    pub(crate) fn close_saves(&mut self) {
        self.loader.saves.flush();
        for error in self.loader.saves.take_failures() {
            self.reporter.fail(error);
        }
    }

    /// The velocities of the bodies that move of their own accord.
    pub(super) fn motions(&self) -> FxHashMap<NutId, Motion> {
        let moving = |(id, [linear_velocity, angular_velocity]): (NutId, [Vec3; 2])| {
            let motion = Motion { linear_velocity, angular_velocity };
            (motion != Motion::default()).then_some((id, motion))
        };
        self.velocities().into_iter().filter_map(moving).collect()
    }
}

impl Snapshot {
    /// The names of the games in `"Save Folder"`, sorted. It waits for the disk, so ask as a menu
    /// opens and not in every frame.
    pub fn saved_games(&self) -> Result<Vec<String>, Error> {
        self.loader.saves.names()
    }
}

/// Refuses a text that is too large to be read again.
fn loadable(place: &Path, text: String) -> Result<String, Error> {
    if text.len() as u64 > MAX_FILE_BYTES {
        let cause = format!("it would be over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(disk::unwritable(place, &cause));
    }
    Ok(text)
}

/// Saved games. Both wait for the end of the frame, when no change and no message is under way.
impl Context<'_> {
    /// Saves the whole world under a name. See [`World::save_game`].
    pub fn save_game(&mut self, name: &str) {
        self.errand(|world, name| world.save_game(name), name);
    }

    /// Puts a saved game in the place of all that is in the world. See [`World::load_game`].
    pub fn load_game(&mut self, name: &str) {
        self.errand(World::load_game, name);
    }

    fn errand(&mut self, errand: fn(&mut World, &str) -> Result<(), Error>, name: &str) {
        let name: String = name.into();
        self.defer(move |world| world.errands.push((errand, name)));
    }
}
