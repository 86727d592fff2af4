//! Ray casts and overlaps, which any number of hooks may ask for at once.

use super::{NutRef, Snapshot, body_id};
use crate::id::NutId;
use crate::resources::solid;
use glam::{Quat, Vec3};
use scurry_assets::Shape;
use scurry_physics::{self as physics, Motion, Pose};

/// Which bodies a query sees. By default: those of every layer, but no triggers.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Filter(pub(crate) physics::Filter);

/// Where a ray first met a body.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RayHit<'w> {
    /// The nut whose body it is.
    pub nut: NutRef<'w>,
    /// The point on its surface, or the ray's origin if that is inside it.
    pub point: Vec3,
    /// The surface's outward normal.
    pub normal: Vec3,
    /// How far that is from the ray's origin.
    pub distance: f32,
}

impl Filter {
    /// Sees only bodies on one of these layers.
    pub fn layers(self, mask: u32) -> Self {
        Self(physics::Filter { mask, ..self.0 })
    }

    /// Overlooks this nut's body.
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
            self.physics.cast_ray(origin, direction, max_distance, filter.0)?;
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
        let shape = solid(&shape, Vec3::ONE, Motion::Static);
        self.physics.overlap(shape, Pose { position, rotation }, filter.0, &mut bodies);
        bodies.iter().filter_map(|body| self.nut(body.0.into())).collect()
    }
}
