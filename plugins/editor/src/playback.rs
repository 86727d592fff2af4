//! Control of the game while it is played: pausing, stepping and rewinding.
//!
//! Each frame that is played leaves a checkpoint on a timeline. Going to an earlier one keeps those
//! after it until the game is played on from there.

use scurry::{Moment, World};
use std::mem::take;

/// The timeline's length in moments times nuts, since a moment's memory follows the world's size.
const BUDGET: usize = 400_000;

/// The limits of the timeline's length in moments.
const MIN_MOMENTS: usize = 16;
const MAX_MOMENTS: usize = 1200;

pub struct Playback {
    /// Whether frames are added to the timeline.
    pub records: bool,
    /// The moments with their game times in seconds, oldest first.
    timeline: Vec<(f64, Moment)>,
    /// The index of the moment that the game is at, or has last passed.
    at: usize,
    /// The game time of the frame that is being captured.
    capturing: Option<f64>,
    /// Whether the editor has paused the game, which a game's own pause menu does not count as.
    is_held: bool,
    /// Whether the next frame is a single step.
    is_stepping: bool,
    /// Whether the game had locked the mouse when it was paused.
    had_mouse: bool,
    /// Whether the game's world is about to be replaced by a new one.
    is_starting: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            records: true,
            timeline: Vec::new(),
            at: 0,
            capturing: None,
            is_held: false,
            is_stepping: false,
            had_mouse: false,
            is_starting: false,
        }
    }
}

impl Playback {
    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// The index of the current moment, and that of the last.
    pub fn position(&self) -> (usize, usize) {
        (self.at, self.timeline.len().saturating_sub(1))
    }

    /// The game time of a moment, in seconds.
    pub fn seconds(&self, index: usize) -> f64 {
        self.timeline.get(index).map_or(0.0, |(seconds, _)| *seconds)
    }

    /// Forgets the game that was played, as it stops or starts again.
    pub fn reset(&mut self) {
        *self = Self { records: self.records, is_starting: true, ..Self::default() };
    }

    pub fn pause(&mut self, world: &mut World) {
        self.had_mouse = (self.had_mouse && self.is_held) || world.is_mouse_locked();
        self.is_held = true;
        world.set_paused(true);
        world.set_mouse_locked(false);
    }

    pub fn resume(&mut self, world: &mut World) {
        self.is_held = false;
        world.set_paused(false);
        world.set_mouse_locked(take(&mut self.had_mouse) || world.is_mouse_locked());
    }

    /// Plays one fixed step.
    pub fn step(&mut self, world: &mut World) {
        self.pause(world);
        self.is_stepping = true;
        world.play_one_step();
    }

    /// Pauses at a moment of the timeline. Past the last, it plays a step.
    pub fn go_to(&mut self, index: usize, world: &mut World) {
        let Some((_, moment)) = self.timeline.get(index) else { return self.step(world) };
        world.go_to_moment(moment);
        self.at = index;
        self.pause(world);
    }

    /// Adds the last frame to the timeline, if it was captured. Call it first in a frame of play.
    pub fn begin_frame(&mut self, world: &mut World) {
        self.is_held &= world.time().is_paused() || self.is_stepping;
        (self.is_starting, self.is_stepping) = (false, false);
        let Some(entry) = self.capturing.take().zip(world.take_moment()) else { return };
        self.timeline.push(entry);
        if self.timeline.len() > (BUDGET / world.nut_count().max(1)).clamp(MIN_MOMENTS, MAX_MOMENTS)
        {
            thin(&mut self.timeline);
        }
        self.at = self.timeline.len() - 1;
    }

    /// Has this frame captured if the game goes on in it, which ends the future that was left.
    pub fn end_frame(&mut self, world: &mut World) {
        if world.time().is_paused() || self.is_starting {
            return;
        }
        self.timeline.truncate(self.at + 1);
        if self.records {
            self.capturing = Some(world.time().elapsed());
            world.capture_moment();
        }
    }
}

/// Drops every second item of the older half. The first stays, so the start can always be reached.
fn thin<T>(timeline: &mut Vec<T>) {
    let (half, mut indices) = (timeline.len() / 2, 0..);
    timeline.retain(|_| indices.next().is_some_and(|at: usize| at >= half || at.is_multiple_of(2)));
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_full_timeline_keeps_its_start_and_every_recent_frame() {
        let mut frames = Vec::new();
        for frame in 0..10_000 {
            frames.push(frame);
            if frames.len() > 100 {
                super::thin(&mut frames);
            }
        }
        assert!(frames.len() <= 100 && frames[0] == 0 && frames.is_sorted());
        assert!(frames.ends_with(&Vec::from_iter(9950..10_000)));
    }
}
