//! From the physics service to the tree: a step's poses and contacts.

use super::World;
use super::bodies::Identity;
use crate::context::Context;
use crate::error::ErrorKind;
use crate::id::NutId;
use crate::queue::{Parcel, Target};
use crate::snapshot::{Body, Snapshot};
use crate::tree::Flag;
use crate::types::{Collision, Event, Hook, Layered};
use scurry_physics::{BodyId, Contact, Motion, Moved, Pose, StepOutput};
use scurry_profiling::zone;
use std::mem::take;

/// A contact on its way to one of its nuts. Its normal points toward that nut.
struct Touch {
    contact: Contact,
    other: Identity,
}

impl Parcel for Touch {
    fn deliver(&self, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool {
        let Contact { started, trigger, point, normal, impulse, .. }: Contact = self.contact;
        let hit: Collision<'_> = Collision {
            other: self.other.id,
            other_name: &self.other.name,
            other_type: &cx.world.types.kinds[self.other.kind as usize].info,
            point,
            normal,
            impulse,
            trigger,
        };
        layers.event(
            if started { Event::CollisionStart(&hit) } else { Event::CollisionEnd(&hit) },
            cx,
        );
        true
    }
}

impl World {
    pub(super) fn step_physics(&mut self) {
        let mut output: StepOutput = take(&mut self.simulation.output);
        for moved in output.moved.drain(..) {
            if let Some(body) = self.body_mut(moved.body) {
                body.previous = body.pose;
            }
        }
        if self.bodies.len() > 0 || !self.simulation.departed.is_empty() {
            let Snapshot { physics, time, .. }: &mut Snapshot = &mut self.snapshot;
            self.jobs.parallel(|| physics.step(time.fixed_dt(), &mut output));
            self.write_poses(&output.moved);
            self.post_contacts(&output.contacts);
            for body in &output.broken {
                self.refuse(body.0.into(), ErrorKind::BodyBroke, &[]);
            }
        }
        self.simulation.output = output;
    }

    /// Marks the nuts that this frame draws between two poses, and those that are at rest again.
    pub(crate) fn mark_blended(&mut self) {
        let Snapshot { tree, bodies, .. }: &mut Snapshot = &mut self.snapshot;
        for id in self.simulation.blended.drain(..) {
            if tree.exists(id) {
                tree.set_blended(id.slot, false);
            }
        }
        for moved in &self.simulation.output.moved {
            let id: NutId = moved.body.0.into();
            if bodies
                .get(id.slot)
                .is_some_and(|body: &Body| body.id == id && body.previous != body.pose)
            {
                tree.set_blended(id.slot, true);
                self.simulation.blended.push(id);
            }
        }
    }

    fn body_mut(&mut self, body: BodyId) -> Option<&mut Body> {
        let id: NutId = body.0.into();
        self.snapshot.bodies.get_mut(id.slot).filter(|body: &&mut Body| body.id == id)
    }

    fn write_poses(&mut self, moved: &[Moved]) {
        zone!("write poses");
        let mut nested: Vec<u32> = take(&mut self.simulation.slots);
        for &Moved { body, pose } in moved {
            let Some(body) = self.body_mut(body) else { continue };
            let before: Pose = std::mem::replace(&mut body.pose, pose);
            body.previous = before;
            // A kinematic body goes where its nut is, unless it was given a velocity.
            if take(&mut body.steered) || (before == pose && body.desc.motion == Motion::Kinematic)
            {
                continue;
            }
            body.seen = pose;
            let slot: u32 = body.id.slot;
            if self.tree.has(slot, Flag::Nested) {
                nested.push(slot);
            } else {
                self.snapshot.tree.set_position(slot, pose.position);
                self.snapshot.tree.set_rotation(slot, pose.rotation);
            }
        }

        // Parents first, since a local transform is relative to where the parent is now.
        nested.sort_unstable_by_key(|&slot: &u32| (self.tree.depth(slot), slot));
        for &slot in &nested {
            if let Some(&Body { id, pose, .. }) = self.bodies.get(slot) {
                self.set_global_position(id, pose.position);
                self.set_global_rotation(id, pose.rotation);
            }
        }
        self.snapshot.tree.settle(&self.jobs);
        for slot in nested.drain(..) {
            let seen: Pose = self.global_pose(slot);
            if let Some(body) = self.snapshot.bodies.get_mut(slot) {
                body.seen = seen;
            }
        }
        self.simulation.slots = nested;
    }

    fn post_contacts(&mut self, contacts: &[Contact]) {
        if contacts.iter().any(|contact: &Contact| !contact.started) {
            self.simulation.departed.sort_unstable_by_key(|gone: &Identity| gone.id);
        }
        for &contact in contacts {
            let [first, second]: [NutId; 2] = contact.bodies.map(|body: BodyId| body.0.into());
            self.post_touch(first, second, Contact { normal: -contact.normal, ..contact });
            self.post_touch(second, first, contact);
        }
        self.simulation.departed.clear();
    }

    fn post_touch(&mut self, nut: NutId, other: NutId, contact: Contact) {
        let hook: Hook = if contact.started { Hook::CollisionStart } else { Hook::CollisionEnd };
        if !self.tree.exists(nut) || !self.kind(nut.slot).has(hook) {
            return;
        }
        let departed: &[Identity] = &self.simulation.departed;
        let other: Option<Identity> = match self.tree.exists(other) {
            true => Some(self.identity(other.slot)),
            false => departed
                .binary_search_by_key(&other, |gone| gone.id)
                .ok()
                .map(|at| departed[at].clone()),
        };
        if let Some(other) = other {
            self.outbox.post(other.id, Target::Nut(nut), Touch { contact, other });
        }
    }
}
