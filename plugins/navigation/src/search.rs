//! A* over portals, backward from a goal to any number of starts.
//!
//! Going backward lets all who share a goal share a search, and leaves each one's steps in order.
//!
//! A node carries a funnel, so its cost is that of the taut path and not of one from midpoint to
//! midpoint. Polyanya keeps every funnel that reaches a portal, and is exact. This keeps only the
//! best, so it passes each portal once, and its work is bounded by the size of the mesh.

use crate::funnel::Funnel;
use crate::geometry::{Bounds, flat, nearest_on, raised, side};
use crate::map::NavigationMap;
use crate::mesh::Spot;
use scurry::prelude::*;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The parent of a node that the goal's polygon leads to.
const GOAL: u32 = u32::MAX;

/// A move into another polygon, by an index into the mesh's portals or the map's links.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Portal(u32),
    Link(u32),
}

/// The taut path from the goal up to a portal.
#[derive(Clone, Copy, Default)]
struct Front {
    funnel: Funnel,
    /// From the goal to the funnel's apex. From there on, a metre has one cost.
    cost: f32,
}

#[derive(Clone, Copy)]
struct Node {
    front: Front,
    /// The estimated cost of a whole path through it, or minus infinity once it is expanded.
    estimate: f32,
    step: Step,
    parent: u32,
}

/// Buffers that are as large as the mesh. A search clears only what it has used.
#[derive(Default)]
pub(crate) struct Scratch {
    nodes: Vec<Node>,
    /// For each pair of portals, and then for each link: 1 + the index of its node, or else 0.
    node_numbers: Vec<u32>,
    /// For each polygon: whether a start is in it.
    has_start: Vec<bool>,
    /// The bits of an estimate, which sort as it does, above the index of a node.
    open: BinaryHeap<Reverse<u64>>,
}

/// A finished search.
pub(crate) struct Search<'a> {
    map: &'a NavigationMap,
    starts: &'a [Spot],
    /// The box around the starts. The distance to it is the heuristic.
    aim: Bounds,
    /// For each start: the cost of its best path, and the first node of that.
    best: Vec<Option<(f32, u32)>>,
    unreached: usize,
    /// No path through a node with a higher estimate can be better for any start.
    horizon: f32,
    scratch: Scratch,
}

impl Front {
    fn at(point: Vec2, cost: f32) -> Self {
        Self { funnel: Funnel::at(point), cost }
    }

    #[inline]
    fn turning_at(self, corner: Vec2, rate: f32) -> Self {
        Self::at(corner, self.cost + rate * self.funnel.apex.distance(corner))
    }

    /// The front at a gate of the polygon that it has entered, in which a metre costs `rate`.
    #[inline]
    fn through(mut self, gate: [Vec2; 2], rate: f32) -> Self {
        if let Some(hand) = self.funnel.hiding(gate) {
            self = self.turning_at(self.funnel.corners[hand], rate);
        }
        // A turn forgets the gates since its corner, which may hide a further one. The sign of that
        // is a gate that is seen from behind, and the path then turns again at its nearer end.
        let (apex, [left, right]) = (self.funnel.apex, gate);
        if side(apex, left, right) > 0.0 {
            let is_left_nearer = apex.distance_squared(left) < apex.distance_squared(right);
            self = self.turning_at(if is_left_nearer { left } else { right }, rate);
        }
        self.funnel.narrow(gate);
        self
    }

    /// The point of a gate, which it has come through, at which the way on to `aim` is shortest.
    #[inline]
    fn best_crossing(self, gate: [Vec2; 2], aim: Vec2) -> Vec2 {
        let straight = best_crossing(self.funnel.apex, gate, aim);
        let Some(hand) = self.funnel.hiding([straight; 2]) else { return straight };
        let (apex, corner) = (self.funnel.apex, self.funnel.corners[hand]);
        let round = best_crossing(corner, gate, aim);
        if self.funnel.hiding([round; 2]) == Some(hand) {
            return round;
        }
        // Neither is as it assumes, so the best lies between them, on the edge of the shadow.
        let [near, far] = [straight, round].map(|point| side(apex, corner, point).abs());
        straight.lerp(round, near / (near + far))
    }

    #[inline]
    fn cost_to(self, point: Vec2, rate: f32) -> f32 {
        let Self { funnel, cost } = self.through([point; 2], rate);
        cost + rate * funnel.apex.distance(point)
    }
}

impl<'a> Search<'a> {
    /// `starts` are sorted by polygon. If one cannot reach the goal, the search floods the mesh.
    pub fn run(map: &'a NavigationMap, starts: &'a [Spot], goal: Spot) -> Self {
        let mut scratch = map.spare.lock().pop().unwrap_or_default();
        scratch.node_numbers.resize(map.mesh.portals.len() / 2 + map.links.len(), 0);
        scratch.has_start.resize(map.mesh.polygons.len(), false);
        starts.iter().for_each(|start| scratch.has_start[start.polygon as usize] = true);
        let mut search = Self {
            map,
            starts,
            aim: Bounds::of(starts.iter().map(|start| start.point)),
            best: vec![None; starts.len()],
            unreached: starts.len(),
            horizon: f32::INFINITY,
            scratch,
        };
        search.expand(goal.polygon, Front::at(flat(goal.point), 0.0), GOAL);
        while let Some(Reverse(entry)) = search.scratch.open.pop() {
            let (estimate, index) = (f32::from_bits((entry >> 32) as u32), entry as u32);
            let node = &mut search.scratch.nodes[index as usize];
            if estimate >= search.horizon {
                break;
            } else if estimate == node.estimate {
                node.estimate = f32::NEG_INFINITY;
                let (front, polygon) = match node.step {
                    Step::Portal(portal) => (node.front, map.mesh.portal(portal).from),
                    Step::Link(link) => (node.front, map.links[link as usize].from.polygon),
                };
                search.expand(polygon, front, index);
            }
        }
        search
    }

