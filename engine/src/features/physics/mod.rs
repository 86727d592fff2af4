//! Physics: rigid bodies, joints, characters, contacts and queries. The physics service (Rapier, or a
//! native module) simulates, and this folder keeps it in sync with the tree.
//!
//! `sync` sends the game's changes to the service, and `step` brings the results back.

mod body;
mod character;
mod character_controls;
mod checkpoint;
mod colliders;
mod commands;
mod components;
mod contacts;
mod joints;
mod own_body;
mod queries;
mod ragdolls;
mod step;
mod sync;

pub(crate) use body::Blend;
pub(crate) use commands::Velocities;
pub use components::{CharacterNut, PhysicsNut};
pub use contacts::Contact;
pub(crate) use contacts::ContactWatchers;
pub(crate) use joints::JointAnchors;
pub use joints::{JointBroke, JointNut};
pub use queries::{Filter, RayHit};
pub(crate) use ragdolls::LIMB_LAYER;

use crate::base::{Error, FieldHasher, Flag, NutId, Sparse, StateHasher, ensure};
use crate::features::modules::Modules;
use crate::world::{
    ChangeTracker, ChangedResources, Feature, Snapshot, Stored, TreeChanges, World,
};
use body::Body;
use checkpoint::SimulationCheckpoint;
use contacts::NutIdentity;
use glam::Vec3;
use scurry_assets::{Handle, Mesh, Shape, identity};
use scurry_physics::{
    Action, BodyState, Command, JointDesc, Parts, Physics, RapierPhysics, StepOutput,
};
use std::any::TypeId;
use std::sync::Arc;

/// One world's physics service, and the engine's record of its bodies.
pub(crate) struct Simulation {
    pub service: Box<dyn Physics>,
    pub bodies: Sparse<Body>,
    changes: ChangeTracker<PhysicsNut>,
    /// Velocities, forces and impulses from the game. Each waits here until its nut has a body.
    body_actions: Vec<(NutId, Action)>,
    /// The nuts whose bodies were removed since the last step, for their `collision_end` events.
    removed: Vec<NutIdentity>,
    /// The last step's output. Its moved bodies are drawn interpolated.
    output: StepOutput,
    /// Kinematic bodies on their way to a target, and some that have arrived.
    moving_kinematics: Vec<NutId>,
    /// Nuts whose `PhysicsNut` has no shape. Their `ready` may yet give it one.
    shapeless: Vec<NutId>,
    /// The number of sync points that have ended.
    syncs: u64,
    /// Whether any body has had a shape made from a mesh. If not, changed meshes can be ignored.
    has_had_meshes: bool,
    scratch: PhysicsScratch,
}

#[derive(Default)]
struct PhysicsScratch {
    commands: Vec<Command>,
    nuts: Vec<NutId>,
    /// Bodies under a spatial parent, with the parts of their poses that the step has changed.
    nested: Vec<(u32, Parts)>,
    joints: Vec<JointDesc>,
    /// It has been reported that the service has no joints.
    lacks_joints: bool,
}

impl Simulation {
    fn with_tracker(world: &World, changes: ChangeTracker<PhysicsNut>) -> Self {
        let gravity = world.services.options.gravity;
        let modules = world.services.of_features.get::<Arc<Modules>>();
        let module = modules.and_then(|modules| modules.physics(gravity));
        Self {
            service: module.unwrap_or_else(|| rapier(world, gravity)),
            bodies: Sparse::default(),
            changes,
            body_actions: Vec::new(),
            removed: Vec::new(),
            output: StepOutput::default(),
            moving_kinematics: Vec::new(),
            shapeless: Vec::new(),
            syncs: 0,
            has_had_meshes: false,
            scratch: PhysicsScratch::default(),
        }
    }
}

fn rapier(world: &World, gravity: Vec3) -> Box<dyn Physics> {
    let options = &world.services.options;
    Box::new(
        RapierPhysics::new(gravity).with_solver(options.solver_substeps, options.solver_iterations),
    )
}

impl Feature for Simulation {
    const NAME: &str = "Physics";
    type Checkpoint = SimulationCheckpoint;

