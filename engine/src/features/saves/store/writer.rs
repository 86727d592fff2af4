//! The background writer of saved games. Files reach the disk in the order they were queued.

use crate::base::{Error, disk};
use parking_lot::Mutex;
use scurry_jobs::{Background, Priority, Ticket};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

/// Writes files in the background. Clones share one queue.
#[derive(Clone, Default)]
pub(super) struct Writer {
    queue: Arc<WriteQueue>,
    /// The latest job. Replacing a ticket cancels its job, and the new job writes the whole queue.
    job: Arc<Mutex<Option<Ticket<()>>>>,
}

#[derive(Default)]
struct WriteQueue {
    pending: Mutex<VecDeque<(PathBuf, String)>>,
    /// Held by the one thread that writes.
    writing: Mutex<()>,
    failures: Mutex<Vec<Error>>,
}

impl Writer {
    /// Queues a write, which supersedes any pending write to the same file.
    pub fn push(&self, background: &Background, path: PathBuf, text: String) {
        {
            let mut pending = self.queue.pending.lock();
            pending.retain(|(other, _)| *other != path);
            pending.push_back((path, text));
        }
        let queue = Arc::clone(&self.queue);
        *self.job.lock() = Some(background.spawn(Priority::High, move |_| queue.write_all()));
    }

    /// Returns once every queued file is written. If the background is busy, this thread writes.
    pub fn flush(&self) {
        self.queue.write_all();
    }

    /// The writes that have failed since the last call.
    pub fn take_failures(&self) -> Vec<Error> {
        std::mem::take(&mut self.queue.failures.lock())
    }
}

impl WriteQueue {
    fn write_all(&self) {
        let _writing = self.writing.lock();
        for (path, text) in std::iter::from_fn(|| self.pending.lock().pop_front()) {
            if let Err(error) = disk::write_within_folders(&path, text.as_bytes()) {
                self.failures.lock().push(error);
            }
        }
    }
}
