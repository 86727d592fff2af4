//! What a script can do to a body's motion.

use super::World;
use crate::error::ErrorKind;
use crate::id::NutId;
use crate::queue::{Deed, Entry};
use crate::transform::is_sound;
use crate::types::PhysicsNut;
use glam::Vec3;
use rustc_hash::FxHashMap;
use scurry_physics::{Action, Motion};

#[derive(Clone, Copy)]
pub(crate) enum Nudge {
    LinearVelocity(Vec3),
    AngularVelocity(Vec3),
    Force(Vec3),
    Torque(Vec3),
    Impulse(Vec3),
    /// An impulse, and the point where it acts.
    ImpulseAt(Vec3, Vec3),
    /// Puts the bodies at and below the nut where their nuts are, without a journey.
    Teleport,
}

impl Nudge {
    /// What it is called, if it holds something that is not a finite number.
    pub fn flaw(self) -> Option<&'static str> {
        let (vector, name) = match self {
            Self::LinearVelocity(velocity) => (velocity, "velocity"),
            Self::AngularVelocity(spin) => (spin, "spin"),
            Self::Force(force) => (force, "force"),
            Self::Torque(torque) => (torque, "torque"),
            Self::Impulse(impulse) => (impulse, "kick"),
            Self::ImpulseAt(impulse, point) => (impulse + point, "kick"),
            Self::Teleport => return None,
        };
        (!is_sound(vector)).then_some(name)
    }

    /// The command for it, if the hook that gave it covers `dt`.
    fn action(self, dt: f32) -> Action {
        match self {
            Self::LinearVelocity(velocity) => Action::SetLinearVelocity(velocity),
            Self::AngularVelocity(spin) => Action::SetAngularVelocity(spin),
            Self::Force(force) => Action::Push { linear: force * dt, angular: Vec3::ZERO },
            Self::Torque(torque) => Action::Push { linear: Vec3::ZERO, angular: torque * dt },
            Self::Impulse(impulse) => Action::Impulse(impulse),
            Self::ImpulseAt(impulse, point) => Action::ImpulseAt { impulse, point },
            // It only marks the nut: `follow_bodies` ends the journeys once the tree has settled.
            Self::Teleport => Action::Teleport { position: None, rotation: None },
        }
    }
}

impl World {
    /// The linear and the angular velocity of each dynamic body, with those that are about to be set.
    pub(crate) fn velocities(&self) -> FxHashMap<NutId, [Vec3; 2]> {
        let dynamic =
            self.all_with::<PhysicsNut>().filter(|(_, body)| body.motion() == Motion::Dynamic);
        let mut all: FxHashMap<NutId, [Vec3; 2]> = dynamic
            .map(|(nut, _)| (nut.id(), [nut.linear_velocity(), nut.angular_velocity()]))
            .collect();
        for (id, action) in &self.simulation.nudges {
            match (all.get_mut(id), action) {
                (Some([linear, _]), Action::SetLinearVelocity(velocity)) => *linear = *velocity,
                (Some([_, angular]), Action::SetAngularVelocity(spin)) => *angular = *spin,
                _ => {}
            }
        }
        all
    }
}

impl Deed for Nudge {
    fn run(self, world: &mut World, target: NutId, _: &[Entry]) -> NutId {
        let action = self.action(world.time.simulated_dt());
        match self.flaw() {
            Some(name) => world.refuse(target, ErrorKind::NotFinite, &[&name]),
            None => world.simulation.nudges.push((target, action)),
        }
        target
    }
}
