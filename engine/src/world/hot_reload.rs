//! Hot reload: has the background lane look for changed files now and then. No frame waits for it.

use scurry_assets::{Assets, Reloaded};
use scurry_jobs::{Background, Priority, Ticket};
use std::time::{Duration, Instant};

pub(crate) struct HotReload {
    assets: Assets,
    period: Duration,
    next_look: Instant,
    look: Option<Ticket<Reloaded>>,
}

impl HotReload {
    /// Watches the files that are read from now on.
    pub fn start(assets: Assets, period: Duration) -> Self {
        assets.watch();
        Self { assets, period, next_look: Instant::now(), look: None }
    }

    /// What a look has reloaded, once it has ended.
    pub fn poll(&mut self, background: &Background) -> Option<Reloaded> {
        if self.look.is_none() && Instant::now() >= self.next_look {
            let assets = self.assets.clone();
            self.look = Some(background.spawn(Priority::Low, move |_| assets.reload_changed()));
        }
        let ended = self.look.take_if(|look| look.is_done())?;
        self.next_look = Instant::now() + self.period;
        // The cache catches a loader's panic, and gives it as an error.
        ended.wait().ok()
    }
}
