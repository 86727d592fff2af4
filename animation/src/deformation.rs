//! How the vertices of one mesh follow a skin and morph targets.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

/// The most joints that one vertex follows. Of more, the heaviest are kept.
pub const MAX_INFLUENCES: usize = 8;

/// A list of lists, in two allocations. Lists beyond the last are empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Jagged<T> {
    ends: Vec<u32>,
    items: Vec<T>,
}

/// One joint's share in a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Influence {
    /// An index into the joints of the mesh's skin.
    pub joint: u16,
    /// The shares of one vertex add up to exactly `u16::MAX`.
    pub share: u16,
}

/// What one morph target adds to a vertex at a weight of 1.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct MorphDelta {
    /// An index into the mesh's morph targets.
    pub target: u32,
    /// Added to the position.
    pub position: Vec3,
    /// Added to the normal.
    pub normal: Vec3,
}

/// Each vertex's influences and deltas. A vertex with no influence stays in its mesh's space.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deformation {
    /// A list for each vertex.
    pub influences: Jagged<Influence>,
    /// A list for each vertex, of the targets that move it.
    pub deltas: Jagged<MorphDelta>,
}

impl<T> Default for Jagged<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), items: Vec::new() }
    }
}

impl<T> Jagged<T> {
    /// Sets the list at `row`, which must lie beyond all that have been set.
    pub fn set(&mut self, row: usize, items: impl IntoIterator<Item = T>) {
        let start = self.items.len();
        self.items.extend(items);
        if self.items.len() > start {
            self.ends.resize(row, start as u32);
            self.ends.push(self.items.len() as u32);
        }
    }

    /// The list at `row`.
    #[inline]
    pub fn get(&self, row: usize) -> &[T] {
        let start = row.checked_sub(1).and_then(|before| self.ends.get(before)).map_or(0, |it| *it);
        let items =
            self.ends.get(row).and_then(|&end| self.items.get(start as usize..end as usize));
        items.unwrap_or_default()
    }

    /// The items of all lists.
    pub fn items(&self) -> &[T] {
        &self.items
    }
}

impl Influence {
    /// Turns a file's joints and weights into influences. Weights that are not above 0 are ignored.
    pub fn of(weights: &mut Vec<(u16, f32)>) -> impl Iterator<Item = Self> {
        weights.retain(|(_, weight)| *weight > 0.0 && weight.is_finite());
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        weights.truncate(MAX_INFLUENCES);
        let total: f64 = weights.iter().map(|it| f64::from(it.1)).sum();
        // Rounding the running sum makes the shares add up exactly.
        let (mut sum, mut given) = (0.0, 0);
        let shares = weights.iter().map(move |&(joint, weight)| {
            sum += f64::from(weight);
            let so_far = (sum / total * f64::from(u16::MAX)).round() as u16;
            Self { joint, share: so_far - std::mem::replace(&mut given, so_far) }
        });
        shares.filter(|influence| influence.share > 0)
    }
}

impl Deformation {
    /// Whether no vertex moves.
    pub fn is_empty(&self) -> bool {
        self.influences.items.is_empty() && self.deltas.items.is_empty()
    }

    /// The memory that the influences and the deltas take.
    pub fn bytes(&self) -> usize {
        size_of_val(self.influences.items()) + size_of_val(self.deltas.items())
    }

    /// Gives `vertex`, which must lie beyond all that have been set, what one of `other`'s has.
    pub fn copy(&mut self, vertex: usize, other: &Self, original: usize) {
        self.influences.set(vertex, other.influences.get(original).iter().copied());
        self.deltas.set(vertex, other.deltas.get(original).iter().copied());
    }

    /// Checks a deformation of a mesh with this many vertices.
    pub fn check(&self, vertices: usize) -> Result<(), String> {
        let is_finite = |delta: &MorphDelta| delta.position.is_finite() && delta.normal.is_finite();
        if !self.deltas.items.iter().all(is_finite) {
            return Err("a morph target is infinite or not a number".to_owned());
        }
        let is_sound = [&self.influences.ends, &self.deltas.ends]
            .iter()
            .all(|ends| ends.len() <= vertices && ends.is_sorted())
            && (0..vertices).all(|vertex| self.influences.get(vertex).len() <= MAX_INFLUENCES);
        is_sound.then_some(()).ok_or_else(|| "its skin does not fit its vertices".to_owned())
    }

    /// How far morph targets can move a vertex, at weights from -1 to 1.
    pub fn morph_reach(&self, vertex: usize) -> f32 {
        self.deltas.get(vertex).iter().map(|delta| delta.position.length()).sum()
    }

    /// A vertex's position and its normal, of any length, as the GPU computes them. A joint or a
    /// target that the pose lacks is left out.
    pub fn apply(
        &self,
        vertex: usize,
        [mut position, mut normal]: [Vec3; 2],
        skin: &[Affine3A],
        weights: &[f32],
    ) -> [Vec3; 2] {
        for delta in self.deltas.get(vertex) {
            let weight = weights.get(delta.target as usize).copied().unwrap_or(0.0);
            (position, normal) =
                (position + delta.position * weight, normal + delta.normal * weight);
        }
        let (mut blended, mut rest) = (Affine3A::ZERO, f32::from(u16::MAX));
        let mut add = |matrix: &Affine3A, share: f32| {
            blended.matrix3 += matrix.matrix3 * (share / f32::from(u16::MAX));
            blended.translation += matrix.translation * (share / f32::from(u16::MAX));
        };
        for &Influence { joint, share } in self.influences.get(vertex) {
            if let Some(matrix) = skin.get(usize::from(joint)) {
                add(matrix, share.into());
                rest -= f32::from(share);
            }
        }
        add(&Affine3A::IDENTITY, rest);
        let [x, y, z] = blended.matrix3.to_cols_array_2d().map(Vec3::from);
        let turned = y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z;
        [blended.transform_point3(position), turned * blended.matrix3.determinant().signum()]
    }
}
