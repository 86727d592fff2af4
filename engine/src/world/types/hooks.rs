//! Which hooks a type leaves out, so that the engine can skip the calls.
//!
//! Rust cannot tell whether a trait's method is overridden, so a hook's default body reports itself
//! when it is first called. This record thus depends on all that the engine has played before, in
//! any world. Use it only to skip calls that would do nothing: no order, budget or flag may depend
//! on it.

use super::{Collision, Stage};
use crate::base::NutId;
use crate::world::Changes;
use std::any::{Any, TypeId};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// The hooks whose absence the engine takes note of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hook {
    Ready,
    Restored,
    FixedUpdate,
    Update,
    LateUpdate,
    CollisionStart,
    CollisionEnd,
    Destroyed,
}

/// For each layer of a type: its Rust type, and a bit for each hook that it is known to lack.
pub(crate) struct AbsentHooks(Vec<(TypeId, AtomicU32)>);

impl Hook {
    #[inline]
    fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl AbsentHooks {
    /// A record for these layers, with no hook known to be absent.
    pub fn new(layers: impl IntoIterator<Item = TypeId>) -> Self {
        Self(layers.into_iter().map(|layer| (layer, AtomicU32::new(0))).collect())
    }

    pub fn layers(&self) -> impl ExactSizeIterator<Item = TypeId> {
        self.0.iter().map(|(layer, _)| *layer)
    }

    /// Whether every layer is known to lack the hook.
    #[inline]
    pub fn contains(&self, hook: Hook) -> bool {
        self.0.iter().all(|(_, absent)| absent.load(Relaxed) & hook.bit() != 0)
    }

    pub fn insert(&self, layer: TypeId, hook: Hook) {
        // Testing first keeps the workers from fighting over the cache line.
        if let Some((_, absent)) = self.0.iter().find(|(known, _)| *known == layer)
            && absent.load(Relaxed) & hook.bit() == 0
        {
            absent.fetch_or(hook.bit(), Relaxed);
        }
    }
}

/// A script's hook, with its arguments. Each runs after the [Rust hook](crate::Nut) of that name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ScriptHook<'a> {
    /// `ready`.
    Ready,
    /// `restored`.
    Restored,
    /// `fixed_update`, `update` or `late_update`.
    Stage(Stage),
    /// `collision_start`.
    CollisionStart(&'a Collision<'a>),
    /// `collision_end`.
    CollisionEnd(&'a Collision<'a>),
    /// `observed`.
    Observed(NutId, Changes),
    /// A message of any type.
    Message(&'a dyn Any),
    /// `destroyed`.
    Destroyed,
}
