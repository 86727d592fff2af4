//! One nut's share of `"Max Messages"`, which bounds what it may handle and send in a round.

use super::Runner;
use crate::base::id::NutId;

/// A nut may always handle this many messages in a round, whatever it sends in answer.
pub(crate) const FEW_MESSAGES: usize = 8;

pub(crate) struct MessageQuota {
    messages: f64,
    /// Where the nut's answers start in its queue.
    first_answer: usize,
}

impl MessageQuota {
    /// The share of a nut whose turn begins now, with so many messages in its inbox.
    #[inline(always)]
    pub fn new(runner: &Runner<'_>, inbox: usize) -> Self {
        let messages = runner.world.message_quota * inbox as f64;
        Self { messages, first_answer: runner.queue.messages.len() }
    }

    /// Whether the nut has used its share up after handling so many messages. If so, the next sync
    /// point is told of the storm, and the rest of the inbox is to be dropped.
    #[inline(always)]
    pub fn cuts_off(&self, runner: &mut Runner<'_>, nut: NutId, handled: usize) -> bool {
        let used = handled.max(runner.queue.messages.len() - self.first_answer);
        let is_spent = handled >= FEW_MESSAGES && used as f64 > self.messages;
        if is_spent {
            runner.queue.defer(nut, move |world| world.stop_storm(nut));
        }
        is_spent
    }
}
