//! The service on Rapier. This module owns the order of a step; each part is a module of its own.
//!
//! ```text
//! pushes and kinematic targets > free removed bodies > Rapier's step
//!                              > missed hits and triggers > contacts > poses > broken bodies
//! ```
//!
//! Only Rapier's step and the copying of its world use other threads: those of the rayon pool that
//! the caller is in.

mod bodies;
mod checkpoint;
mod commands;
mod contacts;
pub(crate) mod convert;
mod crossings;
mod drives;
mod hooks;
mod inert;
mod joint_loads;
mod joints;
mod nearby;
mod queries;
mod saving;
mod seams;
mod slots;
mod stand_ins;
mod sweeper;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use glam::Vec3;
use rapier3d::prelude::{PhysicsWorld, RigidBody};
use rayon::{ThreadPool, ThreadPoolBuilder};
use scurry_module::Touch;

use self::bodies::Bodies;
use self::contacts::Contacts;
use self::drives::Drives;
use self::joints::Joints;
use self::sweeper::Sweeper;
use crate::{
    BodyId, BodyState, CharacterCapsule, Command, Filter, JointDesc, MoveInput, MoveResult, Moved,
    Physics, PhysicsCheckpoint, Pose, RayHit, SavedPhysics, Shape, StepOutput, casts, controller,
    limits,
};

/// Rigid-body physics on Rapier.
///
/// A step runs on the rayon pool that it is called from, and waits for every thread of that pool,
/// so none of them may be held by a long job. Called from outside any pool, it runs on one thread
/// of its own. A step in which nothing has changed and nothing is awake returns at once.
pub struct RapierPhysics {
    bodies: Bodies,
    joints: Joints,
    drives: Drives,
    sweeper: Sweeper,
    contacts: Contacts,
    /// Something has changed since the last step.
    is_dirty: bool,
    /// The last checkpoint taken or restored, until something changes.
    checkpoint: OnceLock<PhysicsCheckpoint>,
    /// Stands in for rayon's global pool, once a caller outside any pool has needed it.
    own_pool: Option<ThreadPool>,
}

impl RapierPhysics {
    /// An empty world. Gravity that is not finite counts as none.
    pub fn new(gravity: Vec3) -> Self {
        let mut bodies = Bodies::default();
        bodies.world.gravity = limits::vector(gravity, limits::MAX_GRAVITY).unwrap_or_default();
        Self {
            bodies,
            joints: Joints::default(),
            drives: Drives::default(),
            sweeper: Sweeper::default(),
            contacts: Contacts::default(),
            is_dirty: false,
            checkpoint: OnceLock::new(),
            own_pool: None,
        }
    }

    /// Sets the substeps of each step, and the solver's passes over all constraints in each of those.
    pub fn with_solver(mut self, substeps: usize, iterations: usize) -> Self {
        let settings = &mut self.bodies.world.integration_parameters;
        settings.num_solver_iterations = substeps.max(1);
        settings.num_internal_pgs_iterations = iterations.max(1);
        self
    }

    /// Takes the place of `former`, whose pool and solver settings belong to no state.
    fn succeeding(self, former: &mut Self) -> Self {
        let settings = former.bodies.world.integration_parameters;
        Self { own_pool: former.own_pool.take(), ..self }
            .with_solver(settings.num_solver_iterations, settings.num_internal_pgs_iterations)
    }

    fn is_idle(&self) -> bool {
        !self.is_dirty
            && !self.bodies.has_retired()
            && self.drives.is_empty()
            && self.bodies.world.islands.num_active_bodies() == 0
    }

    fn step_rapier(&mut self, dt: f32) {
        in_pool(&mut self.own_pool, || self.bodies.step(dt, &self.joints.joined, &self.contacts));
    }

    /// Recreates each body that went non-finite. Rapier has left it at its last good pose.
    fn recreate_broken(&mut self, broken: &[BodyId]) {
        for &id in broken {
            if let Some(handle) = self.bodies.find(id) {
                let desc = self.bodies.desc(handle).clone();
                self.bodies.create(id, &desc, self.bodies.pose(handle));
                self.drives.forget(id);
                self.is_dirty = true;
            }
        }
    }

    fn collect_bodies(&self, out: &mut StepOutput) {
        let world = &self.bodies.world;
        for handle in world.islands.active_bodies() {
            let rigid = &world.bodies[handle];
            if let Some(body) = inert::owner(rigid) {
                // Rapier disables a body for a non-finite pose, but not for such a velocity.
                if !rigid.is_enabled() || !(rigid.linvel() + rigid.angvel()).is_finite() {
                    out.broken.push(body);
                }
                out.moved.push(Moved { body, pose: convert::to_pose(rigid.position()) });
            }
        }
    }
}

impl Physics for RapierPhysics {
    fn apply(&mut self, commands: &[Command]) {
        for command in commands {
            self.checkpoint.take();
            self.is_dirty |= self.apply_command(command.body, &command.action).is_some();
        }
    }

