//! Work and span: what some code has cost, and what it would on more cores.
//!
//! *Work* is the time of all jobs together, and *span* that of the longest chain of jobs of which
//! each waits for the last. No number of workers can beat the span, and `n` cannot beat the work
//! divided by `n`. That bound is applied to each parallel region, since one ends before the next.

use std::cell::Cell;
use std::ops::{Add, AddAssign};
use std::time::{Duration, Instant};

/// The worker counts for which times are projected.
pub const PROJECTED_WORKERS: [u32; 4] = [2, 4, 8, 16];

/// The cost of some code, in nanoseconds. Adding two gives the cost of one after the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    wall: u64,
    jobs: Jobs,
    /// The work outside any parallel region.
    serial: u64,
    /// The least time that it can take on each of [`PROJECTED_WORKERS`].
    projected: [u64; PROJECTED_WORKERS.len()],
}

/// The work and the span of some jobs, in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Jobs {
    work: u64,
    span: u64,
}

thread_local! {
    /// What has been measured within the code that this thread is now measuring.
    static INNER: Cell<Cost> = const { Cell::new(Cost::serial(0)) };
}

impl Cost {
    /// Runs code on this thread, and measures it with the parallel regions that it opens.
    #[inline]
    pub fn of<R>(code: impl FnOnce() -> R) -> (R, Self) {
        let (result, cost) = Self::apart(code);
        INNER.set(INNER.get() + cost);
        (result, cost)
    }

    /// The cost of code that ran on one thread for this long.
    pub fn of_serial(time: Duration) -> Self {
        Self::serial(nanos(time))
    }

    /// The time that passed.
    pub fn wall(self) -> Duration {
        Duration::from_nanos(self.wall)
    }

    /// The share of the work that lay outside any parallel region.
    pub fn serial_share(self) -> f64 {
        self.serial as f64 / self.jobs.work.max(1) as f64
    }

    /// For each of [`PROJECTED_WORKERS`]: how many times as fast as one they can be at best.
    pub fn speedups(self) -> [f64; PROJECTED_WORKERS.len()] {
        self.projected.map(|time| self.jobs.work.max(1) as f64 / time.max(1) as f64)
    }

    /// The least time that it can take on the last of [`PROJECTED_WORKERS`].
    pub fn least_time(self) -> Duration {
        Duration::from_nanos(self.projected[PROJECTED_WORKERS.len() - 1])
    }

    /// Measures code without counting it toward whatever this thread is measuring.
    #[inline]
    fn apart<R>(code: impl FnOnce() -> R) -> (R, Self) {
        let (outer, start) = (INNER.take(), Instant::now());
        let result = code();
        let (wall, inner) = (nanos(start.elapsed()), INNER.replace(outer));
        (result, inner + Self::serial(wall.saturating_sub(inner.wall)))
    }

    const fn serial(time: u64) -> Self {
        let jobs = Jobs { work: time, span: time };
        Self { wall: time, jobs, serial: time, projected: [time; _] }
    }

    fn parallel(wall: u64, jobs: Jobs) -> Self {
        let projected = PROJECTED_WORKERS.map(|count| jobs.span.max(jobs.work / u64::from(count)));
        Self { wall, jobs, serial: 0, projected }
    }
}

impl Jobs {
    /// Runs and measures one job of a [region](Self::region), on any thread.
    #[inline]
    pub fn of(job: impl FnOnce()) -> Self {
        Cost::apart(job).1.jobs
    }

    /// Jobs that nobody has timed, taken to have kept some workers busy and to divide without limit.
    pub fn untimed(wall: Duration, workers: usize) -> Self {
        Self { work: nanos(wall) * workers as u64, span: 0 }
    }

    /// These jobs and some that need not wait for them.
    #[inline]
    pub fn beside(self, other: Self) -> Self {
        Self { work: self.work + other.work, span: self.span.max(other.span) }
    }

    /// Runs a parallel region, which returns its jobs. What this thread does meanwhile, be it a job
    /// that it has stolen or nothing, counts only as the jobs say.
    #[inline]
    pub fn region(run: impl FnOnce() -> Self) {
        let (jobs, Cost { wall, .. }) = Cost::apart(run);
        INNER.set(INNER.get() + Cost::parallel(wall, jobs));
    }
}

impl Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, next: Self) -> Self {
        let (work, span) = (self.jobs.work + next.jobs.work, self.jobs.span + next.jobs.span);
        Self {
            wall: self.wall + next.wall,
            jobs: Jobs { work, span },
            serial: self.serial + next.serial,
            projected: std::array::from_fn(|at| self.projected[at] + next.projected[at]),
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, next: Self) {
        *self = *self + next;
    }
}

fn nanos(time: Duration) -> u64 {
    time.as_nanos() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jobs(times: &[u64]) -> Jobs {
        times.iter().map(|&time| Cost::serial(time).jobs).fold(Jobs::default(), Jobs::beside)
    }

    #[test]
    fn a_region_takes_its_longest_job_or_its_share_of_the_work() {
        let even = Cost::parallel(1, jobs(&[100; 64]));
        assert_eq!((even.speedups(), even.serial_share()), ([2.0, 4.0, 8.0, 16.0], 0.0));
        assert_eq!(Cost::parallel(1, jobs(&[100; 4])).speedups(), [2.0, 4.0, 4.0, 4.0]);
        assert_eq!(Cost::parallel(1, jobs(&[300, 50, 50])).speedups(), [4.0 / 3.0; 4]);

        let frame = Cost::serial(1600) + even;
        assert_eq!((frame.speedups()[3], frame.serial_share()), (4.0, 0.2));
    }

    #[test]
    fn regions_within_a_job_shorten_its_span_and_are_counted_once() {
        const SECOND: u64 = 1_000_000_000;
        let nested = || Jobs::of(|| Jobs::region(|| jobs(&[1000 * SECOND; 4])));
        let ((), cost) = Cost::of(|| Jobs::region(|| nested().beside(nested())));
        let Jobs { work, span } = cost.jobs;
        assert_eq!([work, span].map(|time| time / (100 * SECOND)), [80, 10]);
    }
}
