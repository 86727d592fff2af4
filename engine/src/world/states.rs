//! A world's side of a switch between the engine's states.

use super::World;
use crate::extension::Scope;
use crate::scripts::Tasks;
use std::mem::swap;
use std::sync::Arc;

/// A switch that is to be made at the end of the frame.
pub(crate) struct Switch {
    pub state: String,
    pub restart: bool,
    /// The scene that the state is to have from now on.
    pub text: Option<String>,
}

impl World {
    /// Has the engine play another state from the next frame on, as that state was left. This world
    /// stands still until it is switched to again.
    pub fn switch_state(&mut self, state: &str) {
        self.switch = Some(Switch { state: state.into(), restart: false, text: None });
    }

    /// Has the engine make a state's world anew at the end of this frame, and play that.
    pub fn restart_state(&mut self, state: &str) {
        self.switch = Some(Switch { state: state.into(), restart: true, text: None });
    }

    /// An empty world for a state, which cannot be played before this one is handed over to it.
    pub(crate) fn sibling(&self, state: &str) -> Self {
        let (options, jobs) = (self.options.clone(), Arc::clone(&self.jobs));
        let mut world = Self::new(
            options,
            self.loader.clone(),
            Tasks::default(),
            jobs,
            Arc::clone(&self.modules),
            Default::default(),
        );
        (world.snapshot.state, world.snapshot.host) = (state.into(), self.host.clone());
        world
    }

    /// Gives another world all that the engine has only one of.
    pub(crate) fn hand_over(&mut self, next: &mut Self) {
        swap(&mut self.reporter, &mut next.reporter);
        swap(&mut self.stats, &mut next.stats);
        swap(&mut self.tally, &mut next.tally);
        swap(&mut self.tasks, &mut next.tasks);
        swap(&mut self.edited, &mut next.edited);
        swap(&mut self.easel, &mut next.easel);
        next.options.clone_from(&self.options);
        (next.quitting, next.headless) = (self.quitting, self.headless);

        next.snapshot.inputs.carry_on_from(&self.inputs);
        next.snapshot.picture_target = self.snapshot.picture_target.take();
        next.snapshot.window.clone_from(&self.window);
        swap(&mut self.window_changes, &mut next.window_changes);

        next.snapshot.extensions.settings.clone_from(&self.extensions.settings);
        for index in 0..self.types.extensions.all.len() {
            if self.types.extensions.all[index].scope == Scope::Engine {
                let own = &mut self.snapshot.extensions.instances[index];
                swap(own, &mut next.snapshot.extensions.instances[index]);
            }
        }
    }
}
