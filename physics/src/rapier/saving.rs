//! Makes both parts of a saved state, on any thread, and takes either up.

use rapier3d::prelude::{ColliderHandle, ContactPair};

use super::RapierPhysics;
use super::bodies::SavedBodies;
use crate::saved::{ListedBody, SavedBody, solver};
use crate::{Physics, SavedPhysics};

impl RapierPhysics {
    pub(crate) fn list(&self) -> Vec<ListedBody<'_>> {
        self.bodies.list()
    }

    pub(crate) fn solver_bytes(&self) -> Vec<u8> {
        let Self { bodies, drives, sweeper, contacts, is_dirty, checkpoint: _, own_pool: _ } = self;
        let state = (SavedBodies::of(bodies), drives, sweeper, contacts, is_dirty);
        solver::seal(&solver_name(), &self.list(), &state)
    }

    /// Changes nothing unless it succeeds.
    pub(super) fn resume_solver(&mut self, bytes: &[u8]) -> Option<()> {
        let (saved, drives, sweeper, contacts, is_dirty) =
            solver::open(&solver_name(), &self.list(), bytes)?;
        let bodies = SavedBodies::complete(saved, &self.bodies)?;
        let own_pool = self.own_pool.take();
        *self = Self { bodies, drives, sweeper, contacts, is_dirty, checkpoint: None, own_pool };
        Some(())
    }

    pub(crate) fn portable(&self) -> SavedPhysics {
        let save = |&ListedBody { id, desc, .. }: &ListedBody<'_>| {
            let drive = self.drives.get(id).copied().unwrap_or_default();
            let mut body = SavedBody::new(id, desc.motion, self.body(id)?, drive)?;
            if body.sleeping {
                body.supports = self.supports(self.bodies.find(id)?);
            }
            Some(body)
        };
        SavedPhysics {
            gravity: Some(self.gravity()),
            bodies: self.list().iter().filter_map(save).collect(),
            touching: self.contacts.reported(),
            solver: Vec::new(),
        }
    }

    pub(super) fn resume_portable(&mut self, saved: &SavedPhysics) {
        if let Some(gravity) = saved.gravity {
            self.set_gravity(gravity);
        }
        self.apply(&saved.commands(|id| self.motion(id)));
        self.contacts.inherit(&saved.touching);
        let sleepers = (saved.bodies.iter())
            .filter(|body| body.sleeping && self.motion(body.id) == Some(body.motion()))
            .filter_map(|body| Some((self.bodies.find(body.id)?, body.supports)))
            .filter(|&(handle, _)| self.bodies.desc(handle).can_sleep);
        self.put_to_sleep(&Vec::from_iter(sleepers));
        (self.is_dirty, self.checkpoint) = (true, None);
    }

    /// Puts new bodies to sleep, but for those that touch fewer solids than the number given.
    fn put_to_sleep(&mut self, sleepers: &[(ColliderHandle, usize)]) {
        if sleepers.is_empty() {
            return;
        }
        // A contact that starts wakes its bodies, so the contacts are found first, in no time.
        self.step_rapier(0.0);
        for &(handle, supports) in sleepers {
            if self.supports(handle) >= supports
                && let Some(body) = self.bodies.rigid_body_mut(handle)
            {
                body.sleep();
            }
        }
    }

    fn supports(&self, handle: ColliderHandle) -> usize {
        let pairs = self.bodies.world.narrow_phase.contact_pairs_with(handle);
        pairs.filter(|pair| ContactPair::has_any_active_contact(pair)).count()
    }
}

fn solver_name() -> String {
    format!("Rapier {}", rapier3d::VERSION)
}
