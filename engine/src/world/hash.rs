//! The hash of a world's whole state.

use super::state::PrivateState;
use super::{Snapshot, World};
use crate::base::{BLOCK, StateHasher};
use std::time::Duration;

/// The estimated time to hash one page of nuts.
const PAGE_COST: Duration = Duration::from_micros(100);

impl World {
    /// A hash of all that decides what happens next: every nut with its id, name, links, transform,
    /// components and the fields that serde sees; the free ids, the clock, observers, waiting
    /// messages and background jobs; and the state of each feature and of the game's extensions.
    /// It is the `world_hash` of `--report`.
    ///
    /// Of a waiting message or command, only the source and the target are hashed.
    pub fn hash(&self) -> u64 {
        let Snapshot {
            tree,
            row_tables,
            components,
            features: _,
            extensions: _,
            time,
            sync_clock,
            seed,
            mouse_locked,
            state_name,
            types,
            services: _,
            grids: _,
            message_quota: _,
        } = &self.snapshot;
        let PrivateState {
            pools,
            lifecycle,
            waiting,
            outbox,
            storms,
            observers,
            watchers,
            tree_changes,
            pending_extensions,
            jobs,
            unresolved_paths,
            switch,
        } = &self.private;

        let mut hasher = StateHasher::default();
        hasher.add(&self.hash_each_nut(|slot, hasher| {
            tree.hash_nut(slot, hasher);
            components.hash_nut(slot, hasher);
            pools.get(tree.place(slot)).hash(hasher);
        }));
        tree.hash_ids(&mut hasher);
        row_tables.iter().for_each(|table| table.rows.hash(&mut hasher));
        components.all().for_each(|store| store.hash_lists(&mut hasher));
        hasher.add(&(time, sync_clock, seed, mouse_locked, state_name, switch));
        hasher.add(&(lifecycle, storms, observers, watchers, jobs, unresolved_paths));
        hasher.add(&(&tree_changes.woke, &tree_changes.killed, &tree_changes.moved));
        // How entries are split into queues depends on the worker count, so hash only the entries.
        let queues = || waiting.iter().chain([outbox]);
        let changes = queues().flat_map(|queue| &queue.changes);
        for entry in changes.chain(queues().flat_map(|queue| &queue.messages)) {
            hasher.add(&(entry.source, entry.target.resolve(&[])));
        }
        pending_extensions.iter().for_each(|pending| pending.hash(&mut hasher));
        for owner in self.extension_owners() {
            hasher.add(&(owner, self.stored_extensions(owner).ok()));
        }
        types.features.iter().for_each(|feature| (feature.hash)(self, &mut hasher));
        hasher.finish()
    }

    /// The hash in hexadecimal, for files. Some JSON readers would round a 64-bit number.
    pub(crate) fn hash_text(&self) -> String {
        format!("{:016x}", self.hash())
    }
}

impl Snapshot {
    /// Calls `hash` in parallel on every live or attaching nut, and returns a hash for each page.
    pub(crate) fn hash_each_nut(&self, hash: impl Fn(u32, &mut StateHasher) + Sync) -> Vec<u64> {
        let (mut pages, jobs) = (vec![0; self.tree.page_count()], &self.services.jobs);
        let work = PAGE_COST * pages.len() as u32;
        jobs.enter(|| {
            jobs.for_each(&mut pages, work, |page, sum| {
                let mut hasher = StateHasher::default();
                let slots = (page * BLOCK) as u32..((page + 1) * BLOCK) as u32;
                let occupied = slots.filter(|&slot| self.tree.is_occupied(slot));
                occupied.for_each(|it| hash(it, &mut hasher));
                *sum = hasher.finish();
            });
        });
        pages
    }
}
