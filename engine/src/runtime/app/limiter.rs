//! The frame limiter. It sleeps, so an idle game leaves the processor idle.

use std::time::{Duration, Instant};

pub(super) struct Limiter {
    /// When the latest frame was due, and when it really began.
    due: Instant,
    began: Option<Instant>,
}

impl Limiter {
    pub fn new() -> Self {
        Self { due: Instant::now(), began: None }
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
}
