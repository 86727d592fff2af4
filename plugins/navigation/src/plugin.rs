//! The plugin: registers the navigation types, the feature and its tasks.

use crate::agents::{self, Arrived, Crowd, LinkEntered, NavigationAgent, Route};
use crate::baking::Source;
use crate::maps::Maps;
use crate::nuts::{NavigationAreaNut, NavigationLinkNut, NavigationNut};
use crate::outlines;
use crate::settings::Navigation;
use scurry::prelude::*;

/// Adds navigation to a game: its three types of nut, [`NavigationAgent`], the settings of
/// [`Navigation`], and the tasks `"searches"` and then `"agents"` in [`Stage::FixedUpdate`].
#[derive(Clone, Copy, Debug, Default)]
pub struct NavigationPlugin;

impl Plugin for NavigationPlugin {
    fn build(self, app: App) -> App {
        app.extension::<Navigation>("Navigation")
            .feature::<Maps>()
            .feature::<Crowd>()
            .register::<NavigationNut>("NavigationNut")
            .register::<NavigationAreaNut>("NavigationAreaNut")
            .register::<NavigationLinkNut>("NavigationLinkNut")
            .component::<NavigationAgent>("NavigationAgent")
            .component::<Route>("$route")
            .notice::<Arrived>("$arrived")
            .notice::<LinkEntered>("$linkEntered")
            .task(Task::exclusive("searches", Stage::FixedUpdate, agents::plan))
            .task(Task::each("agents", Stage::FixedUpdate, agents::steer))
            .task(
                Task::exclusive("navigation outlines", Stage::Last, outlines::draw).also_in_host(),
            )
            .bake::<NavigationNut>(baked_tiles)
    }
}

/// A ready mesh is left out, since the pack has its file.
fn baked_tiles(world: &World) -> Vec<(String, Vec<u8>)> {
    let maps = world.feature::<Maps>().into_iter().flat_map(|maps| &maps.all);
    let entry = |source: &Source| {
        let tile = source.piece().as_ref().ok().filter(|piece| piece.border.is_some())?;
        Some((Source::baked_name(source.key), postcard::to_allocvec(tile).ok()?))
    };
    maps.flat_map(|named| &named.build.sources).filter_map(entry).collect()
}
