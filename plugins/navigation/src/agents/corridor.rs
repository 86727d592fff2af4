//! [`Corridor`]: the next portals on an agent's way.
//!
//! It has a fixed size, so an agent's state is cheap to copy, hash and save. An agent with further
//! to go asks for more before it runs out.

use crate::funnel::first_corner;
use crate::geometry::flat;
use crate::mesh::{NavMesh, Spot};
use crate::search::Step;
use scurry::prelude::*;

const CAPACITY: usize = 32;

/// With fewer portals left than this, an agent asks for more.
const LOW: usize = 10;

/// How far along the corridor an agent that was pushed off it may come back.
const REJOIN_WITHIN: usize = 4;

/// A corner that is nearer than this many metres counts as passed.
const PASSED: f32 = 0.05;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Corridor {
    /// From the last to the next, so that the next is cheap to drop. Those past `len` are 0.
    portals: [u32; CAPACITY],
    len: usize,
    /// The polygon that it ends in.
    pub last: u32,
    pub ending: Ending,
}

/// What comes after the last portal.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Ending {
    Goal,
    /// By its index among the map's.
    Link(u32),
    More,
}

impl Corridor {
    pub fn new(mesh: &NavMesh, start: Spot, steps: impl Iterator<Item = Step>) -> Self {
        let mut new =
            Self { portals: [0; CAPACITY], len: 0, last: start.polygon, ending: Ending::Goal };
        for step in steps {
            match step {
                Step::Link(link) => new.ending = Ending::Link(link),
                // Room is left for the portals of an agent that is pushed back.
                Step::Portal(_) if new.len == CAPACITY - REJOIN_WITHIN => new.ending = Ending::More,
                Step::Portal(portal) => {
                    new.push(portal);
                    new.last = mesh.portal(portal).into;
                    continue;
                }
            }
            break;
        }
        new.portals[..new.len].reverse();
        new
    }

    /// Whether its indices are within a mesh. Those from a saved game may not be.
    pub fn fits(&self, mesh: &NavMesh) -> bool {
        let is_portal = |&portal: &u32| (portal as usize) < mesh.portals.len();
        (self.last as usize) < mesh.polygons.len()
            && self.portals.get(..self.len).is_some_and(|all| all.iter().all(is_portal))
    }

    pub fn is_running_low(&self) -> bool {
        self.ending == Ending::More && self.len < LOW
    }

    /// Makes it start from the polygon that the agent is in now. False if that is too far off it.
    pub fn follow(&mut self, mesh: &NavMesh, polygon: u32) -> bool {
        // The polygon that the corridor is in, with so many portals left.
        let with_left = |left: usize| {
            left.checked_sub(1).map_or(self.last, |at| mesh.portal(self.portals[at]).from)
        };
        if let Some(left) = (0..=self.len).rev().find(|&left| with_left(left) == polygon) {
            self.truncate(left);
            return true;
        }
        let rejoining = |left| {
            let (portal, _) = mesh.entrances(with_left(left)).find(|(_, it)| it.from == polygon)?;
            Some((left, portal))
        };
        let nearby = self.len.saturating_sub(REJOIN_WITHIN)..=self.len.min(CAPACITY - 1);
        let Some((left, portal)) = nearby.into_iter().find_map(rejoining) else { return false };
        self.truncate(left);
        self.push(portal);
        true
    }

    /// The corners on the way to `end`, and then `end` itself. The way keeps a `clearance` from the
    /// ends of portals, so that a crowd does not jam on them.
    #[inline]
    pub fn way(
        &self,
        mesh: &NavMesh,
        from: Vec3,
        end: Vec3,
        clearance: f32,
    ) -> impl Iterator<Item = Vec3> {
        let gate = move |&portal: &u32| {
            let [left, right] = mesh.portal(portal).ends;
            let inward = (right - left) * (clearance / left.distance(right)).min(0.25);
            [left + inward, right - inward]
        };
        let (mut at, mut ahead) = (from, &self.portals[..self.len]);
        let corners = std::iter::from_fn(move || {
            loop {
                let (corner, passed) = first_corner(at, ahead.iter().rev().map(gate), end)?;
                ahead = &ahead[..ahead.len() - passed];
                if flat(corner - at).length_squared() > PASSED * PASSED {
                    at = corner;
                    return Some(corner);
                }
            }
        });
        corners.chain([end])
    }

    fn push(&mut self, portal: u32) {
        self.portals[self.len] = portal;
        self.len += 1;
    }

    fn truncate(&mut self, len: usize) {
        self.portals[len..self.len].fill(0);
        self.len = len;
    }
}
