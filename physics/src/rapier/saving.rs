//! Makes both parts of a saved state, on any thread, and takes either up.

use std::sync::OnceLock;

use rapier3d::prelude::ColliderHandle;

use super::bodies::SavedBodies;
use super::{RapierPhysics, in_pool};
use crate::saved::{ListedBody, SavedBody, solver};
use crate::{Physics, SavedPhysics, limits};

impl RapierPhysics {
    pub(crate) fn list(&self) -> Vec<ListedBody<'_>> {
        self.bodies.list()
    }

    pub(crate) fn solver_bytes(&self) -> Vec<u8> {
        let Self {
            bodies,
            joints,
            drives,
            sweeper,
            contacts,
            is_dirty,
            checkpoint: _,
            own_pool: _,
        } = self;
        let state = (SavedBodies::of(bodies), joints, drives, sweeper, contacts, is_dirty);
        solver::seal(&solver_name(), &self.list(), &state)
    }

    /// Changes nothing unless it succeeds.
    pub(super) fn resume_solver(&mut self, bytes: &[u8]) -> Option<()> {
        let (saved, joints, drives, sweeper, contacts, is_dirty) =
            solver::open(&solver_name(), &self.list(), bytes)?;
        let bodies = in_pool(&mut self.own_pool, || SavedBodies::complete(saved, &self.bodies))?;
        let (checkpoint, own_pool) = Default::default();
        *self = Self { bodies, joints, drives, sweeper, contacts, is_dirty, checkpoint, own_pool }
            .succeeding(self);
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
        self.contacts.inherit(&saved.touching);
        let sleepers = (saved.bodies.iter())
            .filter(|body| body.sleeping && self.motion(body.id) == Some(body.motion()))
            .filter_map(|body| Some((self.bodies.find(body.id)?, body.supports)))
            .filter(|&(handle, _)| self.bodies.desc(handle).can_sleep);
        self.put_to_sleep(&Vec::from_iter(sleepers));
        self.apply(&saved.commands(|id| self.motion(id)));
        (self.is_dirty, self.checkpoint) = (true, OnceLock::new());
    }

    /// Puts new bodies to sleep, but for the island of any that touches fewer solids than the
    /// number given, or that touches a body that is awake.
    ///
    /// A contact that starts wakes its bodies, and only a step takes an island out of the solver.
    /// So this takes two of the shortest steps, while all is at rest and weightless.
    fn put_to_sleep(&mut self, sleepers: &[(ColliderHandle, usize)]) {
        if sleepers.is_empty() {
            return;
        }
        let gravity = std::mem::take(&mut self.bodies.world.gravity);
        self.step_rapier(limits::MIN_DT);
        for &(handle, supports) in sleepers {
            if self.supports(handle) >= supports
                && let Some(body) = self.bodies.rigid_body_mut(handle)
            {
                body.sleep();
            }
        }
        self.step_rapier(limits::MIN_DT);
        let world = &mut self.bodies.world;
        for handle in world.islands.active_bodies() {
            world.bodies[handle].wake_up(true);
        }
        world.gravity = gravity;
    }

    fn supports(&self, handle: ColliderHandle) -> usize {
        let pairs = self.bodies.world.narrow_phase.contact_pairs_with(handle);
        pairs.filter(|pair| pair.has_any_active_contact()).count()
    }
}

fn solver_name() -> String {
    format!("Rapier {}", rapier3d::VERSION)
}
