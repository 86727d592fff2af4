//! Commands that change a body's motion: velocities, forces, impulses, teleports and gravity.

use crate::base::{ErrorKind, NutId, is_finite};
use crate::world::{Command, Context, Edit, Entry, Reach, Snapshot, ToNut, World};
use glam::Vec3;
use scurry_physics::Action;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy)]
pub(crate) enum BodyAction {
    LinearVelocity(Vec3),
    AngularVelocity(Vec3),
    Force(Vec3),
    Torque(Vec3),
    Impulse(Vec3),
    /// An impulse, and the point where it acts.
    ImpulseAt(Vec3, Vec3),
    /// A point, the velocity that it is pushed toward, and the most force.
    Shove(Vec3, Vec3, f32),
    /// Moves the bodies at and below the nut to their nuts at once, cancelling kinematic motion.
    Teleport,
}

impl BodyAction {
    /// The name of the action's value for an error message, if that value is not finite.
    pub fn non_finite_part(self) -> Option<&'static str> {
        let (vector, name) = match self {
            Self::LinearVelocity(velocity) => (velocity, "velocity"),
            Self::AngularVelocity(spin) => (spin, "spin"),
            Self::Force(force) => (force, "force"),
            Self::Torque(torque) => (torque, "torque"),
            Self::Impulse(impulse) => (impulse, "kick"),
            Self::ImpulseAt(impulse, point) => (impulse + point, "kick"),
            Self::Shove(..) | Self::Teleport => return None,
        };
        (!is_finite(vector)).then_some(name)
    }

    /// The physics service's action. Forces and torques act for `dt`, the calling hook's time step.
    fn action(self, dt: f32) -> Action {
        match self {
            Self::LinearVelocity(velocity) => Action::SetLinearVelocity(velocity),
            Self::AngularVelocity(spin) => Action::SetAngularVelocity(spin),
            Self::Force(force) => Action::Push { linear: force * dt, angular: Vec3::ZERO },
            Self::Torque(torque) => Action::Push { linear: Vec3::ZERO, angular: torque * dt },
            Self::Impulse(impulse) => Action::Impulse(impulse),
            Self::ImpulseAt(impulse, point) => Action::ImpulseAt { impulse, point },
            Self::Shove(point, velocity, force) => {
                Action::Shove { point, velocity, limit: (force * dt).min(f32::MAX) }
            }
            // Only a marker: `sync_bodies` snaps the subtree once global transforms are up to date.
            Self::Teleport => Action::Teleport { position: None, rotation: None },
        }
    }
}

/// A dynamic body's velocities, from `"$state"` in a file.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Velocities {
    linear_velocity: Vec3,
    angular_velocity: Vec3,
}

impl Command for Velocities {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        BodyAction::LinearVelocity(self.linear_velocity).run(world, nut, &[]);
        BodyAction::AngularVelocity(self.angular_velocity).run(world, nut, &[])
    }
}

impl Command for BodyAction {
    fn run(self, world: &mut World, target: NutId, _: &[Entry]) -> NutId {
        let action = self.action(world.time.simulated_dt());
        match self.non_finite_part() {
            Some(name) => world.report_at(target, ErrorKind::NotFinite, &[&name]),
            None => world.simulation_mut().body_actions.push((target, action)),
        }
        target
    }
}

/// Changes to the nut's body. See the methods of the same names on
/// [`Context`](crate::Context).
impl<N: ToNut> Edit<'_, N> {
    /// Sets the body's velocity.
    pub fn set_linear_velocity(self, velocity: Vec3) -> Self {
        self.run_within(Reach::NoValues, BodyAction::LinearVelocity(velocity))
    }

    /// Sets the body's angular velocity.
    pub fn set_angular_velocity(self, spin: Vec3) -> Self {
        self.run_within(Reach::NoValues, BodyAction::AngularVelocity(spin))
    }

    /// Applies a force, which lasts for the calling hook's `dt`.
    pub fn add_force(self, force: Vec3) -> Self {
        self.run_within(Reach::NoValues, BodyAction::Force(force))
    }

    /// Applies a torque, which lasts for the calling hook's `dt`.
    pub fn add_torque(self, torque: Vec3) -> Self {
        self.run_within(Reach::NoValues, BodyAction::Torque(torque))
    }

    /// Applies an impulse at the body's centre of mass.
    pub fn add_impulse(self, impulse: Vec3) -> Self {
        self.run_within(Reach::NoValues, BodyAction::Impulse(impulse))
    }

    /// Applies an impulse at a point in world space.
    pub fn add_impulse_at(self, impulse: Vec3, point: Vec3) -> Self {
        self.run_within(Reach::NoValues, BodyAction::ImpulseAt(impulse, point))
    }

    /// Moves the nut to a point in world space, without pushing the bodies in between.
    pub fn teleport(self, position: Vec3) -> Self {
        self.set_global_position(position).snap_bodies()
    }

    /// Has the bodies at and below the nut take up their nuts' poses at once.
    pub(crate) fn snap_bodies(self) -> Self {
        self.run(BodyAction::Teleport)
    }
}

impl Snapshot {
    /// The acceleration of free fall in this world.
    pub fn gravity(&self) -> Vec3 {
        self.simulation().service.gravity()
    }
}

impl World {
    /// Changes the acceleration of free fall in this world, which wakes every body.
    pub fn set_gravity(&mut self, gravity: Vec3) {
        match is_finite(gravity) {
            true => self.simulation_mut().service.set_gravity(gravity),
            false => self.report_at(NutId::ROOT, ErrorKind::NotFinite, &[&"gravity"]),
        }
    }
}

impl Context<'_> {
    /// See [`World::set_gravity`].
    pub fn set_gravity(&mut self, gravity: Vec3) {
        self.defer(move |world| world.set_gravity(gravity));
    }
}
