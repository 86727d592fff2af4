//! The handle through which a game polls a background job.

use crate::base::{Error, ErrorKind};
use parking_lot::Mutex;
use scurry_jobs::{Panicked, Ticket};
use std::sync::Arc;

/// A background job, from [`spawn_job`](crate::World::spawn_job) on a world or a context. Keep the
/// handle in a `#[serde(skip)]` field, and poll it. Dropping it cancels the job without waiting.
///
/// The handle's status changes only between frames, and a recording replays it exactly.
pub struct JobHandle<T>(pub(super) Arc<PendingJob<T>>);

/// The state that a handle shares with the world that updates it.
pub(super) struct PendingJob<T> {
    name: String,
    state: Mutex<JobState<T>>,
}

struct JobState<T> {
    ticket: Option<Ticket<Result<T, Error>>>,
    progress: f32,
    done: bool,
    outcome: Option<Result<T, Error>>,
}

/// A [`PendingJob`] with its result type erased.
pub(super) trait AnyJob: Send + Sync {
    /// The job's actual progress, which the handle may not show yet. `None` once the job has ended.
    fn true_progress(&self) -> Option<f32>;
    fn show_progress(&self, share: f32);
    /// Waits for the job, and makes its result available to the handle.
    fn finish(&self);
}

impl<T> JobHandle<T> {
    pub(super) fn new(name: &str) -> Self {
        let state = JobState { ticket: None, progress: 0.0, done: false, outcome: None };
        Self(Arc::new(PendingJob { name: name.into(), state: Mutex::new(state) }))
    }

    /// How far the job has got, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.0.state.lock().progress
    }

    /// Whether the job has ended, with a result or an error.
    pub fn is_done(&self) -> bool {
        self.0.state.lock().done
    }

    /// The result or the error, once the job has ended. It is given only once.
    pub fn take(&mut self) -> Option<Result<T, Error>> {
        self.0.state.lock().outcome.take()
    }
}

impl<T> std::fmt::Debug for JobHandle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Job {} at {:.0}%", self.0.name, self.progress() * 100.0)
    }
}

impl<T> PendingJob<T> {
    pub fn start(&self, ticket: Ticket<Result<T, Error>>) {
        self.state.lock().ticket = Some(ticket);
    }
}

impl<T: Send> AnyJob for PendingJob<T> {
    fn true_progress(&self) -> Option<f32> {
        self.state.lock().ticket.as_ref().filter(|ticket| !ticket.is_done()).map(Ticket::progress)
    }

    fn show_progress(&self, share: f32) {
        self.state.lock().progress = share;
    }

    fn finish(&self) {
        let state = &mut *self.state.lock();
        let panicked = |Panicked(message)| {
            Err(Error::new(ErrorKind::JobPanicked, &[&message]).in_file(&self.name, None))
        };
        state.outcome = state.ticket.take().map(|ticket| ticket.wait().unwrap_or_else(panicked));
        (state.progress, state.done) = (1.0, true);
    }
}
