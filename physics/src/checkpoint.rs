//! A service's whole state in memory, for rollback. Immutable, for any thread.

use std::sync::Arc;

use crate::module::ModuleCheckpoint;
use crate::saved::ListedBody;
use crate::{RapierPhysics, SavedPhysics};

/// The state of a physics service at one moment. Clones share it.
#[derive(Clone)]
pub struct PhysicsCheckpoint(Arc<State>);

pub(crate) enum State {
    /// A copy of the service that is never stepped.
    Rapier(Box<RapierPhysics>),
    Module(Box<ModuleCheckpoint>),
}

impl PhysicsCheckpoint {
    /// The state as a saved game holds it. This reads every body and contact, so it belongs on a
    /// background thread.
    pub fn save(&self) -> SavedPhysics {
        let solver = match self.state() {
            State::Rapier(physics) => physics.solver_bytes(),
            State::Module(module) => module.solver_bytes(),
        };
        SavedPhysics { solver, ..self.portable() }
    }

    pub(crate) fn new(state: State) -> Self {
        Self(Arc::new(state))
    }

    pub(crate) fn state(&self) -> &State {
        &self.0
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The live and dormant bodies, in id order.
    pub(crate) fn bodies(&self) -> Vec<ListedBody<'_>> {
        match self.state() {
            State::Rapier(physics) => physics.list(),
            State::Module(module) => module.list(),
        }
    }

    /// The part of the state that any kind of service can take up.
    pub(crate) fn portable(&self) -> SavedPhysics {
        match self.state() {
            State::Rapier(physics) => physics.portable(),
            State::Module(module) => module.portable(),
        }
    }
}
