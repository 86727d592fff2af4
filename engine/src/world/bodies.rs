//! From the tree to the physics service: bodies follow their nuts' components and scripts.

use super::{Changes, World};
use crate::error::ErrorKind;
use crate::id::NutId;
use crate::snapshot::{Body, NutRef, body_id, solid};
use crate::tree::Flag;
use crate::types::PhysicsNut;
use glam::Vec3;
use scurry_assets::Shape;
use scurry_physics::{Action, BodyDesc, Command, Motion, Pose, StepOutput};
use smol_str::SmolStr;
use std::mem::take;

#[derive(Default)]
pub(super) struct Simulation {
    /// What scripts have done to bodies. Each waits here until its nut has one.
    pub nudges: Vec<(NutId, Action)>,
    /// The bodies removed since the last step, for the ends of their contacts.
    pub departed: Vec<Identity>,
    pub output: StepOutput,
    /// The nuts that are drawn between two poses.
    pub blended: Vec<NutId>,
    pub slots: Vec<u32>,
    commands: Vec<Command>,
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
        let mut slots: Vec<u32> = take(&mut self.simulation.slots);
        self.snapshot.components.bodies.take_changed(&mut slots);
        slots.drain(..).for_each(|slot: u32| self.reconcile(slot));

        self.snapshot.tree.take_noticed(&mut slots);
        for slot in slots.drain(..) {
            self.note(slot, Changes::TRANSFORM);
            self.follow_move(slot);
        }
        self.simulation.slots = slots;

        let Simulation { nudges, commands, .. }: &mut Simulation = &mut self.simulation;
        nudges.retain(|&(id, mut action): &(NutId, Action)| {
            let Some(body) =
                self.snapshot.bodies.get_mut(id.slot).filter(|body| body.id == id && !body.dormant)
            else {
                return self.snapshot.tree.exists(id);
            };
            if let Action::Teleport { position, rotation } = &mut action {
                (body.previous, body.pose, body.steered) = (body.seen, body.seen, false);
                (*position, *rotation) = (Some(body.seen.position), Some(body.seen.rotation));
            }
            commands.push(Command { body: body_id(id), action });
            false
        });
        if !commands.is_empty() {
            self.snapshot.physics.apply(commands);
            commands.clear();
        }
    }

    /// At the end of a sync point, reports the ready nuts that needed a body and did not get one.
    pub(super) fn check_bodies(&mut self) {
        let (mut shapeless, mut nudges): (Vec<NutId>, Vec<(NutId, Action)>) =
            (take(&mut self.simulation.shapeless), take(&mut self.simulation.nudges));
        let may_yet = |world: &Self, id: NutId| {
            world.tree.exists(id) && !world.tree.has(id.slot, Flag::Readied)
        };
        shapeless.retain(|&id: &NutId| {
            let body: Option<&PhysicsNut> = self.nut(id).and_then(NutRef::get);
            if !may_yet(self, id)
                && body.is_some_and(|body: &PhysicsNut| body.collision_shape.is_none())
            {
                self.refuse(id, ErrorKind::NoShape, &[&"PhysicsNut"]);
            }
            may_yet(self, id)
        });
        nudges.retain(|&(id, _): &(NutId, Action)| {
            if !may_yet(self, id)
                && self.nut(id).is_some_and(|nut: NutRef<'_>| nut.get::<PhysicsNut>().is_none())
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
        let nut: NutRef<'_> = self.at(slot);
        Pose { position: nut.global_position(), rotation: nut.global_rotation() }
    }

    /// Gives a slot the body that its component asks for, or none.
    fn reconcile(&mut self, slot: u32) {
        let id: NutId = self.tree.id(slot);
        let Some(desc) = self.describe_body(id) else {
            if self.snapshot.bodies.remove(slot).is_some() {
                self.snapshot.tree.set(slot, Flag::Body, false);
                self.simulation.departed.push(self.identity(slot));
                self.command(id, Action::Remove);
            }
            return;
        };
        let dormant: bool = !self.tree.has(slot, Flag::Live);
        match self.snapshot.bodies.get_mut(slot) {
            Some(body) if !body.dormant => {
                if std::mem::replace(&mut body.desc, desc) != desc {
                    self.command(id, Action::Configure(desc));
                }
            }
            _ => {
                let pose: Pose = self.global_pose(slot);
                let body: Body =
                    Body { id, desc, previous: pose, pose, seen: pose, dormant, steered: false };
                self.snapshot.bodies.insert(slot, body);
                self.snapshot.tree.set(slot, Flag::Body, true);
                self.command(
                    id,
                    if dormant { Action::Prepare(desc, pose) } else { Action::Create(desc, pose) },
                );
            }
        }
    }

    fn describe_body(&mut self, id: NutId) -> Option<BodyDesc> {
        let body: &PhysicsNut =
            self.snapshot.components.bodies.get(id.slot).filter(|_| self.tree.exists(id))?;
        let Some(shape) = body.collision_shape.as_ref().map(|shape| -> Shape { *shape.get() })
        else {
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
        let scale: Vec3 = match body.scale_shape {
            true => self.at(id.slot).scale() * self.tree.inherited_scale(id.slot),
            false => Vec3::ONE,
        };
        Some(BodyDesc {
            shape: solid(shape, scale)?,
            motion: match (body.is_static, body.kinematic) {
                (true, _) => Motion::Static,
                (_, true) => Motion::Kinematic,
                _ => Motion::Dynamic,
            },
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
            reports_contacts: self.kind(id.slot).is_scripted(),
        })
    }

    /// Moves a body to where a script has put its nut, or one of the nut's ancestors.
    fn follow_move(&mut self, slot: u32) {
        if self.components.bodies.get(slot).is_some_and(|body: &PhysicsNut| body.scale_shape) {
            self.reconcile(slot);
        }
        let (now, in_fixed_step): (Pose, bool) =
            (self.global_pose(slot), self.time.in_fixed_step());
        let Some(body) =
            self.snapshot.bodies.get_mut(slot).filter(|body| body.seen != now && !body.dormant)
        else {
            return;
        };
        let before: Pose = std::mem::replace(&mut body.seen, now);
        let position: Option<Vec3> = (now.position != before.position).then_some(now.position);
        let rotation: Option<glam::Quat> =
            (now.rotation != before.rotation).then_some(now.rotation);
        body.steered = body.desc.motion == Motion::Kinematic;

        // Only what was written snaps. A body that is steered step by step is drawn on its way.
        if !(body.steered && in_fixed_step) {
            for pose in [&mut body.previous, &mut body.pose] {
                pose.position = position.unwrap_or(pose.position);
                pose.rotation = rotation.unwrap_or(pose.rotation);
            }
        }
        let (id, steered): (NutId, bool) = (body.id, body.steered);
        self.command(
            id,
            if steered { Action::MoveTo(now) } else { Action::Teleport { position, rotation } },
        );
    }

    fn command(&mut self, id: NutId, action: Action) {
        self.simulation.commands.push(Command { body: body_id(id), action });
    }
}