    fn step(&mut self, dt: f32, out: &mut StepOutput) {
        out.clear();
        if dt.is_nan() || dt < limits::MIN_DT || self.is_idle() {
            return;
        }
        let dt = dt.min(limits::MAX_DT);
        (self.is_dirty, self.checkpoint) = (false, OnceLock::new());

        self.drives.begin_step(&mut self.bodies, dt);
        self.sweeper.begin_step(&mut self.bodies);
        self.step_rapier(dt);
        self.drives.end_step(&mut self.bodies);
        self.sweeper.end_step(&mut self.bodies);
        for id in self.drives.ids() {
            crossings::find(&self.bodies, id, dt, &self.contacts);
        }
        out.overloaded.extend(self.joints.overloaded(&self.bodies));
        self.contacts.collect(&self.bodies.world.narrow_phase, &mut out.contacts);
        self.collect_bodies(out);
        self.recreate_broken(&out.broken);
    }

    fn set_joints(&mut self, joints: &[JointDesc]) -> bool {
        if self.joints.set(&mut self.bodies, joints) {
            (self.is_dirty, self.checkpoint) = (true, OnceLock::new());
        }
        true
    }

    fn set_gravity(&mut self, gravity: Vec3) {
        if let Some(gravity) = limits::vector(gravity, limits::MAX_GRAVITY)
            && gravity != self.bodies.world.gravity
        {
            self.checkpoint.take();
            self.bodies.world.gravity = gravity;
            self.bodies.world.wake_up_all(true);
        }
    }

    fn gravity(&self) -> Vec3 {
        self.bodies.world.gravity
    }

    fn body(&self, id: BodyId) -> Option<BodyState> {
        let handle = self.bodies.find(id)?;
        let collider = &self.bodies.world.colliders[handle];
        let rigid = self.bodies.rigid_body(handle);
        let driven = self.drives.get(id).and_then(|drive| drive.velocity);
        let simulated = rigid.map(|rigid| (rigid.linvel(), rigid.angvel()));
        let (linear_velocity, angular_velocity) = driven.or(simulated).unwrap_or_default();
        Some(BodyState {
            pose: convert::to_pose(collider.position()),
            linear_velocity,
            angular_velocity,
            mass: collider.mass(),
            sleeping: rigid.is_some_and(RigidBody::is_sleeping),
        })
    }

    fn touches(&self, out: &mut Vec<Touch>) {
        let PhysicsWorld { narrow_phase, bodies, .. } = &self.bodies.world;
        let patches = narrow_phase.contact_pairs().filter_map(|pair| contacts::patch(pair, bodies));
        out.extend(patches.map(|(point, normal)| Touch { point, normal }));
    }

    fn checkpoint(&self) -> PhysicsCheckpoint {
        self.take_checkpoint()
    }

    fn restore(&mut self, checkpoint: &PhysicsCheckpoint) {
        self.restore_checkpoint(checkpoint);
    }

    fn resume(&mut self, saved: &SavedPhysics) -> bool {
        let is_exact = self.resume_solver(&saved.solver).is_some();
        if !is_exact {
            self.resume_portable(saved);
        }
        is_exact
    }

    #[cfg(test)]
    fn body_count(&self) -> usize {
        self.bodies.live_count()
    }

    fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: Filter,
    ) -> Option<RayHit> {
        queries::cast_ray(&self.bodies, origin, direction, max_distance, filter)
    }

    fn cast_ray_all(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        filter: Filter,
    ) -> Vec<RayHit> {
        casts::all_along_ray(self, origin, direction, reach, filter)
    }

    fn cast_shape(
        &self,
        placed: (&Shape, Pose),
        direction: Vec3,
        reach: f32,
        filter: Filter,
    ) -> Option<RayHit> {
        casts::cast_shape(self, placed, direction, reach, filter)
    }

    fn nearest_point(&self, origin: Vec3, reach: f32, filter: Filter) -> Option<RayHit> {
        casts::nearest_point(self, origin, reach, filter)
    }

    fn overlap(&self, shape: Shape, pose: Pose, filter: Filter, out: &mut Vec<BodyId>) {
        queries::overlap(&self.bodies, shape, pose, filter, out);
    }

    fn move_character(&self, capsule: CharacterCapsule, input: MoveInput) -> MoveResult {
        controller::move_character(self, capsule, input)
    }

    fn carry(&self, capsule: CharacterCapsule, offset: Vec3, ground: BodyId) -> Vec3 {
        controller::carry(self, capsule, offset, ground)
    }
}

/// Runs `work` on the caller's pool, or else on `own`, so that Rapier never starts the global one.
fn in_pool<T: Send>(own: &mut Option<ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
    if rayon::current_thread_index().is_some() {
        return work();
    }
    let pool = own.get_or_insert_with(|| {
        let builder = ThreadPoolBuilder::new().num_threads(1);
        builder.build().expect("the system can start a thread for physics")
    });
    pool.install(work)
}
