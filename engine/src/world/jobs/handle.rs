//! The handle through which a game polls a background job.

use crate::base::{Error, ErrorKind};
use parking_lot::Mutex;
use scurry_jobs::{Background, Job, Panicked, Priority, Ticket};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// A background job, from [`spawn_job`](crate::World::spawn_job) on a world or a context. Keep the
/// handle and poll it. Its clones share the one job, and dropping the last cancels that job without
/// waiting.
///
/// The handle's status changes only between frames. A recording replays it exactly, and a rollback
/// takes it back.
pub struct JobHandle<T>(pub(super) Arc<PendingJob<T>>);

type Work<T> = dyn Fn(&Job) -> Result<T, Error> + Send + Sync;

/// The state that a handle shares with the world that updates it.
pub(super) struct PendingJob<T> {
    name: String,
    priority: Priority,
    /// Set as the job starts.
    pub number: OnceLock<u64>,
    /// Kept, since a rollback may need a result again that has been taken.
    work: Arc<Work<T>>,
    state: Mutex<JobState<T>>,
}

struct JobState<T> {
    status: Status,
    /// At most one of these two is set.
    ticket: Option<Ticket<Result<T, Error>>>,
    outcome: Option<Result<T, Error>>,
}

/// What the game sees of a job.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Status {
    Running(f32),
    Done,
    Taken,
}

/// A [`PendingJob`] with its result type erased.
pub(super) trait AnyJob: Send + Sync {
    fn name(&self) -> &str;
    fn priority(&self) -> Priority;
    /// The job's actual progress, which the handle may not show yet. `None` once the job has ended.
    fn true_progress(&self) -> Option<f32>;
    fn status(&self) -> Status;
    /// Starts the job if its result will be needed, and for [`Status::Done`] waits for that result.
    fn set_status(&self, status: Status, background: &Background);
}

impl<T> JobHandle<T> {
    /// A job that has not started.
    pub(crate) fn new(
        name: &str,
        priority: Priority,
        work: impl Fn(&Job) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Self {
        let state = JobState { status: Status::Running(0.0), ticket: None, outcome: None }.into();
        let (name, number, work) = (name.into(), OnceLock::new(), Arc::new(work));
        Self(Arc::new(PendingJob { name, priority, number, work, state }))
    }

    /// A job whose result is gone.
    pub(crate) fn spent() -> Self {
        let handle = Self::new("", Priority::Low, |_| Err(Error::custom("the result is gone")));
        handle.0.state.lock().status = Status::Taken;
        handle
    }

    /// The job's number in its world, once it has started.
    pub(crate) fn number(&self) -> Option<u64> {
        self.0.number.get().copied()
    }

    pub(crate) fn is_taken(&self) -> bool {
        self.0.state.lock().status == Status::Taken
    }

    /// How far the job has got, from 0 to 1.
    pub fn progress(&self) -> f32 {
        if let Status::Running(share) = self.0.state.lock().status { share } else { 1.0 }
    }

    /// Whether the job has ended, with a result or an error.
    pub fn is_done(&self) -> bool {
        !matches!(self.0.state.lock().status, Status::Running(_))
    }

    /// The result or the error, once the job has ended. It is given only once.
    pub fn take(&mut self) -> Option<Result<T, Error>> {
        let state = &mut *self.0.state.lock();
        (state.status == Status::Done).then_some(())?;
        state.status = Status::Taken;
        state.outcome.take()
    }
}

impl<T> Clone for JobHandle<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> std::fmt::Debug for JobHandle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Job {} at {:.0}%", self.0.name, self.progress() * 100.0)
    }
}

impl<T: Send + 'static> AnyJob for PendingJob<T> {
    fn name(&self) -> &str {
        &self.name
    }

    fn priority(&self) -> Priority {
        self.priority
    }

    fn true_progress(&self) -> Option<f32> {
        self.state.lock().ticket.as_ref().filter(|ticket| !ticket.is_done()).map(Ticket::progress)
    }

    fn status(&self) -> Status {
        self.state.lock().status
    }

    fn set_status(&self, status: Status, background: &Background) {
        let state = &mut *self.state.lock();
        state.status = status;
        if status != Status::Taken && state.ticket.is_none() && state.outcome.is_none() {
            let work = Arc::clone(&self.work);
            state.ticket = Some(background.spawn(self.priority, move |job| work(job)));
        }
        if let Some(ticket) = state.ticket.take_if(|_| status == Status::Done) {
            state.outcome = Some(ticket.wait().unwrap_or_else(|Panicked(message)| {
                Err(Error::new(ErrorKind::JobPanicked, &[&message]).in_file(&self.name, None))
            }));
        }
    }
}
