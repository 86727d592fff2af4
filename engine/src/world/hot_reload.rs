//! Hot reload: periodically scans for changed files in the background. No frame waits for a scan.

use crate::base::Options;
use scurry_assets::{Assets, Reloaded};
use scurry_jobs::{Background, Priority, Ticket};
use std::time::{Duration, Instant};

pub(crate) struct HotReload {
    assets: Assets,
    next_scan: Instant,
    scan: Option<Ticket<Reloaded>>,
}

impl HotReload {
    /// Watches the files that are read from now on.
    pub fn start(assets: Assets) -> Self {
        assets.watch();
        Self { assets, next_scan: Instant::now(), scan: None }
    }

    /// Starts a scan if one is due, and returns what a finished scan has reloaded.
    pub fn poll(&mut self, options: &Options, background: &Background) -> Option<Reloaded> {
        if options.hot_reload && self.scan.is_none() && Instant::now() >= self.next_scan {
            let assets = self.assets.clone();
            self.scan = Some(background.spawn(Priority::Low, move |_| assets.reload_changed()));
        }
        let ended = self.scan.take_if(|scan| scan.is_done())?;
        self.next_scan = Instant::now() + Duration::from_secs_f64(options.hot_reload_period);
        // No panic is lost here: the cache turns a loader's panic into an error.
        ended.wait().ok()
    }
}
