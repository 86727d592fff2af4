//! Stops a message storm: nuts that answer each other's messages with ever more, until the memory
//! is gone.
//!
//! Messages can multiply without bound only if some nuts get many of them. So the limit,
//! `"Max Messages"`, is on *busy* nuts, which get more than [`FEW_MESSAGES`] in a round, and only in
//! a round that answers another. Each gets a share in proportion to its inbox. A share is known
//! before any hook runs, so no worker needs to look at another's count, and a storm is cut at the
//! same message at any worker count.

use super::hooks::FEW_MESSAGES;
use super::{Queue, Snapshot, World};
use crate::base::error::ErrorKind;
use crate::base::id::NutId;
use serde::Serialize;

#[derive(Default, Serialize)]
pub(crate) struct Storms {
    /// Whether the last round had messages, so that this round's are answers.
    is_answering: bool,
    /// The types that get no messages until the rounds have run out of work.
    muted: Vec<Species>,
}

/// A nut's type, and the path of its script.
type Species = (u32, Option<String>);

impl World {
    /// Drops a round's messages to muted nuts, and sets the share of each busy nut.
    pub(super) fn ration_messages(&mut self, queues: &mut [Queue]) {
        if !self.private.storms.muted.is_empty() {
            self.drop_muted(queues);
        }
        let has_messages = queues.iter().any(|queue| !queue.messages.is_empty());
        let is_answering = std::mem::replace(&mut self.private.storms.is_answering, has_messages);
        let busy = if is_answering { self.count_for_busy_nuts(queues) } else { 0 };
        self.snapshot.message_quota = self.services.options.max_messages as f64 / busy as f64;
    }

    /// Reports a nut that has used up its share, and mutes all of its type.
    #[cold]
    pub(crate) fn stop_storm(&mut self, nut: NutId) {
        let (kind, script) = species(self, nut.slot);
        let species = (kind, script.map(String::from));
        if !self.private.storms.muted.contains(&species) {
            let name = script.unwrap_or(self.kind(nut.slot).info.name()).to_owned();
            let limit = self.services.options.max_messages;
            self.private.storms.muted.push(species);
            self.report_at(nut, ErrorKind::MessageStorm, &[&name, &limit]);
        }
    }

    /// Called when no message is left. It says whether there was a storm.
    pub(super) fn end_storms(&mut self) -> bool {
        self.private.storms.is_answering = false;
        self.private.storms.muted.drain(..).count() > 0
    }

    #[cold]
    fn drop_muted(&mut self, queues: &mut [Queue]) {
        let (snapshot, storms, mut dropped) = (&self.snapshot, &self.private.storms, 0);
        let is_muted = |nut: NutId| {
            let (kind, script) = species(snapshot, nut.slot);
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

fn species(world: &Snapshot, slot: u32) -> (u32, Option<&str>) {
    (world.tree.place(slot).kind, world.types.script_path.and_then(|path_of| path_of(world, slot)))
}
