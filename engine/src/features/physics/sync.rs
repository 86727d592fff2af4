//! Sends the game's changes to the physics service: components, transforms and body actions.

use super::body::{Body, body_id};
use super::colliders::service_shape;
use super::{CharacterNut, PhysicsNut, Simulation};
use crate::base::{ErrorKind, Flag, NutId};
use crate::world::{NutRef, Snapshot, World};
use glam::Vec3;
use scurry_assets::{Handle, Shape};
use scurry_physics::{Action, BodyDesc, Command, Motion, Parts, Pose};
use std::mem::take;

/// Commands per batch: few enough to stay in the cache while a level streams in.
const COMMAND_BATCH_SIZE: usize = 128;

impl World {
    /// Tells the physics service what has changed. Global transforms must be up to date.
    pub(super) fn sync_bodies(&mut self, moved: &[NutId]) {
        let mut nuts = take(&mut self.simulation_mut().scratch.nuts);
        self.take_changes(self.simulation().changes, &mut nuts);
        nuts.drain(..).for_each(|nut| self.reconcile(nut.slot));
        self.simulation_mut().scratch.nuts = nuts;
        moved.iter().for_each(|nut| self.sync_pose(nut.slot));

        let mut body_actions = take(&mut self.simulation_mut().body_actions);
        body_actions.retain(|&(id, ref action)| {
            match action {
                _ if !self.tree.exists(id) => {}
                Action::Teleport { .. } => self.snap_kinematics(id.slot),
                _ if self.simulation().bodies.get(id.slot).is_some_and(Body::is_live) => {
                    match self.components.of::<CharacterNut>().get(id.slot).map(|it| it.simulated) {
                        Some(true) => self.knock(id, action),
                        Some(false) => return true,
                        None => self.simulation_mut().command(id, action.clone()),
                    }
                }
                _ => return true,
            }
            false
        });
        // These come last, so that they add to the velocities with which new limbs start.
        body_actions.retain(|&(id, ref action)| {
            match self.simulation().bodies.get(id.slot).map(Body::is_live) {
                Some(false) => return true,
                _ if self.act_on_limbs(id, action) => {}
                Some(true) => self.knock(id, action),
                None => return true,
            }
            false
        });
        self.simulation_mut().body_actions = body_actions;
        self.simulation_mut().apply_commands();
    }

    /// At the end of a sync point, reports the ready nuts that needed a body and did not get one.
    pub(super) fn report_missing_bodies(&mut self) {
        self.simulation_mut().syncs += 1;
        let Simulation { shapeless, body_actions, .. } = self.simulation_mut();
        let (mut shapeless, mut body_actions) = (take(shapeless), take(body_actions));
        let awaits_ready = |world: &Self, id: NutId| {
            let has = |flag| world.tree.has(id.slot, flag);
            world.tree.exists(id) && !(has(Flag::Readied) && has(Flag::Live))
        };
        shapeless.retain(|&id| {
            let body = self.nut(id).and_then(NutRef::get::<PhysicsNut>);
            if !awaits_ready(self, id) && body.is_some_and(|body| body.collision_shape.is_none()) {
                self.report_at(id, ErrorKind::NoShape, &[&"PhysicsNut"]);
            }
            awaits_ready(self, id)
        });
        body_actions.retain(|&(id, _)| {
            let lacks_body = self.nut(id).is_some_and(|nut| nut.get::<PhysicsNut>().is_none());
            if !awaits_ready(self, id) && lacks_body {
                self.report_at(id, ErrorKind::NoComponent, &[&"PhysicsNut"]);
            }
            awaits_ready(self, id)
        });
        self.simulation_mut().shapeless = shapeless;
        self.simulation_mut().body_actions = body_actions;
    }

    pub(super) fn global_pose(&self, slot: u32) -> Pose {
        let nut = self.at(slot);
        Pose { position: nut.global_position(), rotation: nut.global_rotation() }
    }

