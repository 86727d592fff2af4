//! Finds the triggers that a kinematic body has gone right through in a step, and the bodies that a
//! kinematic trigger has. Rapier sweeps dynamic bodies alone.
//!
//! Called by the thread that steps.

use glam::Vec3;
use rapier3d::parry::query;
use rapier3d::prelude::{ActiveEvents, Collider};

use super::bodies::Bodies;
use super::contacts::Contacts;
use super::sweeper::time_of_impact;
use super::{convert, queries};
use crate::{BodyId, Contact, Filter};

/// Notes every pair of a body that touched only within the step that has just run.
pub(super) fn find(bodies: &Bodies, id: BodyId, dt: f32, contacts: &Contacts) -> Option<()> {
    let handle = bodies.find(id)?;
    let own = &bodies.world.colliders[handle];
    let path = bodies.rigid_body(handle).filter(|it| it.is_kinematic())?.linvel() * dt;
    (path.length() > own.shape().ccd_thickness()).then_some(())?;

    let filter = Filter { exclude: Some(id), triggers: true, ..Filter::default() };
    for other in queries::along(bodies, own.compute_aabb(), -path, filter) {
        let is_overlapping = |other: &Collider| {
            query::intersection_test(own.position(), own.shape(), other.position(), other.shape())
                .is_ok_and(|it| it.intersecting)
        };
        let motion = other.parent().map_or(Vec3::ZERO, |it| bodies.world.bodies[it].linvel() * dt);
        if (own.is_sensor() || other.is_sensor())
            && (own.active_events() | other.active_events())
                .contains(ActiveEvents::COLLISION_EVENTS)
            && own.collision_groups().test(other.collision_groups())
            && let Some(share) = time_of_impact(own, path - motion, other)
            && !is_overlapping(other)
        {
            let (met, ahead) = (convert::id_of(other), path.normalize());
            contacts.add_crossing(
                [handle, bodies.find(met)?],
                Contact {
                    bodies: [id.min(met), id.max(met)],
                    started: true,
                    trigger: true,
                    point: own.translation() - path * (1.0 - share),
                    normal: if id < met { ahead } else { -ahead },
                    impulse: 0.0,
                },
            );
        }
    }
    Some(())
}
