//! The background lane: jobs that no frame waits for, on low-priority threads of their own.
//!
//! A job must not use rayon, which would start its global pool.

use crossbeam::channel::{Receiver, Sender, bounded, select_biased, unbounded};
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::cell::Cell;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use thread_priority::{ThreadPriority, ThreadPriorityValue};

/// On a scale of 0 to 99. The lowest would starve a load whenever another program is busy.
const THREAD_PRIORITY: u8 = 25;

/// The order in which queued jobs start. Equal priorities start in order, and no job is preempted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Priority {
    /// Before all others.
    High,
    /// The default.
    #[default]
    Normal,
    /// Only when no other job is queued.
    Low,
}

thread_local! {
    /// Whether this thread belongs to a background lane.
    pub(crate) static IS_BACKGROUND: Cell<bool> = const { Cell::new(false) };
}

type Work = Box<dyn FnOnce() + Send>;

/// A handle to the lane. Its threads end once every handle is gone and their jobs are done.
#[derive(Clone)]
pub struct Background {
    queues: [Sender<Work>; 3],
}

/// The state that a running job shares with its [`Ticket`].
#[derive(Default)]
pub struct Job {
    cancelled: AtomicBool,
    progress: AtomicU32,
}

/// A handle to a job's result. Dropping it cancels the job without waiting.
pub struct Ticket<T> {
    job: Arc<Job>,
    result: Receiver<Result<T, Panicked>>,
}

/// A job ended in a panic, with this message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Panicked(pub String);

/// The text that a panic was raised with.
pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let literal = payload.downcast_ref::<&str>().copied();
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    literal.or(formatted).unwrap_or("no message")
}

impl Background {
    pub(crate) fn new(threads: usize) -> io::Result<Self> {
        let channels = std::array::from_fn(|_| unbounded());
        for index in 0..threads.max(1) {
            let queues = channels.each_ref().map(|(_, out)| out.clone());
            let name = format!("background {index}");
            std::thread::Builder::new().name(name.clone()).spawn(move || serve(&name, &queues))?;
        }
        Ok(Self { queues: channels.map(|(queue, _)| queue) })
    }

    /// Queues a job.
    pub fn spawn<T: Send + 'static>(
        &self,
        priority: Priority,
        work: impl FnOnce(&Job) -> T + Send + 'static,
    ) -> Ticket<T> {
        let job = Arc::default();
        let (reply, result) = bounded::<Result<T, Panicked>>(1);
        let ticket = Ticket { job: Arc::clone(&job), result };
        self.send(priority, move || {
            if !job.is_cancelled() {
                let outcome = catch_unwind(AssertUnwindSafe(|| work(&job)))
                    .map_err(|panic| Panicked(panic_message(&*panic).into()));
                // With the ticket gone, the result is freed here.
                let _ = reply.send(outcome);
            }
        });
        ticket
    }

    /// Drops a large value on a background thread, so that no frame pays for freeing it.
    pub fn discard<T: Send + 'static>(&self, value: T) {
        self.send(Priority::High, move || drop(value));
    }

    /// Queues work that has no result, and cannot be cancelled.
    pub fn send(&self, priority: Priority, work: impl FnOnce() + Send + 'static) {
        self.queues[priority as usize]
            .send(Box::new(work))
            .expect("the lane's threads outlive its handles");
    }
}

fn serve(name: &str, [high, normal, low]: &[Receiver<Work>; 3]) {
    scurry_profiling::name_thread(name);
    IS_BACKGROUND.set(true);
    if let Ok(value) = ThreadPriorityValue::try_from(THREAD_PRIORITY) {
        // If the system refuses, jobs still run, at the frame's priority.
        let _ = ThreadPriority::Crossplatform(value).set_for_current();
    }
    let next = || {
        let work = select_biased! {
            recv(high) -> work => work,
            recv(normal) -> work => work,
            recv(low) -> work => work,
        };
        // With no handles left, an empty queue returns at once while others may hold jobs.
        work.ok().or_else(|| normal.recv().ok()).or_else(|| low.recv().ok())
    };
    while let Some(work) = next() {
        scurry_profiling::zone!("background job");
        // A job catches its own panics. This catches panics in destructors.
        let _ = catch_unwind(AssertUnwindSafe(work));
    }
}

