//! Spreads a frame's events over several passes where their order matters.
//!
//! An egui pass takes its events as simultaneous: it has one set of modifiers and one place of the
//! pointer, and a click moves the focus before any key is read. In a slow frame, a quick Ctrl+click
//! would lose its Ctrl, and letters typed just before a click would miss their field. So an event
//! waits for the next pass if it would change the meaning of an earlier one.

use egui::Event;
use std::collections::VecDeque;

/// A longer queue is flushed in one pass, so that scripted input cannot make the GUI lag forever.
const MAX_QUEUED: usize = 512;

/// The events not yet sent to egui.
#[derive(Clone, Default)]
pub(crate) struct EventQueue(VecDeque<Event>);

impl EventQueue {
    /// Queues a frame's events, and replaces them with the events for this frame's pass.
    pub fn exchange(&mut self, events: &mut Vec<Event>) {
        self.0.extend(events.drain(..));
        let due = self.first_to_wait().filter(|_| self.0.len() <= MAX_QUEUED);
        events.extend(self.0.drain(..due.unwrap_or(self.0.len())));
    }

    fn first_to_wait(&self) -> Option<usize> {
        let (mut has_key, mut has_button) = (false, false);
        self.0.iter().position(|event| match event {
            Event::Key { pressed: true, .. }
            | Event::Text(_)
            | Event::Ime(_)
            | Event::Copy
            | Event::Cut
            | Event::Paste(_) => {
                has_key = true;
                has_button
            }
            Event::PointerButton { .. } => {
                has_button = true;
                has_key
            }
            Event::PointerMoved(_) => has_button,
            Event::ModifiersChanged(_) => has_key || has_button,
            _ => false,
        })
    }
}
