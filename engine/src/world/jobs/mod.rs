//! Background jobs whose results the game waits for.
//!
//! How far a job has got depends on timing, so the game learns it only through events at the start
//! of a frame. A recording stores those events, and a replay supplies them.

mod handle;

pub use handle::JobHandle;

use super::{Context, World};
use crate::base::{Error, NutId};
use handle::{AnyJob, Status};
use scurry_jobs::{Job, Priority};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Weak};

/// The progress or the end of a job, by its number. Jobs are numbered as they are started.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum JobEvent {
    Progress(u64, f32),
    Done(u64),
}

#[derive(Clone, Default)]
pub(crate) struct RunningJobs {
    /// The jobs whose results have not been taken, sorted by number. A checkpoint may keep a job
    /// here that the game has dropped, so no result may depend on this list.
    running: Vec<RunningJob>,
    pub started: u64,
}

#[derive(Clone)]
struct RunningJob {
    number: u64,
    first_frame: u64,
    /// Whether it loads the scene that it is named after.
    is_load: bool,
    /// The nut that started it, or else the root.
    owner: NutId,
    /// Weak, so that dropping the handle cancels the job.
    pending: Weak<dyn AnyJob>,
}

/// The jobs, and the status of each that still has a handle.
pub(crate) struct JobsCheckpoint(RunningJobs, Vec<Option<SavedJob>>);

/// A job as a saved game describes it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SavedJob {
    pub number: u64,
    pub name: String,
    #[serde(skip)]
    pub is_load: bool,
    #[serde(skip)]
    pub owner: NutId,
    pub priority: Priority,
    first_frame: u64,
    status: Status,
}

impl RunningJobs {
    pub fn is_reading_files(&self) -> bool {
        self.running.iter().any(|job| job.is_load && job.in_progress().is_some())
    }

    pub fn checkpoint(&self) -> JobsCheckpoint {
        let describe = |&RunningJob { number, first_frame, is_load, owner, ref pending }| {
            let job = pending.upgrade()?;
            let (name, priority, status) = (job.name().into(), job.priority(), job.status());
            Some(SavedJob { number, name, is_load, owner, priority, first_frame, status })
        };
        JobsCheckpoint(self.clone(), self.running.iter().map(describe).collect())
    }
}

impl RunningJob {
    fn in_progress(&self) -> Option<Arc<dyn AnyJob>> {
        self.pending.upgrade().filter(|job| matches!(job.status(), Status::Running(_)))
    }
}

impl JobsCheckpoint {
    pub fn started(&self) -> u64 {
        self.0.started
    }

    /// The jobs whose results have not been taken.
    pub fn in_flight(&self) -> impl Iterator<Item = &SavedJob> {
        self.1.iter().flatten().filter(|job| job.status != Status::Taken)
    }
}

impl Context<'_> {
    /// Starts a background job at the next sync point. See [`World::spawn_job`].
    pub fn spawn_job<T: Send + 'static>(
        &mut self,
        name: &str,
        priority: Priority,
        work: impl Fn(&Job) -> Result<T, Error> + Send + Sync + 'static,
    ) -> JobHandle<T> {
        self.queue_job(JobHandle::new(name, priority, work), false)
    }

    pub(crate) fn queue_job<T: Send + 'static>(
        &mut self,
        job: JobHandle<T>,
        is_load: bool,
    ) -> JobHandle<T> {
        let (pending, owner) = (Arc::downgrade(&job.0), self.id());
        self.defer(move |world| {
            if let Some(pending) = pending.upgrade() {
                world.start_job(&JobHandle(pending), is_load, owner);
            }
        });
        job
    }
}

