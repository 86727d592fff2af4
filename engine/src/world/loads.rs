//! The background loads that scripts wait for.
//!
//! How far a load has got depends on timing, so scripts learn it only through events at the start
//! of a frame. A recording stores those events, and a replay supplies them.

use super::World;
use crate::scene::{Loader, Pending};
use scurry_jobs::Priority;
use serde::{Deserialize, Serialize};
use std::sync::Weak;

/// News of the load of this number. Loads are numbered in the order they were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum LoadEvent {
    Progress(u64, f32),
    Done(u64),
}

#[derive(Default)]
pub(super) struct Loads {
    /// By number.
    running: Vec<Load>,
    started: u64,
}

struct Load {
    number: u64,
    first_frame: u64,
    /// Weak, so that dropping the promise cancels the job.
    pending: Weak<Pending>,
}

impl Loads {
    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }
}

impl World {
    pub(crate) fn start_load(&mut self, pending: Weak<Pending>, priority: Priority) {
        let Some(promised) = pending.upgrade() else { return };
        promised.start(Loader::clone(&self.loader), priority);
        self.loads.running.push(Load {
            number: self.loads.started,
            first_frame: self.time.played,
            pending,
        });
        self.loads.started += 1;
    }

    /// Adds the news for the coming frame. With `frames` above 0, every load takes just that many.
    pub(crate) fn poll_loads(&self, frames: u32, events: &mut Vec<LoadEvent>) {
        for Load { number, first_frame, pending } in &self.loads.running {
            let Some(pending) = pending.upgrade() else { continue };
            let progress = match (frames, self.time.played - first_frame) {
                (0, _) => pending.true_progress(),
                (_, age) => (age < frames.into()).then(|| age as f32 / frames as f32),
            };
            events.push(
                progress
                    .map_or(LoadEvent::Done(*number), |share| LoadEvent::Progress(*number, share)),
            );
        }
    }

    /// Passes news on to the promises. For a load that is said to be done, the frame waits.
    pub(super) fn apply_loads(&mut self, events: &[LoadEvent]) {
        let running = &mut self.loads.running;
        for &event in events {
            let (LoadEvent::Progress(number, _) | LoadEvent::Done(number)) = event;
            let Ok(at) = running.binary_search_by_key(&number, |load| load.number) else {
                continue;
            };
            let Some(pending) = running[at].pending.upgrade() else {
                continue;
            };
            match event {
                LoadEvent::Progress(_, share) => pending.show_progress(share),
                LoadEvent::Done(_) => {
                    pending.finish();
                    running[at].pending = Weak::new();
                }
            }
        }
        running.retain(|load| load.pending.strong_count() > 0);
    }
}
