//! The state of physics in a checkpoint, and in a saved game.

use super::Simulation;
use super::body::Body;
use super::contacts::NutIdentity;
use crate::base::{Error, NutId, Sparse};
use crate::world::{Snapshot, Stored, World};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use scurry_physics::{Action, BodyId, Moved, PhysicsCheckpoint, Pose, SavedPhysics};
use serde::{Deserialize, Serialize};

pub(crate) struct SimulationCheckpoint {
    service: PhysicsCheckpoint,
    bodies: Sparse<Body>,
    lists: Lists,
    syncs: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Lists {
    body_actions: Vec<(NutId, Action)>,
    removed: Vec<NutIdentity>,
    /// The bodies that the last step moved.
    moved: Vec<BodyId>,
    moving_kinematics: Vec<NutId>,
    shapeless: Vec<NutId>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SavedSimulation {
    service: SavedPhysics,
    /// The solver's own state, in base64. Another release ignores it.
    solver: String,
    /// The bodies that are anywhere but at rest at their nuts.
    bodies: Vec<SavedBody>,
    lists: Lists,
}

/// A body's nut; its previous, present and last synced pose; and its time to a kinematic target.
#[derive(Serialize, Deserialize)]
struct SavedBody(NutId, [Pose; 3], [f32; 2]);

impl SimulationCheckpoint {
    pub(super) fn of(simulation: &Simulation) -> Self {
        let Simulation {
            service,
            bodies,
            body_actions,
            removed,
            output,
            moving_kinematics,
            shapeless,
            syncs,
            changes: _,
            has_had_meshes: _,
            scratch: _,
        } = simulation;
        let lists = Lists {
            body_actions: body_actions.clone(),
            removed: removed.clone(),
            moved: output.moved.iter().map(|moved| moved.body).collect(),
            moving_kinematics: moving_kinematics.clone(),
            shapeless: shapeless.clone(),
        };
        Self { service: service.checkpoint(), bodies: bodies.clone(), lists, syncs: *syncs }
    }

    pub(super) fn restore(&self, world: &mut World) {
        let Snapshot { features, services, .. } = &mut world.snapshot;
        let simulation = features.of_mut::<Simulation>();
        services.jobs.enter(|| simulation.service.restore(&self.service));
        simulation.bodies.clone_from(&self.bodies);
        simulation.syncs = self.syncs;
        simulation.has_had_meshes |= self.bodies.len() > 0;
        self.lists.clone().put(world);
    }

    pub(super) fn save(&self) -> Result<Stored, Error> {
        let bodies = self.bodies.iter().map(|(_, body)| body).filter(|body| !body.is_destroyed());
        let bodies = bodies.map(|body| {
            SavedBody(
                body.id,
                [body.previous, body.pose, body.last_synced_pose],
                body.time_to_target,
            )
        });
        let is_moving =
            |SavedBody(_, poses, left): &_| *poses != [poses[0]; 3] || *left != [0.0; 2];
        let service = self.service.save();
        Stored::text(&SavedSimulation {
            solver: BASE64_STANDARD.encode(&service.solver),
            service,
            bodies: bodies.filter(is_moving).collect(),
            lists: self.lists.clone(),
        })
    }
}

/// Takes up a saved state, once each nut has got its body in a new service.
pub(super) fn load(world: &mut World, stored: &Stored) -> Result<(), Error> {
    if *stored == Stored::Nothing {
        return Ok(());
    }
    let SavedSimulation { mut service, solver, bodies, mut lists } = stored.read()?;
    service.solver = BASE64_STANDARD.decode(solver).unwrap_or_default();
    lists.removed.retain(|nut| (nut.kind as usize) < world.types.kinds.len());
    let simulation = world.simulation_mut();
    simulation.service.resume(&service);
    simulation.syncs += 1;
    for SavedBody(id, [previous, pose, last_synced_pose], time_to_target) in bodies {
        // Otherwise a patch has moved the nut, and its body starts from there.
        let is_in_place =
            |body: &&mut Body| (body.id, body.last_synced_pose) == (id, last_synced_pose);
        if let Some(body) = simulation.bodies.get_mut(id.slot).filter(is_in_place) {
            (body.previous, body.pose, body.time_to_target) = (previous, pose, time_to_target);
        }
    }
    lists.put(world);
    Ok(())
}

impl Lists {
    /// Gives a world these lists, and has the moved bodies drawn between their last two poses.
    fn put(self, world: &mut World) {
        let Snapshot { tree, features, .. } = &mut world.snapshot;
        let simulation = features.of_mut::<Simulation>();
        simulation.output.moved.clear();
        for id in self.moved {
            let Some(body) = simulation.bodies.get(NutId::from(id.0).slot) else { continue };
            simulation.output.moved.push(Moved { body: id, pose: body.pose });
            if body.previous != body.pose {
                tree.blend(body.id.slot);
            }
        }
        (simulation.body_actions, simulation.removed) = (self.body_actions, self.removed);
        (simulation.moving_kinematics, simulation.shapeless) =
            (self.moving_kinematics, self.shapeless);
    }
}
