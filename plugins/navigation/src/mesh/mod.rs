//! [`NavMesh`]: convex polygons, and the portals between them. It never changes once it is joined.

mod bvh;
mod join;
mod piece;
mod surface;

pub(crate) use piece::{Face, Piece, edge_key};

use bvh::Bvh;
use scurry::prelude::*;
use std::ops::Range;

#[derive(Default)]
pub(crate) struct NavMesh {
    /// A hash of what it was made from. An index into one mesh means the same in another of that key.
    pub key: u64,
    pub polygons: Vec<Polygon>,
    /// Sorted by the polygon that they lead into.
    pub portals: Vec<Portal>,
    /// The nut of each area. The first stands for plain ground.
    pub areas: Vec<NutId>,
    /// The area of each room, which is a connected set of polygons with one area.
    pub rooms: Vec<u32>,
    /// Each two rooms that share a portal.
    pub thresholds: Vec<[u32; 2]>,
    corners: Vec<Vec3>,
    relief: Vec<[Vec3; 3]>,
    bvh: Bvh,
}

pub(crate) struct Polygon {
    pub area: u32,
    pub room: u32,
    /// The portals that lead into it.
    pub entrances: Range<u32>,
    corners: Range<u32>,
    relief: Range<u32>,
    /// The rise of its plane for each metre along X and Z.
    gradient: Vec2,
}

/// An edge that two polygons share, in one direction.
#[derive(Clone, Copy)]
pub(crate) struct Portal {
    /// The left end and the right, for one who passes through.
    pub ends: [Vec3; 2],
    pub from: u32,
    pub into: u32,
    /// The same for the two directions, and below half the number of portals.
    pub pair: u32,
}

/// A point on the mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub polygon: u32,
    pub point: Vec3,
}

impl NavMesh {
    #[inline]
    pub fn polygon(&self, index: u32) -> &Polygon {
        &self.polygons[index as usize]
    }

    #[inline]
    pub fn portal(&self, index: u32) -> &Portal {
        &self.portals[index as usize]
    }

    #[inline]
    pub fn corners(&self, polygon: u32) -> &[Vec3] {
        slice(&self.corners, &self.polygon(polygon).corners)
    }

    /// The portals into a polygon, each with its index.
    #[inline]
    pub fn entrances(&self, polygon: u32) -> impl Iterator<Item = (u32, &Portal)> {
        let range = &self.polygon(polygon).entrances;
        range.clone().zip(slice(&self.portals, range))
    }
}

#[inline]
fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}
