//! Stops a message storm: nuts that answer each other's messages with ever more, until the memory
//! is gone.
//!
//! Messages can multiply without bound only if some nuts get many of them. So the limit,
//! `"Max Messages"`, applies to *busy* nuts, which get more than [`FEW_MESSAGES`] in a round, and
//! only in a round that follows another with messages. Each gets a quota in proportion to its
//! inbox. Quotas are known before any hook runs, so no worker needs another's count, and a storm is
//! cut at the same message at any worker count.

use super::hooks::FEW_MESSAGES;
use super::{Queue, Snapshot, World};
use crate::base::{ErrorKind, NutId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Storms {
    /// Whether the last round had messages, so that this round's are answers.
    is_answering: bool,
    /// The types whose messages are dropped until a sync point ends with no work left.
    muted: Vec<MuteKey>,
}

/// What is muted together: nuts with the same type index and the same script path.
type MuteKey = (u32, Option<String>);

impl World {
    /// Drops a round's messages to muted nuts, and sets the quota of each busy nut.
    pub(super) fn set_message_quota(&mut self, queues: &mut [Queue]) {
        if !self.private.storms.muted.is_empty() {
            self.drop_muted(queues);
        }
        let has_messages = queues.iter().any(|queue| !queue.messages.is_empty());
        let is_answering = std::mem::replace(&mut self.private.storms.is_answering, has_messages);
        let busy = if is_answering { self.count_for_busy_nuts(queues) } else { 0 };
        self.snapshot.message_quota = self.services.options.max_messages as f64 / busy as f64;
    }

    /// Reports a nut that has used up its quota, and mutes all of its type.
    #[cold]
    pub(crate) fn stop_storm(&mut self, nut: NutId) {
        let (kind, script) = mute_key(self, nut.slot);
        let key = (kind, script.map(String::from));
        if !self.private.storms.muted.contains(&key) {
            let name = script.unwrap_or(self.kind(nut.slot).info.name()).to_owned();
            let limit = self.services.options.max_messages;
            self.private.storms.muted.push(key);
            self.report_at(nut, ErrorKind::MessageStorm, &[&name, &limit]);
        }
    }

    /// Unmutes all types once no message is left. Returns whether there was a storm.
    pub(super) fn end_storms(&mut self) -> bool {
        self.private.storms.is_answering = false;
        self.private.storms.muted.drain(..).count() > 0
    }

    #[cold]
    fn drop_muted(&mut self, queues: &mut [Queue]) {
        let (snapshot, storms, mut dropped) = (&self.snapshot, &self.private.storms, 0);
        let is_muted = |nut: NutId| {
            let (kind, script) = mute_key(snapshot, nut.slot);
            storms.muted.iter().any(|muted| (muted.0, muted.1.as_deref()) == (kind, script))
        };
        for Queue { messages, changes, .. } in queues {
            let before = messages.len();
            messages.retain(|message| {
                let target = message.target.resolve(changes);
                !(snapshot.tree.exists(target) && is_muted(target))
            });
            dropped += (before - messages.len()) as u64;
        }
        self.snapshot.services.change_counts.dropped += dropped;
    }

    /// How many of a round's messages go to busy nuts.
    fn count_for_busy_nuts(&mut self, queues: &[Queue]) -> usize {
        let (tree, sizes) = (&self.snapshot.tree, &mut self.scratch.inbox_sizes);
        let slots = || {
            let targets = queues.iter().flat_map(|Queue { messages, changes, .. }| {
                messages.iter().map(|message| message.target.resolve(changes))
            });
            targets.filter(|&target| tree.exists(target)).map(|target| target.slot as usize)
        };
        for slot in slots() {
            sizes.resize(sizes.len().max(slot + 1), 0);
            sizes[slot] += 1;
        }
        let sizes = slots().map(|slot| std::mem::take(&mut sizes[slot]) as usize);
        sizes.filter(|&size| size > FEW_MESSAGES).sum()
    }
}

fn mute_key(world: &Snapshot, slot: u32) -> (u32, Option<&str>) {
    (world.tree.place(slot).kind, world.types.script_path.and_then(|path_of| path_of(world, slot)))
}
