//! The values that a [`Write`](super::Write) can change in place: transforms, and components.

use crate::base::{Page, SparsePage, Transform};
use crate::world::{Component, Snapshot};
use scurry_jobs::JobPool;

/// A type of which nuts have one value each, stored in pages that workers can own separately.
pub(crate) trait Column: Sized + 'static {
    type Page: Send;

    /// Whether its writes may be made out of source order, as long as each nut's stay in it.
    fn is_parallel(_world: &Snapshot) -> bool {
        true
    }

    /// Lends out a page for each of the tree's, and the workers to share them among.
    fn with_pages(world: &mut Snapshot, work: impl FnOnce(&mut [Self::Page], &JobPool));

    /// Whether anything needs to hear of each [change](Self::changed).
    fn is_followed(_world: &Snapshot) -> bool {
        false
    }

    /// Tells whatever follows the column that the values in these slots have changed.
    fn changed(_world: &mut Snapshot, _slots: impl Iterator<Item = u32>) {}
}

impl<C: Component> Column for C {
    type Page = SparsePage<C>;

    #[inline]
    fn is_parallel(world: &Snapshot) -> bool {
        world.components.store::<C>().is_some_and(|store| !store.tracks_order())
    }

    fn with_pages(world: &mut Snapshot, work: impl FnOnce(&mut [Self::Page], &JobPool)) {
        if let Some(store) = world.components.store_mut::<C>() {
            store.with_pages(world.tree.page_count(), |pages| work(pages, &world.services.jobs));
        }
    }

    fn is_followed(world: &Snapshot) -> bool {
        world.components.store::<C>().is_some_and(|store| store.is_tracked())
    }

    fn changed(world: &mut Snapshot, slots: impl Iterator<Item = u32>) {
        if let Some(store) = world.components.store_mut::<C>() {
            slots.for_each(|slot| store.touch(slot));
        }
    }
}

impl Column for Transform {
    type Page = Box<Page>;

    fn with_pages(world: &mut Snapshot, work: impl FnOnce(&mut [Self::Page], &JobPool)) {
        work(world.tree.pages_to_write(), &world.services.jobs);
    }
}
