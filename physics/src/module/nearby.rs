//! The bodies near a cast or a character, on a physics module.
//!
//! The module reports which bodies are near and their poses, and the shapes come from a copy in
//! the records. So characters work on any module, with no extra functions in the ABI.

use rapier3d::prelude::Aabb;

use super::ModulePhysics;
use super::records::BodyRecord;
use crate::nearby::{NearbyColliders, Obstacle};
use crate::rapier::convert;
use crate::{BodyId, Filter, Motion, Physics, Pose, Shape, limits};

impl NearbyColliders for ModulePhysics {
    fn for_each_near(&self, bounds: Aabb, filter: Filter, visit: &mut dyn FnMut(Obstacle<'_>)) {
        let mut near = Vec::new();
        let around = Pose { position: bounds.center(), ..Pose::default() };
        match bounds.half_extents() {
            half_extents if half_extents.max_element() <= limits::MAX_SIZE => {
                self.overlap(Shape::Box { half_extents }, around, filter, &mut near);
            }
            // No shape is that large.
            _ => {
                let live = self.records.live.iter();
                near.extend(live.filter(|(id, it)| filter.sees(**id, &it.desc)).map(|(id, _)| *id));
            }
        }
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
