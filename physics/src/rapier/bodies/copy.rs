//! Copies the bodies with Rapier's world. The copy shares the shapes, and until either changes
//! them, the records and the slots.

use rapier3d::prelude::{CollisionPipeline, PhysicsPipeline, PhysicsWorld};

use super::Bodies;

/// With fewer colliders, a copy is over before another thread has woken.
const PARALLEL_FROM: usize = 256;

impl Clone for Bodies {
    fn clone(&self) -> Self {
        let Self { world, pair_filter, newly_continuous, slots, records, retired, live, steps } =
            self;
        Self {
            world: copy_world(world),
            pair_filter: pair_filter.clone(),
            newly_continuous: newly_continuous.clone(),
            slots: slots.clone(),
            records: records.clone(),
            retired: retired.clone(),
            live: *live,
            steps: *steps,
        }
    }
}

/// The copy gets new pipelines. A used one caches the layout of joints under counters that belong
/// to the world, and which repeat after a rollback.
fn copy_world(world: &PhysicsWorld) -> PhysicsWorld {
    let PhysicsWorld {
        gravity,
        integration_parameters,
        physics_pipeline: _,
        collision_pipeline: _,
        islands,
        broad_phase,
        narrow_phase,
        bodies,
        colliders,
        impulse_joints,
        multibody_joints,
        soft_bodies,
        ccd_solver,
    } = world;
    let contacts = || narrow_phase.clone();
    let others = || (islands.clone(), broad_phase.clone(), bodies.clone(), colliders.clone());
    let (narrow_phase, (islands, broad_phase, bodies, colliders)) =
        if colliders.len() >= PARALLEL_FROM && rayon::current_thread_index().is_some() {
            rayon::join(contacts, others)
        } else {
            (contacts(), others())
        };
    PhysicsWorld {
        gravity: *gravity,
        integration_parameters: *integration_parameters,
        physics_pipeline: PhysicsPipeline::new(),
        collision_pipeline: CollisionPipeline::new(),
        islands,
        broad_phase,
        narrow_phase,
        bodies,
        colliders,
        impulse_joints: impulse_joints.clone(),
        multibody_joints: multibody_joints.clone(),
        soft_bodies: soft_bodies.clone(),
        ccd_solver: ccd_solver.clone(),
    }
}
