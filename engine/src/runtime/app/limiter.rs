//! The frame limiter. It sleeps, so an idle game leaves the processor idle.

use crate::runtime::device::Refresh;
use std::time::{Duration, Instant};

/// If presenting waits for the display, the limiter allows frames this much of a refresh apart. So
/// the display sets the pace, and the limiter only keeps a hidden window from spinning.
const HEADROOM: f64 = 0.9;

/// A frame within this share of a refresh from a whole number of them was shown for that number.
const TOLERANCE: f64 = 0.25;

/// The share of the clock's error that each frame makes up.
const CORRECTION: f64 = 1.0 / 16.0;

pub(super) struct Limiter {
    /// When the latest frame was due, and when it really began.
    due: Instant,
    began: Option<Instant>,
    /// The seconds by which the frames so far fall short of the real time.
    error: f64,
}

impl Limiter {
    pub fn new() -> Self {
        Self { due: Instant::now(), began: None, error: 0.0 }
    }

    /// Waits until `period` after the last frame was due. Returns the time since that frame began.
    pub fn wait(&mut self, period: Duration) -> Duration {
        scurry_profiling::zone!("limiter");
        let now = Instant::now();
        // Counting from when a frame was due keeps a sleep that overshoots from slowing the rate.
        // A late frame is not made up for.
        self.due = self.began.map_or(now, |_| (self.due + period).max(now));
        std::thread::sleep(self.due - now);
        let now = Instant::now();
        self.began.replace(now).map_or(period, |before| now - before)
    }

    /// Waits as little as a display under VSync needs, and returns the frame's length.
    pub fn wait_for_display(&mut self, Refresh { period, blocks }: Refresh) -> Duration {
        let measured = self.wait(if blocks { period.mul_f64(HEADROOM) } else { period });
        self.in_refreshes(measured, period)
    }

    /// A display shows each frame for whole refreshes, however unevenly the frames begin. Motion is
    /// smooth only if the game's clock moves by the same amounts.
    fn in_refreshes(&mut self, measured: Duration, period: Duration) -> Duration {
        let refreshes = measured.div_duration_f64(period);
        let whole = refreshes.round().max(1.0);
        let shown =
            if (refreshes - whole).abs() <= TOLERANCE { period.mul_f64(whole) } else { measured };
        let seconds = (shown.as_secs_f64() + self.error * CORRECTION).max(0.0);
        self.error += measured.as_secs_f64() - seconds;
        Duration::from_secs_f64(seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lengths of frames that begin these many refreshes of 144 Hz apart, in refreshes.
    fn lengths(gaps: impl Iterator<Item = f64>) -> Vec<f64> {
        let (mut limiter, period) = (Limiter::new(), Duration::from_secs(1) / 144);
        gaps.map(|gap| limiter.in_refreshes(period.mul_f64(gap), period).div_duration_f64(period))
            .collect()
    }

    #[test]
    fn frames_that_begin_unevenly_last_whole_refreshes() {
        let gaps = [1.2, 0.8, 1.1, 1.9, 0.85, 1.15];
        for (length, gap) in
            lengths(gaps.into_iter().cycle().take(600)).into_iter().zip(gaps.iter().cycle())
        {
            assert!((length - gap.round()).abs() < 0.02, "{gap} lasts {length}");
        }
    }

    #[test]
    fn the_clock_keeps_real_time_at_a_rate_that_is_not_the_displays() {
        for gap in [0.5, 0.9, 1.2, 1.44, 7.3] {
            let lengths = lengths(std::iter::repeat_n(gap, 1000));
            assert!((lengths.iter().sum::<f64>() - 1000.0 * gap).abs() < 5.0, "{gap}");
            assert!((lengths[999] - gap).abs() < 1e-3, "{gap} lasts {}", lengths[999]);
        }
    }
}
