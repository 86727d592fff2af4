//! Telling plugins of every contact that starts, whatever the types of its two nuts.

use super::World;
use crate::error::ErrorKind;
use crate::id::NutId;
use glam::Vec3;
use scurry_jobs::panic_message;
use scurry_physics::{self as physics};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub(crate) type ContactWatcher = Box<dyn Fn(&mut World, &Contact) + Send + Sync>;

/// Two bodies have begun to touch. See [`App::watch_contacts`](crate::App::watch_contacts).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contact {
    /// Their nuts.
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

impl World {
    pub(super) fn tell_of_contacts(&mut self, contacts: &[physics::Contact]) {
        let types = Arc::clone(&self.types);
        for tell in &types.contact_watchers {
            for started in contacts.iter().filter(|contact| contact.started) {
                let physics::Contact { bodies, point, normal, impulse, trigger, .. } = *started;
                let nuts = bodies.map(|body| body.0.into());
                let contact = Contact { nuts, point, normal, impulse, trigger };
                if let Err(panic) = catch_unwind(AssertUnwindSafe(|| tell(self, &contact))) {
                    self.refuse(NutId::ROOT, ErrorKind::ChangePanicked, &[&panic_message(&*panic)]);
                }
            }
        }
    }
}
