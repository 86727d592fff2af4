//! Storage for saved games: listing, reading and writing them by name, on the disk or in memory.

mod journal;
mod writer;

pub(crate) use journal::SaveReads;

use crate::base::{Error, ErrorKind, Options, disk};
use journal::{Journal, MemorySaves};
use parking_lot::Mutex;
use scurry_assets::json::Document;
use scurry_assets::read_file;
use scurry_jobs::Background;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use writer::Writer;

/// The extension of a saved game's file.
const SUFFIX: &str = ".nut";

/// How far a run may touch the saved games on the disk.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum DiskAccess {
    #[default]
    ReadWrite,
    /// New saves stay in memory, and end with the run.
    ReadOnly,
    /// As `ReadOnly`, but the only older saves are those that a recording
    /// [supplies](Saves::supply).
    None,
}

/// An engine's store of saved games. Clones share the saves, and any thread may use one.
#[derive(Clone, Default)]
pub(crate) struct Saves {
    /// A folder that the program or its command line puts in place of `"Save Folder"`.
    pub chosen_folder: Option<PathBuf>,
    pub disk_access: DiskAccess,
    project: PathBuf,
    /// The options `"Save Folder"` and `"Former Save Folder"`.
    folder: String,
    former_folder: Option<String>,
    writer: Writer,
    memory: Arc<Mutex<MemorySaves>>,
    journal: Option<Arc<Mutex<Journal>>>,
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

    /// The names of all saved games, sorted.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        self.flush();
        let mut names: BTreeSet<String> = self.memory.lock().keys().cloned().collect();
        for folder in self.readable_folders()? {
            let files = std::fs::read_dir(folder).into_iter().flatten().flatten();
            let files = files.filter_map(|it| it.file_name().into_string().ok());
            names.extend(files.filter_map(|it| it.strip_suffix(SUFFIX).map(String::from)));
        }
        let names = Vec::from_iter(names);
        self.with_journal(|journal| journal.listed(&names));
        Ok(names)
    }

    pub fn read(&self, name: &str) -> Result<Document, Error> {
        self.flush();
        let path = self.file_of(name)?;
        let in_memory = self.memory.lock().get(name).cloned().flatten();
        let mut files = self.readable_folders()?.into_iter().flat_map(|it| file_in(&it, name));
        let document = match (in_memory, files.find(|file| file.exists())) {
            (Some(text), _) => Document::parse(&path.to_string_lossy(), text.as_bytes())?,
            (None, Some(file)) => {
                let shown = file.to_string_lossy();
                Document::parse(&shown, &read_file(&file, &shown)?)?
            }
            (None, None) => {
                let error = Error::new(ErrorKind::Unreadable, &[&"there is no such file"]);
                return Err(error.in_file(path.display(), None));
            }
        };
        self.with_journal(|journal| journal.loaded(name, document.text()));
        Ok(document)
    }

    /// Stores a saved game. A failure of the disk comes later, from [`Self::take_failures`].
    pub fn write(&self, background: &Background, name: &str, text: String) -> Result<(), Error> {
        let path = self.file_of(name)?;
        self.with_journal(|journal| journal.saved(name, &text));
        match self.disk_access {
            DiskAccess::ReadWrite => self.writer.push(background, path, text),
            _ => drop(self.memory.lock().insert(name.into(), Some(text))),
        }
        Ok(())
    }

    /// The file that a saved game of this name is written to.
    pub fn file_of(&self, name: &str) -> Result<PathBuf, Error> {
        file_in(&self.folder()?, name)
    }

    /// Returns once every save is on the disk.
    pub fn flush(&self) {
        self.writer.flush();
    }

    /// The writes that have failed since the last call.
    pub fn take_failures(&self) -> Vec<Error> {
        self.writer.take_failures()
    }

    /// Starts to collect the run's reads, for [`Self::take_reads`].
    pub fn record(&mut self) {
        self.journal = Some(Arc::default());
    }

    /// The reads of a recorded run since the last call.
    pub fn take_reads(&self) -> SaveReads {
        self.journal.as_ref().map(|journal| journal.lock().take()).unwrap_or_default()
    }

    /// Gives a replay the saves that its next frame read when it was recorded.
    pub fn supply(&self, reads: SaveReads) {
        reads.apply(&mut self.memory.lock());
    }

    fn with_journal(&self, event: impl FnOnce(&mut Journal)) {
        if let Some(journal) = &self.journal {
            event(&mut journal.lock());
        }
    }

    fn folder(&self) -> Result<PathBuf, Error> {
        let chosen = self.chosen_folder.clone();
        chosen.map_or_else(|| disk::save_folder(&self.project, &self.folder), Ok)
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

fn file_in(folder: &Path, name: &str) -> Result<PathBuf, Error> {
    if name.trim().is_empty() || name.contains(['/', '\\']) {
        let cause = "the name of a saved game cannot be empty or have a slash";
        return Err(disk::unwritable(Path::new(name), &cause));
    }
    disk::confined(folder, &format!("{name}{SUFFIX}"))
}
