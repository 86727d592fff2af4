//! The physics step, and writing the resulting poses back to the tree.

use super::body::{Body, body_id, time_left};
use super::{Simulation, rapier};
use crate::base::{ErrorKind, Flag, NutId, Sparse};
use crate::world::{Snapshot, World};
use scurry_physics::{Action, BodyId, Command, Motion, Moved, Parts, Physics};
use scurry_profiling::zone;
use std::mem::{replace, take};

impl World {
    pub(crate) fn step_physics(&mut self) {
        self.send_joints();
        let simulation = self.simulation_mut();
        let mut output = take(&mut simulation.output);
        for moved in output.moved.drain(..) {
            if let Some(body) = body_mut(&mut simulation.bodies, moved.body) {
                body.previous = body.pose;
            }
        }
        self.snapshot.tree.end_blends();
        let Snapshot { features, time, services, .. } = &mut self.snapshot;
        let simulation = features.of_mut::<Simulation>();
        simulation.steer_kinematics(time.fixed_dt());
        services.jobs.parallel(|| simulation.service.step(time.fixed_dt(), &mut output));
        time.before_physics = false;
        // A body keeps its own previous pose.
        self.snapshot.tree.note_steps(false);
        self.write_poses(&output.moved);
        self.snapshot.tree.note_steps(true);
        self.post_contacts(&output.contacts);
        self.notify_contact_watchers(&output.contacts);
        output.overloaded.iter().for_each(|&joint| self.break_joint(joint));
        for body in &output.broken {
            self.report_at(body.0.into(), ErrorKind::BodyBroke, &[]);
        }
        self.simulation_mut().output = output;
        if let Some(cause) = self.simulation().service.fault() {
            self.report(self.modules().physics_failed(cause));
            let service = rapier(self, self.gravity());
            self.simulation_mut().fall_back_to(service);
        }
    }

    fn write_poses(&mut self, moved: &[Moved]) {
        zone!("write poses");
        let Snapshot { tree, features, time, .. } = &mut self.snapshot;
        let simulation = features.of_mut::<Simulation>();
        let mut nested = take(&mut simulation.scratch.nested);
        let mut has_moved_parent = false;
        for &Moved { body, mut pose } in moved {
            let Some(body) = body_mut(&mut simulation.bodies, body) else { continue };
            // For the parts with a kinematic target, the nut is at that target already.
            let targeted = body.targeted_parts();
            targeted.copy(body.last_synced_pose, &mut pose);
            body.previous = replace(&mut body.pose, pose);
            let parts = Parts::differing(body.previous, pose).without(targeted);
            parts.copy(pose, &mut body.last_synced_pose);
            let (slot, motion) = (body.id.slot, body.desc.motion);
            if body.previous != pose {
                tree.blend(slot);
            }
            let (position, rotation) = parts.of(pose);
            if parts == Parts::NONE || tree.place_alone(slot, position, rotation) {
                continue;
            }
            has_moved_parent |= tree.has(slot, Flag::HasSpatialChildren);
            if tree.has(slot, Flag::Nested) {
                nested.push((slot, if motion == Motion::Dynamic { Parts::BOTH } else { parts }));
                continue;
            }
            if parts.position {
                tree.set_position(slot, pose.position);
            }
            if parts.rotation {
                tree.set_rotation(slot, pose.rotation);
            }
        }
        simulation.advance_kinematics(time.fixed_dt());
        self.write_nested(&mut nested);
        if has_moved_parent {
            self.restore_nested_bodies(&mut nested);
        }
        nested.clear();
        self.simulation_mut().scratch.nested = nested;
    }

