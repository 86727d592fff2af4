//! From the tree to the physics service: bodies follow their nuts' components and scripts.

use super::{Changes, World};
use crate::error::ErrorKind;
use crate::id::NutId;
use crate::resources::solid;
use crate::snapshot::{Body, NutRef, Snapshot, body_id};
use crate::tree::Flag;
use crate::types::PhysicsNut;
use glam::Vec3;
use scurry_assets::{Handle, Shape};
use scurry_physics::{Action, BodyDesc, Command, Motion, Parts, Pose, StepOutput};
use smol_str::SmolStr;
use std::mem::take;

/// So many still fit in the cache, when a level brings thousands.
const MOST_COMMANDS: usize = 128;

#[derive(Default)]
pub(super) struct Simulation {
    /// What scripts have done to bodies. Each waits here until its nut has one.
    pub nudges: Vec<(NutId, Action)>,
    /// The bodies removed since the last step, for the ends of their contacts.
    pub departed: Vec<Identity>,
    pub output: StepOutput,
    pub slots: Vec<u32>,
    /// Bodies under a spatial parent, with the parts of their poses that a step has decided.
    pub nested: Vec<(u32, Parts)>,
    /// Kinematic bodies that are on a journey, and some that no longer are.
    pub travellers: Vec<NutId>,
    /// Whether any body has had a shape that may be made from a mesh.
    pub has_had_meshes: bool,
    commands: Vec<Command>,
    /// The sync points that have ended.
    syncs: u64,
    /// Nuts whose `PhysicsNut` has no shape. Their `ready` may yet give it one.
    shapeless: Vec<NutId>,
}

/// What a collision hook is told of the other nut.
#[derive(Clone)]
pub(super) struct Identity {
    pub id: NutId,
    pub kind: u32,
    pub name: SmolStr,
}

impl World {
    /// Tells the physics service what has changed, and observers what has moved. The tree is settled.
    pub(super) fn follow_bodies(&mut self) {
        let mut slots = take(&mut self.simulation.slots);
        self.snapshot.components.bodies.take_changed(&mut slots);
        slots.drain(..).for_each(|slot| self.reconcile(slot));

        self.snapshot.tree.take_noticed(&mut slots);
        self.follow_moves(&mut slots);
        self.simulation.slots = slots;

        let mut nudges = take(&mut self.simulation.nudges);
        nudges.retain(|&(id, ref action)| {
            match action {
                _ if !self.tree.exists(id) => {}
                Action::Teleport { .. } => self.end_journeys(id.slot),
                _ if self.bodies.get(id.slot).is_some_and(Body::is_live) => {
                    self.command(id, action.clone())
                }
                _ => return true,
            }
            false
        });
        self.simulation.nudges = nudges;
        self.apply_commands();
    }

    /// Tells observers and bodies that these nuts have moved, and empties the list.
    pub(super) fn follow_moves(&mut self, slots: &mut Vec<u32>) {
        for slot in slots.drain(..) {
            self.note(slot, Changes::TRANSFORM);
            self.follow_move(slot);
        }
    }

    pub(super) fn apply_commands(&mut self) {
        if !self.simulation.commands.is_empty() {
            self.snapshot.physics.apply(&self.simulation.commands);
            self.simulation.commands.clear();
        }
    }

    /// At the end of a sync point, reports the ready nuts that needed a body and did not get one.
    pub(super) fn check_bodies(&mut self) {
        self.simulation.syncs += 1;
        let (mut shapeless, mut nudges) =
            (take(&mut self.simulation.shapeless), take(&mut self.simulation.nudges));
        let may_yet =
            |world: &Self, id| world.tree.exists(id) && !world.tree.has(id.slot, Flag::Readied);
        shapeless.retain(|&id| {
            let body = self.nut(id).and_then(NutRef::get);
            if !may_yet(self, id)
                && body.is_some_and(|body: &PhysicsNut| body.collision_shape.is_none())
            {
                self.refuse(id, ErrorKind::NoShape, &[&"PhysicsNut"]);
            }
            may_yet(self, id)
        });
        nudges.retain(|&(id, _)| {
            if !may_yet(self, id)
                && self.nut(id).is_some_and(|nut| nut.get::<PhysicsNut>().is_none())
            {
                self.refuse(id, ErrorKind::NoComponent, &[&"PhysicsNut"]);
            }
            may_yet(self, id)
        });
        (self.simulation.shapeless, self.simulation.nudges) = (shapeless, nudges);
    }

    pub(super) fn identity(&self, slot: u32) -> Identity {
        Identity {
            id: self.tree.id(slot),
            kind: self.tree.place(slot).kind,
            name: self.tree.name(slot).clone(),
        }
    }

    pub(super) fn global_pose(&self, slot: u32) -> Pose {
        let nut = self.at(slot);
        Pose { position: nut.global_position(), rotation: nut.global_rotation() }
    }

