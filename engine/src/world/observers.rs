//! Who observes which nut, and what they have yet to hear.

use super::World;
use crate::context::Context;
use crate::id::NutId;
use crate::queue::{Parcel, Target};
use crate::scripts::ScriptHook;
use crate::snapshot::Snapshot;
use crate::tree::Flag;
use crate::types::{Event, Layered};
use rustc_hash::FxHashMap;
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

#[derive(Default)]
pub(super) struct Observers {
    watches: FxHashMap<NutId, Watch>,
    /// The watched nuts with changes that are still to be told, in the order of their first.
    changed: Vec<NutId>,
}

#[derive(Default)]
struct Watch {
    observers: BTreeMap<NutId, Changes>,
    untold: Changes,
    /// At this many observers, those that are gone are weeded out.
    weed_at: usize,
}

struct Notice(NutId, Changes);

impl Parcel for Notice {
    fn deliver(&self, layers: &mut dyn Layered, cx: &mut Context<'_>) -> bool {
        layers.event(Event::Observed(self.0, self.1), cx);
        true
    }

    fn show(&self, _: &Snapshot, hook: &mut dyn FnMut(ScriptHook<'_>)) {
        hook(ScriptHook::Observed(self.0, self.1));
    }
}

impl World {
    pub(crate) fn observe(&mut self, nut: NutId, observer: NutId, changes: Changes) {
        self.snapshot.tree.set(nut.slot, Flag::Watched, true);
        let watch = self.observers.watches.entry(nut).or_default();
        if changes.is_empty() {
            watch.observers.remove(&observer);
        } else {
            watch.observers.insert(observer, changes);
        }
        if watch.observers.len() >= watch.weed_at {
            watch.observers.retain(|&observer, _| self.snapshot.tree.exists(observer));
            watch.weed_at = watch.observers.len() * 2;
        }
    }

    /// Notes a change for the nut's observers, if it has any.
    #[inline(always)]
    pub(super) fn note(&mut self, slot: u32, changes: Changes) {
        if self.tree.has(slot, Flag::Watched) {
            self.observers.note(self.tree.id(slot), changes);
        }
    }

    /// Sends each observer one notice of all that has happened to a nut since the last.
    pub(super) fn tell_observers(&mut self) {
        let Observers { watches, changed } = &mut self.observers;
        for nut in changed.drain(..) {
            let Some(watch) = watches.get_mut(&nut) else { continue };
            let untold = std::mem::take(&mut watch.untold);
            for (&observer, &wanted) in &watch.observers {
                if untold.intersects(wanted) && self.snapshot.tree.exists(observer) {
                    self.outbox.post(nut, Target::Nut(observer), Notice(nut, untold & wanted));
                }
            }
            if untold.contains(Changes::DESTROYED) {
                watches.remove(&nut);
            }
        }
    }
}

impl Observers {
    pub fn is_any(&self) -> bool {
        !self.watches.is_empty()
    }

    fn note(&mut self, nut: NutId, changes: Changes) {
        if let Some(watch) = self.watches.get_mut(&nut) {
            if watch.untold.is_empty() {
                self.changed.push(nut);
            }
            watch.untold |= changes;
        }
    }
}
