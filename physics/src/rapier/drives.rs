//! Commands that need the next step's `dt`: pushes on dynamic bodies, and where kinematic ones go.
//!
//! It owns one entry for each body that has any, so the rest cost nothing. Called by the thread
//! that applies and steps.

use glam::{Quat, Vec3};
use rapier3d::prelude::RigidBody;
use rustc_hash::FxHashMap;

use super::bodies::Bodies;
use super::{convert, limits};
use crate::{BodyId, Pose};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Drive {
    /// Dynamic: the summed linear and angular push. Lasts one step.
    pub(super) push: (Vec3, Vec3),
    /// Kinematic: where to be after the step, whatever the velocity. Lasts one step.
    pub(super) target: Option<Pose>,
    /// Kinematic: the linear and angular velocity that was set. Lasts until it is set to zero.
    pub(super) velocity: Option<(Vec3, Vec3)>,
}

#[derive(Default)]
pub(super) struct Drives {
    /// In the order of the commands, which is the order in which the bodies wake.
    list: Vec<(BodyId, Drive)>,
    /// Where each body is in `list`. Looked up, never walked.
    places: FxHashMap<BodyId, usize>,
}

impl Drives {
    pub(super) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub(super) fn get(&self, id: BodyId) -> Option<&Drive> {
        Some(&self.list[*self.places.get(&id)?].1)
    }

    pub(super) fn get_mut(&mut self, id: BodyId) -> Option<&mut Drive> {
        Some(&mut self.list[*self.places.get(&id)?].1)
    }

    pub(super) fn entry(&mut self, id: BodyId) -> &mut Drive {
        let place: usize = *self.places.entry(id).or_insert_with(|| {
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

    pub(super) fn begin_step(&self, bodies: &mut Bodies, dt: f32) {
        for (id, drive) in &self.list {
            match rigid_body(bodies, *id) {
                Some(body) if body.is_dynamic() => push(body, drive.push, dt),
                Some(body) => steer(body, drive, dt),
                None => {}
            }
        }
    }

    pub(super) fn end_step(&mut self, bodies: &mut Bodies) {
        self.list.retain_mut(|(id, drive): &mut (BodyId, Drive)| {
            if drive.push != Default::default()
                && let Some(body) = rigid_body(bodies, *id)
            {
                body.reset_forces(false);
                body.reset_torques(false);
            }
            *drive = Drive {
                velocity: drive.velocity,
                ..Drive::default()
            };
            drive.velocity.unwrap_or_default() != Default::default()
        });
        self.places.clear();
        for (place, (id, _)) in self.list.iter().enumerate() {
            self.places.insert(*id, place);
        }
    }
}

fn rigid_body(bodies: &mut Bodies, id: BodyId) -> Option<&mut RigidBody> {
    bodies.rigid_body_mut(bodies.find(id)?)
}

/// A push beyond what would reverse the body at its top speed could only overflow.
fn push(body: &mut RigidBody, (linear, angular): (Vec3, Vec3), dt: f32) {
    let inertia: f32 = body
        .mass_properties()
        .local_mprops
        .principal_inertia()
        .max_element();
    let force: Option<Vec3> = limits::vector(linear, 2.0 * limits::MAX_SPEED * body.mass());
    let torque: Option<Vec3> = limits::vector(angular, 2.0 * limits::MAX_SPIN * inertia);
    body.add_force(force.unwrap_or_default() / dt, true);
    body.add_torque(torque.unwrap_or_default() / dt, true);
}

fn steer(body: &mut RigidBody, drive: &Drive, dt: f32) {
    let now: Pose = convert::to_pose(body.position());
    let next: Pose = drive.target.unwrap_or_else(|| {
        let (linear, angular): (Vec3, Vec3) = drive.velocity.unwrap_or_default();
        let rotation: Quat = Quat::from_scaled_axis(angular * dt) * now.rotation;
        limits::pose(Some(now.position + linear * dt), Some(rotation), now)
    });
    body.set_next_kinematic_position(convert::to_isometry(next));
}
