//! Notes where each nut was before a fixed step first wrote its transform.
//!
//! Notes are taken only during a step, and cost nothing for a nut that the step leaves alone.

use super::page::{Plane, index, word};
use super::{Page, TransformFields, Tree};
use crate::base::{BLOCK, Transform};

/// A nut as a fixed step found it.
#[derive(Clone, Copy)]
pub(crate) struct BeforeStep {
    pub slot: u32,
    pub parent: u32,
    pub local: Transform,
}

/// One page's notes of the running step.
#[derive(Default)]
pub(super) struct StepNotes {
    /// The slots that need no further note: they have one, or have been skipped.
    pub seen: Plane,
    notes: Vec<BeforeStep>,
    /// Whether [`Page::write_local`] takes notes. It copies the tree's `is_stepping`, since a
    /// worker that writes has only its page. That is one store for a page, and none for a write.
    pub is_open: bool,
}

impl Page {
    /// Call it before the nut's front copies change.
    #[inline]
    pub(super) fn note_before_step(&mut self, slot: u32) {
        if !self.mark_seen(slot) {
            let parent = self.structure.links[index(slot)].parent;
            let local = self.local(slot, TransformFields::NONE);
            self.step.notes.push(BeforeStep { slot: index(slot) as u32, parent, local });
        }
    }

    /// Returns whether the slot had been seen already.
    #[inline]
    fn mark_seen(&mut self, slot: u32) -> bool {
        let (bits, bit) = (&mut self.step.seen[word(slot)], 1 << (slot % 64));
        std::mem::replace(bits, *bits | bit) & bit != 0
    }

    /// The game's write of a transform, to a page from [`Tree::pages_to_write`].
    #[inline(always)]
    pub fn write_local(&mut self, slot: u32, to: &Transform) {
        if self.step.is_open {
            self.note_before_step(slot);
        }
        self.set_local(slot, to);
    }
}

impl Tree {
    /// Starts or stops the taking of notes.
    pub fn note_steps(&mut self, on: bool) {
        self.is_stepping = on;
    }

    #[inline]
    pub(super) fn note_before_step(&mut self, slot: u32) {
        if self.is_stepping {
            self.page_mut(slot).note_before_step(slot);
        }
    }

    /// Leaves a nut without a note of the running step, since it is new, has been teleported or
    /// has got another parent.
    #[inline]
    pub fn skip_step_note(&mut self, slot: u32) {
        if self.is_stepping {
            self.stepped.insert(slot as usize / BLOCK);
            let page = self.page_mut(slot);
            if page.mark_seen(slot) {
                page.step.notes.retain(|note| note.slot != index(slot) as u32);
            }
        }
    }

    /// The pages that may have notes, in ascending order.
    pub fn stepped_pages(&self) -> impl Iterator<Item = usize> {
        self.stepped.iter()
    }

    pub fn has_stepped(&self, page: usize) -> bool {
        self.stepped.contains(page)
    }

    /// The notes of a page, in no order.
    pub fn step_notes(&self, page: usize) -> impl Iterator<Item = BeforeStep> {
        let first = (page * BLOCK) as u32;
        let notes = self.pages[page].step.notes.iter();
        notes.map(move |note| BeforeStep { slot: first + note.slot, ..*note })
    }

    pub fn clear_step_notes(&mut self) {
        for at in self.stepped.iter() {
            let StepNotes { seen, notes, .. } = &mut self.pages[at].step;
            *seen = Plane::default();
            notes.clear();
        }
        self.stepped.clear();
    }
}
