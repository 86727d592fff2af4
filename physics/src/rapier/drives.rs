//! Commands that need the next step's `dt`: pushes on dynamic bodies, and kinematic targets.
//!
//! Only a body with such a command has an entry, so other bodies cost nothing. Called by the thread
//! that applies and steps.

use glam::Vec3;
use rapier3d::prelude::RigidBody;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::bodies::Bodies;
use super::convert;
use crate::drive::Drive;
use crate::limits;
use crate::{BodyId, Pose};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Drives {
    /// In the order of the commands, which is the order in which the bodies wake.
    list: Vec<(BodyId, Drive)>,
    /// Each body's index in `list`. Never iterated.
    places: FxHashMap<BodyId, usize>,
}

impl Drives {
    pub(super) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.list.iter().map(|(id, _)| *id)
    }

    pub(super) fn get(&self, id: BodyId) -> Option<&Drive> {
        Some(&self.list[*self.places.get(&id)?].1)
    }

    pub(super) fn get_mut(&mut self, id: BodyId) -> Option<&mut Drive> {
        Some(&mut self.list[*self.places.get(&id)?].1)
    }

    pub(super) fn entry(&mut self, id: BodyId) -> &mut Drive {
        let place = *self.places.entry(id).or_insert_with(|| {
            self.list.push((id, Drive::default()));
            self.list.len() - 1
        });
        &mut self.list[place].1
    }

    pub(super) fn forget(&mut self, id: BodyId) {
        if let Some(drive) = self.get_mut(id) {
            *drive = Drive::default();
        }
    }

    pub(super) fn begin_step(&mut self, bodies: &mut Bodies, dt: f32) {
        for (id, drive) in &mut self.list {
            let Some(handle) = bodies.find(*id) else { continue };
            let Some(body) = bodies.rigid_body_mut(handle) else { continue };
            if body.is_dynamic() {
                push(body, drive.push, dt);
                continue;
            }
            steer(body, drive, dt);
            if body.angvel() != Vec3::ZERO {
                // Recycled contacts lag by up to 11 degrees, so a turntable would shed its load.
                bodies.refresh_pairs(handle);
            }
        }
    }

    pub(super) fn end_step(&mut self, bodies: &mut Bodies) {
        self.list.retain_mut(|(id, drive)| {
            let Some(handle) = bodies.find(*id) else { return false };
            if drive.push != Default::default()
                && let Some(body) = bodies.rigid_body_mut(handle)
            {
                body.reset_forces(false);
                body.reset_torques(false);
            }
            let has_target = drive.has_target();
            if has_target {
                let reached = bodies.pose(handle);
                bodies.teleport(handle, limits::pose(drive.position, drive.rotation, reached));
            }
            let velocity = drive.velocity.filter(|set| *set != Default::default());
            *drive = Drive { velocity, ..Drive::default() };
            // A body that has arrived keeps its entry, for the next step to stop it.
            has_target || velocity.is_some()
        });
        self.places.clear();
        self.places.extend(self.list.iter().enumerate().map(|(place, (id, _))| (*id, place)));
    }
}

/// Applies a push as a force. To avoid overflow, it can at most reverse the body's top speed.
fn push(body: &mut RigidBody, (linear, angular): (Vec3, Vec3), dt: f32) {
    let inertia = convert::largest_inertia(body);
    let force = limits::vector(linear, 2.0 * limits::MAX_SPEED * body.mass());
    let torque = limits::vector(angular, 2.0 * limits::MAX_SPIN * inertia);
    body.add_force(force.unwrap_or_default() / dt, true);
    body.add_torque(torque.unwrap_or_default() / dt, true);
}

/// Sets a kinematic body's velocity from its target. Rapier can derive that itself, but for a
/// rotated body at rest it gets rounding noise, which keeps every touching body awake.
fn steer(body: &mut RigidBody, drive: &mut Drive, dt: f32) {
    let (mut linear, mut angular) = drive.velocity.unwrap_or_default();
    if drive.has_target() {
        let from = convert::to_pose(body.position());
        // With no spin the rotation keeps its bits, which Rapier would normalise.
        drive.rotation = drive.rotation.or((angular == Vec3::ZERO).then_some(from.rotation));
        let needed = velocity_between(from, limits::pose(drive.position, drive.rotation, from), dt);
        linear = drive.position.map_or(linear, |_| needed.0);
        angular = drive.rotation.map_or(angular, |_| needed.1);
    }
    body.set_linvel(linear, true);
    body.set_angvel(angular, true);
}

fn velocity_between(from: Pose, to: Pose, dt: f32) -> (Vec3, Vec3) {
    let turn = to.rotation * from.rotation.inverse();
    let shortest = if turn.w < 0.0 { -turn } else { turn };
    let angle = if from.rotation == to.rotation { Vec3::ZERO } else { shortest.to_scaled_axis() };
    (
        limits::vector((to.position - from.position) / dt, limits::MAX_SPEED).unwrap_or_default(),
        limits::vector(angle / dt, limits::MAX_SPIN).unwrap_or_default(),
    )
}
