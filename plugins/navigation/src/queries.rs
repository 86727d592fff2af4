//! [`Navigate`]: the maps, from a hook or from a world.

use crate::map::NavigationMap;
use crate::maps::Maps;
use crate::path::Path;
use scurry::prelude::*;

/// Pathfinding, for a [`Context`] or a world.
///
/// ```
/// # use scurry::prelude::*;
/// use scurry_navigation::Navigate;
///
/// fn next_corner(cx: &Context, goal: Vec3) -> Option<Vec3> {
///     cx.find_path(cx.global_position(), goal).map(|path| path.points[1])
/// }
/// ```
pub trait Navigate {
    /// The map that [`NavigationNut`](crate::NavigationNut)s make under a name, which is `""` by default.
    fn navigation(&self, map: &str) -> Option<&NavigationMap>;

    /// Whether a change has been noticed, and the mesh that shows it has yet to land.
    fn is_baking(&self) -> bool;

    /// [`NavigationMap::find_path`], on the default map.
    fn find_path(&self, from: Vec3, to: Vec3) -> Option<Path> {
        self.navigation("")?.find_path(from, to)
    }
}

impl Navigate for Snapshot {
    fn navigation(&self, map: &str) -> Option<&NavigationMap> {
        self.feature::<Maps>()?.named(map)
    }

    fn is_baking(&self) -> bool {
        self.feature::<Maps>().is_some_and(|maps| maps.all.iter().any(|it| it.next.is_some()))
    }
}

impl Navigate for Context<'_> {
    fn navigation(&self, map: &str) -> Option<&NavigationMap> {
        self.world().navigation(map)
    }

    fn is_baking(&self) -> bool {
        self.world().is_baking()
    }
}
