//! Frame timings, for a plugin that displays them.

use super::World;
use scurry_profiling::Phase;
use std::time::Duration;

/// The time that the frames so far have taken. Subtract two readings to measure an interval.
///
/// Timings differ from run to run, so a game that lets them change its world does not repeat.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Timings {
    /// The frames that have ended.
    pub frames: u64,
    /// Their time, without the waits for the next.
    pub total: Duration,
    phases: [Duration; Phase::ALL.len()],
}

impl Timings {
    /// The time of each phase, under its name in `--report`.
    pub fn phases(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        Phase::ALL.map(Phase::name).into_iter().zip(self.phases)
    }
}

impl World {
    /// The timings of the frames so far.
    pub fn timings(&self) -> Timings {
        let phases = Phase::ALL.map(|phase| self.services.stats.phase(phase));
        Timings {
            frames: self.services.stats.frames(),
            total: self.services.stats.total().wall(),
            phases,
        }
    }

    /// The processor time that each worker has used. This wakes them all, so call it rarely.
    pub fn worker_times(&self) -> Vec<Duration> {
        self.services.jobs.worker_times()
    }
}