    /// The portals and links that the search has reached.
    pub fn work(&self) -> usize {
        self.scratch.nodes.len()
    }

    /// The steps from one of the starts to the goal, unless there is no way.
    pub fn steps(&self, start: usize) -> Option<impl Iterator<Item = Step>> {
        let node = |index: u32| self.scratch.nodes.get(index as usize);
        let nodes = std::iter::successors(node(self.best[start]?.1), move |it| node(it.parent));
        Some(nodes.map(|node| node.step))
    }

    fn expand(&mut self, polygon: u32, front: Front, parent: u32) {
        let (map, rate) = (self.map, self.map.cost(polygon));
        if self.scratch.has_start[polygon as usize] {
            self.reach_starts(polygon, front, parent);
        }
        for (index, portal) in map.mesh.entrances(polygon) {
            let (step, next_rate) = (Step::Portal(index), map.cost(portal.from));
            if next_rate.is_infinite() || self.is_expanded(step) || self.is_dead_end(portal.from) {
                continue;
            }
            // The search goes against the portal, so its left is the portal's right.
            let gate = [flat(portal.ends[1]), flat(portal.ends[0])];
            let front = front.through(gate, rate);
            let aim = self.aim_from(nearest_on(gate, front.funnel.apex));
            let crossing = front.best_crossing(gate, aim);
            let cost = front.cost_to(crossing, rate);
            let front = if next_rate == rate { front } else { Front::at(crossing, cost) };
            self.offer(Node { front, estimate: cost + self.heuristic(crossing), step, parent });
        }
        for (index, link) in map.links_into(polygon) {
            let (start, step) = (flat(link.from.point), Step::Link(index));
            let front = Front::at(start, front.cost_to(flat(link.into.point), rate) + link.cost);
            self.offer(Node { front, estimate: front.cost + self.heuristic(start), step, parent });
        }
    }

    fn reach_starts(&mut self, polygon: u32, front: Front, node: u32) {
        let (first, were_unreached) =
            (self.starts.partition_point(|it| it.polygon < polygon), self.unreached);
        let here = self.starts[first..].iter().take_while(|start| start.polygon == polygon);
        for (start, best) in here.zip(&mut self.best[first..]) {
            let cost = front.cost_to(flat(start.point), self.map.cost(polygon));
            self.unreached -= usize::from(best.is_none());
            if best.is_none_or(|(known, _)| cost < known) {
                *best = Some((cost, node));
            }
        }
        if were_unreached > 0 && self.unreached == 0 {
            self.horizon = self.best.iter().flatten().fold(0.0, |most, best| best.0.max(most));
        }
    }

    #[inline]
    fn offer(&mut self, node: Node) {
        let slot = self.slot(node.step);
        let Scratch { nodes, node_numbers, open, .. } = &mut self.scratch;
        match node_numbers[slot].checked_sub(1).map(|index| &mut nodes[index as usize]) {
            Some(known) if node.estimate < known.estimate => *known = node,
            Some(_) => return,
            None => {
                nodes.push(node);
                node_numbers[slot] = nodes.len() as u32;
            }
        }
        open.push(Reverse(
            u64::from(node.estimate.to_bits()) << 32 | u64::from(node_numbers[slot] - 1),
        ));
    }

    #[inline]
    fn slot(&self, step: Step) -> usize {
        match step {
            Step::Portal(portal) => self.map.mesh.portal(portal).pair as usize,
            Step::Link(link) => self.map.mesh.portals.len() / 2 + link as usize,
        }
    }

    #[inline]
    fn is_expanded(&self, step: Step) -> bool {
        let number = self.scratch.node_numbers[self.slot(step)] as usize;
        number > 0 && self.scratch.nodes[number - 1].estimate == f32::NEG_INFINITY
    }

    #[inline]
    fn is_dead_end(&self, polygon: u32) -> bool {
        self.map.mesh.polygon(polygon).entrances.len() == 1
            && !self.scratch.has_start[polygon as usize]
            && self.map.links_into(polygon).next().is_none()
    }

    #[inline]
    fn aim_from(&self, point: Vec2) -> Vec2 {
        flat(self.aim.nearest(raised(point, 0.0)))
    }

    #[inline]
    fn heuristic(&self, point: Vec2) -> f32 {
        point.distance(self.aim_from(point))
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        while let Some(node) = self.scratch.nodes.pop() {
            let slot = self.slot(node.step);
            self.scratch.node_numbers[slot] = 0;
        }
        self.starts.iter().for_each(|start| self.scratch.has_start[start.polygon as usize] = false);
        self.scratch.open.clear();
        self.map.spare.lock().push(std::mem::take(&mut self.scratch));
    }
}

/// The point of a gate through which the way from one point to another is shortest.
#[inline]
fn best_crossing(from: Vec2, [left, right]: [Vec2; 2], to: Vec2) -> Vec2 {
    let [near, far] = [from, to].map(|point| side(left, right, point).abs());
    // The shortest way meets the gate's line where it divides as the two distances from that do.
    nearest_on([left, right], from.lerp(to, near / (near + far).max(f32::MIN_POSITIVE)))
}
