//! [`Feature`]: the trait through which physics, rendering, scripting and plugins join a frame.

use super::{ChangedResources, Changes, Entry, Queue, Snapshot, Stage, Stored, World};
use crate::base::{Error, ErrorKind, FieldHasher, Flag, NutId, StateHasher, Validity};
use scurry_jobs::panic_message;
use serde::Serialize;
use std::any::{Any, TypeId};
use std::mem::{replace, take};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// State that each world has for itself, and that must keep in step with the tree: bodies, say, or
/// a navigation mesh. Add one with [`App::feature`](crate::App::feature).
///
/// The value stays in the world, where hooks read it with [`Snapshot::feature`]. So the callbacks
/// take the world in place of `self`, and reach the value with [`World::feature_mut`]. Features are
/// called in the order they were added, with batches of nuts. Panics are reported.
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Feature: Any + Send + Sync + Sized {
    /// Its name in a saved game, and in messages. Keep it from one release to the next.
    const NAME: &'static str;

    /// All of its state that can affect the game. For a value that is cheap to clone, `Self`.
    type Checkpoint: Send + Sync + 'static;

    /// Makes the value for a world that has no nuts yet.
    fn new(world: &mut World) -> Self;

    /// Copies the state, for a rollback or a saved game. That may happen in every frame.
    fn checkpoint(&self, world: &Snapshot) -> Self::Checkpoint;

    /// Goes back to a checkpoint. The nuts, their components and the feature's
    /// [trackers](World::track_changes) already have, and no other callback tells of that.
    fn restore(world: &mut World, checkpoint: &Self::Checkpoint);

    /// What a saved game keeps of a checkpoint. This runs on a background thread. Leave out what
    /// follows from the nuts: a loaded game's all come to [`sync`](Self::sync) as new ones.
    fn save(checkpoint: &Self::Checkpoint) -> Result<Stored, Error> {
        Ok(Stored::Nothing)
    }

    /// Takes up what [`save`](Self::save) gave, which is nothing if the game was saved without this
    /// feature. The nuts are in, with their saved ids, and have not had `restored` yet.
    fn load(world: &mut World, stored: &Stored) -> Result<(), Error> {
        Ok(())
    }

    /// Runs before a frame's first task, when finished jobs and reloaded files are known.
    fn frame_started(world: &mut World) {}

    /// Runs whenever changes have been committed and global transforms are up to date, and before
    /// any hook sees those changes. That is several times a frame, so return early without work.
    fn sync(world: &mut World, changes: &TreeChanges) {}

    /// Runs after each pass of the nuts' Rust hooks, for a feature with hooks of its own.
    fn after_hooks(world: &mut World, pass: HookPass<'_>) {}

    /// Runs when a sync point has no work left.
    fn sync_ended(world: &mut World) {}

    /// Runs last in a fixed step, after physics and the hooks that it has called.
    fn step_ended(world: &mut World) {}

    /// Runs just before these destroyed nuts lose their components, and their slots can be reused.
    /// The root is listed too, when a saved game replaces the world.
    fn nuts_freed(world: &mut World, nuts: &[NutId]) {}

    /// Runs when resources have got new values, from the game or by hot reload.
    fn resources_changed(world: &mut World, resources: &ChangedResources) {}

    /// Runs last in a frame, when no command and no message is under way.
    fn frame_ended(world: &mut World) {}

    /// Adds all state that can affect the game to the [world's hash](World::hash). Omit caches.
    fn hash(&self, world: &Snapshot, hasher: &mut StateHasher);

    /// Adds the state that it keeps for one nut to the hash, so that a difference names that nut.
    fn hash_nut(&self, nut: NutId, fields: &mut FieldHasher<'_>) {}

    /// Checks the feature's invariants for [`World::validate`]. An error says which is broken.
    fn validate(&self, world: &Snapshot) -> Result<(), String> {
        Ok(())
    }

    /// Frees the feature's buffers and caches, for [`World::drop_scratch`].
    fn drop_scratch(&mut self) {}
}

/// What has happened in the tree since the last [`Feature::sync`]. A nut may be in several lists,
/// and may be gone by now.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TreeChanges {
    /// The root of each subtree that went live, which may be a single nut.
    pub woke: Vec<NutId>,
    /// The root of each subtree that was destroyed. A [tracker](World::track_changes) lists the nuts
    /// within one that have its component.
    pub killed: Vec<NutId>,
    /// The root of each subtree that was [detached](crate::Edit::detach). It is in `woke` when it
    /// comes back.
    pub detached: Vec<NutId>,
    /// The nuts that got another parent.
    pub reparented: Vec<NutId>,
    /// The nuts whose global transform has changed. It is sure to list only those that have observers
    /// or whose moves are [followed](World::follow_moves).
    pub moved: Vec<NutId>,
}

/// A pass of hooks that has just run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum HookPass<'a> {
    /// `fixed_update`, `update` or `late_update`, with the sync point after it.
    Stage(Stage),
    /// `ready` or `restored`, on these nuts: those with a script or of a game's own type.
    Ready(&'a [NutId]),
    /// `destroyed`, on these nuts. Only those with a script or of a game's own type count.
    Destroyed(&'a [NutId]),
    /// The delivery of a round's messages.
    Messages(Messages<'a>),
}

/// The messages of one round of a sync point.
#[derive(Clone, Copy)]
pub struct Messages<'a>(pub(crate) &'a [Queue]);

/// A [`Feature`] with its type erased.
#[derive(Clone, Copy)]
pub(crate) struct FeatureKind {
    pub name: &'static str,
    pub rust_type: TypeId,
    pub start: fn(&mut World),
    pub frame_started: fn(&mut World),
    pub sync: fn(&mut World, &TreeChanges),
    pub after_hooks: fn(&mut World, HookPass<'_>),
    pub sync_ended: fn(&mut World),
    pub step_ended: fn(&mut World),
    pub nuts_freed: fn(&mut World, &[NutId]),
    pub resources_changed: fn(&mut World, &ChangedResources),
    pub frame_ended: fn(&mut World),
    pub checkpoint: fn(&Snapshot) -> Option<Box<dyn Any + Send + Sync>>,
    pub restore: fn(&mut World, &dyn Any),
    pub save: fn(&dyn Any) -> Result<Stored, Error>,
    pub load: fn(&mut World, &Stored) -> Result<(), Error>,
    pub hash: fn(&Snapshot, &mut StateHasher),
    pub hash_nut: fn(&Snapshot, NutId, &mut FieldHasher<'_>),
    pub validate: fn(&Snapshot) -> Validity,
    pub drop_scratch: fn(&mut Snapshot),
}

impl<'a> Messages<'a> {
    /// Each message of the type `M` with the nut that it was sent to, in source order.
    pub fn of<M: Send + Sync + 'static>(self) -> impl Iterator<Item = (NutId, &'a M)> {
        self.0.iter().flat_map(|Queue { messages, changes, message_lanes, .. }| {
            messages.iter().filter_map(|Entry { target, payload, .. }| {
                let message = message_lanes.lane(*payload).payload(payload.index)?;
                Some((target.resolve(changes), message.downcast_ref()?))
            })
        })
    }
}

impl std::fmt::Debug for Messages<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} messages", self.0.iter().map(|queue| queue.messages.len()).sum::<usize>())
    }
}