    /// Gives a slot the body that its component asks for, or none.
    fn reconcile(&mut self, slot: u32) {
        let id = self.tree.id(slot);
        let Some(desc) = self.describe_body(id) else { return self.remove_body(id) };
        let was_live = self.simulation().bodies.get(slot).is_some_and(Body::is_live);
        if was_live && !self.tree.has(slot, Flag::Live) {
            self.suspend_body(id);
        }
        if let Some(body) = self.simulation_mut().bodies.get_mut(slot).filter(|body| body.is_live())
        {
            if body.desc != desc {
                body.desc = desc.clone();
                if desc.motion != Motion::Kinematic {
                    self.snap_kinematic(slot);
                }
                self.simulation_mut().command(id, Action::Configure(desc));
            }
            return;
        }
        let (pose, is_live) = (self.global_pose(slot), self.tree.has(slot, Flag::Live));
        let body = Body::new(id, desc.clone(), pose, is_live, self.simulation().syncs);
        self.simulation_mut().bodies.insert(slot, body);
        self.snapshot.tree.set(slot, Flag::Body, true);
        let make = if is_live { Action::Create } else { Action::Prepare };
        self.simulation_mut().command(id, make(desc, pose));
    }

    /// Removes the live body of a nut that has been detached. Its velocities wait for its return.
    fn suspend_body(&mut self, id: NutId) {
        self.simulation_mut().apply_commands();
        let is_character = self.components.of::<CharacterNut>().contains(id.slot);
        let last = self.simulation().body_state(id).filter(|_| !is_character);
        self.remove_body(id);
        let Some(last) = last else { return };
        let velocities = [
            Action::SetLinearVelocity(last.linear_velocity),
            Action::SetAngularVelocity(last.angular_velocity),
        ];
        if (last.linear_velocity, last.angular_velocity) != Default::default() {
            self.simulation_mut().body_actions.splice(..0, velocities.map(|it| (id, it)));
        }
    }

    /// Removes a body from the service. A destroyed nut's record stays for its `destroyed` hook,
    /// until freeing the component calls this again.
    fn remove_body(&mut self, id: NutId) {
        let slot = id.slot;
        let has_component = self.components.of::<PhysicsNut>().contains(slot);
        let Some(body) = self.simulation().bodies.get(slot) else { return };
        if body.is_destroyed() {
            if !has_component || body.id != id {
                self.simulation_mut().bodies.remove(slot);
            }
            return;
        }
        if body.is_live() {
            let identity = self.identity(slot);
            self.simulation_mut().removed.push(identity);
        }
        let has_last_hook = has_component && !self.tree.exists(id) && self.has_code(slot);
        let last = has_last_hook.then(|| self.simulation().body_state(id)).flatten();
        match self.simulation_mut().bodies.get_mut(slot).zip(last) {
            Some((body, last)) => body.mark_destroyed(last),
            None => drop(self.simulation_mut().bodies.remove(slot)),
        }
        self.snapshot.tree.set(slot, Flag::Body, false);
        self.simulation_mut().command(id, Action::Remove);
    }

    /// A file may give a character a `PhysicsNut` with no shape, for its density or its friction.
    fn shape_characters_body(&mut self, slot: u32) -> Option<()> {
        let components = &mut self.snapshot.components;
        let given =
            components.of::<PhysicsNut>().get(slot).filter(|it| it.collision_shape.is_none())?;
        let body = components.of::<CharacterNut>().get(slot)?.body(Some(given));
        components.of_mut().insert(slot, body);
        Some(())
    }

