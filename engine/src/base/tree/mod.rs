//! The nut tree: ids, links, names and transforms, in pages of dense columns.
//!
//! The tree knows nothing of types, hooks or services. During a pass every worker reads it, and
//! writes only the back copies of its own nuts' transforms. All else changes at the sync point.

mod cell;
mod checkpoint;
mod links;
mod names;
mod page;
mod paths;
mod propagate;
mod publish;
mod spare_pages;
mod spatial;
mod step;
mod validate;

pub(crate) use checkpoint::TreeCheckpoint;
pub(crate) use page::{Flag, Page, Place, TransformField, TransformFields};
pub(crate) use publish::WriteMarks;
pub(crate) use spare_pages::SparePages;

use super::{BLOCK, IdPool, NutId};
use cell::PageSet;
pub(crate) use step::BeforeStep;

use glam::{Quat, Vec3};
use names::NameIndex;
use page::{BackLinks, Links, NO_SLOT, Structure, index, word};
use paths::Namesakes;
use propagate::Propagation;

#[cfg(test)]
thread_local! {
    /// How many page lookups this thread has made, for tests of cost.
    pub(crate) static ACCESSES: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

pub(crate) struct Tree {
    pages: Vec<Box<Page>>,
    pub spare_pages: SparePages,
    slots: IdPool,
    names: NameIndex,
    namesakes: Namesakes,
    /// Pages with writes that are not propagated yet.
    touched: PageSet,
    /// Pages with stale nuts that are nested or have nested children, and so need propagation.
    dirty_pages: PageSet,
    /// Pages with [`Flag::MovePending`] nuts.
    pending_moves: PageSet,
    /// Pages with [`Flag::Moved`] nuts.
    moved: PageSet,
    /// Pages with [`Flag::Blended`] nuts.
    blended: PageSet,
    /// Pages with [notes](step) of the running fixed step, and whether such notes are being taken.
    stepped: PageSet,
    is_stepping: bool,
    /// Whether the stored global transforms are up to date.
    propagated: bool,
    propagation: Propagation,
}

impl Tree {
    /// A tree of just the root, whose fields are stored at `root`.
    pub fn new(root: Place) -> Self {
        let mut tree = Self {
            pages: Vec::new(),
            spare_pages: SparePages::default(),
            slots: IdPool::default(),
            names: NameIndex::default(),
            namesakes: Namesakes::default(),
            touched: PageSet::default(),
            dirty_pages: PageSet::default(),
            pending_moves: PageSet::default(),
            moved: PageSet::default(),
            blended: PageSet::default(),
            stepped: PageSet::default(),
            is_stepping: false,
            propagated: true,
            propagation: Propagation::default(),
        };
        let slot = tree.allocate(root, None).slot;
        for flag in [Flag::Live, Flag::Readied, Flag::Active, Flag::Ticking] {
            tree.set(slot, flag, true);
        }
        tree
    }

    #[inline(always)]
    pub fn page(&self, slot: u32) -> &Page {
        #[cfg(test)]
        ACCESSES.set(ACCESSES.get() + 1);
        &self.pages[slot as usize / BLOCK]
    }

    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// The nut's page, if the nut is live or is being attached.
    #[inline(always)]
    pub fn page_of(&self, id: NutId) -> Option<&Page> {
        let page: &Page = self.pages.get(id.slot as usize / BLOCK)?;
        (page.structure.generations[index(id.slot)] == id.generation).then_some(page)
    }

    #[inline]
    pub fn exists(&self, id: NutId) -> bool {
        self.page_of(id).is_some()
    }

    /// The id of the nut in a slot, which may be one that was destroyed and is not freed yet.
    #[inline]
    pub fn id(&self, slot: u32) -> NutId {
        NutId {
            slot,
            generation: self.page(slot).structure.generations[index(slot)].wrapping_sub(1) | 1,
        }
    }

    #[inline(always)]
    pub fn has(&self, slot: u32, flag: Flag) -> bool {
        self.page(slot).has(slot, flag)
    }

    #[inline(always)]
    pub fn set(&mut self, slot: u32, flag: Flag, on: bool) {
        self.page_mut(slot).set(slot, flag, on);
    }

    #[inline]
    pub fn place(&self, slot: u32) -> Place {
        self.page(slot).structure.places[index(slot)]
    }

    /// Loads into the cache what [`exists`](Self::exists) and [`place`](Self::place) will read.
    #[inline(always)]
    pub fn prefetch_place(&self, id: NutId) {
        if let Some(page) = self.pages.get(id.slot as usize / BLOCK) {
            let Structure { generations, places, .. } = &*page.structure;
            std::hint::black_box((generations[index(id.slot)], places[index(id.slot)].row));
        }
    }

    /// Makes a last child of `parent`. It is dormant, unnamed, and has the identity transform.
    /// It gets the `wanted` slot if that is free.
    pub fn create(
        &mut self,
        parent: u32,
        place: Place,
        spatial: bool,
        wanted: Option<u32>,
    ) -> NutId {
        let id = self.allocate(place, wanted);
        self.set(id.slot, Flag::Spatial, spatial);
        self.link(id.slot, parent);
        self.inherit(id.slot);
        id
    }

    /// Makes a dormant nut live, and with `active`, lets it get hooks.
    #[inline]
    pub fn wake(&mut self, slot: u32, active: bool) {
        let page = self.page_mut(slot);
        page.set(slot, Flag::Live, true);
        page.set(slot, Flag::Readied, active);
        page.set(slot, Flag::Active, active);
        page.set(slot, Flag::Ticking, active);
        self.list_namesake(slot);
    }

    /// Makes a live nut dormant again.
    pub fn sleep(&mut self, slot: u32) {
        self.unlist_namesake(slot);
        self.forget_namesakes(slot);
        self.deactivate(slot);
        self.set(slot, Flag::Live, false);
        self.set(slot, Flag::Veiled, false);
    }

    /// Stops a nut's hooks.
    #[inline]
    pub fn deactivate(&mut self, slot: u32) {
        let page = self.page_mut(slot);
        page.set(slot, Flag::Active, false);
        page.set(slot, Flag::Ticking, false);
    }

    /// Invalidates a nut's id. Its columns stay readable until it is freed.
    #[inline]
    pub fn kill(&mut self, slot: u32) {
        let page = self.page_mut(slot);
        page.structure.generations[index(slot)] =
            page.structure.generations[index(slot)].wrapping_add(1);
        page.set(slot, Flag::Live, false);
        // Propagation no longer reaches it, so a rollback must compute its global transform anew.
        page.note_moved(slot);
        self.deactivate(slot);
        self.forget_namesakes(slot);
    }

    /// Releases the slot of a killed nut. Its children must have been freed first.
    pub fn free(&mut self, slot: u32) {
        self.rename(slot, Default::default());
        let page = self.page_mut(slot);
        for plane in &mut page.flags {
            plane[word(slot)] &= !(1 << (slot % 64));
        }
        page.baseline.get_mut().has_flags = false;
        page.note_moved(slot);
        // A slot that has been through every generation is retired, or an old id would match again.
        if page.structure.generations[index(slot)] != 0 {
            self.slots.release(slot);
        }
    }

    /// Each slot's generation, up to the last slot that has ever held a nut.
    pub fn generations(&self) -> Vec<u32> {
        let mut all = Vec::from_iter(self.pages.iter().flat_map(|it| it.structure.generations));
        all.truncate(all.iter().rposition(|&generation| generation != 0).map_or(0, |at| at + 1));
        all
    }

    /// Sets the generation of a free slot, which is even. The slot's next nut gets the one after.
    pub fn set_generation(&mut self, slot: u32, generation: u32) {
        self.grow(slot as usize / BLOCK + 1);
        self.page_mut(slot).structure.generations[index(slot)] = generation;
    }

    /// Frees the caches and buffers, which are made again when they are needed.
    pub fn drop_scratch(&mut self) {
        (self.namesakes, self.propagation) = Default::default();
        self.pages.iter_mut().for_each(|page| *page.baseline.get_mut() = Default::default());
    }

    fn allocate(&mut self, place: Place, wanted: Option<u32>) -> NutId {
        let slot = self.slots.take_preferring(wanted);
        self.grow(slot as usize / BLOCK + 1);
        self.skip_step_note(slot);
        let page = self.page_mut(slot);
        let Structure { generations, places, links, back_links } = &mut *page.structure;
        generations[index(slot)] += 1;
        places[index(slot)] = place;
        links[index(slot)] = Links { parent: NO_SLOT, first_child: NO_SLOT, next: NO_SLOT };
        back_links[index(slot)] = BackLinks { next_namesake: NO_SLOT, ..BackLinks::default() };
        page.set_position(slot, TransformFields::NONE, Vec3::ZERO);
        page.set_rotation(slot, TransformFields::NONE, Quat::IDENTITY);
        NutId { slot, generation: page.structure.generations[index(slot)] }
    }

    /// Adds pages until there are `count`.
    #[inline]
    fn grow(&mut self, count: usize) {
        while self.pages.len() < count {
            self.pages.push(self.spare_pages.page());
            let Self {
                pages, touched, dirty_pages, pending_moves, moved, blended, stepped, ..
            } = self;
            for set in [touched, dirty_pages, pending_moves, moved, blended, stepped] {
                set.make_room(pages.len());
            }
        }
    }

    #[inline(always)]
    fn page_mut(&mut self, slot: u32) -> &mut Page {
        #[cfg(test)]
        ACCESSES.set(ACCESSES.get() + 1);
        &mut self.pages[slot as usize / BLOCK]
    }
}
