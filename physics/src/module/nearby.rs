//! The character controller's queries, on a physics module.
//!
//! The module reports which bodies are near and their poses, and the shapes come from a copy in
//! the records. So characters work on any module, with no extra functions in the ABI.

use rapier3d::prelude::Aabb;

use super::ModulePhysics;
use super::records::BodyRecord;
use crate::controller::{NearbyColliders, Obstacle};
use crate::rapier::convert;
use crate::{BodyId, Filter, Motion, Physics, Pose, Shape};

impl NearbyColliders for ModulePhysics {
    fn for_each_near(&self, bounds: Aabb, filter: Filter, visit: &mut dyn FnMut(Obstacle<'_>)) {
        let mut near = Vec::new();
        let around = Pose { position: bounds.center(), ..Pose::default() };
        self.overlap(Shape::Box { half_extents: bounds.half_extents() }, around, filter, &mut near);
        for body in near {
            if let (Some(BodyRecord { desc, solid, .. }), Some(state)) =
                (self.records.live.get(&body), self.body(body))
            {
                let solid = &**solid.get_or_init(|| convert::solid(&desc.shape));
                let pose = convert::to_isometry(state.pose);
                visit(Obstacle { body, motion: desc.motion, mask: desc.mask, pose, solid });
            }
        }
    }

    fn speed(&self, body: BodyId) -> Option<f32> {
        Some(self.body(body)?.linear_velocity.length())
    }

    fn predict_pose(&self, body: BodyId, dt: f32) -> Option<(Pose, Pose)> {
        let (record, state) = (self.records.live.get(&body)?, self.body(body)?);
        let dt = if record.coasts || record.desc.motion == Motion::Dynamic { dt } else { 0.0 };
        let next = state.pose.moved_by(state.linear_velocity * dt, state.angular_velocity * dt);
        Some((state.pose, next))
    }
}
