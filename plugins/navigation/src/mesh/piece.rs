//! [`Piece`]: a part of a navigation mesh that is made and stored by itself.

use crate::geometry::{Bounds, edges};
use rustc_hash::FxHashMap;
use scurry::prelude::*;
use std::sync::OnceLock;

/// A baked tile, or a ready mesh. It holds no index that a damaged file could put out of range.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub faces: Vec<Face>,
    /// A tile's square. Only the edges that lie on it can meet another piece.
    pub border: Option<Bounds>,
    /// The most by which the ground's height may differ across a seam.
    pub step_height: f32,
    #[serde(skip)]
    neighbours: OnceLock<Vec<Neighbour>>,
}

/// A convex polygon in world space.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Face {
    pub corners: Vec<Vec3>,
    /// The index of its area, among those that the piece was made with.
    pub area: Option<u32>,
    /// The ground's triangles, where that is not the plane of the corners.
    pub relief: Vec<[Vec3; 3]>,
}

/// What lies across an edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Neighbour {
    Wall,
    Face(u32),
    /// Any polygon whose own seam runs along this one.
    Seam,
}

impl Piece {
    pub fn new(faces: Vec<Face>, border: Option<Bounds>, step_height: f32) -> Self {
        Self { faces, border, step_height, neighbours: OnceLock::new() }
    }

    /// Whether a piece from a file can be used.
    pub fn is_sound(&self) -> bool {
        self.faces.iter().all(|Face { corners, relief, .. }| {
            corners.len() >= 3
                && corners.iter().chain(relief.as_flattened()).all(|it| it.is_finite())
        })
    }

    /// One for each edge of each face, in order.
    pub(super) fn neighbours(&self) -> &[Neighbour] {
        self.neighbours.get_or_init(|| {
            let all_edges = || {
                let numbered = self.faces.iter().zip(0..);
                numbered.flat_map(|(face, index)| edges(&face.corners).map(move |it| (it, index)))
            };
            let owners = FxHashMap::from_iter(all_edges().map(|(it, face)| (edge_key(it), face)));
            let across = |([from, to], _): ([Vec3; 2], u32)| match owners.get(&edge_key([to, from]))
            {
                Some(&face) => Neighbour::Face(face),
                None if self.is_on_border(from, to) => Neighbour::Seam,
                None => Neighbour::Wall,
            };
            all_edges().map(across).collect()
        })
    }

    fn is_on_border(&self, from: Vec3, to: Vec3) -> bool {
        self.border.is_none_or(|Bounds { min, max }| {
            [min, max].iter().any(|it| [from.x, to.x] == [it.x; 2] || [from.z, to.z] == [it.z; 2])
        })
    }
}

/// Adding zero makes -0 and 0 the same.
pub(crate) fn edge_key(ends: [Vec3; 2]) -> [[u32; 3]; 2] {
    ends.map(|end| (end + 0.0).to_array().map(f32::to_bits))
}
