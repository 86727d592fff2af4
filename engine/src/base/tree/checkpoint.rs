//! Checkpoints of the tree, at a cost that follows what has changed.
//!
//! Links and names are copied on write, so a checkpoint shares them. Transforms are written in
//! place by many workers, so each page keeps a *baseline*: a full copy of them, and a bit for each
//! slot that has moved since. A checkpoint is that baseline and the moved slots. Global transforms
//! are not kept, since propagation gives the same bits again.

use super::page::{Globals, KEPT_FLAGS, Names, Plane, Structure, WORDS, index, word};
use super::{Flag, NameIndex, Page, TransformFields, Tree};
use crate::base::{BLOCK, CowBox, IdPool, Transform, ones};
use glam::{Quat, Vec3};
use scurry_jobs::JobPool;
use std::array::from_fn;
use std::sync::Arc;
use std::time::Duration;

/// A page in which more slots have moved gets a new baseline.
const MAX_MOVED: u32 = BLOCK as u32 / 4;
/// The estimated time to copy or to restore a page.
const PAGE_COST: Duration = Duration::from_micros(2);

pub(crate) struct TreeCheckpoint {
    pages: Vec<Option<PageCheckpoint>>,
    slots: IdPool,
    names: NameIndex,
}

struct PageCheckpoint {
    structure: CowBox<Structure>,
    names: Option<CowBox<Names>>,
    flags: Arc<[Plane; KEPT_FLAGS]>,
    transforms: Arc<Transforms>,
    /// The slots that differ from `transforms`, and the transform of each.
    moved: Plane,
    moves: Vec<Transform>,
}

/// What a page shares with its latest checkpoint.
#[derive(Default)]
pub(super) struct Baseline {
    /// Whether `flags` is still what the page has.
    pub has_flags: bool,
    flags: Option<Arc<[Plane; KEPT_FLAGS]>>,
    transforms: Option<Arc<Transforms>>,
    /// The slots that may differ from `transforms`, besides the stale ones.
    pub moved: Plane,
}

struct Transforms {
    positions: Vec<Vec3>,
    rotations: Vec<Quat>,
    /// Empty if no nut of the page is scaled.
    scales: Vec<Vec3>,
}

impl Tree {
    pub fn checkpoint(&self, pool: &JobPool) -> TreeCheckpoint {
        let mut pages = Vec::from_iter(self.pages.iter().map(|_| None));
        pool.for_each(&mut pages, PAGE_COST * self.pages.len() as u32, |at, page| {
            *page = Some(self.pages[at].checkpoint());
        });
        TreeCheckpoint { pages, slots: self.slots.clone(), names: self.names.clone() }
    }

    /// Goes back to a checkpoint. The nuts that this moves are drawn anew, but count as moved for
    /// no body and no observer.
    pub fn restore(&mut self, checkpoint: &TreeCheckpoint, pool: &JobPool) {
        self.grow(checkpoint.pages.len());
        self.end_blends();
        // Pages are emptied and never dropped, since the renderer has data for each.
        let empty = (self.pages.len() > checkpoint.pages.len()).then(|| Page::new().checkpoint());
        let Self {
            pages,
            slots,
            names,
            namesakes,
            touched,
            spare_pages: _,
            dirty_pages: _,
            pending_moves: _,
            moved: _,
            blended: _,
            stepped: _,
            is_stepping: _,
            propagated: _,
            propagation: _,
        } = self;
        let work = PAGE_COST * pages.len() as u32;
        pool.for_each(pages, work, |at, page| {
            let saved = checkpoint.pages.get(at).unwrap_or(&empty);
            if saved.as_ref().is_some_and(|saved| page.go_back_to(saved)) {
                touched.insert(at);
            }
        });
        slots.clone_from(&checkpoint.slots);
        names.clone_from(&checkpoint.names);
        *namesakes = Default::default();
        self.propagate_transforms(pool);
        self.take_pending_moves(&mut Vec::new());
        // Propagation has counted every stale nut as moved, though each is as the checkpoint has it.
        for (page, saved) in self.pages.iter_mut().zip(checkpoint.pages.iter().flatten()) {
            page.baseline.get_mut().moved = saved.moved;
        }
    }
}

