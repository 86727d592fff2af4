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
use std::cell::OnceCell;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Waking a sleeping worker takes about 20 µs, so work below twice that runs inline.
const MIN_PARALLEL_WORK: Duration = Duration::from_micros(40);

/// Deep enough for game code that recurses as freely as it would on a main thread.
const STACK_BYTES: usize = 8 << 20;

/// The threads of one engine.
pub struct JobPool {
    frame: ThreadPool,
    background: Background,
    /// How many parallel regions are open. Only the outermost is timed.
    open_regions: AtomicUsize,
    parallel_nanos: AtomicU64,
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

/// An open parallel region. It closes when it is dropped, so also when a job panics.
struct Region<'p> {
    pool: &'p JobPool,
    start: Option<Instant>,
}

impl Drop for Region<'_> {
    #[inline]
    fn drop(&mut self) {
        self.pool.open_regions.fetch_sub(1, Relaxed);
        if let Some(start) = self.start {
            self.pool.parallel_nanos.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        }
    }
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
        Ok(Self {
            frame,
            background: Background::new(background_workers)?,
            open_regions: AtomicUsize::new(0),
            parallel_nanos: AtomicU64::new(0),
            is_muted,
        })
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
        let job = |(index, item)| job(index, item);
        if self.should_parallelise(items.len(), work) {
            self.run_parallel(items.par_iter_mut().enumerate(), job);
        } else {
            items.iter_mut().enumerate().for_each(job);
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
        let job = |(index, (a, b))| job(index, a, b);
        let pieces = first.len().div_ceil(first_len);
        if self.should_parallelise(pieces.min(second.len().div_ceil(second_len)), work) {
            let first = first.par_chunks_mut(first_len);
            self.run_parallel(first.zip(second.par_chunks_mut(second_len)).enumerate(), job);
        } else {
            let first = first.chunks_mut(first_len);
            first.zip(second.chunks_mut(second_len)).enumerate().for_each(job);
        }
    }

    /// Runs both closures, in parallel if `work`, the shorter one's estimated time, is worth it.
    pub fn join(&self, work: Duration, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        if self.should_parallelise(2, work) {
            self.parallel(|| rayon::join(first, second));
        } else {
            first();
            second();
        }
    }

    /// Runs code that uses rayon itself, and counts its time as parallel.
    pub fn parallel<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let is_outermost = self.open_regions.fetch_add(1, Relaxed) == 0;
        let _region = Region { pool: self, start: is_outermost.then(Instant::now) };
        self.enter(work)
    }

    /// The total time spent in parallel regions. The rest of a frame is serial.
    pub fn parallel_time(&self) -> Duration {
        Duration::from_nanos(self.parallel_nanos.load(Relaxed))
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

    fn should_parallelise(&self, jobs: usize, work: Duration) -> bool {
        // A background job keeps its loops to itself, or they would take the workers from a frame.
        jobs > 1 && work >= MIN_PARALLEL_WORK && self.workers() > 1 && !IS_BACKGROUND.get()
    }

    fn run_parallel<I: IndexedParallelIterator>(&self, jobs: I, job: impl Fn(I::Item) + Sync) {
        // Left alone, rayon stops splitting early, and one slow piece then holds up the frame.
        self.parallel(|| jobs.with_max_len(1).for_each(&job));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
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
    fn parallel_time_is_still_counted_after_a_job_has_panicked() {
        let pool = JobPool::new(2, 1).unwrap();
        let fail = || pool.for_each(&mut [(); 2], LONG, |_, _| panic!("on purpose"));
        assert!(catch_unwind(AssertUnwindSafe(fail)).is_err());
        let before = pool.parallel_time();
        pool.for_each(&mut [(); 2], LONG, |_, _| {});
        assert!(pool.parallel_time() > before);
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
        assert_eq!((threads, pool.parallel_time()), ([None; 3], Duration::ZERO));

        let together = Barrier::new(3);
        pool.for_each(&mut threads, LONG, |_, at| {
            together.wait();
            *at = rayon::current_thread_index();
        });
        threads.sort();
        assert_eq!(threads, [Some(0), Some(1), Some(2)]);
        assert!(pool.parallel_time() > Duration::ZERO);
    }
}
