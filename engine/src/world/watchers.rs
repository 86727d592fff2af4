//! Telling plugins when the components that they care about come and go.

use super::{Component, Components, World};
use crate::base::id::NutId;
use crate::base::store::Sparse;
use crate::base::tree::Flag;
use serde::{Serialize, Serializer};
use std::mem::take;
use std::sync::Arc;

/// What has happened to a component. See [`App::watch`](crate::App::watch).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// A live nut was given it, or a nut that has it went live.
    Added,
    /// It was taken away, or its nut was destroyed.
    Removed,
}

type Tell = Arc<dyn Fn(&mut World, NutId, Presence) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Watcher {
    has: fn(&Components, u32) -> bool,
    tell: Tell,
}

#[derive(Default)]
pub(crate) struct Watchers {
    /// Each, with the nuts that it was told have the component.
    all: Vec<(Watcher, Sparse<NutId>)>,
    /// The slots that may have gained or lost one since they were last told.
    touched: Vec<u32>,
    /// An empty list, which takes turns with `touched`.
    spare: Vec<u32>,
}

impl Watcher {
    pub fn new<C: Component>(
        tell: impl Fn(&mut World, NutId, Presence) + Send + Sync + 'static,
    ) -> Self {
        Self::of(Components::has::<C>, tell)
    }

    pub fn of(
        has: fn(&Components, u32) -> bool,
        tell: impl Fn(&mut World, NutId, Presence) + Send + Sync + 'static,
    ) -> Self {
        Self { has, tell: Arc::new(tell) }
    }
}

/// Serialises what each watcher knows and has yet to hear, for the hash.
impl Serialize for Watchers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let known = self.all.iter().map(|(_, known)| Vec::from_iter(known.iter()));
        (Vec::from_iter(known), &self.touched).serialize(serializer)
    }
}

impl Watchers {
    pub fn new(watchers: &[Watcher]) -> Self {
        let unaware = |watcher: &Watcher| (watcher.clone(), Sparse::default());
        Self { all: watchers.iter().map(unaware).collect(), ..Self::default() }
    }

    #[inline(always)]
    pub fn touch(&mut self, slot: u32) {
        if !self.all.is_empty() {
            self.touched.push(slot);
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.touched.is_empty()
    }
}

impl World {
    /// Tells each watcher what has come and gone, in the order that it did. False if nothing can
    /// have.
    #[inline]
    pub(super) fn notify_watchers(&mut self) -> bool {
        if self.private.watchers.is_quiet() {
            return false;
        }
        let spare = take(&mut self.private.watchers.spare);
        let mut slots = std::mem::replace(&mut self.private.watchers.touched, spare);
        for index in 0..self.private.watchers.all.len() {
            let Watcher { has, tell } = self.private.watchers.all[index].0.clone();
            for &slot in &slots {
                let holds = self.tree.has(slot, Flag::Live) && has(&self.components, slot);
                let now = holds.then(|| self.tree.id(slot));
                let known = &mut self.private.watchers.all[index].1;
                if known.get(slot) == now.as_ref() {
                    continue;
                }
                let before = known.remove(slot);
                now.into_iter().for_each(|nut| known.insert(slot, nut));
                for (nut, presence) in [(before, Presence::Removed), (now, Presence::Added)] {
                    let Some(nut) = nut else { continue };
                    self.contain(|world| tell(world, nut, presence));
                }
            }
        }
        slots.clear();
        self.private.watchers.spare = slots;
        true
    }
}
