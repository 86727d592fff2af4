//! Observers: which nuts observe which, and the change events that are waiting to be sent.

use super::{Context, Layered, Message, ScriptHook, Snapshot, Target, World};
use crate::base::{Flag, NutId, Tree, Validity, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::collections::BTreeMap;

bitflags::bitflags! {
    /// Ways in which a nut can change. See [`Context::observe`].
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Changes: u32 {
        /// Its transform or an ancestor's was written.
        const TRANSFORM = 1;
        /// It was reparented.
        const PARENT = 1 << 1;
        /// A child came or went.
        const CHILDREN = 1 << 2;
        /// A component was added, written or removed.
        const COMPONENTS = 1 << 3;
        /// It was renamed.
        const NAME = 1 << 4;
        /// It was destroyed.
        const DESTROYED = 1 << 5;
    }
}

#[derive(Clone, Default)]
pub(crate) struct Observers {
    observed: FxHashMap<NutId, ObservedNut>,
    /// The observed nuts with unsent changes, in the order of each nut's first change.
    changed: Vec<NutId>,
}

#[derive(Clone, Default)]
struct ObservedNut {
    observers: BTreeMap<NutId, u32>,
    pending: u32,
    /// When the number of observers reaches this, the destroyed ones are removed.
    prune_at: usize,
}

/// What matters of [`Observers`], in a form that is the same for equal states.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedObservers {
    /// Each observed nut, its observer, and the changes that this one wants.
    pairs: Vec<(NutId, NutId, u32)>,
    /// The unsent changes of each nut, in order.
    pending: Vec<(NutId, u32)>,
}

/// The changed nut, and the bits of its [`Changes`].
#[derive(Serialize, Deserialize)]
pub(super) struct ChangeEvent(NutId, u32);

impl Message for ChangeEvent {
    fn deliver(&self, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool {
        self.show(cx.world, &mut |hook| layers.event(hook, cx));
        true
    }

    fn show(&self, _: &Snapshot, hook: &mut dyn FnMut(ScriptHook<'_>)) {
        hook(ScriptHook::Observed(self.0, Changes::from_bits_retain(self.1)));
    }

    fn payload(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

impl World {
    pub(crate) fn observe(&mut self, nut: NutId, observer: NutId, changes: Changes) {
        self.snapshot.tree.set(nut.slot, Flag::Watched, true);
        let entry = self.private.observers.observed.entry(nut).or_default();
        if changes.is_empty() {
            entry.observers.remove(&observer);
        } else {
            entry.observers.insert(observer, changes.bits());
        }
        if entry.observers.len() >= entry.prune_at {
            entry.observers.retain(|&observer, _| self.snapshot.tree.exists(observer));
            entry.prune_at = entry.observers.len() * 2;
        }
    }

    pub(crate) fn save_observers(&self) -> SavedObservers {
        let Observers { observed, changed } = &*self.private.observers;
        let mut pairs = Vec::from_iter(observed.iter().flat_map(|(&nut, entry)| {
            entry.observers.iter().map(move |(&observer, &wanted)| (nut, observer, wanted))
        }));
        pairs.retain(|&(_, observer, _)| self.tree.exists(observer));
        pairs.sort_unstable();
        let pending = changed.iter().filter_map(|nut| Some((*nut, observed.get(nut)?.pending)));
        SavedObservers { pairs, pending: pending.collect() }
    }

    pub(crate) fn load_observers(&mut self, SavedObservers { pairs, pending }: SavedObservers) {
        let (tree, all) = (&mut self.snapshot.tree, &mut *self.private.observers);
        for (nut, changes) in pending.into_iter().filter(|(_, changes)| *changes != 0) {
            let end = if tree.exists(nut) { Changes::empty() } else { Changes::DESTROYED };
            all.observed.entry(nut).or_default();
            all.note(nut, Changes::from_bits_retain(changes) | end);
        }
        for (nut, observer, wanted) in pairs {
            if tree.exists(nut) || all.observed.contains_key(&nut) {
                all.observed.entry(nut).or_default().observers.insert(observer, wanted);
            }
        }
        for nut in all.observed.keys() {
            if tree.exists(*nut) {
                tree.set(nut.slot, Flag::Watched, true);
            }
        }
    }

    /// Notes a change for the nut's observers, if it has any.
    #[inline(always)]
    pub(crate) fn note(&mut self, slot: u32, changes: Changes) {
        if self.tree.has(slot, Flag::Watched) {
            self.private.observers.note(self.snapshot.tree.id(slot), changes);
        }
    }

    /// Sends each observer one event for each changed nut, covering all changes since the last.
    pub(super) fn notify_observers(&mut self) {
        if self.private.observers.changed.is_empty() {
            return;
        }
        let Observers { observed, changed } = &mut *self.private.observers;
        for nut in changed.drain(..) {
            let Some(entry) = observed.get_mut(&nut) else { continue };
            let pending = Changes::from_bits_retain(std::mem::take(&mut entry.pending));
            for (&observer, &wanted) in &entry.observers {
                let wanted = Changes::from_bits_retain(wanted);
                if pending.intersects(wanted) && self.snapshot.tree.exists(observer) {
                    let event = ChangeEvent(nut, (pending & wanted).bits());
                    self.private.outbox.send(nut, Target::Nut(observer), event);
                }
            }
            if pending.contains(Changes::DESTROYED) {
                observed.remove(&nut);
            }
        }
    }
}

impl SavedObservers {
    /// Takes out the unsent changes, with the observers of those nuts that are gone.
    pub fn take_unsent(&mut self, world: &World) -> Self {
        let pairs = self.pairs.extract_if(.., |(nut, ..)| !world.tree.exists(*nut)).collect();
        Self { pairs, pending: std::mem::take(&mut self.pending) }
    }
}

impl Observers {
    pub fn is_any(&self) -> bool {
        !self.observed.is_empty()
    }

    pub fn validate(&self, tree: &Tree) -> Validity {
        self.observed.iter().try_for_each(|(&nut, entry)| {
            let is_listed = self.changed.contains(&nut);
            ensure(is_listed == (entry.pending != 0), nut.slot, "each pending change is listed")?;
            let is_marked =
                if tree.exists(nut) { tree.has(nut.slot, Flag::Watched) } else { is_listed };
            let rule = "an observed nut is marked, and is forgotten once it is gone";
            ensure(is_marked, nut.slot, rule)
        })
    }

    fn note(&mut self, nut: NutId, changes: Changes) {
        if let Some(entry) = self.observed.get_mut(&nut) {
            if entry.pending == 0 {
                self.changed.push(nut);
            }
            entry.pending |= changes.bits();
        }
    }
}
