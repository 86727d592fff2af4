//! A hook's requests about input and the window.

use super::Context;
use crate::base::{Binding, Capture, WindowChange};
use crate::world::World;

/// These requests take effect at the next sync point.
impl Context<'_> {
    /// Keeps one frame's input from the game. See [`World::capture_input`].
    pub fn capture_input(&mut self, capture: Capture) {
        self.defer(move |world| world.capture_input(capture));
    }

    /// Refuses this frame's request to close the window. See [`World::keep_open`].
    pub fn keep_open(&mut self) {
        self.defer(World::keep_open);
    }

    /// Binds an action anew, or adds it. See [`World::bind`].
    pub fn bind(&mut self, action: &str, bindings: &[Binding]) {
        let (action, bindings): (String, Vec<Binding>) = (action.into(), bindings.into());
        self.defer(move |world| world.bind(&action, &bindings));
    }

    /// Changes the window. See [`World::change_window`].
    pub fn change_window(&mut self, change: WindowChange) {
        self.defer(move |world| world.change_window(change));
    }
}
