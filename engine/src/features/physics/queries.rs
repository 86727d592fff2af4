//! Physics queries: ray casts, overlaps and a body's state. Hooks may run them in parallel.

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

/// Where a ray first met a body.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RayHit<'w> {
    /// The nut that was hit.
    pub nut: NutRef<'w>,
    /// The point on the body's surface, or the ray's origin if the ray starts inside the body.
    pub point: Vec3,
    /// The surface's outward normal.
    pub normal: Vec3,
    /// The distance from the ray's origin to `point`.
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
        let physics::RayHit { body, point, normal, distance } =
            self.simulation().service.cast_ray(origin, direction, max_distance, filter.0)?;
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
    /// The nut's drawn position in this frame. For a body and its children, it is interpolated
    /// between the last two physics steps. A camera that follows a body should follow this.
    pub fn drawn_position(self) -> Vec3 {
        let position = self.global_position();
        let blend = self.world.simulation().blend(self.world, self.id.slot);
        blend.map_or(position, |blend| blend.position(position))
    }

    /// The nut's drawn rotation in this frame, interpolated like its position.
    pub fn drawn_rotation(self) -> Quat {
        let rotation = self.global_rotation();
        let blend = self.world.simulation().blend(self.world, self.id.slot);
        blend.map_or(rotation, |blend| blend.rotation() * rotation)
    }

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

    /// The nuts whose bodies overlap a shape, other than this one and triggers. For other filters,
    /// see [`Snapshot::overlap`].
    pub fn overlap(&self, shape: Shape, position: Vec3) -> Vec<NutRef<'w>> {
        self.world.overlap(shape, position, Quat::IDENTITY, self.except_self())
    }

    fn except_self(&self) -> Filter {
        Filter::default().except(self.id())
    }
}
