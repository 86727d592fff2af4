//! The commands queued for the next packet, and the uploads that are spread over frames.
//!
//! A mesh's or texture's source goes to the backend at once, which costs one pointer, and its bytes
//! are then uploaded under a budget. So a backend can finish any upload alone, as a capture needs.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::packet::{Command, Load};

const DEFAULT_BUDGET: usize = 8 << 20;
/// Devices copy whole words.
const UPLOAD_ALIGNMENT: usize = 4;
/// Creating a buffer takes time however small it is, so uploads are limited by count too.
const LOADS_PER_FRAME: usize = 256;

pub(super) struct Outbox {
    commands: Vec<Command>,
    /// Unfinished uploads, oldest first. Cancelled ones stay here, and are skipped.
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

    /// Starts or restarts an upload of `len` bytes.
    pub fn start(&mut self, load: Load, len: usize) {
        self.unsent.insert(load, 0..len);
        self.queue.push_back(load);
    }

    pub fn cancel(&mut self, load: Load) {
        self.unsent.remove(&load);
    }

    /// Replaces everything queued by a [`Command::Reset`].
    pub fn reset(&mut self) {
        self.commands.clear();
        self.commands.push(Command::Reset);
        self.queue.clear();
        self.unsent.clear();
    }

    /// Turns every queued upload into a command, ignoring the budget.
    pub fn rush(&mut self) {
        for load in self.queue.drain(..) {
            self.commands.extend(self.unsent.remove(&load).map(|bytes| Command::Fill(load, bytes)));
        }
    }

    /// Ends a frame: fills `commands` with the pending commands and this frame's uploads.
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
