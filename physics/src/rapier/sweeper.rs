//! Continuous collision detection for the hits on moving bodies that Rapier misses.
//!
//! Rapier sweeps a fast body against where its target *ends* the step. That misses a target that
//! comes to cover the start of the sweep, and Rapier never sweeps one continuous body against
//! another. So each continuous body is swept again here, in its target's frame of motion. One that
//! went through is put back against the target with its velocity intact, as Rapier's own sweep
//! would leave it, and the next step solves and reports the hit.
//!
//! Called by the thread that steps.

use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::{Collider, ColliderHandle, ContactPair, RigidBodyHandle};
use serde::{Deserialize, Serialize};

use super::bodies::Bodies;
use super::convert::{self, Isometry};
use super::queries;
use crate::{BodyId, Filter, Pose};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Sweeper {
    /// Each continuous body, and where it began the step.
    tracked: Vec<(RigidBodyHandle, Vec3)>,
    /// Bodies that have been put back in this step. Their path is no longer a straight line.
    caught: Vec<BodyId>,
}

impl Sweeper {
    pub(super) fn begin_step(&mut self, bodies: &mut Bodies) {
        if !bodies.newly_continuous.is_empty() {
            for handle in bodies.newly_continuous.drain(..) {
                self.tracked.push((handle, Vec3::ZERO));
            }
            self.tracked.sort_unstable_by_key(|entry| entry.0.into_raw_parts());
            self.tracked.dedup_by_key(|entry| entry.0);
        }
        self.tracked.retain_mut(|(handle, start)| {
            let Some(body) = bodies.world.bodies.get(*handle) else { return false };
            *start = body.translation();
            body.is_ccd_enabled()
        });
    }

    pub(super) fn end_step(&mut self, bodies: &mut Bodies) {
        self.caught.clear();
        for &(handle, start) in &self.tracked {
            let body = &bodies.world.bodies[handle];
            let collider = body.colliders()[0];
            if body.is_enabled()
                && let Some(position) = self.missed_hit(bodies, collider, start)
            {
                self.caught.push(convert::id_of(&bodies.world.colliders[collider]));
                bodies.teleport(collider, Pose { position, ..bodies.pose(collider) });
            }
        }
    }

    /// Where the body should have stopped, if it tunnelled into or through a moving body.
    fn missed_hit(&self, bodies: &Bodies, handle: ColliderHandle, start: Vec3) -> Option<Vec3> {
        let world = &bodies.world;
        let bullet = &world.colliders[handle];
        let travel = bullet.translation() - start;
        let thickness = bullet.shape().ccd_thickness();
        if bullet.is_sensor() || travel.length() <= thickness {
            return None;
        }
        let filter = Filter { exclude: Some(convert::id_of(bullet)), ..Filter::default() };
        let bounds = bullet.compute_aabb();
        // Wide enough for a target as fast as the bullet.
        let search = bounds.merged(&bounds.translated(-travel)).loosened(travel.length());

        let mut first = None;
        for target in queries::near(bodies, search, filter) {
            let Some(parent) = target.parent() else { continue };
            let body = &world.bodies[parent];
            let relative = travel - body.linvel() * world.integration_parameters.dt;
            let id = convert::id_of(target);
            if bounds.intersects_moving_aabb(&target.compute_aabb(), relative)
                && bullet.collision_groups().test(target.collision_groups())
                && !self.caught.contains(&id)
                && !world
                    .contact_pair(handle, body.colliders()[0])
                    .is_some_and(ContactPair::has_any_active_contact)
                && let Some(fraction) = time_of_impact(bullet, relative, target)
                && (1.0 - fraction) * relative.length() > thickness
                && first.is_none_or(|best: (f32, BodyId, Vec3)| (fraction, id) < (best.0, best.1))
            {
                first = Some((fraction, id, bullet.translation() - relative * (1.0 - fraction)));
            }
        }
        Some(first?.2)
    }
}

/// The fraction of `path` at which the bullet first hits the target. The path ends at the bullet.
pub(super) fn time_of_impact(bullet: &Collider, path: Vec3, target: &Collider) -> Option<f32> {
    let from = Isometry::from_parts(bullet.translation() - path, bullet.rotation());
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let (moving, still, at) = (bullet.shape(), target.shape(), target.position());
    let hit = query::cast_shapes(&from, path, moving, at, Vec3::ZERO, still, options).ok()??;
    (hit.time_of_impact > 0.0).then_some(hit.time_of_impact)
}
