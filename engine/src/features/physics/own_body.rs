//! The [`Context`] methods by which a hook reads and moves its own nut's body.

use super::PhysicsNut;
use super::commands::BodyAction;
use crate::world::Context;
use glam::Vec3;

/// Vectors are in world space. Pushing a nut that has no [`PhysicsNut`] is an error.
///
/// A script that moves a nut takes the bodies below it along. The simulation does not: a dynamic
/// body goes its own way, whatever body it lies under.
impl Context<'_> {
    /// This nut's velocity in metres a second, including this hook's writes and impulses.
    pub fn linear_velocity(&self) -> Vec3 {
        let body = self.world.simulation().body_state(self.id());
        let is_dynamic = |body: &PhysicsNut| !body.is_static && !body.kinematic;
        let before = body.map_or(Vec3::ZERO, |body| body.linear_velocity);
        self.body_actions().fold(before, |velocity, body_action| match (body_action, body) {
            (BodyAction::LinearVelocity(velocity), _) => velocity,
            (BodyAction::Impulse(impulse) | BodyAction::ImpulseAt(impulse, _), Some(body))
                if self.get().is_some_and(is_dynamic) =>
            {
                velocity + impulse / body.mass
            }
            _ => velocity,
        })
    }

    /// This nut's angular velocity in radians a second, including this hook's writes.
    pub fn angular_velocity(&self) -> Vec3 {
        let body = self.world.simulation().body_state(self.id());
        let before = body.map_or(Vec3::ZERO, |body| body.angular_velocity);
        self.body_actions().fold(before, |spin, body_action| match body_action {
            BodyAction::AngularVelocity(spin) => spin,
            _ => spin,
        })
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

    fn body_action(&mut self, body_action: BodyAction) {
        self.queue.change_own(self.state.id, body_action);
    }

    fn body_actions(&self) -> impl Iterator<Item = BodyAction> {
        let all = self.queue.own_commands::<BodyAction>(self.state.first_own);
        all.map(|(_, action)| *action).filter(|action| action.non_finite_part().is_none())
    }
}
