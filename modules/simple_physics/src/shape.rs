//! Boxes and spheres: the gap between two, and where a ray meets one.

use scurry_module::glam::{Mat3, Quat, Vec3};
use scurry_module::{Pose, Ray, Solid, SolidKind};
use std::f32::consts::PI;

/// The least half extent, so that a flat mesh has a mass and an inside.
const MIN_HALF_EXTENT: f32 = 1e-3;

#[derive(Clone, Copy)]
pub struct Shape {
    pub centre: Vec3,
    rotation: Quat,
    half_extents: Vec3,
    is_round: bool,
}

/// The separation of two shapes.
pub struct Gap {
    /// Below 0 where they overlap.
    pub width: f32,
    /// From the first shape toward the second.
    pub normal: Vec3,
    pub point: Vec3,
}

impl Shape {
    /// A lone box or sphere as it is, and anything else as the box around it.
    pub fn around(solids: &[Solid], points: &[Vec3]) -> Self {
        let own = |solid: &Solid| {
            let span = solid.points.of(points);
            let corners = [-solid.half_extents, solid.half_extents];
            let shape =
                Self::bounding(if span.is_empty() { &corners } else { span }.iter().copied());
            Self { is_round: solid.kind == SolidKind::SPHERE, ..shape }.at(solid.pose)
        };
        match solids {
            [solid] => own(solid),
            _ => Self::bounding(solids.iter().flat_map(|solid| own(solid).bounds())),
        }
    }

    fn bounding(points: impl Iterator<Item = Vec3>) -> Self {
        let spread =
            |[low, high]: [Vec3; 2], [point, _]: [Vec3; 2]| [low.min(point), high.max(point)];
        let [low, high] = points.map(|point| [point; 2]).reduce(spread).unwrap_or_default();
        let half_extents = ((high - low) / 2.0).max(Vec3::splat(MIN_HALF_EXTENT));
        Self { centre: low.midpoint(high), rotation: Quat::IDENTITY, half_extents, is_round: false }
    }

    pub fn at(&self, pose: Pose) -> Self {
        Self { centre: pose.transform(self.centre), rotation: pose.quat() * self.rotation, ..*self }
    }

    pub fn volume(&self) -> f32 {
        self.half_extents.element_product() * if self.is_round { 4.0 / 3.0 * PI } else { 8.0 }
    }

    /// The moment of inertia per kilogram, taken to be the same about every axis.
    pub fn unit_inertia(&self) -> f32 {
        self.half_extents.length_squared() * if self.is_round { 2.0 / 15.0 } else { 2.0 / 9.0 }
    }

    /// The radius of the largest sphere inside the shape.
    pub fn inner_radius(&self) -> f32 {
        self.half_extents.min_element()
    }

    /// The minimum and maximum corner of the axis-aligned bounding box.
    pub fn bounds(&self) -> [Vec3; 2] {
        let extent: Vec3 = Vec3::AXES.map(|axis| self.extent(axis)).into();
        [self.centre - extent, self.centre + extent]
    }

    /// By the separating axis theorem: the widest gap along any axis that could part the two.
    pub fn gap(&self, other: &Self) -> Gap {
        let toward = other.centre - self.centre;
        let [own, theirs] = [self, other].map(|it| Vec3::AXES.map(|axis| it.rotation * axis));
        let nearest = match (self.is_round, other.is_round) {
            (true, true) => toward,
            (true, false) => other.nearest(self.centre) - self.centre,
            (false, _) => other.centre - self.nearest(other.centre),
        };
        let edges = own.into_iter().flat_map(|a| theirs.map(|b| a.cross(b)));
        let axes = own.into_iter().chain(theirs).chain([nearest]).chain(edges);
        let mut widest = (f32::MIN, Vec3::Y);
        for axis in axes.filter(|axis| axis.length_squared() > 1e-8).map(Vec3::normalize) {
            let width = toward.dot(axis).abs() - self.extent(axis) - other.extent(axis);
            // A face wins over an axis that is wider only by rounding.
            if width > widest.0 + 1e-5 {
                widest = (width, axis * toward.dot(axis).signum());
            }
        }
        let (small, large) =
            if self.volume() < other.volume() { (self, other) } else { (other, self) };
        Gap { width: widest.0, normal: widest.1, point: small.nearest(large.nearest(small.centre)) }
    }

    /// How far a ray goes until it is within `margin` of the shape, and the normal there.
    pub fn cast(&self, Ray { origin, direction, length }: Ray, margin: f32) -> Option<(f32, Vec3)> {
        let inverse = self.rotation.inverse();
        let (from, along) = (inverse * (origin - self.centre), inverse * direction);
        let half = self.half_extents + margin;
        let (enters, leaves, normal) = if self.is_round {
            let middle = -from.dot(along);
            // Not a number if the ray misses.
            let chord = (half.x * half.x - (from + along * middle).length_squared()).sqrt();
            (middle - chord, middle + chord, (from + along * (middle - chord)) / half.x)
        } else {
            let [a, b] = [-half, half].map(|face| (face - from) / along);
            let axis = Vec3::AXES[a.min(b).max_position()];
            (a.min(b).max_element(), a.max(b).min_element(), axis * -along.dot(axis).signum())
        };
        (enters <= leaves && leaves >= 0.0 && enters <= length).then(|| {
            if enters < 0.0 { (0.0, -direction) } else { (enters, self.rotation * normal) }
        })
    }

    /// The shape's extent from its centre along a unit vector.
    fn extent(&self, axis: Vec3) -> f32 {
        let local = Mat3::from_quat(self.rotation).transpose() * axis;
        if self.is_round { self.half_extents.x } else { local.abs().dot(self.half_extents) }
    }

    /// The shape's closest point to `point`, which is `point` itself if that is inside.
    fn nearest(&self, point: Vec3) -> Vec3 {
        let local = self.rotation.inverse() * (point - self.centre);
        let inside = match self.is_round {
            true => local.clamp_length_max(self.half_extents.x),
            false => local.clamp(-self.half_extents, self.half_extents),
        };
        self.centre + self.rotation * inside
    }
}
