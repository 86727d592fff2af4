//! Serves the searches that agents have asked for, within a budget of work.
//!
//! Agents with the same goal on the same map are a party, and share one search. So a horde that
//! chases a player costs about as much as its furthest member alone.

use super::corridor::Corridor;
use super::route::Plan;
use super::{Crowd, NavigationAgent, Route};
use crate::map::NavigationMap;
use crate::maps::Maps;
use crate::mesh::Spot;
use crate::search::Search;
use crate::settings::NavigationSettings;
use rayon::prelude::*;
use scurry::prelude::*;
use std::cmp::Reverse;

/// The parties that are served at once. It is fixed, so that the worker count cannot change who is.
const WAVE: usize = 8;

/// The work that filling an agent's corridor counts as, in portals.
const WORK_OF_AN_AGENT: usize = 4;

struct Request<'w> {
    map: &'w NavigationMap,
    goal: Vec3,
    start: Spot,
    nut: NutId,
    urgency: u32,
}

impl Request<'_> {
    /// Equal within a party. Agents on different islands may have different points to make for.
    fn party(&self) -> (u64, [u32; 3], u32) {
        (self.map.key, self.goal.to_array().map(f32::to_bits), self.map.island(self.start.polygon))
    }
}

pub(crate) fn plan(world: &mut World) {
    Crowd::gather(world);
    let Some(maps) = world.feature::<Maps>().filter(|maps| !maps.all.is_empty()) else { return };
    let (budget, mut spent) =
        (u64::from(NavigationSettings::of(world).search_budget), maps.search_debt);
    let mut requests = if spent < budget { requests(world, maps) } else { Vec::new() };
    requests.sort_by_cached_key(|it| (it.party(), it.start.polygon));
    let mut parties = Vec::from_iter(requests.chunk_by(|a, b| a.party() == b.party()));
    parties.sort_by_cached_key(|party| Reverse(party.iter().map(|it| it.urgency).max()));

    let mut plans = Vec::new();
    for wave in parties.chunks(WAVE) {
        if spent >= budget {
            break;
        }
        for (found, work) in wave.par_iter().map(|party| serve(party)).collect::<Vec<_>>() {
            plans.extend(found);
            spent += work as u64;
        }
    }
    world
        .feature_mut::<Maps>()
        .into_iter()
        .for_each(|it| it.search_debt = spent.saturating_sub(budget));
    for (nut, plan) in plans {
        world
            .edit(nut)
            .modify_component(move |route: &mut Route| (route.plan, route.urgency) = (plan, 0));
    }
}

fn requests<'w>(world: &'w Snapshot, maps: &'w Maps) -> Vec<Request<'w>> {
    let waiting = world.all_with::<Route>().filter(|(_, route)| route.urgency > 0);
    let request = |(nut, route): (NutRef<'w>, &Route)| {
        let agent: &NavigationAgent = nut.get()?;
        let map = maps.named(&agent.map).filter(|map| map.mesh.key == route.mesh)?;
        let is_usable =
            |it: &Spot| (it.polygon as usize) < map.polygon_count() && map.is_open(it.polygon);
        let (goal, start) = (agent.goal(world)?, route.at.filter(is_usable)?);
        Some(Request { map, goal, start, nut: nut.id(), urgency: route.urgency })
    };
    waiting.filter_map(request).collect()
}

/// Each member's plan, and the work that they took.
fn serve(party: &[Request<'_>]) -> (Vec<(NutId, Option<Plan>)>, usize) {
    let Request { map, goal, start, .. } = party[0];
    let reach = map.reach(start);
    let reached = map.snap(goal).filter(|spot| reach.has(spot.polygon));
    let end = reached.or_else(|| reach.nearest(goal)).unwrap_or(start);
    let starts = Vec::from_iter(party.iter().map(|request| request.start));
    let search = Search::run(map, &starts, end);
    let plan = |(index, request): (usize, &Request<'_>)| {
        let corridor =
            search.steps(index).map(|steps| Corridor::new(&map.mesh, request.start, steps));
        let reaches = reached.is_some();
        (request.nut, corridor.map(|corridor| Plan { map: map.key, goal, reaches, corridor }))
    };
    // Finding the nearest point that can be reached may look at every polygon.
    let looking = if reached.is_some() { 0 } else { map.polygon_count() / 8 };
    (
        party.iter().enumerate().map(plan).collect(),
        search.work() + looking + WORK_OF_AN_AGENT * party.len(),
    )
}
