//! Frame times and time per phase, in memory that does not grow with the length of a run.

use crate::Cost;
use std::time::Duration;

/// A part of the frame that is timed separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// `fixed_update` hooks and the tasks beside them.
    FixedUpdate,
    /// The physics step, and writing its poses to the tree.
    Physics,
    /// `update` hooks and the tasks beside them.
    Update,
    /// The clocks of animated models, and their sockets. Poses for drawing count as `Record`.
    Animation,
    /// `late_update` hooks and the tasks beside them.
    LateUpdate,
    /// All sync points, with the hooks that they trigger.
    Sync,
    /// Culling, sorting and recording.
    Record,
    /// Waiting for the render thread to hand a packet back.
    RenderWait,
}

impl Phase {
    /// Every phase, in the order of a frame.
    pub const ALL: [Self; 8] = [
        Self::FixedUpdate,
        Self::Physics,
        Self::Update,
        Self::Animation,
        Self::LateUpdate,
        Self::Sync,
        Self::Record,
        Self::RenderWait,
    ];

    /// The phase's name in reports and in Tracy.
    pub fn name(self) -> &'static str {
        match self {
            Self::FixedUpdate => "fixed_update",
            Self::Physics => "physics",
            Self::Update => "update",
            Self::Animation => "animation",
            Self::LateUpdate => "late_update",
            Self::Sync => "sync",
            Self::Record => "record",
            Self::RenderWait => "render_wait",
        }
    }
}

/// Percentiles cover this many of the latest frames: 18 minutes at 60 a second.
const WINDOW: usize = 1 << 16;

/// The frame times of a run.
pub struct FrameStats {
    /// A ring of the latest frames' milliseconds.
    latest: Vec<f32>,
    frames: u64,
    longest: Duration,
    total: Cost,
    phases: [Cost; Phase::ALL.len()],
}

/// Frame times in milliseconds. Percentiles are by nearest rank.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Summary {
    /// The median frame.
    pub median_ms: f64,
    /// The 99th percentile.
    pub p99_ms: f64,
    /// The longest frame of the whole run.
    pub max_ms: f64,
}

impl Default for FrameStats {
    fn default() -> Self {
        Self {
            latest: Vec::with_capacity(WINDOW),
            frames: 0,
            longest: Duration::ZERO,
            total: Cost::default(),
            phases: Default::default(),
        }
    }
}

impl FrameStats {
    /// Counts time spent in a phase.
    pub fn add(&mut self, phase: Phase, cost: Cost) {
        self.phases[phase as usize] += cost;
    }

    /// Counts a frame.
    pub fn end_frame(&mut self, cost: Cost) {
        let time = cost.wall();
        let ms = time.as_secs_f32() * 1e3;
        match self.latest.get_mut(self.frames as usize % WINDOW) {
            Some(oldest) => *oldest = ms,
            None => self.latest.push(ms),
        }
        self.frames += 1;
        self.longest = self.longest.max(time);
        self.total += cost;
    }

    /// How many frames were counted.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The cost of all frames together.
    pub fn total(&self) -> Cost {
        self.total
    }

    /// The time of a phase in all frames together.
    pub fn phase(&self, phase: Phase) -> Duration {
        self.phases[phase as usize].wall()
    }

    /// The phase that would take longest on many workers.
    pub fn limiting_phase(&self) -> Phase {
        let least_time = |phase: &Phase| self.phases[*phase as usize].least_time();
        Phase::ALL.into_iter().max_by_key(least_time).unwrap_or(Phase::Update)
    }

    /// The milliseconds that a phase took in the average frame.
    pub fn mean_ms(&self, phase: Phase) -> f64 {
        self.phase(phase).as_secs_f64() * 1e3 / self.frames.max(1) as f64
    }

    /// The percentiles, all zero before the first frame.
    pub fn summary(&self) -> Summary {
        let mut sorted = self.latest.clone();
        sorted.sort_by(f32::total_cmp);
        let percentile = |percent: usize| {
            let rank = (sorted.len() * percent).div_ceil(100);
            rank.checked_sub(1).map_or(0.0, |at| sorted[at].into())
        };
        Summary {
            median_ms: percentile(50),
            p99_ms: percentile(99),
            max_ms: self.longest.as_secs_f64() * 1e3,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_use_the_nearest_rank() {
        let mut stats = FrameStats::default();
        assert_eq!(stats.summary(), Summary::default());
        for seconds in (1..=200).rev() {
            stats.end_frame(Cost::of_serial(Duration::from_secs(seconds)));
        }
        let summary = stats.summary();
        assert_eq!([summary.median_ms, summary.p99_ms, summary.max_ms], [100e3, 198e3, 200e3]);
    }

    #[test]
    fn a_long_run_keeps_its_worst_frame_in_bounded_memory() {
        let mut stats = FrameStats::default();
        stats.end_frame(Cost::of_serial(Duration::from_secs(9)));
        for _ in 0..2 * WINDOW {
            stats.end_frame(Cost::of_serial(Duration::from_secs(1)));
        }
        assert_eq!(stats.latest.len(), WINDOW);
        assert_eq!(stats.summary().max_ms, 9e3);
    }
}
