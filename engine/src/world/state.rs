//! All that a world holds, by lifetime.
//!
//! | part | holds | rule |
//! |---|---|---|
//! | state | all that decides what happens next | [`World::hash`] covers it, and so do checkpoints and saved games |
//! | [`Services`] | what an engine has only one of | a switch of states moves it in one piece |
//! | scratch | buffers and caches | [`World::drop_scratch`] frees it, and changes no result |
//!
//! The state is in two halves, since workers share one while they write to the other: every hook
//! may read [`Snapshot`], and [`PrivateState`] is handed out piecemeal. The hash and the checkpoint
//! destructure both, so they do not compile until they cover a new field. A saved game is written
//! from a checkpoint, and a test holds that it loads to the same hash.

use super::commands::{Buckets, Deaths};
use super::extensions::{Instance, PendingExtension};
use super::held::HeldMessage;
use super::hooks::NutPools;
use super::jobs::RunningJobs;
use super::lifecycle::Lifecycle;
use super::observers::Observers;
use super::paths::UnresolvedPaths;
use super::snapshot::{GridsByType, RowTable};
use super::storms::Storms;
use super::watchers::Watchers;
use super::{Components, Queue, Registry, Services, SlotAndRow, StateSwitch, TreeChanges};
use crate::base::{CowBox, NutId, Place, Time, Tree, TypeMap};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

/// The tree with all its nuts, to read and to change immediately.
///
/// A hook gets it through [`Context::defer`](crate::Context::defer), and a test or a tool through
/// [`Engine::edit`](crate::Engine::edit). It has every method of a [`Snapshot`]. Bodies, `near` and
/// the hooks that a change triggers follow when the closure has returned.
pub struct World {
    pub(crate) snapshot: Snapshot,
    pub(crate) private: PrivateState,
    pub(crate) scratch: Scratch,
}

/// Everything about the world that any nut may read.
///
/// A hook gets it from [`Context::world`](crate::Context::world). A [`World`](crate::World) has all
/// of these methods too.
pub struct Snapshot {
    /// Ids, links, names, flags and transforms.
    pub(crate) tree: Tree,
    /// For each type of nut: which nut is in each row of its pool.
    pub(crate) row_tables: Vec<RowTable>,
    pub(crate) components: Components,
    /// The value of each [`Feature`](crate::Feature).
    pub(crate) features: TypeMap,
    /// The instances of each extension type, oldest first. Only `Scope::Scene` has more than one.
    pub(crate) extensions: Vec<Vec<Instance>>,
    pub(crate) time: Time,
    pub(crate) sync_clock: SyncClock,
    pub(crate) seed: u64,
    pub(crate) mouse_locked: bool,
    /// Whether some streamed nuts are live and not ready, and are to be kept out of sight.
    pub(crate) veils: bool,
    /// The name of the engine's state whose world this is.
    pub(crate) state_name: String,

    // The rest is not state.
    pub(crate) types: Arc<Registry>,
    pub(crate) services: Services,
    /// Scratch: the grids behind `near`.
    pub(crate) grids: GridsByType,
    /// Scratch of one round: how many messages a busy nut may handle for each one in its inbox.
    pub(crate) message_quota: f64,
}

/// The state that no hook can read, except for a nut's own fields.
#[derive(Default)]
pub(crate) struct PrivateState {
    /// The nuts' own fields.
    pub pools: NutPools,
    pub lifecycle: Lifecycle,
    /// The queues of the next round, in source order.
    pub waiting: Vec<Queue>,
    /// Messages that no hook sent: contacts, change events, and those sent through `&mut World`.
    pub outbox: Queue,
    /// The messages that were left when the last frame ended.
    pub held: Vec<HeldMessage>,
    pub storms: Storms,
    pub observers: CowBox<Observers>,
    pub watchers: Watchers,
    /// The changes that the next [`Feature::sync`](crate::Feature::sync) will get.
    pub tree_changes: TreeChanges,
    /// Extensions' data from files, which waits until its scene is live.
    pub pending_extensions: Vec<PendingExtension>,
    pub jobs: RunningJobs,
    pub unresolved_paths: UnresolvedPaths,
    /// The switch of game states that is to be made at the end of the frame.
    pub switch: Option<StateSwitch>,
}

/// Buffers that are empty between uses, and are kept only for their memory.
#[derive(Default)]
pub(crate) struct Scratch {
    pub spare_queues: Vec<Queue>,
    /// The spare buffer for [`PrivateState::waiting`].
    pub queue_list: Vec<Queue>,
    /// The spare buffers for [`PrivateState::tree_changes`].
    pub tree_changes: TreeChanges,
    pub buckets: Buckets,
    pub deaths: Deaths,
    pub slots: Vec<u32>,
    pub ids: Vec<NutId>,
    /// The number of messages for each slot. All are zero between uses.
    pub inbox_sizes: Vec<u32>,
    /// While a saved game is being attached: the slot and row for the next nuts, in reverse order.
    pub reserved_places: Vec<SlotAndRow>,
}

/// Where a frame is among its sync points. It keys the hooks' random numbers.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct SyncClock {
    /// The number of sync points so far in this fixed step, or outside a step in this frame.
    pub point: u64,
    /// The round of the sync point that is running, from 1. Otherwise 0.
    pub round: u64,
}

impl SyncClock {
    /// Sync points between frames are counted apart, so that they change no frame's random numbers.
    pub const BETWEEN_FRAMES: Self = Self { point: 1 << 32, round: 0 };

    pub fn is_within_frame(self) -> bool {
        self.point < Self::BETWEEN_FRAMES.point
    }
}

impl World {
    /// A world of just the root, whose features have not [started](Self::start_features).
    pub(crate) fn new(types: Arc<Registry>, services: Services, state_name: &str) -> Self {
        let mut row_tables = Vec::from_iter(types.kinds.iter().map(|_| RowTable::default()));
        let root = Place { kind: 0, row: row_tables[0].take_row(None) };
        row_tables[0].ids[0] = NutId::ROOT;
        let Services { options, jobs, .. } = &services;
        let private = PrivateState {
            pools: NutPools::new(types.kinds.len(), options.chunk_size, jobs.workers()),
            watchers: Watchers::new(&types.watchers),
            ..PrivateState::default()
        };
        let snapshot = Snapshot {
            tree: Tree::new(root),
            row_tables,
            components: Components::new(&types.components),
            features: TypeMap::default(),
            extensions: types.extensions.all.iter().map(|_| Vec::new()).collect(),
            time: options.clock(),
            sync_clock: SyncClock::BETWEEN_FRAMES,
            seed: options.seed,
            mouse_locked: false,
            veils: false,
            state_name: state_name.into(),
            grids: GridsByType::new(&types),
            message_quota: f64::INFINITY,
            types,
            services,
        };
        Self { snapshot, private, scratch: Scratch::default() }
    }

    /// Frees the world's buffers and caches, such as after a large level has gone. They grow again
    /// as they are needed, and no result changes.
    pub fn drop_scratch(&mut self) {
        self.scratch = Scratch::default();
        self.snapshot.grids = GridsByType::new(&self.types);
        self.snapshot.tree.drop_scratch();
        self.private.pools.drop_scratch();
        self.each_feature(|feature, world| (feature.drop_scratch)(&mut world.snapshot));
    }
}

impl std::ops::Deref for World {
    type Target = Snapshot;

    #[inline(always)]
    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "World of {} nuts, with its {:?}", self.nut_count(), self.snapshot)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Snapshot of \"{}\" in frame {}", self.state_name, self.time.frame())
    }
}
