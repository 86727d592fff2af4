//! The values that a [`Write`](super::Write) can change in place: transforms, and components.

use crate::base::{BLOCK, Block, CowBox, Flag, Page, Transform, TransformFields, is_finite};
use crate::world::{Component, Snapshot};
use scurry_jobs::JobPool;

/// A type of which nuts have one value each, stored in blocks that workers can own separately.
pub(crate) trait Column: Sized + 'static {
    type Block: Send;

    /// The number of blocks, and a function from a slot to its value's index. It is `None` if the
    /// column's writes must be made on one thread.
    fn locator(world: &Snapshot) -> Option<(usize, impl Fn(u32) -> Option<u32>)>;

    /// The blocks, and the workers to share them among.
    fn blocks(world: &mut Snapshot) -> (&mut [Self::Block], &JobPool);

    /// Changes the value with this index. Returns false, and leaves it, if the result is invalid.
    fn change(block: &mut Self::Block, index: u32, change: impl FnOnce(&mut Self)) -> bool;

    /// Whether anything needs to hear of each [change](Self::changed).
    fn is_followed(_world: &Snapshot) -> bool {
        false
    }

    /// Tells whatever follows the column that the values with these indices have changed.
    fn changed(_world: &mut Snapshot, _indices: impl Iterator<Item = u32>) {}
}

impl<C: Component> Column for C {
    type Block = CowBox<Block<(u32, C)>>;

    #[inline]
    fn locator(world: &Snapshot) -> Option<(usize, impl Fn(u32) -> Option<u32>)> {
        let store = world.components.store::<C>().filter(|store| !store.tracks_order())?;
        Some((store.len().div_ceil(BLOCK), |slot| Some(store.index_of(slot)? as u32)))
    }

    fn blocks(world: &mut Snapshot) -> (&mut [Self::Block], &JobPool) {
        let blocks = world.components.store_mut::<C>().map(|store| store.blocks_mut());
        (blocks.unwrap_or_default(), &world.services.jobs)
    }

    #[inline]
    fn change(block: &mut Self::Block, index: u32, change: impl FnOnce(&mut Self)) -> bool {
        change(&mut block[index as usize % BLOCK].1);
        true
    }

    fn is_followed(world: &Snapshot) -> bool {
        world.components.store::<C>().is_some_and(|store| store.is_tracked())
    }

    fn changed(world: &mut Snapshot, indices: impl Iterator<Item = u32>) {
        if let Some(store) = world.components.store_mut::<C>() {
            store.touch_indices(indices);
        }
    }
}

impl Column for Transform {
    type Block = Box<Page>;

    #[inline]
    fn locator(world: &Snapshot) -> Option<(usize, impl Fn(u32) -> Option<u32>)> {
        let tree = &world.tree;
        let locate = |slot| {
            tree.announce_write(slot);
            tree.has(slot, Flag::Spatial).then_some(slot)
        };
        Some((tree.page_count(), locate))
    }

    fn blocks(world: &mut Snapshot) -> (&mut [Self::Block], &JobPool) {
        (world.tree.pages_to_write(), &world.services.jobs)
    }

    #[inline]
    fn change(page: &mut Self::Block, slot: u32, change: impl FnOnce(&mut Self)) -> bool {
        let mut transform = page.local(slot, TransformFields::NONE);
        change(&mut transform);
        let is_valid = is_finite(transform.position);
        if is_valid {
            page.set_local(slot, &transform);
        }
        is_valid
    }
}
