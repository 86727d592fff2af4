//! The nuts that are selected.

use crate::document::Key;
use rustc_hash::FxHashSet;

/// The selected nuts, oldest first. The last is the *primary*, which the inspector shows.
#[derive(Default)]
pub struct Selection {
    order: Vec<Key>,
    set: FxHashSet<Key>,
}

impl Selection {
    pub fn all(&self) -> &[Key] {
        &self.order
    }

    pub fn primary(&self) -> Option<Key> {
        self.order.last().copied()
    }

    pub fn has(&self, nut: Key) -> bool {
        self.set.contains(&nut)
    }

    pub fn set(&mut self, nuts: impl IntoIterator<Item = Key>) {
        self.set.clear();
        self.order = nuts.into_iter().filter(|&nut| self.set.insert(nut)).collect();
    }

    pub fn toggle(&mut self, nut: Key) {
        match self.set.insert(nut) {
            true => self.order.push(nut),
            false => self.retain(|other| other != nut),
        }
    }

    pub fn retain(&mut self, keeps: impl Fn(Key) -> bool) {
        let order = std::mem::take(&mut self.order);
        self.set(order.into_iter().filter(|&nut| keeps(nut)));
    }
}
