//! The commands queued for the next packet, and the uploads that are spread over frames.
//!
//! A mesh's or texture's source goes to the backend at once, which costs one pointer, and its bytes
//! are then uploaded under a budget. So a backend can finish any upload alone, as a capture needs.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::packet::{Command, UploadId};

const DEFAULT_BUDGET: usize = 8 << 20;
/// Devices copy whole words.
const UPLOAD_ALIGNMENT: usize = 4;
/// Creating a buffer takes time however small it is, so uploads are limited by count too.
const UPLOADS_PER_FRAME: usize = 256;

pub(super) struct CommandQueue {
    commands: Vec<Command>,
    /// Unfinished uploads, oldest first. Cancelled ones stay here, and are skipped.
    uploads: VecDeque<UploadId>,
    unsent: FxHashMap<UploadId, Range<usize>>,
    budget: usize,
}

impl Default for CommandQueue {
    fn default() -> Self {
        Self {
            commands: Vec::new(),
            uploads: VecDeque::new(),
            unsent: FxHashMap::default(),
            budget: DEFAULT_BUDGET,
        }
    }
}

impl CommandQueue {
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
    pub fn start(&mut self, upload: UploadId, len: usize) {
        self.unsent.insert(upload, 0..len);
        self.uploads.push_back(upload);
    }

    pub fn cancel(&mut self, upload: UploadId) {
        self.unsent.remove(&upload);
    }

    /// Replaces everything queued by a [`Command::Reset`].
    pub fn reset(&mut self) {
        self.commands.clear();
        self.commands.push(Command::Reset);
        self.uploads.clear();
        self.unsent.clear();
    }

    /// Turns every queued upload into a command, ignoring the budget.
    pub fn queue_all_uploads(&mut self) {
        for upload in self.uploads.drain(..) {
            self.commands
                .extend(self.unsent.remove(&upload).map(|bytes| Command::Upload(upload, bytes)));
        }
    }

    /// Ends a frame: fills `commands` with the pending commands and this frame's uploads.
    pub fn flush(&mut self, commands: &mut Vec<Command>) {
        commands.clear();
        commands.append(&mut self.commands);
        let (mut bytes_left, mut uploads_left) = (self.budget, UPLOADS_PER_FRAME);
        while bytes_left > 0
            && uploads_left > 0
            && let Some(upload) = self.uploads.pop_front()
        {
            let Some(Range { start, end }) = self.unsent.remove(&upload) else { continue };
            let stop = end.min(start.saturating_add(bytes_left));
            commands.push(Command::Upload(upload, start..stop));
            bytes_left -= stop - start;
            uploads_left -= 1;
            if stop < end {
                self.unsent.insert(upload, stop..end);
                self.uploads.push_front(upload);
            }
        }
    }
}
