//! A game's control of its clock, its input and its window.

use super::World;
use crate::base::{Binding, Capture, ErrorKind, NutId, Time, Window, WindowChange, is_dead_zone};

impl World {
    /// Pauses the game, or lets it go on. In a pause there are no fixed steps, and only tasks and
    /// nuts that [keep running](crate::Edit::set_keep_running) get `update` and `late_update`.
    pub fn set_paused(&mut self, paused: bool) {
        self.snapshot.time.paused = paused;
    }

    /// Sets how fast game time runs from the next frame on, from 0 to 100 times real time.
    pub fn set_time_scale(&mut self, scale: f32) {
        if scale.is_finite() {
            self.snapshot.time.scale = scale.clamp(0.0, Time::MAX_SCALE);
        } else {
            self.report_at(NutId::ROOT, ErrorKind::NotFinite, &[&"time scale"]);
        }
    }

    /// Hides the mouse and holds it in the window, or lets it go.
    pub fn set_mouse_locked(&mut self, locked: bool) {
        self.snapshot.mouse_locked = locked;
    }

    /// Ends the game after this frame. Saves are finished, loads are cancelled, and nuts are
    /// dropped without a `destroyed` hook.
    ///
    /// Under a [host](crate::App::host), this switches back to the host instead.
    pub fn quit(&mut self) {
        match self.services.host.clone().filter(|_| !self.is_host()) {
            Some(host) => self.switch_state(&host),
            None => self.snapshot.services.quitting = true,
        }
    }

    /// Whether the run has no window. A plugin should then open no device. The game itself must not
    /// depend on this, or a recording would not replay.
    pub fn is_headless(&self) -> bool {
        self.services.headless
    }

    /// Keeps one frame's input from the game, so that a click on a menu does not also fire a gun.
    ///
    /// A task of [`Stage::First`](crate::Stage::First) captures this frame's input, and any later
    /// call the next frame's. Calls add up. [`raw_input`](crate::Snapshot::raw_input) keeps it all.
    pub fn capture_input(&mut self, capture: Capture) {
        self.snapshot.services.inputs.capture |= capture;
    }

    /// Refuses this frame's [request to close](crate::Input::close_requested) the window, such as
    /// to ask about unsaved work. [`quit`](Self::quit) ends the game later.
    pub fn keep_open(&mut self) {
        self.snapshot.services.kept_open = true;
    }

    /// Binds an action anew, or adds it, for every state. A key that is held does not press it.
    pub fn bind(&mut self, action: &str, bindings: &[Binding]) {
        match bindings.iter().find_map(|binding| binding.checked().err()) {
            Some(cause) => self.report_at(NutId::ROOT, ErrorKind::BadBinding, &[&action, &cause]),
            None => self.snapshot.services.inputs.bind(action, bindings),
        }
    }

    /// Sets the fraction of travel in which sticks, and triggers, read 0: 0 to 0.9 each.
    pub fn set_dead_zones(&mut self, stick: f32, trigger: f32) {
        if is_dead_zone(&stick) && is_dead_zone(&trigger) {
            self.snapshot.services.inputs.set_dead_zones(stick, trigger);
        } else {
            self.report_at(NutId::ROOT, ErrorKind::BadSetting, &[&"a dead zone", &"0 to 0.9"]);
        }
    }

    /// Changes the window after this frame. A new size comes back as input, also in a headless run.
    pub fn change_window(&mut self, change: WindowChange) {
        if matches!(change, WindowChange::Size(size) if !Window::allows(&size.into())) {
            let (what, range) = ("a window's size", "1 to 16384 on each side");
            return self.report_at(NutId::ROOT, ErrorKind::BadSetting, &[&what, &range]);
        }
        self.snapshot.services.window.apply(change.clone());
        self.snapshot.services.window_changes.push(change);
    }

    pub(super) fn end_input(&mut self) {
        let kept_open = std::mem::take(&mut self.snapshot.services.kept_open);
        self.snapshot.services.quitting |= self.raw_input().close_requested() && !kept_open;
        for name in self.services.inputs.take_unknown_actions() {
            self.report(self.raw_input().no_action(&name));
        }
        self.snapshot.services.inputs.end_frame();
    }
}