    fn describe_body(&mut self, id: NutId) -> Option<BodyDesc> {
        self.shape_characters_body(id.slot);
        let bodies = self.snapshot.components.of::<PhysicsNut>();
        let body = bodies.get(id.slot).filter(|_| self.tree.exists(id))?;
        let Some(shape) = body.collision_shape.as_ref().map(Handle::<Shape>::get) else {
            self.simulation_mut().shapeless.push(id);
            return None;
        };
        if !self.tree.has(id.slot, Flag::Spatial) {
            self.report_at(id, ErrorKind::NoTransform, &[]);
            return None;
        } else if let Err(cause) = shape.check() {
            self.report_at(id, ErrorKind::BadShape, &[&cause]);
            return None;
        }
        let scale = match body.scale_shape {
            true => self.at(id.slot).scale() * self.tree.inherited_scale(id.slot),
            false => Vec3::ONE,
        };
        self.snapshot.features.of_mut::<Simulation>().has_had_meshes |= !matches!(
            *shape,
            Shape::Box { .. }
                | Shape::Sphere { .. }
                | Shape::Capsule { .. }
                | Shape::Cylinder { .. }
        );
        Some(BodyDesc {
            shape: service_shape(&shape, scale, body.motion()),
            motion: body.motion(),
            density: body.density,
            friction: body.friction,
            elasticity: body.elasticity,
            gravity_scale: body.gravity_scale,
            linear_damping: body.linear_damping,
            angular_damping: body.angular_damping,
            lock_rotation: body.lock_rotation,
            trigger: body.trigger,
            continuous: body.continuous,
            can_sleep: body.can_sleep,
            layers: body.layers,
            mask: body.mask,
            reports_contacts: self.has_code(id.slot),
            is_character: self.components.of::<CharacterNut>().contains(id.slot),
        })
    }

    /// Moves a body after the game has moved its nut, or an ancestor of that nut.
    pub(super) fn sync_pose(&mut self, slot: u32) {
        if self.components.of::<PhysicsNut>().get(slot).is_some_and(|body| body.scale_shape) {
            self.reconcile(slot);
        }
        let now = self.global_pose(slot);
        let Snapshot { features, time, .. } = &mut self.snapshot;
        let Simulation { bodies, moving_kinematics, syncs, .. } = features.of_mut();
        let Some(body) =
            bodies.get_mut(slot).filter(|body| body.last_synced_pose != now && body.is_live())
        else {
            return;
        };
        let (id, written) =
            (body.id, Parts::differing(std::mem::replace(&mut body.last_synced_pose, now), now));
        // A kinematic body that is placed by its `ready` hook teleports there.
        let has_target = body.desc.motion == Motion::Kinematic && body.created_at_sync != *syncs;

        // Only the written parts snap. A body that is moved in fixed steps stays interpolated.
        if !(has_target && time.before_physics) {
            body.snap(written);
        }
        if !has_target {
            let (position, rotation) = written.of(now);
            return self.simulation_mut().command(id, Action::Teleport { position, rotation });
        }
        if body.targeted_parts() == Parts::NONE {
            moving_kinematics.push(id);
        }
        for (left, written) in
            body.time_to_target.iter_mut().zip([written.position, written.rotation])
        {
            *left = if written { time.time_to_target() } else { *left };
        }
    }

    /// Teleports each kinematic body of a subtree to its target, and has its top drawn there at once.
    fn snap_kinematics(&mut self, top: u32) {
        self.snapshot.tree.skip_step_note(top);
        let mut next = Some(top);
        while let Some(slot) = next {
            self.snap_kinematic(slot);
            next = self.tree.step(top, slot, true);
        }
    }

    fn snap_kinematic(&mut self, slot: u32) {
        let Some(body) = self.simulation_mut().bodies.get_mut(slot) else { return };
        let (id, parts) = (body.id, body.targeted_parts());
        if body.is_live() && parts != Parts::NONE {
            body.time_to_target = [0.0; 2];
            body.snap(parts);
            let (position, rotation) = parts.of(body.last_synced_pose);
            self.simulation_mut().command(id, Action::Teleport { position, rotation });
        }
    }
}

impl Simulation {
    pub(super) fn command(&mut self, id: NutId, action: Action) {
        self.scratch.commands.push(Command { body: body_id(id), action });
        if self.scratch.commands.len() == COMMAND_BATCH_SIZE {
            self.apply_commands();
        }
    }

    pub(super) fn apply_commands(&mut self) {
        if !self.scratch.commands.is_empty() {
            self.service.apply(&self.scratch.commands);
            self.scratch.commands.clear();
        }
    }
}
