//! The frame workers, and the parallel loops that run on them.
//!
//! The workers are a rayon pool, so physics and a game's own `par_iter` use the same threads. Work
//! that may outlast a frame goes to the [`Background`] lane instead: a worker that waits in a
//! `join` would steal it, and stall the frame.

use crate::Background;
use crate::background::IS_BACKGROUND;
use cpu_time::ThreadTime;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use scurry_profiling::Jobs;
use std::cell::OnceCell;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Waking a sleeping worker takes about 20 µs, so work below twice that runs inline.
const MIN_PARALLEL_WORK: Duration = Duration::from_micros(40);

/// A loop is cut into jobs of about this much work, which hides the cost of starting and timing one.
const JOB_WORK: Duration = Duration::from_micros(8);

/// The most jobs in a loop: enough to keep sixteen workers evenly busy.
const MAX_JOBS: usize = 128;

/// Deep enough for game code that recurses as freely as it would on a main thread.
const STACK_BYTES: usize = 8 << 20;

/// The threads of one engine.
pub struct JobPool {
    frame: ThreadPool,
    background: Background,
    is_muted: Arc<AtomicBool>,
}

thread_local! {
    /// On a frame worker: its pool's `is_muted`.
    static IS_MUTED: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Whether this thread is a frame worker of a pool that is [muted](JobPool::set_muted).
pub fn is_muted() -> bool {
    IS_MUTED.with(|flag| flag.get().is_some_and(|flag| flag.load(Relaxed)))
}

impl JobPool {
    /// Starts the threads. `workers == 0` means one for each core.
    pub fn new(workers: usize, background_workers: usize) -> io::Result<Self> {
        let workers = match workers {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            count => count,
        };
        let name = |index| format!("worker {index}");
        let is_muted = Arc::<AtomicBool>::default();
        let flag = Arc::clone(&is_muted);
        let frame = ThreadPoolBuilder::new()
            .num_threads(workers)
            .stack_size(STACK_BYTES)
            .thread_name(name)
            .start_handler(move |index| {
                scurry_profiling::name_thread(&name(index));
                IS_MUTED.with(|own| _ = own.set(Arc::clone(&flag)));
            })
            .build()
            .map_err(io::Error::other)?;
        Ok(Self { frame, background: Background::new(background_workers)?, is_muted })
    }

    /// How many threads do frame work.
    pub fn workers(&self) -> usize {
        self.frame.current_num_threads()
    }

    /// The lane for work that no frame waits for.
    pub fn background(&self) -> &Background {
        &self.background
    }

    /// Runs `work` on a frame worker. That is free on a worker, and takes up to 80 µs elsewhere.
    pub fn enter<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.frame.install(work)
    }

    /// Calls `job` with each item and its index. Runs in parallel if `work`, the estimated total
    /// time, is worth waking the workers, and otherwise inline.
    pub fn for_each<T: Send>(
        &self,
        items: &mut [T],
        work: Duration,
        job: impl Fn(usize, &mut T) + Sync,
    ) {
        self.for_each_run(items, work, |first, run| {
            (first..).zip(run).for_each(|(index, item)| job(index, item));
        });
    }

    /// Like [`for_each`](Self::for_each), with a run of the items and the index of its first.
    pub fn for_each_run<T: Send>(
        &self,
        items: &mut [T],
        work: Duration,
        job: impl Fn(usize, &mut [T]) + Sync,
    ) {
        match items_per_job(items.len(), work) {
            Some(len) => self.run_jobs(items.par_chunks_mut(len), |at, run| job(at * len, run)),
            None => job(0, items),
        }
    }

    /// Like [`for_each`](Self::for_each), over two slices cut into pieces of the given lengths.
    pub fn for_each_pair<A: Send, B: Send>(
        &self,
        (first, first_len): (&mut [A], usize),
        (second, second_len): (&mut [B], usize),
        work: Duration,
        job: impl Fn(usize, &mut [A], &mut [B]) + Sync,
    ) {
        let run = |start: usize, first: &mut [A], second: &mut [B]| {
            let pairs = first.chunks_mut(first_len).zip(second.chunks_mut(second_len));
            (start..).zip(pairs).for_each(|(index, (a, b))| job(index, a, b));
        };
        let pairs = first.len().div_ceil(first_len).min(second.len().div_ceil(second_len));
        let Some(len) = items_per_job(pairs, work) else { return run(0, first, second) };
        let runs =
            first.par_chunks_mut(len * first_len).zip(second.par_chunks_mut(len * second_len));
        self.run_jobs(runs, |at, (first, second)| run(at * len, first, second));
    }

    /// Runs both closures, in parallel if `work`, the shorter one's estimated time, is worth it.
    pub fn join(&self, work: Duration, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        if items_per_job(2, work).is_none() {
            first();
            return second();
        }
        Jobs::region(|| {
            let (first, second) =
                self.enter(|| rayon::join(|| Jobs::of(first), || Jobs::of(second)));
            first.beside(second)
        });
    }

    /// Runs code that uses rayon itself. Its jobs cannot be timed, so it counts as wholly parallel.
    pub fn parallel(&self, work: impl FnOnce() + Send) {
        Jobs::region(|| {
            let start = Instant::now();
            self.enter(work);
            Jobs::untimed(start.elapsed(), self.workers())
        });
    }

    /// The processor time that each worker has used since it started. This wakes them all.
    pub fn worker_times(&self) -> Vec<Duration> {
        let used = |time: ThreadTime| time.as_duration();
        self.frame.broadcast(|_| ThreadTime::try_now().map_or(Duration::ZERO, used))
    }

    /// Sets what [`is_muted`] says on the frame workers, for a logger that knows of no pool.
    pub fn set_muted(&self, is_muted: bool) {
        self.is_muted.store(is_muted, Relaxed);
    }

    fn run_jobs<I: IndexedParallelIterator>(&self, jobs: I, job: impl Fn(usize, I::Item) + Sync) {
        let timed = |(index, item)| Jobs::of(|| job(index, item));
        // Left alone, rayon stops splitting early, and one slow job then holds up the frame.
        let jobs = jobs.enumerate().with_max_len(1).map(timed);
        Jobs::region(|| self.enter(|| jobs.reduce(Jobs::default, Jobs::beside)));
    }
}

