//! Checkpoints of the service, which are copies of it. Called by the thread that applies and steps.

use std::sync::OnceLock;

use glam::Vec3;

use super::RapierPhysics;
use crate::checkpoint::State;
use crate::saved::ListedBody;
use crate::{Physics, PhysicsCheckpoint};

impl RapierPhysics {
    pub(super) fn take_checkpoint(&self) -> PhysicsCheckpoint {
        self.checkpoint
            .get_or_init(|| PhysicsCheckpoint::new(State::Rapier(Box::new(self.copy()))))
            .clone()
    }

    pub(super) fn restore_checkpoint(&mut self, checkpoint: &PhysicsCheckpoint) {
        if self.checkpoint.get().is_some_and(|current| current.is(checkpoint)) {
            return;
        }
        // Freed first, so that the copy gets memory that is still in the cache.
        *self = Self::new(Vec3::ZERO).succeeding(self);
        match checkpoint.state() {
            State::Rapier(source) => {
                *self = Self { checkpoint: checkpoint.clone().into(), ..source.copy() }
                    .succeeding(self);
            }
            State::Module(_) => {
                self.apply(&Vec::from_iter(checkpoint.bodies().iter().map(ListedBody::command)));
                self.resume_portable(&checkpoint.portable());
            }
        }
    }

    fn copy(&self) -> Self {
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
        Self {
            bodies: bodies.clone(),
            joints: joints.clone(),
            drives: drives.clone(),
            sweeper: sweeper.clone(),
            contacts: contacts.clone(),
            is_dirty: *is_dirty,
            checkpoint: OnceLock::new(),
            own_pool: None,
        }
    }
}
