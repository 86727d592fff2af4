//! Saved games on their way to the disk, which they reach in the order they were made.

use crate::base::disk;
use crate::base::error::Error;
use parking_lot::Mutex;
use scurry_jobs::{Background, Priority, Ticket};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

/// Writes files in the background. Clones share one queue.
#[derive(Clone, Default)]
pub(super) struct Writer {
    queue: Arc<WriteQueue>,
    /// Dropping a ticket cancels its job, and the latest job writes all that is due.
    job: Arc<Mutex<Option<Ticket<()>>>>,
}

#[derive(Default)]
struct WriteQueue {
    due: Mutex<VecDeque<(PathBuf, String)>>,
    /// Held by the one thread that writes.
    writing: Mutex<()>,
    failures: Mutex<Vec<Error>>,
}

impl Writer {
    /// Queues a write, which supersedes any earlier one that is still due for the same file.
    pub fn push(&self, background: &Background, path: PathBuf, text: String) {
        {
            let mut due = self.queue.due.lock();
            due.retain(|(other, _)| *other != path);
            due.push_back((path, text));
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
        for (path, text) in std::iter::from_fn(|| self.due.lock().pop_front()) {
            if let Err(error) = disk::write_within_folders(&path, text.as_bytes()) {
                self.failures.lock().push(error);
            }
        }
    }
}
