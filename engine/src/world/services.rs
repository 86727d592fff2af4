//! The services that all of an engine's worlds share: options, jobs, assets, input and the window.

use super::{HotReload, Settings, Tasks};
use crate::base::{InputViews, Options, Reporter, TypeMap, Window, WindowChange};
use scurry_assets::Assets;
use scurry_jobs::JobPool;
use scurry_profiling::FrameStats;
use std::sync::Arc;

/// Held by the world that is being played. Other worlds hold a [placeholder](Self::placeholder).
pub(crate) struct Services {
    pub options: Options,
    /// The extensions' settings.
    pub settings: Settings,
    /// The options and settings that the command line has set.
    pub set_by_flags: Vec<String>,
    pub jobs: Arc<JobPool>,
    pub assets: Assets,
    pub hot_reload: Option<HotReload>,
    pub reporter: Reporter,
    pub tasks: Tasks,
    pub inputs: Box<InputViews>,
    pub window: Window,
    /// The changes that have not been applied to the real window yet.
    pub window_changes: Vec<WindowChange>,
    /// Whether the game has refused this frame's request to close the window.
    pub kept_open: bool,
    pub quitting: bool,
    pub headless: bool,
    pub is_resimulating: bool,
    /// How many times hot reload has changed a resource.
    pub reloads: u64,
    /// The name of the run's host state, if it has one.
    pub host: Option<String>,
    pub stats: FrameStats,
    pub change_counts: ChangeCounts,
    /// The services of features, such as the store of saved games.
    pub of_features: TypeMap,
}

/// How many queued commands and messages have been carried out, and how many dropped.
#[derive(Clone, Copy, Default)]
pub(crate) struct ChangeCounts {
    pub made: u64,
    /// Those whose target nut was gone, or was of a type that does not accept them.
    pub dropped: u64,
}

impl Services {
    pub fn new(options: Options, jobs: Arc<JobPool>, assets: Assets) -> Self {
        Self {
            settings: Settings::default(),
            set_by_flags: Vec::new(),
            hot_reload: None,
            reporter: Reporter::default(),
            tasks: Tasks::default(),
            inputs: Box::new(options.inputs()),
            window: options.window(),
            window_changes: Vec::new(),
            kept_open: false,
            quitting: false,
            headless: false,
            is_resimulating: false,
            reloads: 0,
            host: None,
            stats: FrameStats::default(),
            change_counts: ChangeCounts::default(),
            of_features: TypeMap::default(),
            options,
            jobs,
            assets,
        }
    }

    /// Starts to watch files, if the options ask for hot reload and it has not started yet.
    pub fn start_hot_reload(&mut self) {
        if self.options.hot_reload {
            self.hot_reload.get_or_insert_with(|| HotReload::start(self.assets.clone()));
        }
    }

    /// Services for a world that is not being played: the same options, workers and files.
    pub fn placeholder(&self) -> Self {
        Self::new(self.options.clone(), Arc::clone(&self.jobs), self.assets.clone())
    }
}
