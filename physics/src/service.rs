//! The contract between the engine and a physics library, and the service that does nothing.
//!
//! One thread at a time applies and steps. In between, any number of threads may query.

use glam::Vec3;
use scurry_module::Touch;

use crate::{
    BodyId, BodyState, Command, Filter, Pose, RayHit, Shape, StepOutput, Stride, Walked, Walker,
};

/// A world of rigid bodies. The same calls give the same bits at any thread count.
pub trait Physics: Send + Sync {
    /// Carries out commands in order, on this thread. Queries see the result at once.
    fn apply(&mut self, commands: &[Command]);

    /// Clears `out`, advances by `dt` seconds (at most one), and fills `out` with what happened.
    ///
    /// With a `dt` below a microsecond, or NaN, no time passes and nothing is reported.
    fn step(&mut self, dt: f32, out: &mut StepOutput);

    /// Sets the acceleration of free fall, and wakes every body if that changes it.
    fn set_gravity(&mut self, gravity: Vec3);

    /// The acceleration of free fall.
    fn gravity(&self) -> Vec3 {
        Vec3::ZERO
    }

    /// The body's state, unless it is unknown or dormant.
    fn body(&self, id: BodyId) -> Option<BodyState>;

    /// How many bodies there are, not counting dormant ones.
    fn body_count(&self) -> usize;

    /// The nearest body along a ray; among equally near ones, that with the lowest id.
    ///
    /// `direction` may have any length. If it is zero or not finite, nothing is hit.
    fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: Filter,
    ) -> Option<RayHit>;

    /// Clears `out`, and fills it with the bodies that overlap a shape, in id order.
    fn overlap(&self, shape: Shape, pose: Pose, filter: Filter, out: &mut Vec<BodyId>);

    /// Where a character's step would end, among the bodies as they stand. It moves nothing.
    fn walk(&self, walker: Walker, stride: Stride) -> Walked {
        Walked { position: walker.position + stride.motion, ..Walked::default() }
    }

    /// Where a character would be left by ground that takes it along by `offset`.
    fn carry(&self, walker: Walker, offset: Vec3, _ground: BodyId) -> Vec3 {
        walker.position + offset
    }

    /// Adds the places where solids touch now, for a view of them.
    fn touches(&self, _out: &mut Vec<Touch>) {}

    /// Why it has stopped working, if it has.
    fn fault(&self) -> Option<&str> {
        None
    }
}

/// A service that holds no bodies, for a game that needs no physics.
#[derive(Clone, Copy, Debug, Default)]
pub struct NullPhysics;

impl Physics for NullPhysics {
    fn apply(&mut self, _: &[Command]) {}

    fn step(&mut self, _: f32, out: &mut StepOutput) {
        out.clear();
    }

    fn set_gravity(&mut self, _: Vec3) {}

    fn body(&self, _: BodyId) -> Option<BodyState> {
        None
    }

    fn body_count(&self) -> usize {
        0
    }

    fn cast_ray(&self, _: Vec3, _: Vec3, _: f32, _: Filter) -> Option<RayHit> {
        None
    }

    fn overlap(&self, _: Shape, _: Pose, _: Filter, out: &mut Vec<BodyId>) {
        out.clear();
    }
}