impl Job {
    /// Whether the ticket was dropped. A long job should poll this, and return early.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Reports progress, from 0 to 1.
    pub fn set_progress(&self, share: f32) {
        self.progress.store(share.to_bits(), Relaxed);
    }
}

impl<T> Ticket<T> {
    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        !self.result.is_empty()
    }

    /// The progress that the job last reported.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.job.progress.load(Relaxed))
    }

    /// Blocks until the job is done.
    pub fn wait(self) -> Result<T, Panicked> {
        let never_ran = |_| Err(Panicked("the job pool has shut down".into()));
        self.result.recv().unwrap_or_else(never_ran)
    }
}

impl<T> Drop for Ticket<T> {
    fn drop(&mut self) {
        self.job.cancelled.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::JobPool;
    use std::time::Duration;

    /// Occupies one thread of the lane until the sender is dropped.
    fn block(lane: &Background) -> (Sender<()>, Ticket<()>) {
        let (gate, held) = bounded(0);
        let ticket = lane.spawn(Priority::Normal, move |_| held.iter().for_each(drop));
        gate.send(()).unwrap();
        (gate, ticket)
    }

    #[test]
    fn jobs_start_by_priority_and_cancelled_ones_never() {
        let lane = Background::new(1).unwrap();
        let (gate, _blocker) = block(&lane);
        let (log, order) = unbounded();
        let job = |priority, name| {
            let log = log.clone();
            lane.spawn(priority, move |_| log.send(name).unwrap())
        };
        let low = job(Priority::Low, "low");
        let _kept = [
            job(Priority::Normal, "first"),
            job(Priority::Normal, "second"),
            job(Priority::High, "high"),
        ];
        drop(job(Priority::High, "cancelled"));
        drop(gate);
        low.wait().unwrap();
        assert_eq!(order.try_iter().collect::<Vec<_>>(), ["high", "first", "second", "low"]);
    }

    #[test]
    fn jobs_that_are_still_wanted_outlive_the_last_handle() {
        let lane = Background::new(1).unwrap();
        let (gate, _blocker) = block(&lane);
        let tickets = [Priority::Low, Priority::Normal].map(|rank| lane.spawn(rank, move |_| rank));
        drop((lane, gate));
        assert_eq!(tickets.map(Ticket::wait), [Ok(Priority::Low), Ok(Priority::Normal)]);
    }

    #[test]
    fn a_running_job_hears_of_its_cancellation() {
        let lane = Background::new(1).unwrap();
        let (tell, heard) = unbounded();
        let ticket = lane.spawn(Priority::Normal, move |job| {
            job.set_progress(0.5);
            tell.send("started").unwrap();
            while !job.is_cancelled() {
                std::thread::yield_now();
            }
            tell.send("stopped").unwrap();
        });
        assert_eq!(heard.recv(), Ok("started"));
        assert_eq!((ticket.progress(), ticket.is_done()), (0.5, false));
        drop(ticket);
        assert_eq!(heard.recv(), Ok("stopped"));
    }

    #[test]
    fn a_panic_is_the_result_and_the_lane_goes_on() {
        let lane = Background::new(1).unwrap();
        let broken: Ticket<()> = lane.spawn(Priority::Normal, |_| panic!("no {}", "acorns"));
        assert_eq!(broken.wait(), Err(Panicked("no acorns".into())));
        assert_eq!(lane.spawn(Priority::Normal, |_| 7).wait(), Ok(7));
    }

    #[test]
    fn frame_work_and_shutdown_do_not_wait_for_the_lane() {
        for workers in [1, 3] {
            let pool = JobPool::new(workers, 1).unwrap();
            let (_gate, blocker) = block(pool.background());
            let mut items = [0; 64];
            pool.for_each(&mut items, Duration::from_secs(1), |_, item| *item = 1);
            assert_eq!((items, pool.worker_times().len()), ([1; 64], workers));
            drop(pool);
            assert!(!blocker.is_done());
        }
    }
}
