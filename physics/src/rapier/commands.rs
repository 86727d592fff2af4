//! Applies one command: clamps its numbers, and routes it to the bodies or the drives.
//!
//! Called by the thread that applies.

use glam::{Quat, Vec3};
use rapier3d::prelude::RigidBody;

use super::{RapierPhysics, convert};
use crate::drive::Drive;
use crate::limits::{self, MAX_IMPULSE, MAX_SPEED, MAX_SPIN};
use crate::{Action, BodyDesc, BodyId, Motion};

impl RapierPhysics {
    /// `None` means that the command was dropped.
    pub(super) fn apply_command(&mut self, id: BodyId, action: &Action) -> Option<()> {
        match *action {
            Action::Create(ref desc, pose) => {
                self.drives.forget(id);
                self.bodies.create(id, &limits::desc(desc), limits::initial_pose(pose));
            }
            Action::Prepare(ref desc, pose) => {
                self.drives.forget(id);
                self.bodies.prepare(id, &limits::desc(desc), limits::initial_pose(pose));
            }
            Action::Remove => {
                self.drives.forget(id);
                self.bodies.remove(id);
            }
            Action::Configure(ref desc) => self.configure(id, &limits::desc(desc))?,
            Action::Teleport { position, rotation } => self.teleport(id, position, rotation)?,
            Action::MoveTo { position, rotation } => match self.motion(id)? {
                Motion::Kinematic => {
                    let drive = self.drives.entry(id);
                    drive.position = position.and_then(limits::position).or(drive.position);
                    drive.rotation = rotation.and_then(limits::rotation).or(drive.rotation);
                }
                Motion::Static | Motion::Dynamic => self.teleport(id, position, rotation)?,
            },
            Action::SetLinearVelocity(linear) => {
                let linear = limits::vector(linear, MAX_SPEED)?;
                match self.motion(id)? {
                    Motion::Kinematic => {
                        self.drives.entry(id).velocity.get_or_insert_default().0 = linear
                    }
                    Motion::Static | Motion::Dynamic => self.dynamic(id)?.set_linvel(linear, true),
                }
            }
            Action::SetAngularVelocity(angular) => {
                let angular = limits::vector(angular, MAX_SPIN)?;
                match self.motion(id)? {
                    Motion::Kinematic => {
                        self.drives.entry(id).velocity.get_or_insert_default().1 = angular
                    }
                    Motion::Static | Motion::Dynamic => {
                        convert::set_spin(self.dynamic(id)?, angular)
                    }
                }
            }
            Action::Impulse(linear) => add_impulse(self.dynamic(id)?, linear, Vec3::ZERO)?,
            Action::AngularImpulse(angular) => add_impulse(self.dynamic(id)?, Vec3::ZERO, angular)?,
            Action::ImpulseAt { impulse, point } => {
                let linear = limits::vector(impulse, MAX_IMPULSE)?;
                let body = self.dynamic(id)?;
                let arm = limits::position(point)? - body.center_of_mass();
                add_impulse(body, linear, arm.cross(linear))?;
            }
            Action::Push { linear, angular } => {
                let linear = limits::vector(linear, MAX_IMPULSE)?;
                let angular = limits::vector(angular, MAX_IMPULSE)?;
                if self.motion(id)? == Motion::Dynamic {
                    let drive = self.drives.entry(id);
                    drive.push = (drive.push.0 + linear, drive.push.1 + angular);
                }
            }
            Action::Shove { point, velocity, limit } => {
                let (point, velocity) =
                    (limits::position(point)?, limits::vector(velocity, MAX_SPEED)?);
                let push = shove(self.dynamic(id)?, point, velocity, limit)?;
                self.apply_command(id, &push)?;
            }
        }
        Some(())
    }

    pub(super) fn motion(&self, id: BodyId) -> Option<Motion> {
        Some(self.bodies.desc(self.bodies.find(id)?).motion)
    }

    fn dynamic(&mut self, id: BodyId) -> Option<&mut RigidBody> {
        let body = self.bodies.rigid_body_mut(self.bodies.find(id)?)?;
        body.is_dynamic().then_some(body)
    }

    fn configure(&mut self, id: BodyId, desc: &BodyDesc) -> Option<()> {
        let handle = self.bodies.find(id)?;
        let is_same_motion = self.bodies.desc(handle).motion == desc.motion;
        self.bodies.configure(handle, desc);
        if !is_same_motion && let Some(drive) = self.drives.get_mut(id) {
            // A kinematic body's pending target and velocity carry over to its new motion type.
            let Drive { position, rotation, velocity, .. } = std::mem::take(drive);
            self.teleport(id, position, rotation);
            if let Some((linear, angular)) = velocity
                && let Some(body) = self.dynamic(id)
            {
                body.set_linvel(linear, true);
                convert::set_spin(body, angular);
            }
        }
        Some(())
    }

    fn teleport(
        &mut self,
        id: BodyId,
        position: Option<Vec3>,
        rotation: Option<Quat>,
    ) -> Option<()> {
        let handle = self.bodies.find(id)?;
        self.bodies.teleport(handle, limits::pose(position, rotation, self.bodies.pose(handle)));
        // The later command wins over an earlier `MoveTo`.
        if let Some(drive) = self.drives.get_mut(id) {
            drive.position = drive.position.filter(|_| position.is_none());
            drive.rotation = drive.rotation.filter(|_| rotation.is_none());
        }
        Some(())
    }
}

/// The push that an [`Action::Shove`] comes to, if the point is too slow.
fn shove(body: &RigidBody, point: Vec3, velocity: Vec3, limit: f32) -> Option<Action> {
    let (toward, arm) = (velocity.try_normalize()?, (point - body.center_of_mass()).with_y(0.0));
    let closing = (velocity - body.linvel() - body.angvel().cross(arm)).dot(toward);
    let lever = arm.cross(toward);
    let turning = (body.mass_properties().effective_world_inv_inertia * lever).dot(lever);
    let impulse = (closing / (body.mass().recip() + turning)).min(limit);
    (impulse > 0.0).then(|| Action::Push { linear: toward * impulse, angular: lever * impulse })
}

/// Applies an impulse, and clamps the resulting velocities.
fn add_impulse(body: &mut RigidBody, linear: Vec3, angular: Vec3) -> Option<()> {
    let linear = limits::vector(linear, MAX_IMPULSE)?;
    let angular = limits::vector(angular, MAX_IMPULSE)?;
    body.apply_impulse(linear, true);
    body.apply_torque_impulse(angular, true);
    body.set_linvel(limits::vector(body.linvel(), MAX_SPEED).unwrap_or_default(), true);
    body.set_angvel(limits::vector(body.angvel(), MAX_SPIN).unwrap_or_default(), true);
    Some(())
}