    fn new(world: &mut World) -> Self {
        let changes = world.track_changes().expect("a built-in component is registered");
        Self::with_tracker(world, changes)
    }

    fn checkpoint(&self, _: &Snapshot) -> SimulationCheckpoint {
        SimulationCheckpoint::of(self)
    }

    fn restore(world: &mut World, checkpoint: &SimulationCheckpoint) {
        checkpoint.restore(world);
    }

    fn save(checkpoint: &SimulationCheckpoint) -> Result<Stored, Error> {
        checkpoint.save()
    }

    fn load(world: &mut World, stored: &Stored) -> Result<(), Error> {
        checkpoint::load(world, stored)
    }

    fn sync(world: &mut World, changes: &TreeChanges) {
        world.sync_bodies(&changes.moved);
    }

    fn sync_ended(world: &mut World) {
        world.report_missing_bodies();
    }

    /// Marks each body whose shape uses a changed resource, for the next sync to rebuild.
    fn resources_changed(world: &mut World, resources: &ChangedResources) {
        let has_meshes = world.simulation().has_had_meshes;
        let matters =
            |of| of == TypeId::of::<Shape>() || (has_meshes && of == TypeId::of::<Mesh>());
        let is_changed = |resource: &usize| resources.identities.binary_search(resource).is_ok();
        let is_stale = |shape: &Handle<Shape>| {
            is_changed(&identity(shape))
                || (has_meshes && shape.get().uses().iter().any(is_changed))
        };
        if resources.set_type.is_none_or(matters) {
            let bodies = world.snapshot.components.of_mut::<PhysicsNut>();
            bodies.touch_where(|body| body.collision_shape.as_ref().is_some_and(is_stale));
        }
    }

    /// The service's contact caches are not hashed: they show only in the motion that they cause.
    fn hash_nut(&self, nut: NutId, fields: &mut FieldHasher<'_>) {
        let Some(body) = self.bodies.get(nut.slot) else { return };
        fields.add("kinematic target", &body.time_to_target);
        let Some(state) = self.body_state(nut) else { return };
        let BodyState { pose, linear_velocity, angular_velocity, sleeping, .. } = state;
        fields.add("pose of its body", &(pose, body.previous));
        fields.add("linear velocity", &linear_velocity);
        fields.add("angular velocity", &angular_velocity);
        fields.add("sleeping", &sleeping);
    }

    fn hash(&self, _: &Snapshot, hasher: &mut StateHasher) {
        let waiting = Vec::from_iter(self.body_actions.iter().map(|it| format!("{it:?}")));
        let removed = Vec::from_iter(self.removed.iter().map(|nut| nut.id));
        hasher.add(&(waiting, removed, &self.moving_kinematics, &self.shapeless));
        hasher.add(&self.service.gravity());
    }

    fn validate(&self, world: &Snapshot) -> Result<(), String> {
        self.bodies.validate()?;
        self.bodies.iter().filter(|(_, body)| !body.is_destroyed()).try_for_each(|(slot, body)| {
            let is_owned = world.tree.exists(body.id) && world.tree.has(slot, Flag::Body);
            let has_component = world.components.has::<PhysicsNut>(slot);
            ensure(is_owned && has_component, slot, "a body has its nut")?;
            let is_live = world.tree.has(slot, Flag::Live);
            ensure(body.is_live() == is_live, slot, "a body is simulated while its nut is live")?;
            let is_known = !is_live || self.body_state(body.id).is_some();
            ensure(is_known, slot, "the service has each body")
        })
    }

    fn drop_scratch(&mut self) {
        self.scratch = PhysicsScratch::default();
    }
}

impl Snapshot {
    #[inline]
    pub(crate) fn simulation(&self) -> &Simulation {
        self.features.of()
    }
}

impl World {
    /// Starts physics afresh in a world that has no nuts, so that no former contact ends.
    pub(crate) fn reset_physics(&mut self) {
        *self.simulation_mut() = Simulation::with_tracker(self, self.simulation().changes);
    }

    #[inline]
    fn simulation_mut(&mut self) -> &mut Simulation {
        self.snapshot.features.of_mut()
    }
}
