//! The background writer of the save folder. Its jobs run one at a time, in the order they came.

use crate::base::{Error, ErrorKind};
use parking_lot::Mutex;
use scurry_jobs::{Background, Priority, Ticket, panic_message};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

/// How a job went, and its warnings. It is set when the job has ended.
pub(super) type Report = Arc<OnceLock<(Result<(), Error>, Vec<Error>)>>;

type Work = Box<dyn FnOnce(&mut Vec<Error>) -> Result<(), Error> + Send>;

#[derive(Default)]
pub(super) struct Writer {
    queue: Arc<WriteQueue>,
    /// Replacing a ticket cancels its job, and the new job works through the whole queue.
    ticket: Mutex<Option<Ticket<()>>>,
    /// The reports that no result waits for.
    unawaited: Mutex<Vec<Report>>,
}

#[derive(Default)]
struct WriteQueue {
    pending: Mutex<VecDeque<Job>>,
    /// Held by the one thread that writes.
    writing: Mutex<()>,
}

struct Job {
    /// What it overwrites whole, and whether that is a saved game.
    target: Option<(bool, String)>,
    work: Work,
    report: Report,
}

impl Writer {
    /// Queues a job. If it overwrites the saved game `name`, and so does the last job that has not
    /// started, it takes the place of that one. So a game that saves all the time never falls behind.
    pub fn push(
        &self,
        background: &Background,
        name: Option<&str>,
        work: impl FnOnce(&mut Vec<Error>) -> Result<(), Error> + Send + 'static,
    ) -> Report {
        self.enqueue(background, name.map(|name| (true, name.into())), Box::new(work))
    }

    /// Queues a job that overwrites another file. A failure comes from [`Self::take_failures`].
    pub fn push_unawaited(
        &self,
        background: &Background,
        file: &str,
        work: impl FnOnce(&mut Vec<Error>) -> Result<(), Error> + Send + 'static,
    ) {
        let report = self.enqueue(background, Some((false, file.into())), Box::new(work));
        let mut unawaited = self.unawaited.lock();
        unawaited.retain(|other| !Arc::ptr_eq(other, &report));
        unawaited.push(report);
    }

    /// Returns once every job has ended. If the background is busy, this thread does the work.
    pub fn flush(&self) {
        self.queue.work();
    }

    pub fn take_failures(&self) -> Vec<Error> {
        let mut unawaited = self.unawaited.lock();
        let ended = unawaited.extract_if(.., |report| report.get().is_some());
        ended.filter_map(|report| report.get()?.0.clone().err()).collect()
    }

    fn enqueue(
        &self,
        background: &Background,
        target: Option<(bool, String)>,
        work: Work,
    ) -> Report {
        let mut pending = self.queue.pending.lock();
        // A deletion has no target, and nothing may overtake it.
        let mut since_deletion = pending.iter_mut().rev().take_while(|job| job.target.is_some());
        if let Some(job) = since_deletion.find(|job| job.target == target) {
            background.discard(std::mem::replace(&mut job.work, work));
            return Arc::clone(&job.report);
        }
        let (report, queue) = (Report::default(), Arc::clone(&self.queue));
        pending.push_back(Job { target, work, report: Arc::clone(&report) });
        *self.ticket.lock() = Some(background.spawn(Priority::High, move |_| queue.work()));
        report
    }
}

impl WriteQueue {
    fn work(&self) {
        let _writing = self.writing.lock();
        for Job { work, report, .. } in std::iter::from_fn(|| self.pending.lock().pop_front()) {
            let mut warnings = Vec::new();
            let outcome =
                catch_unwind(AssertUnwindSafe(|| work(&mut warnings))).unwrap_or_else(|panic| {
                    Err(Error::new(ErrorKind::Unwritable, &[&panic_message(&*panic)]))
                });
            report.get_or_init(|| (outcome, warnings));
        }
    }
}
