//! Delivers contacts: to nuts as collision hooks, and to plugins' contact watchers.

use crate::base::{Flag, NutId};
use crate::world::{
    Collision, Context, Hook, Layered, Message, ScriptHook, Snapshot, Target, World,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::sync::Arc;

use scurry_physics as physics;

type ContactWatcher = Box<dyn Fn(&mut World, &Contact) + Send + Sync>;

/// The closures of [`App::watch_contacts`](crate::App::watch_contacts).
#[derive(Default)]
pub(crate) struct ContactWatchers(pub Vec<ContactWatcher>);

/// Two bodies have begun to touch. See [`App::watch_contacts`](crate::App::watch_contacts).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contact {
    /// The nuts of the two bodies.
    pub nuts: [NutId; 2],
    /// Where they touched, in world space.
    pub point: Vec3,
    /// A unit vector from the first toward the second.
    pub normal: Vec3,
    /// How hard they hit, in newton seconds.
    pub impulse: f32,
    /// Whether either is a trigger, so that they overlap and do not push.
    pub trigger: bool,
}

/// The other nut of a collision, copied so that it can outlive that nut.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct NutIdentity {
    pub id: NutId,
    pub kind: u32,
    pub name: SmolStr,
}

/// A contact addressed to one of its two nuts. The normal points toward the recipient.
struct ContactMessage {
    contact: physics::Contact,
    other: NutIdentity,
}

impl Message for ContactMessage {
    fn deliver(&self, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool {
        self.show(cx.world, &mut |hook| layers.event(hook, cx));
        true
    }

    #[inline]
    fn show(&self, world: &Snapshot, hook: &mut dyn FnMut(ScriptHook<'_>)) {
        let physics::Contact { started, trigger, point, normal, impulse, .. } = self.contact;
        let hit = &Collision {
            other: self.other.id,
            other_name: &self.other.name,
            other_type: &world.types.kinds[self.other.kind as usize].info,
            point,
            normal,
            impulse,
            trigger,
        };
        hook(if started { ScriptHook::CollisionStart(hit) } else { ScriptHook::CollisionEnd(hit) });
    }
}

impl World {
    pub(super) fn identity(&self, slot: u32) -> NutIdentity {
        NutIdentity {
            id: self.tree.id(slot),
            kind: self.tree.place(slot).kind,
            name: self.tree.name(slot).clone(),
        }
    }

    pub(super) fn post_contacts(&mut self, contacts: &[physics::Contact]) {
        if contacts.iter().any(|contact| !contact.started) {
            self.simulation_mut().removed.sort_unstable_by_key(|nut| nut.id);
        }
        for &contact in contacts {
            let [first, second] = contact.bodies.map(|body| body.0.into());
            let reversed = physics::Contact { normal: -contact.normal, ..contact };
            self.post_contact(first, second, reversed);
            self.post_contact(second, first, contact);
        }
        self.simulation_mut().removed.clear();
    }

    fn post_contact(&mut self, nut: NutId, other: NutId, contact: physics::Contact) {
        let hook = if contact.started { Hook::CollisionStart } else { Hook::CollisionEnd };
        // A contact also makes a streamed nut ready early, even if the nut lacks the hook.
        let matters = |slot| {
            !self.kind(slot).can_skip(hook)
                || self.tree.has(slot, Flag::Scripted)
                || !self.tree.has(slot, Flag::Readied)
        };
        if !self.tree.exists(nut) || !matters(nut.slot) {
            return;
        }
        let removed = &self.simulation().removed;
        let other = if self.tree.exists(other) {
            self.identity(other.slot)
        } else if let Ok(at) = removed.binary_search_by_key(&other, |nut| nut.id) {
            removed[at].clone()
        } else {
            return;
        };
        self.private.outbox.send(other.id, Target::Nut(nut), ContactMessage { contact, other });
    }

    pub(super) fn notify_contact_watchers(&mut self, contacts: &[physics::Contact]) {
        let types = Arc::clone(&self.types);
        for watcher in &types.of_features.of::<ContactWatchers>().0 {
            for started in contacts.iter().filter(|contact| contact.started) {
                let physics::Contact { bodies, point, normal, impulse, trigger, .. } = *started;
                let nuts = bodies.map(|body| body.0.into());
                let contact = Contact { nuts, point, normal, impulse, trigger };
                self.contain(|world| watcher(world, &contact));
            }
        }
    }
}
