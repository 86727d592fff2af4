//! [`Route`]: all that the engine keeps for an agent from one step to the next.

use super::AgentStatus;
use super::corridor::{Corridor, Ending};
use crate::geometry::flat;
use crate::map::NavigationMap;
use crate::mesh::Spot;
use scurry::prelude::*;

/// A goal may move by this share of its distance, or by that many metres, before a new search.
const DRIFT_SHARE: f32 = 0.1;
const LEAST_DRIFT: f32 = 0.05;

/// A goal that has risen or sunk by more metres than this may be on another floor.
const FLOOR_HEIGHT: f32 = 1.5;

/// An agent that is off the place that it was tracked to by more metres than this is looked for anew.
const ON_TRACK: f32 = 0.1;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Route {
    pub status: AgentStatus,
    pub velocity: Vec3,
    /// The point that it last headed for.
    pub heading: Option<Vec3>,
    /// The agent's target and destination, to tell when they change.
    pub(super) order: (NutId, Option<Vec3>),
    /// The key of the mesh that `at` and `plan` are on.
    pub(super) mesh: u64,
    pub(super) at: Option<Spot>,
    pub(super) plan: Option<Plan>,
    pub(super) crossing: Option<Crossing>,
    /// The radius that other agents keep out of, unless they ignore it.
    pub(super) room: Option<f32>,
    /// Seconds, which grow while it barely gets on and shrink while it does.
    pub(super) held_up: f32,
    pub(super) pushing: Pushing,
    /// The seconds for which it has had a goal and no mesh to walk on, up to its warning.
    pub(super) stranded: f32,
    /// Above 0 while it wants a search. It grows with the wait, and the highest is served first.
    pub(super) urgency: u32,
}

/// The result of a search.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Plan {
    /// The key of the map that was searched.
    pub map: u64,
    /// Where the goal then was.
    pub goal: Vec3,
    /// False if it leads only to the nearest point that can be reached.
    pub reaches: bool,
    pub corridor: Corridor,
}

/// How an agent that has run out of patience deals with others that have.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Pushing {
    #[default]
    Not,
    /// It squeezes through those that come the other way.
    Toward(Vec2),
    /// A character cannot, so the one with the fewest metres left goes first, and the others stand back.
    InTurn(f32),
}

/// A link that an agent is on.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Crossing {
    pub ends: [Vec3; 2],
    pub arc: f32,
    /// From 0 to 1.
    pub progress: f32,
}

impl Component for Route {}

impl Route {
    /// Finds where on the mesh the agent's feet are, and brings its corridor up to there.
    pub(super) fn track(&mut self, map: &NavigationMap, feet: Vec3) -> Option<Spot> {
        let mesh = &*map.mesh;
        let is_same_mesh = std::mem::replace(&mut self.mesh, mesh.key) == mesh.key;
        let former =
            self.at.filter(|it| is_same_mesh && (it.polygon as usize) < mesh.polygons.len());
        let tracked = former.map(|at| match flat(at.point) == flat(feet) {
            true => at,
            false => mesh.slide(at, flat(feet), |_| true),
        });
        let on_track = tracked.filter(|it| it.gap_to(feet) < ON_TRACK);
        self.at = on_track.or_else(|| mesh.nearest(feet, map.rules.snap_distance, |_| true));
        let at = self.at.filter(|_| is_same_mesh);
        self.plan.take_if(|Plan { corridor, .. }| {
            !at.is_some_and(|at| corridor.fits(mesh) && corridor.follow(mesh, at.polygon))
        });
        self.at
    }
}

impl Plan {
    /// Whether it still leads to where the goal is now.
    pub fn is_current(&self, map: &NavigationMap, at: Spot, goal: Vec3) -> bool {
        let (drift, Corridor { last, ending, .. }) = (goal - self.goal, self.corridor);
        let is_in_last = || {
            (ending, self.reaches) == (Ending::Goal, true)
                && drift.y.abs() < FLOOR_HEIGHT
                && map.mesh.contains(last, flat(goal))
        };
        let allowed = (DRIFT_SHARE * flat(at.point).distance(flat(goal))).max(LEAST_DRIFT);
        self.map == map.key && (drift.length_squared() <= allowed * allowed || is_in_last())
    }
}

impl Crossing {
    pub fn position(&self) -> Vec3 {
        let rise = 4.0 * self.arc * self.progress * (1.0 - self.progress);
        self.ends[0].lerp(self.ends[1], self.progress) + Vec3::Y * rise
    }
}
