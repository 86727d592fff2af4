//! A leaf of the spatial index: sixteen bounding spheres, quantised to fit one cache line.
//!
//! A leaf's members are scattered over their page, so reading an exact sphere costs a cache miss or
//! two. The quantised spheres decide every case except those within rounding error of a plane.

use glam::{Vec3, Vec4};

use super::frustum::{Frustum, Lanes};

/// The members of a full leaf.
pub(super) const LEAF: usize = 16;

/// Quantisation steps from the centre of a leaf's box to its side.
const STEPS: f32 = i8::MAX as f32;

/// Columns of x, y, z and radius, in steps from the middle of the box.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Leaf([[i8; LEAF]; 4]);

/// The length of a step in each column. No radius is greater than the box's least half extent.
fn steps(half_extents: Vec3) -> Vec4 {
    half_extents.extend(half_extents.min_element()) / STEPS
}

impl Leaf {
    /// Quantises spheres that lie within a box.
    pub fn new(centre: Vec3, half_extents: Vec3, spheres: impl Iterator<Item = Vec4>) -> Self {
        let per_metre = steps(half_extents).recip();
        let mut leaf = Self::default();
        for (member, sphere) in spheres.enumerate() {
            let rounded = ((sphere - centre.extend(0.0)) * per_metre).round();
            for (column, value) in leaf.0.iter_mut().zip(rounded.to_array()) {
                // A flat box gives NaN here, and so 0.
                column[member] = value as i8;
            }
        }
        leaf
    }

    /// A bit for each member that may touch the frustum, and a bit for each that certainly does.
    /// The box must be the one given to `new`.
    #[inline]
    pub fn classify(&self, centre: Vec3, half_extents: Vec3, frustum: &Frustum) -> (u32, u32) {
        let steps = steps(half_extents);
        // Half a step covers the quantisation, and the remainder covers float rounding.
        let tolerance = 0.6 * (steps.truncate().length() + steps.w)
            + 2.0 * f32::EPSILON * centre.abs().element_sum();
        let (mut maybe, mut surely) = (0, 0);
        for first in (0..LEAF).step_by(4) {
            let column = |at: usize| {
                let bytes = &self.0[at][first..first + 4];
                Vec4::new(bytes[0].into(), bytes[1].into(), bytes[2].into(), bytes[3].into())
                    * steps[at]
            };
            let centres = Lanes([column(0) + centre.x, column(1) + centre.y, column(2) + centre.z]);
            let gaps = frustum.signed_distances(&centres) - column(3);
            maybe |= gaps.cmple(Vec4::splat(tolerance)).bitmask() << first;
            surely |= gaps.cmplt(Vec4::splat(-tolerance)).bitmask() << first;
        }
        (maybe, surely)
    }
}
