//! One fixed step of one agent: where to head, how fast, and moving its nut.

use super::corridor::Ending;
use super::crowd::{Avoidance, Member};
use super::route::{Crossing, Plan, Pushing};
use super::{AgentStatus, Arrived, Crowd, LinkEntered, NavigationAgent, Route};
use crate::geometry::{flat, raised};
use crate::map::{Link, NavigationMap};
use crate::maps::Maps;
use crate::mesh::Spot;
use crate::nuts::within;
use crate::queries::Navigate;
use scurry::Error;
use scurry::prelude::*;

/// How much faster the urgency of a search grows while the agent has no way to follow meanwhile.
const URGENCY_WHEN_LOST: u32 = 8;

/// The share of its radius that an agent keeps from the mesh's corners.
const CLEARANCE: f32 = 0.5;

/// An agent is at a point when it is within this many metres, whatever its `stopDistance`.
const LEAST_STOP_DISTANCE: f32 = 0.02;

/// The share of its top speed below which an agent does not turn, so that it does not twitch in a queue.
const LEAST_TURNING_SPEED: f32 = 0.1;

/// An agent is held up while it gets on at less than this share of the speed that it wishes for.
const HELD_UP: f32 = 0.25;

/// The seconds for which an agent is held up before it gets pushy, and the most
/// that an agent remembers.
const PATIENCE: f32 = 1.0;
const MOST_HELD_UP: f32 = 2.0;

/// The seconds for which an agent may be off the mesh, as in a fall, before it gets a warning.
const MOST_STRANDED: f32 = 2.0;

/// A character's room among agents is this much wider than its capsule. Agents ease each other away
/// only where their rooms overlap, which capsules never do.
const ROOM_AROUND_CAPSULE: f32 = 1.25;

/// An agent during its step.
struct Walker<'a, 'c> {
    cx: &'a mut Context<'c>,
    agent: &'a NavigationAgent,
    route: Route,
    speed: f32,
    radius: f32,
    /// From the ground to the nut.
    lift: Vec3,
    is_character: bool,
}

pub(crate) fn steer(cx: &mut Context, agent: &NavigationAgent) {
    let (route, character) =
        (cx.get::<Route>().copied().unwrap_or_default(), cx.get::<CharacterNut>());
    let height = character.map_or(agent.height_offset, |it| (it.height / 2.0).max(it.radius));
    let radius = within(agent.radius, 0.0, 100.0);
    let room = agent.avoids.then(|| {
        character.map_or(radius, |it| within(ROOM_AROUND_CAPSULE * it.radius, radius, 100.0))
    });
    let mut walker = Walker {
        is_character: character.is_some(),
        lift: Vec3::Y * within(height, -1e3, 1e4),
        speed: within(agent.speed, 0.0, 1e3),
        radius,
        cx,
        agent,
        route: Route { room, ..route },
    };
    walker.step();
    if walker.route != route {
        walker.cx.insert(walker.route);
    }
}

impl Walker<'_, '_> {
    fn step(&mut self) {
        if let Some(crossing) = self.route.crossing {
            return self.cross(crossing);
        }
        let (world, feet) = (self.cx.world(), self.cx.global_position() - self.lift);
        let map = world.feature::<Maps>().and_then(|maps| maps.named(&self.agent.map));
        let former = self.route.at;
        let placed = map.and_then(|map| Some((map, self.route.track(map, feet)?)));
        let Some(goal) = self.agent.goal(world) else { return self.stand(AgentStatus::Idle) };
        let Some((map, at)) = placed else { return self.wait_for_mesh(map.is_some()) };
        self.route.stranded = 0.0;
        let order = (self.agent.target, self.agent.destination);
        if std::mem::replace(&mut self.route.order, order) != order {
            (self.route.status, self.route.heading) = (AgentStatus::Searching, None);
        }
        // A character may have been stopped by what the mesh does not know of.
        if let Some(former) = former.filter(|_| self.is_character) {
            let speed = former.point.distance(at.point) / self.cx.dt();
            self.route.velocity = self.route.velocity.clamp_length_max(speed);
        }
        let wish = self.wish(map, at, goal);
        self.walk(map, at, feet, wish);
    }

    /// Stops, and leaves the nut to the game.
    fn stand(&mut self, status: AgentStatus) {
        if self.is_character && self.route.velocity != Vec3::ZERO {
            self.cx.walk(Vec3::ZERO);
        }
        let at = self.route.at.filter(|_| status == AgentStatus::Idle);
        self.route =
            Route { status, mesh: self.route.mesh, at, room: self.route.room, ..Route::default() };
    }

