//! The bodies near a cast or a character, on Rapier.

use glam::Vec3;
use rapier3d::prelude::{Aabb, Collider};

use super::{RapierPhysics, convert, queries};
use crate::nearby::{NearbyColliders, Obstacle};
use crate::{BodyId, Filter, Motion, Pose};

impl NearbyColliders for RapierPhysics {
    fn for_each_near(&self, bounds: Aabb, filter: Filter, visit: &mut dyn FnMut(Obstacle<'_>)) {
        queries::near(&self.bodies, bounds, filter).for_each(|it| visit(self.obstacle(it)));
    }

    fn for_each_along(
        &self,
        bounds: Aabb,
        path: Vec3,
        filter: Filter,
        visit: &mut dyn FnMut(Obstacle<'_>),
    ) {
        queries::along(&self.bodies, bounds, path, filter).for_each(|it| visit(self.obstacle(it)));
    }

    fn speed(&self, body: BodyId) -> Option<f32> {
        Some(self.bodies.rigid_body(self.bodies.find(body)?)?.linvel().length())
    }

    fn predict_pose(&self, body: BodyId, dt: f32) -> Option<(Pose, Pose)> {
        let handle = self.bodies.find(body)?;
        let (pose, rigid) = (self.bodies.pose(handle), self.bodies.rigid_body(handle));
        // A kinematic body's own velocity is that of its last step, which says nothing of the next.
        let driven = self.drives.get(body).and_then(|it| it.velocity);
        let next = match (rigid, driven) {
            (Some(rigid), _) if rigid.is_dynamic() && rigid.is_moving() => {
                convert::to_pose(&rigid.predict_position_using_velocity(dt))
            }
            (_, Some((linear, angular))) => pose.moved_by(linear * dt, angular * dt),
            _ => pose,
        };
        Some((pose, next))
    }
}

impl RapierPhysics {
    fn obstacle<'c>(&self, collider: &'c Collider) -> Obstacle<'c> {
        Obstacle {
            body: convert::id_of(collider),
            motion: match collider.parent().map(|it| &self.bodies.world.bodies[it]) {
                Some(rigid) if rigid.is_dynamic() => Motion::Dynamic,
                Some(_) => Motion::Kinematic,
                None => Motion::Static,
            },
            mask: collider.collision_groups().filter.bits(),
            pose: *collider.position(),
            solid: collider.shape(),
        }
    }
}
