//! Builds a valid convex hull from any points, even degenerate ones, in linear time.

use std::panic;

use glam::{Mat3, Vec3};
use rapier3d::prelude::SharedShape;
use rustc_hash::FxHashSet;

use crate::limits::{self, MIN_SIZE};

/// Each contact visits every corner of a hull, so more would slow the step for no visible gain.
const MAX_CORNERS: usize = 256;

/// The least ratio of a hull's thickness to its length. Rapier treats a thinner hull as a polygon.
const MIN_THICKNESS: f32 = 0.002;

pub(crate) fn around(points: impl IntoIterator<Item = Vec3>) -> SharedShape {
    let mut points = distinct(points.into_iter().map(limits::point));
    if points.is_empty() {
        points.push(Vec3::ZERO);
    }
    let obb = OrientedBox::of(&points);
    if points.len() > MAX_CORNERS {
        points = outermost(&points, &obb);
    }
    for axis in (0..3).filter(|&axis| obb.size[axis] < obb.thickness) {
        let step = obb.axes.col(axis) * obb.thickness / 2.0;
        points = points.into_iter().flat_map(|point| [point - step, point + step]).collect();
    }
    (solid(&points).or_else(|| solid(&obb.corners())))
        .unwrap_or_else(|| SharedShape::ball(MIN_SIZE))
}

/// A hull with volume, or `None`. Catches Rapier's assertion on faces that rounding has tangled.
fn solid(points: &[Vec3]) -> Option<SharedShape> {
    let hull = panic::catch_unwind(|| SharedShape::convex_hull(points)).ok()??;
    hull.mass_properties(1.0).mass().is_normal().then_some(hull)
}

fn distinct(points: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
    let mut seen = FxHashSet::default();
    points.filter(|point| seen.insert(point.to_array().map(f32::to_bits))).collect()
}

/// The support points in a set of directions that is spread evenly over the oriented box.
fn outermost(points: &[Vec3], obb: &OrientedBox) -> Vec<Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    const SPIRAL: usize = MAX_CORNERS - 6;
    let on_spiral = |step| {
        let height = 1.0 - (2 * step + 1) as f32 / SPIRAL as f32;
        let (sin, cos) = (GOLDEN_ANGLE * step as f32).sin_cos();
        let even = (Vec3::new(cos, sin, 0.0) * (1.0 - height * height).sqrt()).with_z(height);
        obb.axes * (even / obb.size.max(Vec3::splat(obb.thickness)))
    };
    let along_axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let directions = along_axes.chain((0..SPIRAL).map(on_spiral));
    distinct(directions.map(|toward| farthest(points, |point| point.dot(toward))))
}

fn farthest(points: &[Vec3], distance: impl Fn(Vec3) -> f32) -> Vec3 {
    let further = |best: (f32, Vec3), &point| match distance(point) {
        reach if reach > best.0 => (reach, point),
        _ => best,
    };
    points.iter().fold((f32::NEG_INFINITY, points[0]), further).1
}

/// An oriented bounding box of the points: longest along X, and thinnest along Z.
struct OrientedBox {
    axes: Mat3,
    center: Vec3,
    size: Vec3,
    /// The least size along each axis.
    thickness: f32,
}

impl OrientedBox {
    fn of(points: &[Vec3]) -> Self {
        let start = farthest(points, |point| point.distance_squared(points[0]));
        let end = farthest(points, |point| point.distance_squared(start));
        let x = (end - start).normalize_or(Vec3::X);
        let across = |point| x.cross(point - start);
        let widest = across(farthest(points, |point| across(point).length_squared()));
        // Orthogonalised again, since for collinear points `widest` is only rounding error.
        let z = match widest.normalize_or_zero().reject_from_normalized(x) {
            z if z.length_squared() > 0.5 => z.normalize(),
            _ => x.any_orthonormal_vector(),
        };
        let axes = Mat3::from_cols(x, z.cross(x), z);

        let local = points.iter().map(|&point| axes.transpose() * (point - start));
        let grow = |[min, max]: [Vec3; 2], point| [min.min(point), max.max(point)];
        let [min, max] = local.fold([Vec3::ZERO; 2], grow);
        let size = max - min;
        // Far from the origin, rounding would erase a smaller thickness.
        let least = (2.0 * MIN_SIZE).max(start.length() * 1e-5);
        let thickness = least.max(size.x * MIN_THICKNESS);
        Self { axes, center: start + axes * min.midpoint(max), size, thickness }
    }

    fn corners(&self) -> [Vec3; 8] {
        let size = self.size.max(Vec3::splat(self.thickness));
        std::array::from_fn(|corner| {
            let side: Vec3 = [0, 1, 2].map(|axis: usize| (corner >> axis & 1) as f32 - 0.5).into();
            self.center + self.axes * (side * size)
        })
    }
}
