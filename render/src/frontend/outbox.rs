//! The commands that wait for the next packet, and the uploads that wait for their turn.
//!
//! A mesh or a texture is announced at once, which costs a pointer, and its bytes follow under a
//! budget. So a backend can always finish every upload by itself, as it does for a capture.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::packet::{Command, Load};

const DEFAULT_BUDGET: usize = 8 << 20;
/// Devices copy whole words.
const UPLOAD_ALIGNMENT: usize = 4;
/// Making a buffer takes time however small it is, so a frame's loads are limited too.
const LOADS_PER_FRAME: usize = 256;

pub(super) struct Outbox {
    commands: Vec<Command>,
    /// The loads with bytes unsent, oldest first, and some that no longer have any.
    queue: VecDeque<Load>,
    unsent: FxHashMap<Load, Range<usize>>,
    budget: usize,
}

impl Default for Outbox {
    fn default() -> Self {
        Self {
            commands: Vec::new(),
            queue: VecDeque::new(),
            unsent: FxHashMap::default(),
            budget: DEFAULT_BUDGET,
        }
    }
}

impl Outbox {
    #[cfg(test)]
    pub fn unsent(&self) -> usize {
        self.unsent.values().map(Range::len).sum()
    }

    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = (bytes - bytes % UPLOAD_ALIGNMENT).max(UPLOAD_ALIGNMENT);
    }

    pub fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Starts a load of so many bytes, or starts it again.
    pub fn start(&mut self, load: Load, len: usize) {
        self.unsent.insert(load, 0..len);
        self.queue.push_back(load);
    }

    pub fn cancel(&mut self, load: Load) {
        self.unsent.remove(&load);
    }

    /// Replaces all that waits by the command to drop everything.
    pub fn reset(&mut self) {
        self.commands.clear();
        self.commands.push(Command::Reset);
        self.queue.clear();
        self.unsent.clear();
    }

    /// Adds every upload to the waiting commands, over any budget.
    pub fn rush(&mut self) {
        for load in self.queue.drain(..) {
            self.commands.extend(self.unsent.remove(&load).map(|bytes| Command::Fill(load, bytes)));
        }
    }

    /// Ends a frame: `commands` becomes the waiting ones and the frame's share of the uploads.
    pub fn flush(&mut self, commands: &mut Vec<Command>) {
        commands.clear();
        commands.append(&mut self.commands);
        let (mut bytes_left, mut loads_left) = (self.budget, LOADS_PER_FRAME);
        while bytes_left > 0
            && loads_left > 0
            && let Some(load) = self.queue.pop_front()
        {
            let Some(Range { start, end }) = self.unsent.remove(&load) else { continue };
            let stop = end.min(start.saturating_add(bytes_left));
            commands.push(Command::Fill(load, start..stop));
            bytes_left -= stop - start;
            loads_left -= 1;
            if stop < end {
                self.unsent.insert(load, stop..end);
                self.queue.push_front(load);
            }
        }
    }
}
