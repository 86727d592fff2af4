//! Background jobs whose results the game waits for.
//!
//! How far a job has got depends on timing, so the game learns it only through events at the start
//! of a frame. A recording stores those events, and a replay supplies them.

mod handle;

pub use handle::JobHandle;

use super::{Context, World};
use crate::base::Error;
use handle::{AnyJob, PendingJob};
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

#[derive(Default, Serialize)]
pub(crate) struct RunningJobs {
    /// Sorted by number.
    running: Vec<RunningJob>,
    started: u64,
}

#[derive(Serialize)]
struct RunningJob {
    number: u64,
    first_frame: u64,
    reads_files: bool,
    /// Weak, so that dropping the handle cancels the job.
    #[serde(skip)]
    pending: Weak<dyn AnyJob>,
}

impl RunningJobs {
    pub fn is_reading_files(&self) -> bool {
        self.running.iter().any(|job| job.reads_files)
    }
}

impl Context<'_> {
    /// Starts a background job at the next sync point. See [`World::spawn_job`].
    pub fn spawn_job<T: Send + 'static>(
        &mut self,
        name: &str,
        priority: Priority,
        work: impl FnOnce(&Job) -> Result<T, Error> + Send + Sync + 'static,
    ) -> JobHandle<T> {
        self.queue_job(name, priority, false, work)
    }

    pub(crate) fn queue_job<T: Send + 'static>(
        &mut self,
        name: &str,
        priority: Priority,
        reads_files: bool,
        work: impl FnOnce(&Job) -> Result<T, Error> + Send + Sync + 'static,
    ) -> JobHandle<T> {
        let handle = JobHandle::new(name);
        let pending = Arc::downgrade(&handle.0);
        self.defer(move |world| {
            if let Some(pending) = pending.upgrade() {
                world.start_job(&pending, priority, reads_files, work);
            }
        });
        handle
    }
}

impl World {
    /// Runs `work` on a background thread, while the game goes on. `name` is for error messages.
    ///
    /// The frame in which the job ends is recorded, and a replay waits for the job in that same
    /// frame. So the game repeats, as long as the result follows from what `work` has captured.
    pub fn spawn_job<T: Send + 'static>(
        &mut self,
        name: &str,
        priority: Priority,
        work: impl FnOnce(&Job) -> Result<T, Error> + Send + 'static,
    ) -> JobHandle<T> {
        let handle = JobHandle::new(name);
        self.start_job(&handle.0, priority, false, work);
        handle
    }

    /// Appends the coming frame's events. If `frames` is above 0, every job takes that many frames.
    pub(crate) fn poll_jobs(&self, frames: u32, events: &mut Vec<JobEvent>) {
        for &RunningJob { number, first_frame, ref pending, .. } in &self.private.jobs.running {
            let Some(pending) = pending.upgrade() else { continue };
            let progress = match (frames, self.time.played - first_frame) {
                (0, _) => pending.true_progress(),
                (_, age) => (age < frames.into()).then(|| age as f32 / frames as f32),
            };
            events
                .push(progress.map_or(JobEvent::Done(number), |it| JobEvent::Progress(number, it)));
        }
    }

    /// Passes events on to the handles. A `Done` event blocks until its job has really ended.
    pub(super) fn apply_job_events(&mut self, events: &[JobEvent]) {
        let running = &mut self.private.jobs.running;
        for &event in events {
            let (JobEvent::Progress(number, _) | JobEvent::Done(number)) = event;
            let Ok(at) = running.binary_search_by_key(&number, |job| job.number) else { continue };
            let Some(pending) = running[at].pending.upgrade() else { continue };
            match event {
                JobEvent::Progress(_, share) => pending.show_progress(share),
                JobEvent::Done(_) => {
                    pending.finish();
                    running[at].pending = Weak::<PendingJob<()>>::new();
                }
            }
        }
        running.retain(|job| job.pending.strong_count() > 0);
    }

    fn start_job<T: Send + 'static>(
        &mut self,
        pending: &Arc<PendingJob<T>>,
        priority: Priority,
        reads_files: bool,
        work: impl FnOnce(&Job) -> Result<T, Error> + Send + 'static,
    ) {
        pending.start(self.services.jobs.background().spawn(priority, work));
        let (first_frame, jobs) = (self.time.played, &mut self.private.jobs);
        let pending = Arc::downgrade(pending);
        jobs.running.push(RunningJob { number: jobs.started, first_frame, reads_files, pending });
        jobs.started += 1;
    }
}
