//! The layer above `base`: the world, its hooks, its commands and its sync point.
//!
//! Start at `state`, which lists all that a world holds. `frame` and `sync` drive a world, and
//! `feature` is how everything else joins in. Nothing here names a feature.

mod baked;
mod bulk;
mod checkpoint;
mod commands;
mod components;
mod context;
mod controls;
#[cfg(test)]
mod cost_tests;
mod digest;
mod edit;
mod errors;
mod extensions;
mod feature;
mod frame;
mod hash;
mod held;
mod hooks;
mod host;
mod hot_reload;
mod jobs;
mod lifecycle;
mod mutations;
mod observers;
mod paths;
mod resources;
mod services;
mod snapshot;
mod state;
mod states;
mod storms;
mod sync;
mod timings;
mod types;
mod validate;
mod watchers;
mod writes;

pub use baked::Baked;
pub(crate) use baked::Baker;
pub(crate) use checkpoint::WorldCheckpoint;
pub(crate) use commands::{Command, Entry, Message, Queue, Reach, Refusal, Target, Write, command};
pub use components::ChangeTracker;
pub(crate) use components::{AnyStore, Components};
pub use context::Context;
pub(crate) use context::{HookState, RandomStream};
pub(crate) use edit::AsTarget;
pub use edit::{Edit, Spawned, ToNut};
pub(crate) use extensions::{AnyExtension, AnySettings, ExtensionCheckpoint, Settings};
pub use extensions::{Extension, Need, Scope, Stored};
pub(crate) use feature::FeatureKind;
pub use feature::{Feature, HookPass, Messages, TreeChanges};
pub(crate) use held::{MessageFormat, SavedMessage, StoredMessage};
pub use hooks::Task;
pub(crate) use hooks::{Call, MessageQuota, Runner, Tasks, disable};
pub(crate) use hot_reload::HotReload;
pub use jobs::JobHandle;
pub(crate) use jobs::{JobEvent, SavedJob};
pub(crate) use lifecycle::SlotAndRow;
pub use observers::Changes;
pub(crate) use observers::SavedObservers;
pub(crate) use paths::{PATH_PREFIX, UnresolvedPaths};
pub use resources::ChangedResources;
pub(crate) use services::Services;
pub(crate) use snapshot::Grids;
pub use snapshot::{NutRef, PoolUse};
pub(crate) use state::SyncClock;
pub use state::{Snapshot, World};
pub(crate) use states::StateSwitch;
pub(crate) use storms::Storms;
pub use timings::Timings;
pub(crate) use types::{
    Blueprint, BuiltinNut, ComponentKind, Description, Hook, Kind, Layered, NutHeader,
    PropertyStorage, Registry, blueprint, builtin_type, component, kind_of, properties,
};
pub use types::{
    Collision, Component, Describe, Nut, NutType, PlainNut, Property, PropertyKind, Receive,
    ScriptHook, Stage, TypeInfo, WorldNut,
};
pub use watchers::Presence;
pub(crate) use watchers::Watcher;