    /// Gives a slot the body that its component asks for, or none.
    fn reconcile(&mut self, slot: u32) {
        let id = self.tree.id(slot);
        let Some(desc) = self.describe_body(id) else { return self.remove_body(id) };
        if let Some(body) = self.snapshot.bodies.get_mut(slot).filter(|body| body.is_live()) {
            if body.desc != desc {
                body.desc = desc.clone();
                if desc.motion != Motion::Kinematic {
                    self.end_journey(slot);
                }
                self.command(id, Action::Configure(desc));
            }
            return;
        }
        let (pose, is_live) = (self.global_pose(slot), self.tree.has(slot, Flag::Live));
        let body = Body::new(id, desc.clone(), pose, is_live, self.simulation.syncs);
        self.snapshot.bodies.insert(slot, body);
        self.snapshot.tree.set(slot, Flag::Body, true);
        self.command(
            id,
            if is_live { Action::Create(desc, pose) } else { Action::Prepare(desc, pose) },
        );
    }

    /// A destroyed nut's body is remembered for its last hook. Freeing the component brings the slot
    /// here again, which ends that.
    fn remove_body(&mut self, id: NutId) {
        let slot = id.slot;
        let has_component = self.components.bodies.contains(slot);
        let Some(body) = self.bodies.get(slot) else { return };
        if body.is_gone() {
            if !has_component || body.id != id {
                self.snapshot.bodies.remove(slot);
            }
            return;
        }
        if body.is_live() {
            self.simulation.departed.push(self.identity(slot));
        }
        let has_last_hook = has_component && !self.tree.exists(id) && self.has_code(slot);
        let last = has_last_hook.then(|| self.body_state(id)).flatten();
        match self.snapshot.bodies.get_mut(slot).zip(last) {
            Some((body, last)) => body.depart(last),
            None => drop(self.snapshot.bodies.remove(slot)),
        }
        self.snapshot.tree.set(slot, Flag::Body, false);
        self.command(id, Action::Remove);
    }

    fn describe_body(&mut self, id: NutId) -> Option<BodyDesc> {
        let body = self.snapshot.components.bodies.get(id.slot).filter(|_| self.tree.exists(id))?;
        let Some(shape) = body.collision_shape.as_ref().map(Handle::<Shape>::get) else {
            self.simulation.shapeless.push(id);
            return None;
        };
        if !self.tree.has(id.slot, Flag::Spatial) {
            self.refuse(id, ErrorKind::NoTransform, &[]);
            return None;
        } else if let Err(cause) = shape.check() {
            self.refuse(id, ErrorKind::BadShape, &[&cause]);
            return None;
        }
        let scale = match body.scale_shape {
            true => self.at(id.slot).scale() * self.tree.inherited_scale(id.slot),
            false => Vec3::ONE,
        };
        self.simulation.has_had_meshes |=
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
            reports_contacts: self.kind(id.slot).is_scripted()
                || self.tree.has(id.slot, Flag::Scripted),
        })
    }

    /// Moves a body to where a script has put its nut, or one of the nut's ancestors.
    fn follow_move(&mut self, slot: u32) {
        if self.components.bodies.get(slot).is_some_and(|body| body.scale_shape) {
            self.reconcile(slot);
        }
        let now = self.global_pose(slot);
        let Snapshot { bodies, time, .. } = &mut self.snapshot;
        let Some(body) = bodies.get_mut(slot).filter(|body| body.seen != now && body.is_live())
        else {
            return;
        };
        let (id, written) =
            (body.id, Parts::differing(std::mem::replace(&mut body.seen, now), now));
        // One that its `ready` puts in place does not travel there from where it was made.
        let travels = body.desc.motion == Motion::Kinematic && body.born != self.simulation.syncs;

        // Only what was written snaps. A body that is steered step by step is drawn on its way.
        if !(travels && time.before_physics) {
            body.snap(written);
        }
        if !travels {
            let (position, rotation) = written.of(now);
            return self.command(id, Action::Teleport { position, rotation });
        }
        if body.steered() == Parts::NONE {
            self.simulation.travellers.push(id);
        }
        for (left, written) in body.journey.iter_mut().zip([written.position, written.rotation]) {
            *left = if written { time.journey() } else { *left };
        }
    }

    /// Puts each kinematic body of a subtree where it was about to travel.
    fn end_journeys(&mut self, top: u32) {
        let mut next = Some(top);
        while let Some(slot) = next {
            self.end_journey(slot);
            next = self.tree.step(top, slot, true);
        }
    }

    fn end_journey(&mut self, slot: u32) {
        let Some(body) = self.snapshot.bodies.get_mut(slot) else { return };
        let (id, parts) = (body.id, body.steered());
        if body.is_live() && parts != Parts::NONE {
            body.journey = [0.0; 2];
            body.snap(parts);
            let (position, rotation) = parts.of(body.seen);
            self.command(id, Action::Teleport { position, rotation });
        }
    }

    pub(super) fn command(&mut self, id: NutId, action: Action) {
        self.simulation.commands.push(Command { body: body_id(id), action });
        if self.simulation.commands.len() == MOST_COMMANDS {
            self.apply_commands();
        }
    }
}