/// How many of a loop's items make one job, or `None` if the loop is to run inline. The worker count
/// has no say, so that a run on few cores measures the jobs that many would have.
fn items_per_job(items: usize, work: Duration) -> Option<usize> {
    // A background job keeps its loops to itself, or they would take the workers from a frame.
    let is_shared = items > 1 && work >= MIN_PARALLEL_WORK && !IS_BACKGROUND.get();
    is_shared.then(|| items.div_ceil((work.div_duration_f32(JOB_WORK) as usize).min(MAX_JOBS)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use scurry_profiling::Cost;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::Barrier;

    const LONG: Duration = Duration::from_secs(1);

    #[test]
    fn every_item_is_visited_once_with_its_index() {
        for (workers, work) in [(1, LONG), (3, LONG), (3, Duration::ZERO)] {
            let pool = JobPool::new(workers, 1).unwrap();
            for len in [0, 1, 2, 1000] {
                let mut items = vec![0; len];
                pool.for_each(&mut items, work, |index, item| *item += index + 1);
                assert_eq!(items, (1..=len).collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn a_loop_is_still_measured_after_a_job_has_panicked() {
        let pool = JobPool::new(2, 1).unwrap();
        let fail = || pool.for_each(&mut [(); 2], LONG, |_, _| panic!("on purpose"));
        assert!(catch_unwind(AssertUnwindSafe(fail)).is_err());
        let nap = |_, _: &mut ()| std::thread::sleep(Duration::from_micros(1));
        assert!(Cost::of(|| pool.for_each(&mut [(); 2], LONG, nap)).1.serial_share() < 1.0);
    }

    #[test]
    fn pairs_are_cut_in_step() {
        let pool = JobPool::new(2, 1).unwrap();
        for work in [Duration::ZERO, LONG] {
            let (mut values, mut sums) = ([1, 2, 3, 4, 5], [0; 3]);
            pool.for_each_pair((&mut values, 2), (&mut sums, 1), work, |at, values, sum| {
                sum[0] = 100 * at + values.iter().sum::<usize>();
            });
            assert_eq!(sums, [3, 107, 205]);
        }
    }

    #[test]
    fn large_work_reaches_every_worker_and_small_work_none() {
        let pool = JobPool::new(3, 1).unwrap();
        let mut threads = [None; 3];
        pool.for_each(&mut threads, Duration::ZERO, |_, at| *at = rayon::current_thread_index());
        assert_eq!(threads, [None; 3]);

        let together = Barrier::new(3);
        pool.for_each(&mut threads, LONG, |_, at| {
            together.wait();
            *at = rayon::current_thread_index();
        });
        threads.sort();
        assert_eq!(threads, [Some(0), Some(1), Some(2)]);
    }
}