    /// Stands, and warns once if no mesh comes.
    fn wait_for_mesh(&mut self, has_map: bool) {
        let before = self.route.stranded;
        self.stand(AgentStatus::OffMesh);
        let waited = if self.cx.is_baking() { 0.0 } else { self.cx.dt() };
        self.route.stranded = within(before + waited, 0.0, MOST_STRANDED);
        if before < MOST_STRANDED && self.route.stranded == MOST_STRANDED {
            let cause = match has_map {
                true => "it is off the navigation mesh. Put it within \"snapDistance\" of the \
                    mesh, which \"Show Colliders\" draws"
                    .into(),
                false => format!("no NavigationNut has its map, {:?}", self.agent.map),
            };
            self.cx.report(Error::warning(format!("the agent cannot walk: {cause}")));
        }
    }

    /// The velocity that the agent would have if it were alone. Asks for a search if it needs one.
    fn wish(&mut self, map: &NavigationMap, at: Spot, goal: Vec3) -> Vec2 {
        self.route.pushing = Pushing::Not;
        let plan = self.route.plan.filter(|_| map.is_open(at.polygon));
        let is_current = plan.is_some_and(|plan| plan.is_current(map, at, goal));
        self.route.urgency = match plan {
            Some(plan) if is_current && !plan.corridor.is_running_low() => 0,
            Some(_) => self.route.urgency.saturating_add(1),
            None => self.route.urgency.saturating_add(URGENCY_WHEN_LOST),
        };
        let Some(plan) = plan else { return self.wish_without_plan(map, at) };
        let link = match plan.corridor.ending {
            Ending::Link(index) if plan.map == map.key => map.links.get(index as usize),
            _ => None,
        };
        let last = plan.corridor.last;
        let end = map
            .mesh
            .spot(last, map.mesh.clamp(last, flat(link.map_or(goal, |it| it.from.point))))
            .point;
        let mut way = plan.corridor.way(&map.mesh, at.point, end, CLEARANCE * self.radius);
        let heading = way.next().unwrap_or(end);
        if self.route.held_up > PATIENCE {
            let leg = |(length, from): (f32, Vec3), to: Vec3| (length + from.distance(to), to);
            self.route.pushing = match self.is_character {
                true => Pushing::InTurn(way.fold((at.point.distance(heading), heading), leg).0),
                false => Pushing::Toward(flat(heading - at.point)),
            };
        }
        // With more corners to come, the way is longer than this.
        let left = flat(heading - at.point).length() + flat(end - heading).length();
        self.route.heading = Some(heading);
        if let Some(link) = link.filter(|_| left <= self.radius.max(LEAST_STOP_DISTANCE)) {
            self.enter(link, at);
        } else if plan.corridor.ending != Ending::Goal || !self.rests(&plan, left, is_current) {
            self.route.status = AgentStatus::Moving;
            // Slow enough to stop at the end. A goal that is far off leaves the top speed.
            let braking = (self.acceleration() * left).sqrt().min(left / self.cx.dt());
            return toward(at, heading) * self.speed.min(braking);
        }
        Vec2::ZERO
    }

    /// Out of a door that has closed on it, or else on toward the corner that it was making for.
    fn wish_without_plan(&mut self, map: &NavigationMap, at: Spot) -> Vec2 {
        if self.is_resting() && map.is_open(at.polygon) {
            return Vec2::ZERO;
        }
        self.route.status = AgentStatus::Searching;
        if map.is_open(at.polygon) {
            self.route
                .heading
                .take_if(|it| flat(*it).distance(flat(at.point)) < self.speed * self.cx.dt());
        } else if let Some(exit) = map.mesh.nearest(at.point, f32::INFINITY, |it| map.is_open(it)) {
            // A little past the edge, so that it is not left standing on the closed side of that.
            let corners = map.mesh.corners(exit.polygon);
            let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
            self.route.heading = Some(exit.point.move_towards(middle, self.speed * self.cx.dt()));
        }
        self.route.heading.map_or(Vec2::ZERO, |heading| toward(at, heading) * self.speed)
    }

    fn is_resting(&self) -> bool {
        matches!(self.route.status, AgentStatus::Arrived | AgentStatus::Blocked)
    }

