//! The Lua API for paths and agents.

use super::maths::finite;
use super::types::Typed;
use super::{in_hook, method};
use crate::call::{Call, HEAVY_STEPS, Target, edit};
use crate::value::Value;
use crate::vm::{Out, Push};
use scurry::prelude::*;
use scurry_navigation::{AgentState, Navigate, NavigationMap, Steer};
use std::ffi::c_int;

/// The points of a path.
struct Points(Value);

functions! { OWN, cx = method;
    /// The start, the corners and the end of the way between two points, or nil if there is none.
    fn find_path(from: Vec3, to: Vec3, map: Option<&str>) -> Option<Points> {
        let (from, to) = (finite(from)?, finite(to)?);
        let path = map_named(cx, map).and_then(|map| map.find_path(from, to));
        path.map(|path| Points(Value::List(path.points.into_iter().map(Value::from).collect())))
    }
    /// Whether there is a path. It needs no search.
    fn can_reach(from: Vec3, to: Vec3, map: Option<&str>) -> bool {
        let (from, to) = (finite(from)?, finite(to)?);
        map_named(cx, map).is_some_and(|map| map.can_reach(from, to))
    }
    /// Of all the points that there is a path to, the nearest to `to`.
    fn nearest_reachable(from: Vec3, to: Vec3, map: Option<&str>) -> Option<Vec3> {
        let (from, to) = (finite(from)?, finite(to)?);
        map_named(cx, map).and_then(|map| map.nearest_reachable(from, to))
    }
    /// The nearest point of open ground.
    fn nearest_walkable(point: Vec3, map: Option<&str>) -> Option<Vec3> {
        let point = finite(point)?;
        map_named(cx, map).and_then(|map| map.nearest_walkable(point))
    }
    /// Whether a change has been noticed, and the navigation mesh that shows it has yet to land.
    fn is_baking() -> bool { cx.world().is_baking() }
    /// Has this nut walk to a point. It gets a NavigationAgent if it has none.
    fn go_to(destination: Vec3) { cx.for_write().go_to(finite(destination)?); }
    /// Has this nut follow another.
    fn follow(target: NutId) { cx.for_write().follow(target); }
    /// Takes this agent's goal away.
    fn halt() { cx.for_write().halt(); }
}

functions! { OF_NUT, cx = in_hook;
    /// Has the nut walk to a point. It gets a NavigationAgent if it has none.
    fn go_to(this: Target, destination: Vec3) { edit!(cx, this, go_to(finite(destination)?)) }
    /// Has the nut follow another.
    fn follow(this: Target, target: NutId) { edit!(cx, this, follow(target)) }
    /// Takes the agent's goal away.
    fn halt(this: Target) { edit!(cx, this, halt()) }
    /// "idle", "offMesh", "searching", "moving", "crossing", "arrived" or "blocked". Nil if it is no agent.
    fn agent_status(this: NutId) -> Option<String> {
        let status = AgentState::of(cx.view(this)?).map(|state| serde_json::json!(state.status));
        status.and_then(|status| status.as_str().map(String::from))
    }
    /// The agent's velocity in the last fixed step.
    fn agent_velocity(this: NutId) -> Vec3 { AgentState::of(cx.view(this)?).unwrap_or_default().velocity }
}

impl Typed for Points {
    fn luau() -> String {
        "{ Vec3 }".into()
    }
}

impl Push for Points {
    fn push(&self, out: &mut Out) -> c_int {
        self.0.push(out)
    }
}

/// Charges for a query that may look at every polygon.
fn map_named<'w>(cx: &mut Call<'_, 'w>, name: Option<&str>) -> Option<&'w NavigationMap> {
    let map = cx.world().navigation(name.unwrap_or(""));
    cx.charge(HEAVY_STEPS + map.map_or(0, |map| map.polygon_count() as i64 / 4));
    map
}
