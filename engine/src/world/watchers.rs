//! Notifies plugins when components of the types that they watch are added or removed.

use super::{Component, Components, World};
use crate::base::{Flag, NutId, Sparse};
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

type Callback = Arc<dyn Fn(&mut World, NutId, Presence) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Watcher {
    has: fn(&Components, u32) -> bool,
    callback: Callback,
}

#[derive(Clone, Default)]
pub(crate) struct Watchers {
    /// Each watcher, with the nuts that it has been told have its component.
    all: Vec<(Watcher, Sparse<NutId>)>,
    /// The slots that may have gained or lost a component since the last notification.
    pub touched: Vec<u32>,
    /// The spare buffer for `touched`.
    spare: Vec<u32>,
}

impl Watcher {
    pub fn new<C: Component>(
        callback: impl Fn(&mut World, NutId, Presence) + Send + Sync + 'static,
    ) -> Self {
        Self::of(Components::has::<C>, callback)
    }

    pub fn of(
        has: fn(&Components, u32) -> bool,
        callback: impl Fn(&mut World, NutId, Presence) + Send + Sync + 'static,
    ) -> Self {
        Self { has, callback: Arc::new(callback) }
    }
}

impl Watchers {
    pub fn new(watchers: &[Watcher]) -> Self {
        let empty = |watcher: &Watcher| (watcher.clone(), Sparse::default());
        Self { all: watchers.iter().map(empty).collect(), ..Self::default() }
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
    /// Tells each watcher of additions and removals, in order. Returns false if no slot was
    /// touched.
    #[inline]
    pub(super) fn notify_watchers(&mut self) -> bool {
        if self.private.watchers.is_quiet() {
            return false;
        }
        let spare = take(&mut self.private.watchers.spare);
        let mut slots = std::mem::replace(&mut self.private.watchers.touched, spare);
        for index in 0..self.private.watchers.all.len() {
            let Watcher { has, callback } = self.private.watchers.all[index].0.clone();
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
                    self.contain(|world| callback(world, nut, presence));
                }
            }
        }
        slots.clear();
        self.private.watchers.spare = slots;
        true
    }
}