impl TreeChanges {
    pub(super) fn is_empty(&self) -> bool {
        self.woke.is_empty()
            && self.killed.is_empty()
            && self.detached.is_empty()
            && self.reparented.is_empty()
            && self.moved.is_empty()
    }
}

impl FeatureKind {
    #[cold]
    pub fn panicked(&self, panic: &(dyn Any + Send)) -> Error {
        Error::new(ErrorKind::FeaturePanicked, &[&self.name, &panic_message(panic)])
    }

    pub fn of<F: Feature>() -> Self {
        Self {
            name: F::NAME,
            rust_type: TypeId::of::<F>(),
            start: World::start_feature::<F>,
            frame_started: F::frame_started,
            sync: F::sync,
            after_hooks: F::after_hooks,
            sync_ended: F::sync_ended,
            nuts_freed: F::nuts_freed,
            resources_changed: F::resources_changed,
            step_ended: F::step_ended,
            frame_ended: F::frame_ended,
            hash: |world, hasher| {
                world.feature::<F>().into_iter().for_each(|it| it.hash(world, hasher))
            },
            hash_nut: |world, nut, fields| {
                world.feature::<F>().into_iter().for_each(|it| it.hash_nut(nut, fields))
            },
            checkpoint: |world| Some(Box::new(world.feature::<F>()?.checkpoint(world))),
            restore: |world, checkpoint| {
                checkpoint.downcast_ref().into_iter().for_each(|it| F::restore(world, it))
            },
            save: |checkpoint| checkpoint.downcast_ref().map_or(Ok(Stored::Nothing), F::save),
            load: F::load,
            validate: |world| world.feature::<F>().map_or(Ok(()), |it| it.validate(world)),
            drop_scratch: |world| world.features.get_mut().into_iter().for_each(F::drop_scratch),
        }
    }
}

