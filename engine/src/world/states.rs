//! Requests to switch between game states, and the transfer of the services between worlds.

use super::{Scope, Snapshot, World};
use serde::{Deserialize, Serialize};
use std::mem::swap;
use std::sync::Arc;

/// A switch that is to be made at the end of the frame.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StateSwitch {
    pub state: String,
    pub restart: bool,
    /// The scene that the state is to have from now on.
    pub text: Option<String>,
}

impl World {
    /// Plays another state from the next frame on, resuming it where it was left. This world stands
    /// still until it is switched to again.
    pub fn switch_state(&mut self, state: &str) {
        self.private.switch = Some(StateSwitch { state: state.into(), restart: false, text: None });
    }

    /// Recreates a state's world at the end of this frame, and plays that world.
    pub fn restart_state(&mut self, state: &str) {
        self.private.switch = Some(StateSwitch { state: state.into(), restart: true, text: None });
    }

    /// An empty world for another state. It cannot be played before it is handed the services.
    pub(crate) fn sibling(&mut self, state: &str) -> Self {
        let mut world = Self::new(Arc::clone(&self.types), self.services.placeholder(), state);
        self.hand_over(&mut world);
        world.start_features();
        world.hand_over(self);
        world
    }

    /// Gives another world the services, and the extensions that live as long as the engine.
    pub(crate) fn hand_over(&mut self, next: &mut Self) {
        let Snapshot { services, extensions, types, .. } = &mut self.snapshot;
        services.inputs.forget_presses();
        swap(services, &mut next.snapshot.services);
        let pairs = extensions.iter_mut().zip(&mut next.snapshot.extensions);
        for ((own, other), kind) in pairs.zip(&types.extensions.all) {
            if kind.scope == Scope::Engine {
                swap(own, other);
            }
        }
    }
}
