//! What a game asks of its input and its window.

use super::World;
use crate::device::{Window, WindowChange};
use crate::error::ErrorKind;
use crate::id::NutId;
use crate::input::{Binding, Capture};
use crate::options::is_dead_zone;

impl World {
    /// Keeps one frame's input from the game, so that a click on a menu does not also fire a gun.
    ///
    /// A task of [`Stage::First`](crate::Stage::First) captures that same frame's, and any later call
    /// the next frame's. Calls add up. [`raw_input`](crate::Snapshot::raw_input) still has it all.
    pub fn capture_input(&mut self, capture: Capture) {
        self.snapshot.inputs.capture |= capture;
    }

    /// Refuses this frame's [request to close](crate::Input::close_requested) the window, such as to
    /// ask about unsaved work. [`quit`](Self::quit) ends the game later.
    pub fn keep_open(&mut self) {
        self.kept_open = true;
    }

    /// Binds an action anew, or adds it, for every state. A key that is held does not press it.
    pub fn bind(&mut self, action: &str, bindings: &[Binding]) {
        match bindings.iter().find_map(|binding| binding.checked().err()) {
            Some(cause) => self.refuse(NutId::ROOT, ErrorKind::BadBinding, &[&action, &cause]),
            None => self.snapshot.inputs.bind(action, bindings),
        }
    }

    /// Sets the share of its travel in which a pad's stick, and its trigger, reads 0: 0 to 0.9 each.
    pub fn set_dead_zones(&mut self, stick: f32, trigger: f32) {
        if is_dead_zone(&stick) && is_dead_zone(&trigger) {
            self.snapshot.inputs.set_dead_zones(stick, trigger);
        } else {
            self.refuse(NutId::ROOT, ErrorKind::BadSetting, &[&"a dead zone", &"0 to 0.9"]);
        }
    }

    /// Changes the window after this frame. A new size comes back as input, also in a headless run.
    pub fn change_window(&mut self, change: WindowChange) {
        if matches!(change, WindowChange::Size(size) if !Window::allows(&size.into())) {
            let range = "1 to 16384 on each side";
            return self.refuse(NutId::ROOT, ErrorKind::BadSetting, &[&"a window's size", &range]);
        }
        self.snapshot.window.apply(change.clone());
        self.window_changes.push(change);
    }

    pub(super) fn end_input(&mut self) {
        let kept_open = std::mem::take(&mut self.kept_open);
        self.quitting |= self.raw_input().close_requested() && !kept_open;
        for name in self.inputs.take_unknown_actions() {
            let error = self.raw_input().no_action(&name);
            self.reporter.report(error);
        }
        self.snapshot.inputs.end_frame();
    }
}
