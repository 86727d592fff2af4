//! The [`Context`] methods by which a hook reads and moves its own nut's body.

use super::PhysicsNut;
use super::commands::BodyAction;
use crate::base::NutId;
use crate::world::{Command, Context, Entry, World};
use glam::Vec3;

/// A nut's action on its own body, with the sum of all of them so far, so that reading that back
/// takes constant time.
struct OwnAction(BodyAction, OwnMotion);

#[derive(Clone, Copy, Default)]
struct OwnMotion {
    linear_velocity: Option<Vec3>,
    /// The impulses since `linear_velocity` was set.
    impulse: Option<Vec3>,
    angular_velocity: Option<Vec3>,
}

impl Command for OwnAction {
    fn run(self, world: &mut World, nut: NutId, earlier: &[Entry]) -> NutId {
        self.0.run(world, nut, earlier)
    }
}

impl OwnMotion {
    fn after(self, action: BodyAction) -> Self {
        match action {
            _ if action.non_finite_part().is_some() => self,
            BodyAction::LinearVelocity(to) => {
                Self { linear_velocity: Some(to), impulse: None, ..self }
            }
            BodyAction::AngularVelocity(to) => Self { angular_velocity: Some(to), ..self },
            BodyAction::Impulse(more) | BodyAction::ImpulseAt(more, _) => {
                Self { impulse: Some(self.impulse.map_or(more, |sum| sum + more)), ..self }
            }
            BodyAction::Force(_)
            | BodyAction::Torque(_)
            | BodyAction::Shove(..)
            | BodyAction::Teleport => self,
        }
    }
}

/// Vectors are in world space. Pushing a nut that has no [`PhysicsNut`] is an error, unless it is a
/// [ragdoll](Self::set_ragdoll).
///
/// A script that moves a nut takes the bodies below it along. The simulation does not: a dynamic
/// body goes its own way, whatever body it lies under.
impl Context<'_> {
    /// This nut's velocity in metres a second, including this hook's writes and impulses.
    pub fn linear_velocity(&self) -> Vec3 {
        let body = self.world.simulation().body_state(self.id());
        let is_dynamic = |body: &PhysicsNut| !body.is_static && !body.kinematic;
        let OwnMotion { linear_velocity, impulse, .. } = self.own_motion();
        let velocity =
            linear_velocity.or(body.map(|body| body.linear_velocity)).unwrap_or_default();
        match impulse.zip(body).filter(|_| self.get().is_some_and(is_dynamic)) {
            Some((impulse, body)) => velocity + impulse / body.mass,
            None => velocity,
        }
    }

    /// This nut's angular velocity in radians a second, including this hook's writes.
    pub fn angular_velocity(&self) -> Vec3 {
        let before = || Some(self.world.simulation().body_state(self.id())?.angular_velocity);
        self.own_motion().angular_velocity.or_else(before).unwrap_or_default()
    }

    /// Sets this nut's velocity.
    pub fn set_linear_velocity(&mut self, velocity: Vec3) {
        self.body_action(BodyAction::LinearVelocity(velocity));
    }

    /// Sets this nut's angular velocity.
    pub fn set_angular_velocity(&mut self, spin: Vec3) {
        self.body_action(BodyAction::AngularVelocity(spin));
    }

    /// Pushes this nut with a force in newtons, which lasts for the hook's [`dt`](Self::dt). In a
    /// pause it does nothing.
    pub fn add_force(&mut self, force: Vec3) {
        self.body_action(BodyAction::Force(force));
    }

    /// Applies a torque to this nut, which lasts for the hook's [`dt`](Self::dt).
    pub fn add_torque(&mut self, torque: Vec3) {
        self.body_action(BodyAction::Torque(torque));
    }

    /// Applies an impulse at this nut's centre of mass, in newton seconds.
    pub fn add_impulse(&mut self, impulse: Vec3) {
        self.body_action(BodyAction::Impulse(impulse));
    }

    /// Applies an impulse at a point in world space, which also spins this nut.
    pub fn add_impulse_at(&mut self, impulse: Vec3, point: Vec3) {
        self.body_action(BodyAction::ImpulseAt(impulse, point));
    }

    /// Puts this nut at a point in the world. Unlike setting its position, this does not make a
    /// kinematic body, at or below the nut, travel there and push what is in the way.
    pub fn teleport(&mut self, position: Vec3) {
        self.set_global_position(position);
        self.body_action(BodyAction::Teleport);
    }

    fn body_action(&mut self, action: BodyAction) {
        self.queue.change_own(self.state.id, OwnAction(action, self.own_motion().after(action)));
    }

    fn own_motion(&self) -> OwnMotion {
        let latest = self.queue.latest_own_command(self.state.first_own);
        latest.map(|&OwnAction(_, motion)| motion).unwrap_or_default()
    }
}
