//! The hash of a world's whole state.

use super::state::PrivateState;
use super::{Scope, Snapshot, World};
use crate::base::{BLOCK, FieldHasher, NutId, StateHasher};
use std::time::Duration;

/// The estimated time to hash one page of nuts.
const PAGE_COST: Duration = Duration::from_micros(100);

impl World {
    /// A hash of all that decides what happens next: every nut with its id, name, links, transform,
    /// components and the fields that serde sees; the free ids, the clock, observers and waiting
    /// messages; and the state of each feature and of the game's extensions. It is the `world_hash`
    /// of `--report`, and a checksum for rollback.
    pub fn hash(&self) -> u64 {
        self.digest().hash
    }

    /// Hashes the fields of each nut that has an id, and folds them into a value for each page.
    pub(crate) fn fold_nuts<T: Default + Send>(
        &self,
        fold: impl Fn(&mut T, NutId, &mut FieldHasher<'_>) + Sync,
    ) -> Vec<T> {
        let mut pages = Vec::from_iter((0..self.tree.page_count()).map(|_| T::default()));
        let (jobs, work) = (&self.services.jobs, PAGE_COST * pages.len() as u32);
        jobs.enter(|| {
            jobs.for_each(&mut pages, work, |page, folded| {
                let mut fields = FieldHasher::default();
                let slots = (page * BLOCK) as u32..((page + 1) * BLOCK) as u32;
                for slot in slots.filter(|&slot| self.tree.is_occupied(slot)) {
                    self.hash_nut(slot, &mut fields);
                    fold(folded, self.tree.id(slot), &mut fields);
                }
            });
        });
        pages
    }

    pub(crate) fn hash_nut<'a>(&'a self, slot: u32, fields: &mut FieldHasher<'a>) {
        self.tree.hash_nut(slot, fields);
        self.components.hash_nut(slot, &self.types.components, fields);
        self.layers(slot).hash(fields);
        let nut = self.tree.id(slot);
        self.types.features.iter().for_each(|feature| (feature.hash_nut)(self, nut, fields));
    }

    /// The state that belongs to no nut: a name and a hash for each part.
    pub(crate) fn hash_parts(&self) -> Vec<(&str, u64)> {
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
            veils,
            state_name,
            types,
            services: _,
            grids: _,
            message_quota: _,
        } = &self.snapshot;
        let PrivateState {
            pools: _,
            lifecycle,
            waiting,
            outbox,
            held: _,
            storms,
            observers: _,
            watchers,
            tree_changes,
            pending_extensions,
            jobs,
            unresolved_paths,
            switch,
        } = &self.private;

        let mut parts = Vec::new();
        let mut part = |name, add: &dyn Fn(&mut StateHasher)| {
            let mut hasher = StateHasher::default();
            add(&mut hasher);
            parts.push((name, hasher.finish()));
        };
        part("the clock", &|hasher| hasher.add(&(time, sync_clock, seed)));
        part("the state", &|hasher| hasher.add(&(state_name, switch, mouse_locked)));
        part("the free ids", &|hasher| {
            tree.hash_ids(hasher);
            row_tables.iter().for_each(|table| table.rows.hash(hasher));
            hasher.add(unresolved_paths);
        });
        part("the order of components", &|hasher| {
            components.all().for_each(|store| store.hash_lists(hasher));
        });
        part("the nuts that come and go", &|hasher| {
            hasher.add(&(lifecycle, veils, tree_changes, &watchers.touched));
        });
        part("the observers", &|hasher| hasher.add(&self.save_observers()));
        part("the jobs", &|hasher| hasher.add(&jobs.started));
        part("the waiting messages", &|hasher| {
            self.hash_held(hasher);
            hasher.add(storms);
            // How entries are split into queues depends on the worker count.
            let queues = || waiting.iter().chain([outbox]);
            let changes = queues().flat_map(|queue| &queue.changes);
            for entry in changes.chain(queues().flat_map(|queue| &queue.messages)) {
                hasher.add(&(entry.source, entry.target.resolve(&[])));
            }
            queues().flat_map(|it| &it.writes).for_each(|it| hasher.add(&(it.source, it.target)));
        });
        let kinds = types.extensions.all.iter().enumerate();
        for (index, kind) in kinds.filter(|(_, kind)| kind.scope >= Scope::Game) {
            part(kind.info.name(), &|hasher| {
                self.hash_extension(index, hasher);
                pending_extensions.iter().filter(|it| it.index == index).for_each(|it| {
                    hasher.add(&(it.owner, it.stored.clone().into_json()));
                });
            });
        }
        for feature in &types.features {
            part(feature.name, &|hasher| (feature.hash)(self, hasher));
        }
        parts
    }

    pub(crate) fn hash_text(&self) -> String {
        self.digest().hash_text()
    }
}
