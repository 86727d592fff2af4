//! Publishes transform writes as the next snapshot. The cost is proportional to the pages written.

use super::cell::PageSet;
use super::page::{NO_SLOT, Plane, WORDS, word};
use super::{Flag, Page, TransformField, TransformFields, Tree};
use crate::base::{BLOCK, ones};
use glam::{Quat, Vec3};
use scurry_jobs::JobPool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The estimated time to process the bit planes of one page.
const PAGE_COST: Duration = Duration::from_nanos(200);

/// Collects which back copies a chunk of hooks has written, so that 64 nuts share one atomic write.
pub(crate) struct WriteMarks<'t> {
    tree: &'t Tree,
    /// The first of the 64 slots that `bits` covers.
    first: u32,
    bits: [u64; 3],
}

impl<'t> WriteMarks<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        Self { tree, first: NO_SLOT, bits: [0; 3] }
    }

    #[inline(always)]
    pub fn add(&mut self, slot: u32, fields: TransformFields) {
        if slot & !63 != self.first {
            self.flush();
            self.first = slot & !63;
        }
        for field in [TransformField::Position, TransformField::Rotation, TransformField::Scale] {
            self.bits[field as usize] |= u64::from(fields.has(field)) << (slot % 64);
        }
    }

    fn flush(&mut self) {
        if self.first == NO_SLOT {
            return;
        }
        self.tree.touched.insert(self.first as usize / BLOCK);
        for (plane, bits) in
            self.tree.page(self.first).written.iter().zip(std::mem::take(&mut self.bits))
        {
            if bits != 0 {
                plane[word(self.first)].fetch_or(bits, Relaxed);
            }
        }
    }
}

impl Drop for WriteMarks<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

impl Tree {
    /// Flips the back copies that hooks wrote to the front. Must precede any other transform write.
    pub fn publish(&mut self, pool: &JobPool) {
        let is_stepping = self.is_stepping;
        for_pages(&mut self.pages, &self.touched, pool, |_, page| page.flip(is_stepping));
        self.propagated &= self.touched.len() == 0;
    }

    /// Brings every global transform up to date, and notes which nuts have moved.
    pub fn propagate_transforms(&mut self, pool: &JobPool) {
        if self.is_stepping {
            self.stepped.add_all(&self.touched);
        }
        let Self { pages, touched, dirty_pages, pending_moves, is_stepping, .. } = self;
        for_pages(pages, touched, pool, |at, page| {
            page.flip(*is_stepping);
            if (0..WORDS).any(|word| page.stale_in_hierarchy(word) != 0) {
                dirty_pages.insert(at);
            } else if page.stale_to_moved() {
                pending_moves.insert(at);
            }
        });
        self.moved.add_all(&self.touched);
        self.touched.clear();
        self.propagated = self.dirty_pages.len() == 0;
        if self.propagated {
            return;
        }
        self.propagate(pool);
        let Self { pages, dirty_pages, pending_moves, .. } = self;
        for_pages(pages, dirty_pages, pool, |at, page| {
            for (stale, recomputed) in
                page.flags[Flag::Stale as usize].iter_mut().zip(&mut page.recomputed)
            {
                *stale |= std::mem::take(recomputed.get_mut());
            }
            if page.stale_to_moved() {
                pending_moves.insert(at);
            }
        });
        self.moved.add_all(&self.dirty_pages);
        self.dirty_pages.clear();
        self.propagated = true;
    }

    /// Appends the slots with [`Flag::MovePending`] in ascending order, and clears that flag.
    pub fn take_pending_moves(&mut self, slots: &mut Vec<u32>) {
        for at in self.pending_moves.iter() {
            let plane = std::mem::take(&mut self.pages[at].flags[Flag::MovePending as usize]);
            for (word, bits) in plane.into_iter().enumerate() {
                slots.extend(ones(bits).map(|bit| (at * BLOCK + word * 64 + bit) as u32));
            }
        }
        self.pending_moves.clear();
    }

    /// Marks a subtree as interpolated between two poses of the nut at its top.
    #[inline]
    pub fn blend(&mut self, top: u32) {
        let mut next = Some(top);
        while let Some(slot) = next {
            self.set(slot, Flag::Blended, true);
            self.blended.insert(slot as usize / BLOCK);
            next = self.step(top, slot, self.has(slot, Flag::HasSpatialChildren));
        }
    }

