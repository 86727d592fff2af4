//! The game's clock, and how a frame's time is cut into fixed steps.

use serde::{Deserialize, Serialize};

/// Frame times are rounded to nanoseconds. A step that is short by less than this still runs, so
/// that two frames of 1/120 s always make a step of 1/60 s.
const STEP_TOLERANCE: f64 = 1e-6;

/// The game's clock. All times are in seconds.
#[derive(Clone, Debug, Serialize)]
pub struct Time {
    frame: u64,
    /// The fixed steps that have begun.
    steps: u64,
    /// The `dt` of the hooks that are running.
    dt: f32,
    real_dt: f64,
    /// The frame's time, multiplied by the time scale at the frame's start.
    scaled_dt: f64,
    began_paused: bool,
    pub(crate) elapsed: f64,
    fixed_dt: f64,
    longest_frame: f64,
    /// Game time that no fixed step has covered yet.
    unstepped: f64,
    in_fixed_step: bool,
    /// Physics has not run yet in this fixed step.
    pub(crate) before_physics: bool,
    pub(crate) scale: f32,
    pub(crate) paused: bool,
    /// Single-stepping: the next frame is to last one fixed step. `is_one_step` marks that frame.
    pub(crate) is_step_due: bool,
    is_one_step: bool,
}

/// The part of the clock that a saved game stores.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Progress {
    elapsed: f64,
    frame: u64,
    steps: u64,
    unstepped: f64,
    time_scale: f32,
    paused: bool,
    /// The last frame's length, before and after the time scale, and whether it began in a pause.
    last_frame: (f64, f64, bool),
}

impl Default for Progress {
    fn default() -> Self {
        Time::new(0.0, 0.0).progress()
    }
}

impl Time {
    /// The highest time scale. Beyond it, the fixed steps of one frame would take far too long.
    pub(crate) const MAX_SCALE: f32 = 100.0;

    pub(crate) fn new(fixed_dt: f64, longest_frame: f64) -> Self {
        Self {
            frame: 0,
            steps: 0,
            dt: 0.0,
            real_dt: 0.0,
            scaled_dt: 0.0,
            began_paused: false,
            elapsed: 0.0,
            fixed_dt,
            longest_frame,
            unstepped: 0.0,
            in_fixed_step: false,
            before_physics: false,
            scale: 1.0,
            paused: false,
            is_step_due: false,
            is_one_step: false,
        }
    }

    /// The number of this frame, counted from 0. A saved game goes on from its own.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The time that the running hook covers: the fixed step in `fixed_update` and in collision
    /// hooks, and otherwise the frame's time, scaled.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// The frame's time, whatever the time scale.
    pub fn real_dt(&self) -> f32 {
        self.real_dt as f32
    }

    /// The length of a fixed step.
    pub fn fixed_dt(&self) -> f32 {
        self.fixed_dt as f32
    }

    /// The game time since the start. It follows the time scale, and stands still in a pause.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }

    /// How fast game time runs. 1 is real time.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Whether the game is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub(crate) fn in_fixed_step(&self) -> bool {
        self.in_fixed_step
    }

    /// The part of [`dt`](Self::dt) that physics simulates, which is 0 in a pause.
    pub(crate) fn simulated_dt(&self) -> f32 {
        if self.began_paused && !self.in_fixed_step { 0.0 } else { self.dt }
    }

    /// The simulated time that a kinematic body takes to reach a pose set now. From `update` this
    /// runs to the end of a next frame of equal length, so speed is even at any frame rate.
    pub(crate) fn time_to_target(&self) -> f32 {
        let ahead = if self.in_fixed_step { 0.0 } else { self.unstepped + self.scaled_dt };
        ahead.max(self.fixed_dt) as f32
    }

    /// How far the frame is from the last fixed step toward the next, from 0 to 1.
    pub(crate) fn blend(&self) -> f32 {
        (self.unstepped / self.fixed_dt).clamp(0.0, 1.0) as f32
    }

    /// Starts a frame. Time beyond `"Max Frame Time"` is dropped, which bounds the catch-up.
    pub(crate) fn begin_frame(&mut self, real_dt: f64) {
        self.real_dt = real_dt.min(self.longest_frame);
        self.scaled_dt = self.real_dt * f64::from(self.scale);
        self.is_one_step = std::mem::take(&mut self.is_step_due);
        if self.is_one_step {
            // Discard leftover time: the frame that paused may have left a whole step unrun.
            (self.scaled_dt, self.unstepped, self.paused) = (self.fixed_dt, 0.0, false);
        }
        (self.dt, self.began_paused) = (self.scaled_dt as f32, self.paused);
        if !self.paused {
            self.elapsed += self.scaled_dt;
            self.unstepped += self.scaled_dt;
        }
    }

    /// Enters the next fixed step if one is due, and otherwise the rest of the frame.
    pub(crate) fn next_fixed_step(&mut self) -> bool {
        self.in_fixed_step = !self.paused && self.unstepped + STEP_TOLERANCE >= self.fixed_dt;
        self.before_physics = self.in_fixed_step;
        if self.in_fixed_step {
            self.steps = self.steps.wrapping_add(1);
            let left = self.unstepped - self.fixed_dt;
            self.unstepped = if left < STEP_TOLERANCE { 0.0 } else { left };
        }
        self.dt = if self.in_fixed_step { self.fixed_dt } else { self.scaled_dt } as f32;
        self.in_fixed_step
    }

    pub(crate) fn end_frame(&mut self) {
        self.paused |= self.is_one_step;
        self.frame = self.frame.wrapping_add(1);
    }

    /// A number that is unique to the running fixed step, or outside a step to the frame.
    pub(crate) fn step_key(&self) -> u64 {
        if self.in_fixed_step { !self.steps } else { self.frame }
    }

    pub(crate) fn progress(&self) -> Progress {
        let Self { elapsed, frame, steps, unstepped, scale: time_scale, paused, .. } = *self;
        let last_frame = (self.real_dt, self.scaled_dt, self.began_paused);
        Progress { elapsed, frame, steps, unstepped, time_scale, paused, last_frame }
    }

    /// Resumes from a saved game. Leftover time is clamped to what a single frame could leave.
    pub(crate) fn resume(&mut self, progress: Progress) {
        let Progress { elapsed, frame, steps, unstepped, time_scale, paused, last_frame } =
            progress;
        (self.real_dt, self.scaled_dt, self.began_paused) = last_frame;
        (self.dt, self.paused) = (self.scaled_dt as f32, paused);
        self.scale = time_scale.clamp(0.0, Self::MAX_SCALE);
        let most = self.longest_frame * f64::from(self.scale) + self.fixed_dt;
        (self.elapsed, self.frame, self.steps) = (elapsed, frame, steps);
        self.unstepped = unstepped.clamp(0.0, most);
    }
}