impl World {
    /// Runs `work` on a background thread, while the game goes on. `name` is for error messages.
    ///
    /// The frame in which the job ends is recorded, and a replay waits for the job in that same
    /// frame. So the game repeats, as long as the result follows from what `work` has captured.
    /// A rollback to before the result was taken runs `work` again. A saved game does not hold it.
    pub fn spawn_job<T: Send + 'static>(
        &mut self,
        name: &str,
        priority: Priority,
        work: impl Fn(&Job) -> Result<T, Error> + Send + Sync + 'static,
    ) -> JobHandle<T> {
        let handle = JobHandle::new(name, priority, work);
        self.start_job(&handle, false, NutId::ROOT);
        handle
    }

    /// Appends the coming frame's events. If `frames` is above 0, every job takes that many frames.
    pub(crate) fn poll_jobs(&self, frames: u32, events: &mut Vec<JobEvent>) {
        for job @ &RunningJob { number, first_frame, .. } in &self.private.jobs.running {
            let Some(pending) = job.in_progress() else { continue };
            let progress = match (frames, self.time.frame().wrapping_sub(first_frame)) {
                (0, _) => pending.true_progress(),
                (_, age) => (age < frames.into()).then(|| age as f32 / frames as f32),
            };
            events
                .push(progress.map_or(JobEvent::Done(number), |it| JobEvent::Progress(number, it)));
        }
    }

    /// Passes events on to the handles. A `Done` event blocks until its job has really ended.
    pub(super) fn apply_job_events(&mut self, events: &[JobEvent]) {
        let (running, background) =
            (&mut self.private.jobs.running, self.snapshot.services.jobs.background());
        for &event in events {
            let (number, status) = match event {
                JobEvent::Progress(number, share) => (number, Status::Running(share)),
                JobEvent::Done(number) => (number, Status::Done),
            };
            let at = running.binary_search_by_key(&number, |job| job.number);
            if let Some(pending) = at.ok().and_then(|at| running[at].in_progress()) {
                pending.set_status(status, background);
            }
        }
        running.retain(|job| job.pending.upgrade().is_some_and(|it| it.status() != Status::Taken));
    }

    pub(super) fn restore_jobs(&mut self, JobsCheckpoint(jobs, saved): &JobsCheckpoint) {
        // A job that the checkpoint does not list had been taken by then, or was yet to start.
        for job in self.private.jobs.running.iter().filter_map(|job| job.pending.upgrade()) {
            job.set_status(Status::Taken, self.services.jobs.background());
        }
        self.private.jobs.clone_from(jobs);
        for (job, saved) in jobs.running.iter().zip(saved) {
            if let Some((job, saved)) = job.pending.upgrade().zip(saved.as_ref()) {
                job.set_status(saved.status, self.services.jobs.background());
            }
        }
    }

    /// Forgets every job, and starts the loads of a saved game where they were.
    pub(crate) fn resume_jobs<T: Send + 'static>(
        &mut self,
        started: u64,
        loads: &[(SavedJob, JobHandle<T>)],
    ) {
        self.private.jobs = RunningJobs { running: Vec::new(), started };
        for &(SavedJob { number, first_frame, status, .. }, ref handle) in loads {
            self.add_job(
                handle,
                RunningJob {
                    number,
                    first_frame,
                    is_load: true,
                    owner: NutId::NONE,
                    pending: Arc::downgrade(&handle.0) as _,
                },
                status,
            );
        }
        self.private.jobs.running.sort_by_key(|job| job.number);
    }

    fn start_job<T: Send + 'static>(&mut self, handle: &JobHandle<T>, is_load: bool, owner: NutId) {
        let (number, first_frame) = (self.private.jobs.started, self.time.frame());
        let pending = Arc::downgrade(&handle.0) as _;
        self.add_job(
            handle,
            RunningJob { number, first_frame, is_load, owner, pending },
            Status::Running(0.0),
        );
        self.private.jobs.started = number.wrapping_add(1);
    }

    fn add_job<T: Send + 'static>(
        &mut self,
        handle: &JobHandle<T>,
        job: RunningJob,
        status: Status,
    ) {
        handle.0.number.get_or_init(|| job.number);
        handle.0.set_status(status, self.services.jobs.background());
        self.private.jobs.running.push(job);
    }
}