    /// Ends all interpolation, so that every nut is drawn at its actual pose.
    pub fn end_blends(&mut self) {
        for at in self.blended.iter() {
            let flags = &mut self.pages[at].flags;
            let blended = std::mem::take(&mut flags[Flag::Blended as usize]);
            flags[Flag::Moved as usize]
                .iter_mut()
                .zip(blended)
                .for_each(|(moved, bits)| *moved |= bits);
        }
        self.moved.add_all(&self.blended);
        self.blended.clear();
    }

    /// Fast path: moves an interpolated nut without propagation or notification, if no other
    /// transform and no observer depends on it. Returns whether it did.
    #[inline]
    pub fn place_alone(
        &mut self,
        slot: u32,
        position: Option<Vec3>,
        rotation: Option<Quat>,
    ) -> bool {
        let page = self.page_mut(slot);
        let alone = [Flag::Nested, Flag::HasSpatialChildren, Flag::Watched]
            .iter()
            .all(|&flag| !page.has(slot, flag));
        if alone {
            page.note_moved(slot);
            position
                .into_iter()
                .for_each(|position| page.set_position(slot, TransformFields::NONE, position));
            rotation
                .into_iter()
                .for_each(|rotation| page.set_rotation(slot, TransformFields::NONE, rotation));
        }
        alone
    }

    /// Clears [`Flag::Moved`] on every nut, for a new frame.
    pub fn forget_moves(&mut self) {
        for at in self.moved.iter() {
            self.pages[at].flags[Flag::Moved as usize] = Plane::default();
        }
        self.moved.clear();
    }
}

impl Page {
    fn flip(&mut self, is_stepping: bool) {
        for word in (0..WORDS).filter(|_| is_stepping) {
            let written =
                self.written.iter_mut().fold(0, |all, plane| all | *plane[word].get_mut());
            for bit in ones(written & !self.step.seen[word]) {
                self.note_before_step((word * 64 + bit) as u32);
            }
        }
        for field in [TransformField::Position, TransformField::Rotation, TransformField::Scale] {
            let written = &mut self.written[field as usize];
            let bits = written.each_mut().map(|word| *word.get_mut());
            if bits == Plane::default() {
                continue;
            }
            *written = Default::default();
            for (word, bits) in bits.into_iter().enumerate() {
                self.fronts[field as usize][word] ^= bits;
                self.flags[Flag::Stale as usize][word] |= bits;
                if matches!(field, TransformField::Scale) {
                    self.flags[Flag::Scaled as usize][word] |= bits;
                }
            }
        }
    }

    /// The stale nuts of a word that need propagation: those nested, or with nested children.
    #[inline]
    pub(super) fn stale_in_hierarchy(&self, word: usize) -> u64 {
        let bits = |flag| self.flag_word(flag, word);
        bits(Flag::Stale) & (bits(Flag::Nested) | bits(Flag::HasSpatialChildren))
    }

    /// Replaces `Stale` with `Moved`, and returns whether any nut got `MovePending`.
    fn stale_to_moved(&mut self) -> bool {
        let stale = std::mem::take(&mut self.flags[Flag::Stale as usize]);
        let mut any = false;
        for (word, stale) in stale.into_iter().enumerate() {
            self.flags[Flag::Moved as usize][word] |= stale;
            self.baseline.get_mut().moved[word] |= stale;
            let pending_moves =
                stale & (self.flag_word(Flag::Body, word) | self.flag_word(Flag::Watched, word));
            if pending_moves != 0 {
                self.flags[Flag::MovePending as usize][word] |= pending_moves;
                any = true;
            }
        }
        any
    }
}

fn for_pages(
    pages: &mut [Box<Page>],
    set: &PageSet,
    pool: &JobPool,
    job: impl Fn(usize, &mut Page) + Sync,
) {
    // Going parallel over all pages pays only when a fair share of them has work.
    let count = set.len();
    if count * 8 < pages.len() {
        return set.iter().for_each(|at| job(at, &mut pages[at]));
    }
    pool.for_each(pages, PAGE_COST * count as u32, |at, page| {
        if set.contains(at) {
            job(at, page);
        }
    });
}
