//! The queries that the character controller needs. Each physics service implements them.

use rapier3d::math::Pose as Isometry;
use rapier3d::parry::shape::Shape as Solid;
use rapier3d::prelude::Aabb;

use crate::{BodyId, Filter, Motion, Pose};

pub(crate) trait NearbyColliders {
    /// Visits every body that may reach into `bounds`, in any order.
    fn for_each_near(&self, bounds: Aabb, filter: Filter, visit: &mut dyn FnMut(Obstacle<'_>));

    /// How fast a dynamic body moves.
    fn speed(&self, body: BodyId) -> Option<f32>;

    /// A body's current pose, and its predicted pose after `dt` seconds.
    fn predict_pose(&self, body: BodyId, dt: f32) -> Option<(Pose, Pose)>;
}

/// A body near a character.
pub(crate) struct Obstacle<'b> {
    pub body: BodyId,
    pub motion: Motion,
    /// The layers that the body collides with.
    pub mask: u32,
    pub pose: Isometry,
    pub solid: &'b dyn Solid,
}
