//! Saved games on their way to the disk, which they reach in the order they were made.

use crate::disk;
use crate::error::Error;
use parking_lot::{Mutex, MutexGuard};
use scurry_jobs::{Background, Priority, Ticket};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Those of one engine. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Saves {
    /// The option `"Save Folder"`, and what the program or its command line has put in its place.
    option: String,
    pub chosen_folder: Option<PathBuf>,
    desk: Arc<Desk>,
    /// Dropping a ticket cancels its job, and the latest job writes all that is due.
    job: Arc<Mutex<Option<Ticket<()>>>>,
}

#[derive(Default)]
struct Desk {
    due: Mutex<VecDeque<(PathBuf, String)>>,
    /// Held by the one thread that writes.
    pen: Mutex<()>,
    failures: Mutex<Vec<Error>>,
}

impl Saves {
    pub fn new(option: &str) -> Self {
        Self { option: option.into(), ..Self::default() }
    }

    /// Where those of the project in this folder go.
    pub fn folder(&self, project: &Path) -> Result<PathBuf, Error> {
        self.chosen_folder.clone().map_or_else(|| disk::save_folder(project, &self.option), Ok)
    }

    /// Has a file written in the background. It supersedes what is still due for that file.
    pub fn push(&self, background: &Background, path: PathBuf, text: String) {
        {
            let due: &mut VecDeque<(PathBuf, String)> = &mut self.desk.due.lock();
            due.retain(|(other, _): &(PathBuf, String)| *other != path);
            due.push_back((path, text));
        }
        let desk: Arc<Desk> = Arc::clone(&self.desk);
        *self.job.lock() = Some(background.spawn(Priority::High, move |_| desk.write_all()));
    }

    /// Returns once all are written, and does that itself if the background is busy.
    pub fn finish(&self) {
        self.desk.write_all();
    }

    /// What has gone wrong since the last call.
    pub fn take_failures(&self) -> Vec<Error> {
        std::mem::take(&mut self.desk.failures.lock())
    }
}

impl Desk {
    fn write_all(&self) {
        let _pen: MutexGuard<'_, ()> = self.pen.lock();
        for (path, text) in std::iter::from_fn(|| self.due.lock().pop_front()) {
            if let Err(error) = disk::write_within_folders(&path, text.as_bytes()) {
                self.failures.lock().push(error);
            }
        }
    }
}
