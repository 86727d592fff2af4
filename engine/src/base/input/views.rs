//! Three views of the same events: raw, and those of `update` and `fixed_update` after GUI capture.

use super::pad::DeadZones;
use super::{Binding, Input, InputEvent, Key};
use glam::UVec2;
use std::collections::BTreeSet;

bitflags::bitflags! {
    /// Input hidden from the game. See [`World::capture_input`](crate::World::capture_input).
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Capture: u8 {
        /// The cursor, clicks, the wheel and mouse motion. A drag that began in the game goes on.
        const POINTER = 1;
        /// Presses of keys, and text.
        const KEYBOARD = 2;
        /// Presses of the pads' buttons. Their axes read 0.
        const PADS = 4;
    }
}

#[derive(Clone)]
pub(crate) struct InputViews {
    pub raw: Input,
    update: Input,
    fixed: Input,
    /// The input to withhold from the game in the next call of `route`.
    pub capture: Capture,
    /// This frame's events have reached only the raw view so far.
    unrouted: bool,
}

impl InputViews {
    pub fn new(window_size: UVec2) -> Self {
        let raw = Input::new(window_size);
        let (update, fixed) = (raw.clone(), raw.clone());
        Self { raw, update, fixed, capture: Capture::empty(), unrouted: false }
    }

    #[inline]
    pub fn current(&self, in_fixed_step: bool) -> &Input {
        match (self.unrouted, in_fixed_step) {
            (true, _) => &self.raw,
            (false, true) => &self.fixed,
            (false, false) => &self.update,
        }
    }

    pub fn begin_frame(&mut self, events: &[InputEvent]) {
        let valid = events.iter().filter(|event| event.is_valid());
        valid.for_each(|&event| self.raw.apply(event));
        self.unrouted = true;
    }

    /// Passes the frame's events on to the game, less those that are captured.
    pub fn route(&mut self) {
        let capture = std::mem::take(&mut self.capture);
        let muted = capture.contains(Capture::PADS);
        for view in [&mut self.update, &mut self.fixed] {
            if view.pads[0].muted != muted {
                view.pads.iter_mut().for_each(|pad| pad.muted = muted);
                view.update_actions();
            }
            let has_cursor = !capture.contains(Capture::POINTER) || is_dragging(view);
            for &event in self.raw.events() {
                if !capture.intersects(captured_by(event, view)) {
                    view.apply(event);
                }
            }
            view.cursor = self.raw.cursor.filter(|_| has_cursor);
        }
        self.unrouted = false;
    }

    pub fn end_fixed_step(&mut self) {
        self.fixed.consume();
    }

    pub fn end_frame(&mut self) {
        self.raw.consume();
        self.update.consume();
    }

    /// Prepares for a switch of game states. Keys stay down, but the press that triggered the
    /// switch must not reach the next world.
    pub fn forget_presses(&mut self) {
        self.capture = Capture::empty();
        self.all().for_each(Input::consume);
    }

    pub fn bind(&mut self, name: &str, bindings: &[Binding]) {
        self.all().for_each(|view| view.bind(name, bindings));
    }

    pub fn set_dead_zones(&mut self, stick: f32, trigger: f32) {
        let pads = self.all().flat_map(|view| &mut view.pads);
        pads.for_each(|pad| pad.dead_zones = DeadZones { stick, trigger });
    }

    pub fn take_unknown_actions(&self) -> BTreeSet<String> {
        std::mem::take(&mut self.raw.unknown_actions.lock())
    }

    fn all(&mut self) -> impl Iterator<Item = &mut Input> {
        [&mut self.raw, &mut self.update, &mut self.fixed].into_iter()
    }
}

/// The flag that withholds an event from a view. Releases always pass, so no button sticks.
fn captured_by(event: InputEvent, view: &Input) -> Capture {
    match event {
        InputEvent::Press(key) if key.is_mouse() => Capture::POINTER,
        InputEvent::Wheel(_) | InputEvent::SideWheel(_) => Capture::POINTER,
        InputEvent::Mouse(_) if !is_dragging(view) => Capture::POINTER,
        InputEvent::Press(_) | InputEvent::Repeat(_) | InputEvent::Text(_) => Capture::KEYBOARD,
        InputEvent::Clipboard(_) | InputEvent::Compose(_) => Capture::KEYBOARD,
        InputEvent::PadPress(..) => Capture::PADS,
        _ => Capture::empty(),
    }
}

fn is_dragging(view: &Input) -> bool {
    view.keys[Key::MouseLeft as usize..].iter().any(|key| key.held)
}