    /// Gives nested nuts the local transforms that match their bodies, and propagates transforms.
    fn write_nested(&mut self, nested: &mut [(u32, Parts)]) {
        // Parents first, since a local transform is relative to where the parent is now.
        nested.sort_unstable_by_key(|&(slot, _)| (self.tree.depth(slot), slot));
        for &(slot, parts) in &*nested {
            let Some(&Body { id, pose, .. }) = self.simulation().bodies.get(slot) else { continue };
            if parts.position {
                self.set_global_position(id, pose.position);
            }
            if parts.rotation {
                self.set_global_rotation(id, pose.rotation);
            }
        }
        self.propagate_transforms();
        for &(slot, parts) in &*nested {
            let last_synced_pose = self.global_pose(slot);
            if let Some(body) = self.simulation_mut().bodies.get_mut(slot) {
                parts.copy(last_synced_pose, &mut body.last_synced_pose);
            }
        }
    }

    /// Puts nested dynamic bodies' nuts back after a body above them has moved: the simulation does
    /// not carry a dynamic body along with its parent.
    fn restore_nested_bodies(&mut self, nested: &mut Vec<(u32, Parts)>) {
        let mut moved = take(&mut self.simulation_mut().scratch.nuts);
        moved.extend(self.collect_moves());
        let was_dragged = |&slot: &u32| {
            self.tree.has(slot, Flag::Nested)
                && self.simulation().bodies.get(slot).is_some_and(|body| {
                    body.is_live()
                        && body.desc.motion == Motion::Dynamic
                        && body.last_synced_pose != self.global_pose(slot)
                })
        };
        let written = nested.len();
        let dragged = moved.iter().map(|nut| nut.slot).filter(was_dragged);
        nested.extend(dragged.map(|slot| (slot, Parts::BOTH)));
        if nested.len() > written {
            self.write_nested(nested);
            moved.extend(&self.collect_moves()[moved.len()..]);
        }
        moved.drain(..).for_each(|nut| self.sync_pose(nut.slot));
        self.simulation_mut().apply_commands();
        self.simulation_mut().scratch.nuts = moved;
    }
}

impl Simulation {
    /// Replaces a failed physics module, and recreates every body at rest in its current pose.
    #[cold]
    fn fall_back_to(&mut self, service: Box<dyn Physics>) {
        let recreate = |(_, body): (u32, &Body)| {
            let make = if body.is_live() { Action::Create } else { Action::Prepare };
            Command { body: body_id(body.id), action: make(body.desc.clone(), body.pose) }
        };
        let bodies = self.bodies.iter().filter(|(_, body)| !body.is_destroyed());
        let commands = Vec::from_iter(bodies.map(recreate));
        self.service = service;
        self.service.apply(&commands);
    }

    /// Sends each kinematic body that has a target the pose to reach in this step.
    fn steer_kinematics(&mut self, dt: f32) {
        let mut moving_kinematics = take(&mut self.moving_kinematics);
        moving_kinematics.sort_unstable();
        moving_kinematics.dedup();
        moving_kinematics.retain(|&id| {
            let has_target = |body: &&Body| body.is_live() && body.targeted_parts() != Parts::NONE;
            let body = self.bodies.get(id.slot).filter(has_target);
            let Some((body, state)) = body.zip(self.body_state(id)) else { return false };
            let to = body.step_target(state.pose, dt);
            let (position, rotation) = body.targeted_parts().of(to);
            self.command(id, Action::MoveTo { position, rotation });
            true
        });
        self.moving_kinematics = moving_kinematics;
        self.apply_commands();
    }

    /// Counts down each kinematic body's time to its target. This cannot rely on the step's moved
    /// bodies, since a sleeping body whose target is its current pose does not wake.
    fn advance_kinematics(&mut self, dt: f32) {
        self.moving_kinematics.retain(|id| {
            self.bodies.get_mut(id.slot).is_some_and(|body| {
                body.time_to_target = body.time_to_target.map(|left| time_left(left, dt));
                body.targeted_parts() != Parts::NONE
            })
        });
    }
}

fn body_mut(bodies: &mut Sparse<Body>, body: BodyId) -> Option<&mut Body> {
    let id = NutId::from(body.0);
    bodies.get_mut(id.slot).filter(|body| body.id == id)
}
