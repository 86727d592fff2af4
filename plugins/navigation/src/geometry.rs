//! Arithmetic on the ground plane. A point's X and Z are its X and Y there.
//!
//! "Left" is the side on which [`side`] is positive. A polygon's corners go round with its inside
//! on their left.

use scurry::glam::Vec3Swizzles as _;
use scurry::prelude::*;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn nearest(self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }
}

#[inline]
pub(crate) fn flat(point: Vec3) -> Vec2 {
    point.xz()
}

#[inline]
pub(crate) fn raised(point: Vec2, height: f32) -> Vec3 {
    vec3(point.x, height, point.y)
}

/// Twice the signed area of a triangle: positive if `point` is left of the ray `from` `to`.
#[inline]
pub(crate) fn side(from: Vec2, to: Vec2, point: Vec2) -> f32 {
    (to - from).perp_dot(point - from)
}

/// A polygon's edges, each from a corner to the next.
#[inline]
pub(crate) fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    let next = move |at: usize| if at + 1 == corners.len() { 0 } else { at + 1 };
    (0..corners.len()).map(move |at| [corners[at], corners[next(at)]])
}

/// A polygon's normal, as long as twice its area. Its Y is negative if the inside is on the left.
pub(crate) fn area_normal(corners: &[Vec3]) -> Vec3 {
    edges(corners).map(|[from, to]| (from - corners[0]).cross(to - corners[0])).sum()
}

/// How far along a segment its nearest point to `point` is, from 0 to 1.
#[inline]
pub(crate) fn share_along([from, to]: [Vec2; 2], point: Vec2) -> f32 {
    let run = to - from;
    (run.dot(point - from) / run.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

#[inline]
pub(crate) fn nearest_on(segment: [Vec2; 2], point: Vec2) -> Vec2 {
    segment[0].lerp(segment[1], share_along(segment, point))
}
