//! The queries that casts and the character controller need. Each physics service implements them.

use glam::Vec3;
use rapier3d::math::Pose as Isometry;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::shape::Shape as Solid;
use rapier3d::prelude::Aabb;

use crate::{BodyId, Filter, Motion, Pose};

pub(crate) trait NearbyColliders {
    /// Visits every body that may reach into `bounds`, in any order.
    fn for_each_near(&self, bounds: Aabb, filter: Filter, visit: &mut dyn FnMut(Obstacle<'_>));

    /// Visits every body that `bounds` may meet as it moves by `path`, in any order.
    fn for_each_along(
        &self,
        bounds: Aabb,
        path: Vec3,
        filter: Filter,
        visit: &mut dyn FnMut(Obstacle<'_>),
    ) {
        self.for_each_near(bounds.merged(&bounds.translated(path)), filter, visit);
    }

    /// How fast a dynamic body moves.
    fn speed(&self, body: BodyId) -> Option<f32>;

    /// A body's current pose, and its predicted pose after `dt` seconds.
    fn predict_pose(&self, body: BodyId, dt: f32) -> Option<(Pose, Pose)>;
}

/// A body near a query.
pub(crate) struct Obstacle<'b> {
    pub body: BodyId,
    pub motion: Motion,
    /// The layers that the body collides with.
    pub mask: u32,
    pub pose: Isometry,
    pub solid: &'b dyn Solid,
}
