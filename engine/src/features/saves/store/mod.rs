//! Storage for saved games: listing, reading, writing and deleting them by name, on the disk or in
//! memory.

mod files;
mod journal;
mod results;
mod writer;

pub use files::SaveInfo;
pub(crate) use journal::SaveReads;
pub(crate) use results::Outcome;
pub use results::{SaveAction, SaveResult};

use super::{GameToSave, LoadedGame, NamedCheckpoints};
use crate::base::{Error, ErrorKind, NutId, Options, disk};
use crate::world::World;
use files::{check_lengths, file_in, files_of};
use journal::Journal;
use parking_lot::Mutex;
use results::Awaited;
use scurry_assets::json::Document;
use scurry_assets::read_file;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use writer::Writer;

/// How far a run may touch the saved games on the disk.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum DiskAccess {
    #[default]
    ReadWrite,
    /// New saves stay in memory, and end with the run.
    ReadOnly,
    /// The only saves are those that a recording [supplies](Saves::supply).
    None,
}

/// An engine's store of saved games and checkpoints. Any thread may read it.
#[derive(Default)]
pub(crate) struct Saves {
    /// A folder that the program or its command line puts in place of `"Save Folder"`.
    pub chosen_folder: Option<PathBuf>,
    pub disk_access: DiskAccess,
    /// A saved game that has been read, and will take the place of the one that is being played.
    pub loaded: Option<LoadedGame>,
    pub checkpoints: NamedCheckpoints,
    pub rewinding: super::Rewinding,
    /// The results that this frame sees.
    pub results: Vec<SaveResult>,
    project: PathBuf,
    /// The options `"Save Folder"` and `"Former Save Folder"`.
    folder: String,
    former_folder: Option<String>,
    writer: Writer,
    /// The results that the game has yet to hear, oldest first.
    awaited: Mutex<VecDeque<Awaited>>,
    changes: AtomicU64,
    memory: Arc<Mutex<Memory>>,
    journal: Option<Mutex<Journal>>,
}

/// Saved games that hide those of the same names on the disk. `None` is one that is deleted.
#[derive(Default)]
struct Memory {
    infos: BTreeMap<String, Option<SaveInfo>>,
    texts: BTreeMap<String, Option<String>>,
}

impl Saves {
    pub fn new(project: &Path, options: &Options) -> Self {
        Self {
            project: project.into(),
            folder: options.save_folder.clone(),
            former_folder: options.former_save_folder.clone(),
            ..Self::default()
        }
    }

    /// All saved games, sorted by name. One whose result the game has not heard counts as written,
    /// or as deleted, so the list does not depend on how far the writer has got.
    pub fn list(&self) -> Result<Vec<SaveInfo>, Error> {
        let mut all = BTreeMap::new();
        for folder in self.readable_folders()?.iter().rev() {
            all.extend(SaveInfo::all_in(folder).map(|info| (info.name.clone(), Some(info))));
        }
        all.extend(self.memory.lock().infos.clone());
        if self.disk_access != DiskAccess::None {
            all.extend(self.awaited.lock().iter().filter_map(Awaited::listing));
        }
        let list = Vec::from_iter(all.into_values().flatten());
        self.with_journal(|journal| journal.listed(&list));
        Ok(list)
    }

    pub fn read(&self, name: &str) -> Result<Document, Error> {
        self.flush();
        let read = self.read_now(name);
        self.with_journal(|journal| journal.loaded(name, read.as_ref().ok().map(Document::text)));
        read
    }

    /// Writes a saved game in the background, unless the frame is being played again.
    pub fn save(
        &self,
        world: &World,
        name: &str,
        label: &str,
        asker: NutId,
        game: Result<GameToSave, Error>,
    ) {
        if world.is_resimulating() {
            return;
        }
        let (state, size) = game.as_ref().map_or(("", 0), |game| (&game.state, game.size));
        let info = SaveInfo::now(name, label, state);
        let file = check_lengths(name, label).and_then(|()| file_in(&self.folder()?, name));
        let (memory, access, listed) = (Arc::clone(&self.memory), self.disk_access, info.clone());
        let work = move |warnings: &mut Vec<Error>| {
            let file = file?;
            let in_file = |error: Error| error.in_file(file.display(), None);
            match access {
                DiskAccess::None => {}
                DiskAccess::ReadWrite => {
                    let text =
                        game.and_then(|game| game.write(&info, warnings)).map_err(in_file)?;
                    disk::write_within_folders(&file, text.as_bytes())?;
                }
                DiskAccess::ReadOnly => {
                    let text =
                        game.and_then(|game| game.write(&info, warnings)).map_err(in_file)?;
                    memory.lock().put(&info.name.clone(), Some((info, text)));
                }
            }
            Ok(())
        };
        let report = self.writer.push(world.services.jobs.background(), Some(name), work);
        self.await_change(
            Awaited::new(SaveAction::Save, name, world, asker, report).of_save(listed, size),
        );
    }