    /// Whether it has no further to go, with `left` metres to the end. Tells the nut as that begins.
    fn rests(&mut self, plan: &Plan, left: f32, is_current: bool) -> bool {
        let target = self.cx.nut(self.agent.target).filter(|_| plan.reaches);
        let of_character = target.and_then(|it| Some(it.get::<CharacterNut>()?.radius));
        let of_target = of_character.or_else(|| Some(target?.get::<NavigationAgent>()?.radius));
        let near = within(self.agent.stop_distance, LEAST_STOP_DISTANCE, 1e4)
            + of_target.map_or(0.0, |radius| radius + self.radius);
        // An agent that rests may be nudged by its own radius, and not set off again.
        let rests = left <= near + if self.is_resting() { self.radius } else { 0.0 };
        let status = if plan.reaches { AgentStatus::Arrived } else { AgentStatus::Blocked };
        if rests && is_current && std::mem::replace(&mut self.route.status, status) != status {
            self.cx.send(self.cx.id(), Arrived { reached: plan.reaches });
        }
        rests
    }

    fn acceleration(&self) -> f32 {
        within(self.agent.acceleration, 0.01, 1e6)
    }

    fn walk(&mut self, map: &NavigationMap, at: Spot, feet: Vec3, wish: Vec2) {
        let (dt, me) = (self.cx.dt(), Member::new(self.cx.id(), &self.route));
        let crowd = self.cx.world().feature::<Crowd>().zip(me);
        let Avoidance { sidestep, impact, easing } =
            crowd.map(|(all, me)| all.avoid(me, wish)).unwrap_or_default();
        let wanted = (wish + sidestep).clamp_length_max(self.speed);
        let velocity =
            (flat(self.route.velocity) + impact).move_towards(wanted, self.acceleration() * dt);
        let stride = (velocity + easing).clamp_length_max(self.speed.max(velocity.length())) * dt;
        if stride == Vec2::ZERO && self.route.velocity == Vec3::ZERO {
            return;
        }
        let area = |polygon| map.mesh.polygon(polygon).area;
        let is_open = |polygon| map.is_open(polygon) || area(polygon) == area(at.polygon);
        let next = map.mesh.slide(at, flat(at.point) + stride, is_open);
        self.route.velocity = raised(velocity, (next.point.y - at.point.y) / dt);
        let is_held_up =
            flat(next.point - at.point).dot(wish) < HELD_UP * wish.length_squared() * dt;
        self.route.held_up =
            within(self.route.held_up + if is_held_up { dt } else { -dt }, 0.0, MOST_HELD_UP);
        if self.is_character {
            // From where it really stands, which brings it back if it has been pushed off the mesh.
            let most = stride.length().max(velocity.length() * dt);
            self.cx.walk(raised(flat(next.point - feet).clamp_length_max(most) / dt, 0.0));
        } else {
            self.route.at = Some(next);
            self.cx.set_global_position(next.point + self.lift);
        }
        self.face(velocity);
    }

    fn face(&mut self, velocity: Vec2) {
        let most = within(self.agent.turn_speed, 0.0, 1e6) * self.cx.dt();
        if most > 0.0 && velocity.length() > LEAST_TURNING_SPEED * self.speed {
            let (rotation, forward) = (self.cx.global_rotation(), flat(self.cx.forward()));
            let angle = velocity.perp_dot(forward).atan2(velocity.dot(forward));
            let turn = Quat::from_rotation_y(angle.clamp(-most, most));
            self.cx.set_global_rotation((turn * rotation).normalize());
        }
    }

    fn enter(&mut self, link: &Link, at: Spot) {
        let crossing = Crossing { ends: [at.point, link.into.point], arc: link.arc, progress: 0.0 };
        let (status, crossing) = (AgentStatus::Crossing, Some(crossing));
        self.route =
            Route { status, crossing, plan: None, heading: None, urgency: 0, ..self.route };
        self.cx.send(self.cx.id(), LinkEntered { link: link.nut });
    }

    /// A link is crossed to its end, whatever happens to the goal or the link meanwhile.
    fn cross(&mut self, mut crossing: Crossing) {
        let (from, dt) = (crossing.position(), self.cx.dt());
        let length = crossing.ends[0].distance(crossing.ends[1]).max(f32::MIN_POSITIVE);
        crossing.progress = (crossing.progress + self.speed * dt / length).min(1.0);
        self.cx.set_global_position(crossing.position() + self.lift);
        if let Some(character) = self.cx.get_mut::<CharacterNut>() {
            character.velocity = Vec3::ZERO;
        }
        self.route.velocity = (crossing.position() - from) / dt;
        (self.route.at, self.route.crossing) =
            (None, Some(crossing).filter(|it| it.progress < 1.0));
        self.face(flat(self.route.velocity));
    }
}

fn toward(at: Spot, point: Vec3) -> Vec2 {
    flat(point - at.point).normalize_or_zero()
}
