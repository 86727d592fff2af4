//! One nut's share of `"Max Messages"`, which bounds what it may handle and send in a round.

use super::Runner;
use crate::base::NutId;

/// A nut may always handle this many messages in a round, whatever it sends in answer.
pub(crate) const FEW_MESSAGES: usize = 8;

pub(crate) struct MessageQuota {
    messages: f64,
    /// The index in the queue of the first message that the nut sends in answer.
    first_answer: usize,
}

impl MessageQuota {
    /// The quota of a nut that is about to handle `inbox` messages.
    #[inline(always)]
    pub fn new(runner: &Runner<'_>, inbox: usize) -> Self {
        let messages = runner.world.message_quota * inbox as f64;
        Self { messages, first_answer: runner.queue.messages.len() }
    }

    /// Whether the nut has used up its quota after `handled` messages. If so, this queues a report
    /// of the storm, and the caller must drop the rest of the inbox.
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
