//! From the tree to the physics service: bodies follow their nuts' components and scripts.

use super::body::{Body, body_id};
use super::colliders::solid;
use super::{PhysicsNut, Simulation};
use crate::base::error::ErrorKind;
use crate::base::id::NutId;
use crate::base::tree::Flag;
use crate::world::{NutRef, Snapshot, World};
use glam::Vec3;
use scurry_assets::{Handle, Shape};
use scurry_physics::{Action, BodyDesc, Command, Motion, Parts, Pose};
use std::mem::take;

/// So many still fit in the cache, when a level brings thousands.
const MOST_COMMANDS: usize = 128;

impl World {
    /// Tells the physics service what has changed. Global transforms must be up to date.
    pub(super) fn sync_bodies(&mut self, moved: &[NutId]) {
        let mut nuts = take(&mut self.simulation_mut().scratch.nuts);
        self.take_changes(self.simulation().changes, &mut nuts);
        nuts.drain(..).for_each(|nut| self.reconcile(nut.slot));
        self.simulation_mut().scratch.nuts = nuts;
        moved.iter().for_each(|nut| self.follow_move(nut.slot));

        let mut body_actions = take(&mut self.simulation_mut().body_actions);
        body_actions.retain(|&(id, ref action)| {
            match action {
                _ if !self.tree.exists(id) => {}
                Action::Teleport { .. } => self.snap_kinematics(id.slot),
                _ if self.simulation().bodies.get(id.slot).is_some_and(Body::is_live) => {
                    self.simulation_mut().command(id, action.clone())
                }
                _ => return true,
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
        let may_yet =
            |world: &Self, id| world.tree.exists(id) && !world.tree.has(id.slot, Flag::Readied);
        shapeless.retain(|&id| {
            let body = self.nut(id).and_then(NutRef::get);
            if !may_yet(self, id)
                && body.is_some_and(|body: &PhysicsNut| body.collision_shape.is_none())
            {
                self.report_at(id, ErrorKind::NoShape, &[&"PhysicsNut"]);
            }
            may_yet(self, id)
        });
        body_actions.retain(|&(id, _)| {
            if !may_yet(self, id)
                && self.nut(id).is_some_and(|nut| nut.get::<PhysicsNut>().is_none())
            {
                self.report_at(id, ErrorKind::NoComponent, &[&"PhysicsNut"]);
            }
            may_yet(self, id)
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
        self.simulation_mut().command(
            id,
            if is_live { Action::Create(desc, pose) } else { Action::Prepare(desc, pose) },
        );
    }

    /// A destroyed nut's body is remembered for its last hook. Freeing the component brings the slot
    /// here again, which ends that.
    fn remove_body(&mut self, id: NutId) {
        let slot = id.slot;
        let has_component = self.components.of::<PhysicsNut>().contains(slot);
        let Some(body) = self.simulation().bodies.get(slot) else { return };
        if body.is_gone() {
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
            Some((body, last)) => body.depart(last),
            None => drop(self.simulation_mut().bodies.remove(slot)),
        }
        self.snapshot.tree.set(slot, Flag::Body, false);
        self.simulation_mut().command(id, Action::Remove);
    }

    fn describe_body(&mut self, id: NutId) -> Option<BodyDesc> {
        let body = self
            .snapshot
            .components
            .of::<PhysicsNut>()
            .get(id.slot)
            .filter(|_| self.tree.exists(id))?;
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
        self.snapshot.features.of_mut::<Simulation>().has_had_meshes |=
            !matches!(*shape, Shape::Box { .. } | Shape::Sphere { .. } | Shape::Capsule { .. });
        Some(BodyDesc {
            shape: solid(&shape, scale, body.motion()),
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
        })
    }

    /// Moves a body to where a script has put its nut, or one of the nut's ancestors.
    pub(super) fn follow_move(&mut self, slot: u32) {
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
        // One that its `ready` puts in place does not travel there from where it was made.
        let travels = body.desc.motion == Motion::Kinematic && body.born != *syncs;

        // Only what was written snaps. A body that is steered step by step is drawn on its way.
        if !(travels && time.before_physics) {
            body.snap(written);
        }
        if !travels {
            let (position, rotation) = written.of(now);
            return self.simulation_mut().command(id, Action::Teleport { position, rotation });
        }
        if body.steered() == Parts::NONE {
            moving_kinematics.push(id);
        }
        for (left, written) in
            body.time_to_target.iter_mut().zip([written.position, written.rotation])
        {
            *left = if written { time.time_to_target() } else { *left };
        }
    }

    /// Puts each kinematic body of a subtree where it was about to travel.
    fn snap_kinematics(&mut self, top: u32) {
        let mut next = Some(top);
        while let Some(slot) = next {
            self.snap_kinematic(slot);
            next = self.tree.step(top, slot, true);
        }
    }

    fn snap_kinematic(&mut self, slot: u32) {
        let Some(body) = self.simulation_mut().bodies.get_mut(slot) else { return };
        let (id, parts) = (body.id, body.steered());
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
        if self.scratch.commands.len() == MOST_COMMANDS {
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
