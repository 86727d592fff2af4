//! The settings under `"Navigation"` in options.json.

use scurry::prelude::*;

/// The extension `"Navigation"`, which has the [settings](NavigationSettings).
#[derive(Debug)]
#[non_exhaustive]
pub struct Navigation;

/// The budgets count work and not time, so a game plays the same on any machine.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct NavigationSettings {
    /// Whether meshes, links and agents are drawn, as they also are by `"Show Colliders"`.
    pub show: bool,
    /// The tiles that are taken to be baked in each frame.
    pub bake_budget: f32,
    /// The portals that agents' searches may pass in each fixed step, on average.
    pub search_budget: u32,
    /// How far from the mesh the end of a path may be, in metres.
    pub snap_distance: f32,
}

impl Default for NavigationSettings {
    fn default() -> Self {
        Self { show: false, bake_budget: 2.0, search_budget: 20_000, snap_distance: 2.0 }
    }
}

impl NavigationSettings {
    pub(crate) fn of(world: &Snapshot) -> Self {
        world.settings::<Navigation>().copied().unwrap_or_default()
    }
}

impl Extension for Navigation {
    type Settings = NavigationSettings;
    const SCOPE: Scope = Scope::Plugin;

    fn describe(ty: &mut Describe<NavigationSettings>) {
        ty.help("show", "Whether meshes, links and agents are drawn.")
            .range("bakeBudget", 0.01..=1e6)
            .help("bakeBudget", "The tiles that are taken to be baked in each frame.")
            .range("searchBudget", 1.0..=1e9)
            .help("searchBudget", "The portals that agents' searches may pass in a fixed step.")
            .range("snapDistance", 0.01..=1e4)
            .help("snapDistance", "How far from the mesh the end of a path may be, in metres.");
    }

    fn new(_: &NavigationSettings, _: &mut World) -> Self {
        Self
    }
}
