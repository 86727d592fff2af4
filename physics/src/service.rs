//! The contract between the engine and a physics library.
//!
//! One thread at a time applies and steps. In between, any number of threads may query.

use glam::Vec3;
use scurry_module::Touch;

use crate::{
    BodyId, BodyState, CharacterCapsule, Command, Filter, JointDesc, MoveInput, MoveResult,
    PhysicsCheckpoint, Pose, RayHit, SavedPhysics, Shape, StepOutput,
};

/// A world of rigid bodies. The same calls give the same bits at any thread count.
pub trait Physics: Send + Sync {
    /// Carries out commands in order, on this thread. Queries see the result at once.
    fn apply(&mut self, commands: &[Command]);

    /// Clears `out`, advances by `dt` seconds (at most one), and fills `out` with what happened.
    ///
    /// With a `dt` below a microsecond, or NaN, no time passes and nothing is reported.
    fn step(&mut self, dt: f32, out: &mut StepOutput);

    /// Makes these, which are in id order, the joints of the next step. Call it right before each.
    /// Returns false if there are any, and the service has no joints.
    fn set_joints(&mut self, joints: &[JointDesc]) -> bool {
        joints.is_empty()
    }

    /// Sets the acceleration of free fall, and wakes every body if that changes it.
    fn set_gravity(&mut self, gravity: Vec3);

    /// The acceleration of free fall.
    fn gravity(&self) -> Vec3;

    /// The body's state, unless it is unknown or dormant.
    fn body(&self, id: BodyId) -> Option<BodyState>;

    /// How many bodies there are, not counting dormant ones.
    #[cfg(test)]
    fn body_count(&self) -> usize;

    /// The nearest body along a ray. Ties go to the lowest id.
    ///
    /// `direction` may have any length. If it is zero or not finite, nothing is hit.
    fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: Filter,
    ) -> Option<RayHit>;

    /// The first hit on each body along a ray, nearest first.
    fn cast_ray_all(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        filter: Filter,
    ) -> Vec<RayHit>;

    /// The first body that a shape meets as it moves. One that it overlaps already is at distance 0.
    fn cast_shape(
        &self,
        placed: (&Shape, Pose),
        direction: Vec3,
        reach: f32,
        filter: Filter,
    ) -> Option<RayHit>;

    /// The nearest point of any body. From inside one, that is `origin`, with no normal.
    fn nearest_point(&self, origin: Vec3, reach: f32, filter: Filter) -> Option<RayHit>;

    /// Clears `out`, and fills it with the bodies that overlap a shape, in id order.
    fn overlap(&self, shape: Shape, pose: Pose, filter: Filter, out: &mut Vec<BodyId>);

    /// Computes where a character's move would end, among the current bodies. Changes nothing.
    fn move_character(&self, capsule: CharacterCapsule, input: MoveInput) -> MoveResult;

    /// Computes where a character ends up when its `ground` carries it by `offset`.
    fn carry(&self, capsule: CharacterCapsule, offset: Vec3, ground: BodyId) -> Vec3;

    /// Appends the current contact points, for debug drawing.
    fn touches(&self, out: &mut Vec<Touch>);

    /// The whole state, in memory. An unchanged world hands out its last checkpoint again.
    fn checkpoint(&self) -> PhysicsCheckpoint;

    /// Goes back to a checkpoint: from then on the same calls give the same bits, contacts
    /// included. The checkpoint may come from any instance of the same kind of service.
    ///
    /// From another kind, or in a module that cannot load its state, the bodies are made anew and
    /// get the portable part of a [`SavedPhysics`].
    fn restore(&mut self, checkpoint: &PhysicsCheckpoint);

    /// Takes up a saved state. The service must be new: it has been sent `Create` for each live
    /// body and `Prepare` for each dormant one, in any order, and has not stepped.
    ///
    /// Returns whether the solver's own state was usable, so that the run goes on bit for bit. That
    /// takes the same ids, descriptions and poses as were saved. A pose may differ by rounding, and
    /// a kinematic body's by any amount. Otherwise the portable part is applied: a saved pair that
    /// still touches does not start again, and any other ends in the next step.
    fn resume(&mut self, saved: &SavedPhysics) -> bool;

    /// Why the service has stopped working, if it has.
    fn fault(&self) -> Option<&str> {
        None
    }
}
