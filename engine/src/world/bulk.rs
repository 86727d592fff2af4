//! Changing every component of one type at once.

use super::{Changes, Component, NutRef, World};
use crate::base::{Flag, NutId, SparsePage};
use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

/// The estimated time to change one component.
const CHANGE_COST: Duration = Duration::from_nanos(20);

impl World {
    /// Changes the component `C` of every live nut that has one, in place and on every worker.
    /// Meanwhile the closure can read all of the world but the other components of that type.
    pub fn modify_components<C: Component>(&mut self, change: impl Fn(NutRef<'_>, &mut C) + Sync) {
        let Some(mut store) = self.snapshot.components.store_mut::<C>().map(take) else {
            return self.report_unregistered::<C>(NutId::ROOT, "component");
        };
        let (world, work) = (&self.snapshot, CHANGE_COST * store.len() as u32);
        let each_page = |number, page: &mut SparsePage<C>| {
            let live = page.iter_mut(number).filter(|(slot, _)| world.tree.has(*slot, Flag::Live));
            live.for_each(|(slot, value)| change(world.at(slot), value));
        };
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            store.with_pages(0, |pages| self.services.jobs.for_each(pages, work, each_page));
        }));
        store.touch_where(|_| true);
        if self.private.observers.is_any() {
            store.iter().for_each(|(slot, _)| self.note(slot, Changes::COMPONENTS));
        }
        if let Some(place) = self.snapshot.components.store_mut() {
            *place = store;
        }
        outcome.unwrap_or_else(|panic| resume_unwind(panic));
    }
}
