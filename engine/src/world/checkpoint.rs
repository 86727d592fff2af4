//! A copy of all of a world's state, and the way back to it.

use super::extensions::PendingExtension;
use super::held::HeldMessage;
use super::hooks::PoolsCheckpoint;
use super::jobs::JobsCheckpoint;
use super::lifecycle::Lifecycle;
use super::observers::Observers;
use super::snapshot::RowTable;
use super::state::PrivateState;
use super::watchers::Watchers;
use super::{
    Components, ExtensionCheckpoint, Feature, Registry, Scope, Snapshot, StateSwitch, Storms,
    SyncClock, TreeChanges, UnresolvedPaths, World,
};
use crate::base::{CowBox, Error, ErrorKind, Time, TreeCheckpoint};
use scurry_profiling::zone;
use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// The fields of [`Snapshot`] and [`PrivateState`] that are state. It shares what it can with the
/// world and with other checkpoints, and any thread may read it.
pub(crate) struct WorldCheckpoint {
    pub types: Arc<Registry>,
    pub state_name: String,
    tree: TreeCheckpoint,
    row_tables: Vec<RowTable>,
    components: Components,
    pools: PoolsCheckpoint,
    /// In the order of the registry's features.
    pub features: Vec<Option<Box<dyn Any + Send + Sync>>>,
    pub extensions: Vec<ExtensionCheckpoint>,
    pub jobs: JobsCheckpoint,
    time: Time,
    sync_clock: SyncClock,
    seed: u64,
    mouse_locked: bool,
    veils: bool,
    lifecycle: Lifecycle,
    held: Vec<HeldMessage>,
    storms: Storms,
    observers: CowBox<Observers>,
    watchers: Watchers,
    tree_changes: TreeChanges,
    pending_extensions: Vec<PendingExtension>,
    unresolved_paths: UnresolvedPaths,
    switch: Option<StateSwitch>,
}

impl WorldCheckpoint {
    pub fn nut_count(&self) -> usize {
        self.lifecycle.existing
    }

    /// The checkpoint of a built-in feature.
    pub fn feature<F: Feature>(&self) -> &F::Checkpoint {
        let at = self.types.features.iter().position(|it| it.rust_type == TypeId::of::<F>());
        let checkpoint = at.and_then(|at| self.features[at].as_ref()?.downcast_ref());
        checkpoint.expect("a built-in feature is in every world")
    }
}

impl World {
    /// The checkpoint is whole if the world has [settled](Self::settle).
    pub(crate) fn checkpoint(&self) -> Result<WorldCheckpoint, Error> {
        zone!("checkpoint");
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
            services,
            grids: _,
            message_quota: _,
        } = &self.snapshot;
        let PrivateState {
            pools,
            lifecycle,
            waiting: _,
            outbox: _,
            held,
            storms,
            observers,
            watchers,
            tree_changes,
            pending_extensions,
            jobs,
            unresolved_paths,
            switch,
        } = &self.private;
        let features = types.features.iter().map(|feature| {
            catch_unwind(AssertUnwindSafe(|| (feature.checkpoint)(self)))
                .map_err(|panic| feature.panicked(&*panic))
        });
        Ok(WorldCheckpoint {
            types: Arc::clone(types),
            state_name: state_name.clone(),
            tree: tree.checkpoint(&services.jobs),
            row_tables: row_tables.clone(),
            components: components.checkpoint(),
            pools: pools.checkpoint(self)?,
            features: features.collect::<Result<_, _>>()?,
            extensions: self.checkpoint_extensions(Scope::Plugin..=Scope::Scene)?,
            jobs: jobs.checkpoint(),
            time: time.clone(),
            sync_clock: *sync_clock,
            seed: *seed,
            mouse_locked: *mouse_locked,
            veils: *veils,
            lifecycle: lifecycle.clone(),
            held: held.clone(),
            storms: storms.clone(),
            observers: observers.clone(),
            watchers: watchers.clone(),
            tree_changes: tree_changes.clone(),
            pending_extensions: pending_extensions.clone(),
            unresolved_paths: unresolved_paths.clone(),
            switch: switch.clone(),
        })
    }

    /// Goes back to a checkpoint of any world with these types. No hook of a nut runs.
    pub(crate) fn restore(&mut self, checkpoint: &WorldCheckpoint) {
        zone!("restore");
        // An extension that is made anew may change the world, which a second pass undoes.
        for _ in 0..2 {
            if let Err(error) = self.restore_nuts(checkpoint) {
                self.report(error);
            }
            self.restore_jobs(&checkpoint.jobs);
            for (index, saved) in checkpoint.features.iter().enumerate() {
                let Some(saved) = saved else { continue };
                self.call_feature(index, |feature, world| (feature.restore)(world, &**saved));
            }
            if !self.restore_extensions(&checkpoint.extensions) {
                break;
            }
        }
        self.warn_of_skipped_fields();
    }

    /// Restores all but the features, the extensions and the jobs.
    pub(crate) fn restore_nuts(&mut self, checkpoint: &WorldCheckpoint) -> Result<(), Error> {
        let WorldCheckpoint {
            types: _,
            state_name: _,
            features: _,
            extensions: _,
            jobs: _,
            tree,
            row_tables,
            components,
            pools,
            time,
            sync_clock,
            seed,
            mouse_locked,
            veils,
            lifecycle,
            held,
            storms,
            observers,
            watchers,
            tree_changes,
            pending_extensions,
            unresolved_paths,
            switch,
        } = checkpoint;
        let Self { snapshot, private, .. } = self;
        snapshot.tree.restore(tree, &snapshot.services.jobs);
        for (table, RowTable { ids, rows }) in snapshot.row_tables.iter_mut().zip(row_tables) {
            table.ids.clone_from(ids);
            table.rows.clone_from(rows);
        }
        snapshot.components.restore(components);
        (snapshot.time, snapshot.sync_clock) = (time.clone(), *sync_clock);
        (snapshot.seed, snapshot.mouse_locked, snapshot.veils) = (*seed, *mouse_locked, *veils);
        snapshot.grids.invalidate();
        (private.waiting, private.outbox) = Default::default();
        private.lifecycle.clone_from(lifecycle);
        private.held.clone_from(held);
        private.storms.clone_from(storms);
        private.observers.clone_from(observers);
        private.watchers.clone_from(watchers);
        private.tree_changes.clone_from(tree_changes);
        private.pending_extensions.clone_from(pending_extensions);
        private.unresolved_paths.clone_from(unresolved_paths);
        private.switch.clone_from(switch);
        private.pools.restore(pools, snapshot)
    }

    fn warn_of_skipped_fields(&mut self) {
        let kinds = self.types.kinds.iter().zip(&self.row_tables);
        let used = kinds.filter(|(_, table)| table.rows.in_use() > 0);
        for name in Vec::from_iter(used.filter_map(|(kind, _)| kind.escapes_checkpoints)) {
            let text = format!(
                "a rollback resets the fields of {name} that serde skips. To keep them, give it \
                 `Nut::clone_for_checkpoint`"
            );
            self.report(Error::new(ErrorKind::NotRolledBack, &[&text]));
        }
    }
}