impl Page {
    /// Records a transform write that does not mark the nut as stale.
    #[inline(always)]
    pub(super) fn note_moved(&mut self, slot: u32) {
        self.baseline.get_mut().moved[word(slot)] |= 1 << (slot % 64);
    }

    fn checkpoint(&self) -> PageCheckpoint {
        let baseline = &mut *self.baseline.lock();
        if !std::mem::replace(&mut baseline.has_flags, true) {
            baseline.flags = None;
        }
        let flags = baseline.flags.get_or_insert_with(|| Arc::new(from_fn(|at| self.flags[at])));
        let mut moved = from_fn(|word| baseline.moved[word] | self.flag_word(Flag::Stale, word));
        let count: u32 = moved.iter().map(|word: &u64| word.count_ones()).sum();
        baseline.transforms.take_if(|_| count > MAX_MOVED);
        let transforms = baseline.transforms.get_or_insert_with(|| {
            (baseline.moved, moved) = Default::default();
            Arc::new(self.transforms())
        });
        let mut moves =
            Vec::with_capacity(if moved == Plane::default() { 0 } else { count as usize });
        moves.extend(slots_in(moved).map(|slot| self.local(slot, TransformFields::NONE)));
        PageCheckpoint {
            structure: self.structure.clone(),
            names: self.names.clone(),
            flags: Arc::clone(flags),
            transforms: Arc::clone(transforms),
            moved,
            moves,
        }
    }

    fn transforms(&self) -> Transforms {
        let is_scaled = self.flags[Flag::Scaled as usize] != Plane::default();
        let scaled_slots = 0..if is_scaled { BLOCK as u32 } else { 0 };
        let scales = scaled_slots.map(|slot| self.scale(slot, TransformFields::NONE)).collect();
        let (positions, rotations) = self.poses();
        Transforms { positions, rotations, scales }
    }

    /// Restores the page, and marks the nuts that may have moved as stale. Returns whether any has.
    fn go_back_to(&mut self, saved: &PageCheckpoint) -> bool {
        self.structure.clone_from(&saved.structure);
        self.names.clone_from(&saved.names);
        let baseline = self.baseline.get_mut();
        if !(share(&mut baseline.flags, &saved.flags) & baseline.has_flags) {
            self.flags[..KEPT_FLAGS].copy_from_slice(&*saved.flags);
            baseline.has_flags = true;
            if self.flags[Flag::Nested as usize] != Plane::default() {
                self.globals.get_or_insert_with(Globals::new);
            }
        }
        let moved_since = baseline.moved;
        let is_same_baseline = share(&mut baseline.transforms, &saved.transforms);
        let stale = &mut self.flags[Flag::Stale as usize];
        *stale = match is_same_baseline {
            true => from_fn(|word| stale[word] | moved_since[word] | saved.moved[word]),
            false => [u64::MAX; WORDS],
        };
        let stale = *stale;
        let Transforms { positions, rotations, scales } = &*saved.transforms;
        for slot in slots_in(from_fn(|word| stale[word] & !saved.moved[word])) {
            let scale = scales.get(index(slot)).copied().unwrap_or(Vec3::ONE);
            let (position, rotation) = (positions[index(slot)], rotations[index(slot)]);
            self.set_local(slot, &Transform { position, rotation, scale });
        }
        slots_in(saved.moved).zip(&saved.moves).for_each(|(slot, to)| self.set_local(slot, to));
        // Propagation must not walk below a destroyed nut, whose children's slots may be reused.
        let dormant =
            from_fn(|word| self.stale_in_hierarchy(word) & !self.flag_word(Flag::Live, word));
        for slot in slots_in(dormant) {
            self.set(slot, Flag::Stale, self.structure.generations[index(slot)] % 2 == 1);
        }
        stale != Plane::default()
    }
}

/// Makes `own` a clone of `saved`, and returns whether it was one already.
fn share<T>(own: &mut Option<Arc<T>>, saved: &Arc<T>) -> bool {
    let is_shared = own.as_ref().is_some_and(|own| Arc::ptr_eq(own, saved));
    if !is_shared {
        *own = Some(Arc::clone(saved));
    }
    is_shared
}

#[inline(always)]
fn slots_in(plane: Plane) -> impl Iterator<Item = u32> {
    (0..WORDS).flat_map(move |word| ones(plane[word]).map(move |bit| (word * 64 + bit) as u32))
}