impl Snapshot {
    /// This world's value of a feature, if that feature was added.
    #[inline]
    pub fn feature<F: Feature>(&self) -> Option<&F> {
        self.features.get()
    }
}

impl World {
    /// This world's value of a feature, to change.
    #[inline]
    pub fn feature_mut<F: Feature>(&mut self) -> Option<&mut F> {
        self.snapshot.features.get_mut()
    }

    /// Has a nut listed in [`TreeChanges::moved`] from now on, whenever it or an ancestor moves.
    pub fn follow_moves(&mut self, nut: NutId) {
        if self.tree.exists(nut) {
            self.snapshot.tree.set(nut.slot, Flag::Watched, true);
        }
    }

    /// A feature that panics here has no value to go on with, so that ends the run.
    pub(crate) fn start_features(&mut self) {
        for feature in &Arc::clone(&self.types).features {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| (feature.start)(self))) {
                self.fail(feature.panicked(&*panic));
            }
        }
    }

    pub(crate) fn start_feature<F: Feature>(&mut self) {
        let value = F::new(self);
        self.snapshot.features.insert(value);
    }

    #[inline]
    pub(super) fn each_feature(&mut self, call: impl Fn(&FeatureKind, &mut Self)) {
        (0..self.types.features.len()).for_each(|index| self.call_feature(index, &call));
    }

    /// Calls each feature, and then syncs them all if one has changed the tree.
    pub(super) fn each_feature_then_sync(&mut self, call: impl Fn(&FeatureKind, &mut Self)) {
        self.each_feature(call);
        if !self.are_features_synced() {
            self.sync_features();
        }
    }

    #[inline]
    pub(crate) fn call_feature(&mut self, index: usize, call: impl Fn(&FeatureKind, &mut Self)) {
        let feature = self.types.features[index];
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| call(&feature, self))) {
            self.report(feature.panicked(&*panic));
        }
    }

    pub(super) fn are_features_synced(&self) -> bool {
        self.tree.is_propagated() && self.private.tree_changes.is_empty()
    }

    /// Brings global transforms, `near` and every feature up to date with the committed changes.
    pub(crate) fn sync_features(&mut self) {
        // A feature may itself spawn or move nuts, which the other features must be told of.
        for _ in 0..self.services.options.max_sync_rounds {
            self.propagate_transforms();
            self.collect_moves();
            self.snapshot.grids.invalidate();
            let spare = take(&mut self.scratch.tree_changes);
            let mut changes = replace(&mut self.private.tree_changes, spare);
            self.unveiled(|world| {
                world.each_feature(|feature, world| (feature.sync)(world, &changes))
            });
            let TreeChanges { woke, killed, detached, reparented, moved } = &mut changes;
            [woke, killed, detached, reparented, moved].into_iter().for_each(Vec::clear);
            self.scratch.tree_changes = changes;
            if self.are_features_synced() {
                break;
            }
        }
    }

    pub(crate) fn propagate_transforms(&mut self) {
        self.snapshot.tree.propagate_transforms(&self.snapshot.services.jobs);
    }

    /// Records the nuts that propagation has moved, for their observers and for the next
    /// [`Feature::sync`]. Returns all the moved nuts that are waiting for that call.
    pub(crate) fn collect_moves(&mut self) -> &[NutId] {
        let mut slots = take(&mut self.scratch.slots);
        self.snapshot.tree.take_pending_moves(&mut slots);
        for slot in slots.drain(..) {
            self.note(slot, Changes::TRANSFORM);
            self.private.tree_changes.moved.push(self.tree.id(slot));
        }
        self.scratch.slots = slots;
        &self.private.tree_changes.moved
    }
}
