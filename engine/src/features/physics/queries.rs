//! Physics queries: casts, overlaps, nearest points and a body's state. Hooks may run them in parallel.

use super::body::body_id;
use super::colliders::service_shape;
use crate::base::NutId;
use crate::world::{Context, NutRef, Snapshot};
use glam::{Quat, Vec3};
use scurry_assets::Shape;
use scurry_physics::{self as physics, BodyState, Motion, Pose};

/// Which bodies a query sees. By default: those of every layer, but no triggers.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Filter(pub(crate) physics::Filter);

/// Where a ray or a shape first met a body, or a body's nearest point.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RayHit<'w> {
    /// The nut that was hit.
    pub nut: NutRef<'w>,
    /// The point on the body's surface, or the ray's origin if the ray starts inside the body.
    pub point: Vec3,
    /// The surface's outward normal.
    pub normal: Vec3,
    /// How far the ray or the shape has come, or how far away the nearest point is.
    pub distance: f32,
}

impl Filter {
    /// Sees only bodies on one of these layers.
    pub fn layers(self, mask: u32) -> Self {
        Self(physics::Filter { mask, ..self.0 })
    }

    /// Ignores this nut's body.
    pub fn except(self, nut: NutId) -> Self {
        Self(physics::Filter { exclude: Some(body_id(nut)), ..self.0 })
    }

    /// Sees triggers too.
    pub fn with_triggers(self) -> Self {
        Self(physics::Filter { triggers: true, ..self.0 })
    }
}

impl Snapshot {
    /// The first body along a ray, up to `max_distance` metres away.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: Filter,
    ) -> Option<RayHit<'_>> {
        self.hit(self.simulation().service.cast_ray(origin, direction, max_distance, filter.0)?)
    }

    /// The first hit on every body along a ray, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: Filter,
    ) -> Vec<RayHit<'_>> {
        let hits =
            self.simulation().service.cast_ray_all(origin, direction, max_distance, filter.0);
        hits.into_iter().filter_map(|hit| self.hit(hit)).collect()
    }

    /// The first body that a shape meets, as it moves from this place without turning. One that it
    /// overlaps already is at a distance of 0. A triangle mesh is cast as its hull.
    pub fn cast_shape(
        &self,
        shape: Shape,
        position: Vec3,
        rotation: Quat,
        direction: Vec3,
        max_distance: f32,
        filter: Filter,
    ) -> Option<RayHit<'_>> {
        let placed =
            (&service_shape(&shape, Vec3::ONE, Motion::Dynamic), Pose { position, rotation });
        self.hit(self.simulation().service.cast_shape(placed, direction, max_distance, filter.0)?)
    }

    /// The nearest point of any body within `max_distance`. From inside a body, that is `point`
    /// itself, with a normal of zero.
    pub fn nearest_point(
        &self,
        point: Vec3,
        max_distance: f32,
        filter: Filter,
    ) -> Option<RayHit<'_>> {
        self.hit(self.simulation().service.nearest_point(point, max_distance, filter.0)?)
    }

    fn hit(&self, hit: physics::RayHit) -> Option<RayHit<'_>> {
        let physics::RayHit { body, point, normal, distance } = hit;
        Some(RayHit { nut: self.nut(body.0.into())?, point, normal, distance })
    }

    /// The nuts whose bodies overlap a shape at this place.
    pub fn overlap(
        &self,
        shape: Shape,
        position: Vec3,
        rotation: Quat,
        filter: Filter,
    ) -> Vec<NutRef<'_>> {
        let mut bodies = Vec::new();
        let shape = service_shape(&shape, Vec3::ONE, Motion::Static);
        let pose = Pose { position, rotation };
        self.simulation().service.overlap(shape, pose, filter.0, &mut bodies);
        bodies.iter().filter_map(|body| self.nut(body.0.into())).collect()
    }
}

/// A nut's body.
impl NutRef<'_> {
    /// Its body's velocity in metres a second, or zero if it has no body.
    pub fn linear_velocity(self) -> Vec3 {
        self.body().map_or(Vec3::ZERO, |body| body.linear_velocity)
    }

    /// Its body's spin, in radians a second about each world axis, or zero if it has no body.
    pub fn angular_velocity(self) -> Vec3 {
        self.body().map_or(Vec3::ZERO, |body| body.angular_velocity)
    }

    /// Its body's mass, or zero if it has no body.
    pub fn mass(self) -> f32 {
        self.body().map_or(0.0, |body| body.mass)
    }

    /// Whether its body has come to rest and is not being simulated.
    pub fn is_sleeping(self) -> bool {
        self.body().is_some_and(|body| body.sleeping)
    }

    pub(crate) fn body(self) -> Option<BodyState> {
        self.world.simulation().body_state(self.id)
    }
}

/// Queries that leave this nut's own body out.
impl<'w> Context<'w> {
    /// The first body along a ray, other than this nut's and triggers. For other filters, see
    /// [`Snapshot::cast_ray`].
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<RayHit<'w>> {
        self.world.cast_ray(origin, direction, max_distance, self.except_self())
    }

    /// As [`cast_ray`](Self::cast_ray), for every body along the ray, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
    ) -> Vec<RayHit<'w>> {
        self.world.cast_ray_all(origin, direction, max_distance, self.except_self())
    }

    /// As [`cast_ray`](Self::cast_ray), for a shape. See [`Snapshot::cast_shape`].
    pub fn cast_shape(
        &self,
        shape: Shape,
        position: Vec3,
        direction: Vec3,
        max_distance: f32,
    ) -> Option<RayHit<'w>> {
        self.world.cast_shape(
            shape,
            position,
            Quat::IDENTITY,
            direction,
            max_distance,
            self.except_self(),
        )
    }

    /// The nearest point of any other body that is no trigger. See [`Snapshot::nearest_point`].
    pub fn nearest_point(&self, point: Vec3, max_distance: f32) -> Option<RayHit<'w>> {
        self.world.nearest_point(point, max_distance, self.except_self())
    }

    /// The nuts whose bodies overlap a shape, other than this one and triggers. For other filters,
    /// see [`Snapshot::overlap`].
    pub fn overlap(&self, shape: Shape, position: Vec3) -> Vec<NutRef<'w>> {
        self.world.overlap(shape, position, Quat::IDENTITY, self.except_self())
    }

    fn except_self(&self) -> Filter {
        Filter::default().except(self.id())
    }
}
