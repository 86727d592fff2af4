//! Gathers all colliders and contacts, for a graphics module that asks for them.

use crate::world::Snapshot;
use scurry_module::{BodyDesc, BodyFlags, Collider, Pose};
use scurry_physics::Solids;
use scurry_render::Colliders;
use std::mem::take;

pub(super) fn gather(world: &Snapshot, out: &mut Colliders) {
    let mut shapes = Solids { solids: take(&mut out.solids), points: take(&mut out.points) };
    shapes.clear();
    out.bodies.clear();
    for (slot, body) in world.simulation().bodies.iter().filter(|(_, body)| body.is_live()) {
        let nut = world.at(slot);
        let BodyDesc { solids, motion, flags, .. } = shapes.describe(&body.desc);
        out.bodies.push(Collider {
            pose: Pose::new(nut.drawn_position(), nut.drawn_rotation()),
            solids,
            motion,
            flags: flags.with(BodyFlags::SLEEPING, nut.is_sleeping()),
        });
    }
    (out.solids, out.points) = (shapes.solids, shapes.points);
    out.touches.clear();
    world.simulation().service.touches(&mut out.touches);
}
