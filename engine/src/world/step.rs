//! From the physics service to the tree: a step's poses and contacts.

use super::World;
use super::bodies::Identity;
use crate::context::Context;
use crate::error::ErrorKind;
use crate::id::NutId;
use crate::queue::{Parcel, Target};
use crate::scripts::ScriptHook;
use crate::snapshot::{Body, Snapshot, body_id, time_left};
use crate::tree::Flag;
use crate::types::{Collision, Event, Hook, Layered};
use scurry_physics::{Action, BodyId, BodyState, Contact, Motion, Moved, Parts};
use scurry_physics::{Command, RapierPhysics};
use scurry_profiling::zone;
use std::mem::{replace, take};

/// A contact on its way to one of its nuts. Its normal points toward that nut.
struct Touch {
    contact: Contact,
    other: Identity,
}

impl Touch {
    fn seen_in<'a>(&'a self, world: &'a Snapshot) -> Collision<'a> {
        let Contact { trigger, point, normal, impulse, .. } = self.contact;
        Collision {
            other: self.other.id,
            other_name: &self.other.name,
            other_type: &world.types.kinds[self.other.kind as usize].info,
            point,
            normal,
            impulse,
            trigger,
        }
    }
}

impl Parcel for Touch {
    fn deliver(&self, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool {
        let (hit, started) = (&self.seen_in(cx.world), self.contact.started);
        layers
            .event(if started { Event::CollisionStart(hit) } else { Event::CollisionEnd(hit) }, cx);
        true
    }

    fn show(&self, world: &Snapshot, hook: &mut dyn FnMut(ScriptHook<'_>)) {
        let (hit, started) = (&self.seen_in(world), self.contact.started);
        hook(if started { ScriptHook::CollisionStart(hit) } else { ScriptHook::CollisionEnd(hit) });
    }
}

impl World {
    pub(crate) fn step_physics(&mut self) {
        let mut output = take(&mut self.simulation.output);
        for moved in output.moved.drain(..) {
            if let Some(body) = self.body_mut(moved.body) {
                body.previous = body.pose;
            }
        }
        self.snapshot.tree.end_blends();
        self.steer_travellers();
        let Snapshot { physics, time, .. } = &mut self.snapshot;
        self.jobs.parallel(|| physics.step(time.fixed_dt(), &mut output));
        time.before_physics = false;
        self.write_poses(&output.moved);
        self.post_contacts(&output.contacts);
        self.tell_of_contacts(&output.contacts);
        for body in &output.broken {
            self.refuse(body.0.into(), ErrorKind::BodyBroke, &[]);
        }
        self.simulation.output = output;
        if let Some(cause) = self.physics.fault() {
            self.reporter.report(self.modules.physics_failed(cause));
            self.fall_back_to_rapier();
        }
    }

    /// Makes every body anew, at rest where it is.
    #[cold]
    fn fall_back_to_rapier(&mut self) {
        let anew = |(_, body): (u32, &Body)| {
            let make = if body.is_live() { Action::Create } else { Action::Prepare };
            Command { body: body_id(body.id), action: make(body.desc.clone(), body.pose) }
        };
        let commands: Vec<Command> =
            self.bodies.iter().filter(|(_, body)| !body.is_gone()).map(anew).collect();
        self.snapshot.physics = Box::new(RapierPhysics::new(self.options.gravity));
        self.snapshot.physics.apply(&commands);
    }

    fn body_mut(&mut self, body: BodyId) -> Option<&mut Body> {
        let id: NutId = body.0.into();
        self.snapshot.bodies.get_mut(id.slot).filter(|body| body.id == id)
    }

    /// Tells each kinematic body that a script has moved how far to get in this step.
    fn steer_travellers(&mut self) {
        let mut travellers = take(&mut self.simulation.travellers);
        travellers.sort_unstable();
        travellers.dedup();
        let dt = self.time.fixed_dt();
        travellers.retain(|&id| {
            let body = self.bodies.get(id.slot);
            let Some((body, BodyState { pose: from, .. })) = body
                .filter(|body| body.is_live() && body.steered() != Parts::NONE)
                .zip(self.body_state(id))
            else {
                return false;
            };
            let to = body.waypoint(from, dt);
            let (position, rotation) = body.steered().of(to);
            self.command(id, Action::MoveTo { position, rotation });
            true
        });
        self.simulation.travellers = travellers;
        self.apply_commands();
    }

    /// Apart from the poses, since a sleeping body that is sent to where it is does not wake.
    fn shorten_journeys(&mut self) {
        let dt = self.time.fixed_dt();
        self.simulation.travellers.retain(|id| {
            self.snapshot.bodies.get_mut(id.slot).is_some_and(|body| {
                body.journey = body.journey.map(|left| time_left(left, dt));
                body.steered() != Parts::NONE
            })
        });
    }

    fn write_poses(&mut self, moved: &[Moved]) {
        zone!("write poses");
        let mut nested = take(&mut self.simulation.nested);
        let mut carries = false;
        for &Moved { body, mut pose } in moved {
            let Some(body) = self.body_mut(body) else { continue };
            // Where a kinematic body is steered, its nut is there already.
            let steered = body.steered();
            steered.copy(body.seen, &mut pose);
            body.previous = replace(&mut body.pose, pose);
            let parts = Parts::differing(body.previous, pose).without(steered);
            parts.copy(pose, &mut body.seen);
            let (slot, motion) = (body.id.slot, body.desc.motion);
            if body.previous != pose {
                self.snapshot.tree.blend(slot);
            }
            let (position, rotation) = parts.of(pose);
            if parts == Parts::NONE || self.snapshot.tree.place_alone(slot, position, rotation) {
                continue;
            }
            carries |= self.tree.has(slot, Flag::Carrier);
            if self.tree.has(slot, Flag::Nested) {
                nested.push((slot, if motion == Motion::Dynamic { Parts::BOTH } else { parts }));
                continue;
            }
            if parts.position {
                self.snapshot.tree.set_position(slot, pose.position);
            }
            if parts.rotation {
                self.snapshot.tree.set_rotation(slot, pose.rotation);
            }
        }
        self.shorten_journeys();
        self.write_nested(&mut nested);
        if carries {
            self.leave_riders_behind(&mut nested);
        }
        nested.clear();
        self.simulation.nested = nested;
    }

    /// Gives nested nuts the local transforms that put them at their bodies, and settles the tree.
    fn write_nested(&mut self, nested: &mut [(u32, Parts)]) {
        // Parents first, since a local transform is relative to where the parent is now.
        nested.sort_unstable_by_key(|&(slot, _)| (self.tree.depth(slot), slot));
        for &(slot, parts) in &*nested {
            let Some(&Body { id, pose, .. }) = self.bodies.get(slot) else { continue };
            if parts.position {
                self.set_global_position(id, pose.position);
            }
            if parts.rotation {
                self.set_global_rotation(id, pose.rotation);
            }
        }
        self.snapshot.tree.settle(&self.jobs);
        for &(slot, parts) in &*nested {
            let seen = self.global_pose(slot);
            if let Some(body) = self.snapshot.bodies.get_mut(slot) {
                parts.copy(seen, &mut body.seen);
            }
        }
    }

    /// A dynamic body that did not move stays where it is, even if a body above it did move.
    fn leave_riders_behind(&mut self, nested: &mut Vec<(u32, Parts)>) {
        let mut slots = take(&mut self.simulation.slots);
        self.snapshot.tree.take_noticed(&mut slots);
        let was_dragged = |&slot: &u32| {
            self.tree.has(slot, Flag::Nested)
                && self.bodies.get(slot).is_some_and(|body| {
                    body.is_live()
                        && body.desc.motion == Motion::Dynamic
                        && body.seen != self.global_pose(slot)
                })
        };
        let placed = nested.len();
        nested.extend(slots.iter().copied().filter(was_dragged).map(|slot| (slot, Parts::BOTH)));
        if nested.len() > placed {
            self.write_nested(nested);
            self.snapshot.tree.take_noticed(&mut slots);
        }
        self.follow_moves(&mut slots);
        self.apply_commands();
        self.simulation.slots = slots;
    }

    fn post_contacts(&mut self, contacts: &[Contact]) {
        if contacts.iter().any(|contact| !contact.started) {
            self.simulation.departed.sort_unstable_by_key(|gone| gone.id);
        }
        for &contact in contacts {
            let [first, second] = contact.bodies.map(|body| body.0.into());
            self.post_touch(first, second, Contact { normal: -contact.normal, ..contact });
            self.post_touch(second, first, contact);
        }
        self.simulation.departed.clear();
    }

    fn post_touch(&mut self, nut: NutId, other: NutId, contact: Contact) {
        let hook = if contact.started { Hook::CollisionStart } else { Hook::CollisionEnd };
        // A contact also gets a streamed nut ready early, whether or not that has the hook.
        let matters = |slot| self.may_have(slot, hook) || !self.tree.has(slot, Flag::Readied);
        if !self.tree.exists(nut) || !matters(nut.slot) {
            return;
        }
        let departed = &self.simulation.departed;
        let other = match self.tree.exists(other) {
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