    /// Deletes a saved game in the background, unless the frame is being played again.
    pub fn delete(&self, world: &World, name: &str, asker: NutId) {
        if world.is_resimulating() {
            return;
        }
        let (memory, access, owned) = (Arc::clone(&self.memory), self.disk_access, name.to_owned());
        let folders = self.readable_folders();
        let work = move |_: &mut Vec<Error>| {
            let files = Vec::from_iter(folders?.iter().flat_map(|folder| files_of(folder, &owned)));
            let mut memory = memory.lock();
            if !memory.infos.get(&owned).map_or(!files.is_empty(), Option::is_some) {
                return Err(missing(&owned));
            } else if access != DiskAccess::ReadWrite {
                memory.put(&owned, None);
                return Ok(());
            }
            files.iter().try_for_each(|it| {
                std::fs::remove_file(it).map_err(|cause| disk::unwritable(it, &cause))
            })
        };
        let report = self.writer.push(world.services.jobs.background(), None, work);
        self.await_change(Awaited::new(SaveAction::Delete, name, world, asker, report));
    }

    /// Writes another file of the save folder in the background. Only a failure is heard of.
    pub fn write_file(
        &self,
        world: &World,
        name: &str,
        write: impl FnOnce(&Path) -> Result<(), Error> + Send + 'static,
    ) {
        if self.disk_access == DiskAccess::ReadWrite {
            let file = self.folder().and_then(|folder| disk::confined(&folder, name));
            self.writer
                .push_unawaited(world.services.jobs.background(), name, move |_| write(&file?));
        }
    }

    /// How many saves and deletions have been asked for. Each changes what a frame reads.
    pub fn changes(&self) -> u64 {
        self.changes.load(Relaxed)
    }

    /// Starts to collect the run's reads, for [`Self::take_reads`].
    pub fn record(&mut self) {
        self.journal = Some(Mutex::default());
    }

    /// The reads of a recorded run since the last call.
    pub fn take_reads(&self) -> SaveReads {
        self.journal.as_ref().map(|journal| journal.lock().take()).unwrap_or_default()
    }

    /// Gives a replay the saves that its next frame read when it was recorded.
    pub fn supply(&self, reads: SaveReads) {
        reads.apply(&mut self.memory.lock());
    }

    pub fn folder(&self) -> Result<PathBuf, Error> {
        let chosen = self.chosen_folder.clone();
        chosen.map_or_else(|| disk::save_folder(&self.project, &self.folder), Ok)
    }

    fn read_now(&self, name: &str) -> Result<Document, Error> {
        let shown = file_in(&self.folder()?, name)?.display().to_string();
        if let Some(text) = self.memory.lock().texts.get(name) {
            return parse(&shown, text.as_ref().ok_or_else(|| missing(&shown))?.as_bytes());
        }
        let folders = self.readable_folders()?;
        let file = folders.iter().flat_map(|folder| files_of(folder, name)).next();
        let file = file.ok_or_else(|| missing(&shown))?;
        let shown = file.to_string_lossy();
        parse(&shown, &read_file(&file, &shown)?)
    }

    fn await_change(&self, awaited: Awaited) {
        self.changes.fetch_add(1, Relaxed);
        self.awaited.lock().push_back(awaited);
    }

    fn with_journal(&self, event: impl FnOnce(&mut Journal)) {
        if let Some(journal) = &self.journal {
            event(&mut journal.lock());
        }
    }

    /// The folders that are searched for a saved game, in order.
    fn readable_folders(&self) -> Result<Vec<PathBuf>, Error> {
        if self.disk_access == DiskAccess::None {
            return Ok(Vec::new());
        }
        // A project in development keeps its saves to itself, apart from those of any release.
        let is_shipped = self.chosen_folder.is_none() && self.folder.starts_with(disk::USER_PREFIX);
        let former = self.former_folder.iter().filter(|_| is_shipped);
        let former = former.map(|option| disk::save_folder(&self.project, option));
        std::iter::once(self.folder()).chain(former).collect()
    }
}

impl Memory {
    fn put(&mut self, name: &str, save: Option<(SaveInfo, String)>) {
        let (info, text) = save.unzip();
        self.infos.insert(name.into(), info);
        self.texts.insert(name.into(), text);
    }
}

fn parse(file: &str, bytes: &[u8]) -> Result<Document, Error> {
    Document::parse(file, bytes).map_err(|cause| Error::caused_by(ErrorKind::DamagedSave, cause))
}

fn missing(file: &str) -> Error {
    Error::new(ErrorKind::Unreadable, &[&"there is no such saved game"]).in_file(file, None)
}
