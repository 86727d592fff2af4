//! Parents, children and siblings. Every change takes constant time, and no walk recurses.

use super::page::{BackLinks, Links, NO_SLOT, index};
use super::{Flag, Tree};
use crate::base::BLOCK;
use std::cmp::Ordering;

#[inline(always)]
fn some(slot: u32) -> Option<u32> {
    (slot != NO_SLOT).then_some(slot)
}

impl Tree {
    #[inline]
    pub fn parent(&self, slot: u32) -> Option<u32> {
        some(self.links(slot).parent)
    }

    #[inline]
    pub fn next_sibling(&self, slot: u32) -> Option<u32> {
        some(self.links(slot).next)
    }

    #[inline]
    pub fn first_child(&self, slot: u32) -> Option<u32> {
        some(self.links(slot).first_child)
    }

    pub fn children(&self, slot: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(self.first_child(slot), |&child| self.next_sibling(child))
    }

    /// The nut, its parent, and so on up to the root.
    pub fn lineage(&self, slot: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(slot), |&below| self.parent(below))
    }

    pub fn depth(&self, slot: u32) -> u32 {
        self.back_links(slot).depth
    }

    /// The nut after `slot` in a walk over the subtree of `top`, parents before their children.
    /// Without `descend`, the walk skips what lies below `slot`.
    #[inline]
    pub fn step(&self, top: u32, mut slot: u32, descend: bool) -> Option<u32> {
        if descend && let Some(child) = self.first_child(slot) {
            return Some(child);
        }
        while slot != top {
            let links = self.links(slot);
            if links.next != NO_SLOT {
                return Some(links.next);
            }
            slot = links.parent;
        }
        None
    }

    /// The nut and all below it, parents before their children.
    pub fn subtree(&self, top: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(top), move |&slot| self.step(top, slot, true))
    }

    /// Compares two nuts by their order in a depth-first walk of the whole tree.
    pub fn order(&self, a: u32, b: u32) -> Ordering {
        let depth = self.depth(a).min(self.depth(b));
        let from_depth = |slot| self.lineage(slot).skip((self.depth(slot) - depth) as usize);
        match from_depth(a).zip(from_depth(b)).take_while(|(a, b)| a != b).last() {
            Some((a, b)) => self.sibling_order(a, b),
            None => self.depth(a).cmp(&self.depth(b)),
        }
    }

    /// Compares two children of one parent by their order.
    pub(super) fn sibling_order(&self, a: u32, b: u32) -> Ordering {
        // The difference stays right when ranks wrap round.
        (self.back_links(a).rank.wrapping_sub(self.back_links(b).rank) as i32).cmp(&0)
    }

    /// Makes a nut the last child of `parent`, which must not lie in its subtree.
    pub fn reparent(&mut self, slot: u32, parent: u32) {
        self.skip_step_note(slot);
        self.unlink(slot);
        self.link(slot, parent);
        self.index_name(slot);
        self.inherit_below(slot);
    }

    pub fn set_keeps_running(&mut self, slot: u32, keeps_running: bool) {
        self.set(slot, Flag::KeepsRunning, keeps_running);
        self.inherit_below(slot);
    }

    /// Removes a nut from its parent's list of children. The nut keeps its own link to the parent.
    pub fn unlink(&mut self, slot: u32) {
        self.unindex_name(slot);
        let Links { parent, next, .. } = *self.links(slot);
        let previous = self.back_links(slot).previous;
        let first = self.links(parent).first_child;
        if slot == first {
            self.links_mut(parent).first_child = next;
            if next == NO_SLOT {
                self.set(parent, Flag::HasSpatialChildren, false);
            }
        } else {
            self.links_mut(previous).next = next;
        }
        self.back_links_mut(some(next).unwrap_or(first)).previous = previous;
        self.links_mut(slot).next = NO_SLOT;
    }

    pub(super) fn link(&mut self, slot: u32, parent: u32) {
        self.links_mut(slot).parent = parent;
        let Some(first) = self.first_child(parent) else {
            self.links_mut(parent).first_child = slot;
            self.back_links_mut(slot).previous = slot;
            return;
        };
        let last = std::mem::replace(&mut self.back_links_mut(first).previous, slot);
        self.links_mut(last).next = slot;
        let rank = self.back_links(last).rank.wrapping_add(1);
        let own = self.back_links_mut(slot);
        (own.previous, own.rank) = (last, rank);
    }

    /// Recomputes the depth and the flags that a nut inherits from its parent.
    pub(super) fn inherit(&mut self, slot: u32) {
        let mut runs_paused = self.has(slot, Flag::KeepsRunning);
        if let Some(parent) = self.parent(slot) {
            runs_paused |= self.has(parent, Flag::RunsPaused);
            self.back_links_mut(slot).depth = self.depth(parent) + 1;
            let nested = self.has(parent, Flag::Spatial) || self.has(parent, Flag::Nested);
            self.set(slot, Flag::Nested, nested);
            if nested {
                self.set(parent, Flag::HasSpatialChildren, true);
                self.pages[slot as usize / BLOCK]
                    .globals
                    .get_or_insert_with(|| self.spare_pages.globals());
            }
            if self.has(parent, Flag::Blended) {
                self.set(slot, Flag::Blended, true);
                self.blended.insert(slot as usize / BLOCK);
            }
            self.mark_stale(slot);
        }
        self.set(slot, Flag::RunsPaused, runs_paused);
    }

    fn inherit_below(&mut self, top: u32) {
        let mut next = Some(top);
        while let Some(slot) = next {
            self.set(slot, Flag::HasSpatialChildren, false);
            self.inherit(slot);
            next = self.step(top, slot, true);
        }
    }

    #[inline(always)]
    pub(super) fn links(&self, slot: u32) -> &Links {
        &self.page(slot).structure.links[index(slot)]
    }

    fn links_mut(&mut self, slot: u32) -> &mut Links {
        &mut self.page_mut(slot).structure.links[index(slot)]
    }

    pub(super) fn back_links(&self, slot: u32) -> &BackLinks {
        &self.page(slot).structure.back_links[index(slot)]
    }

    pub(super) fn back_links_mut(&mut self, slot: u32) -> &mut BackLinks {
        &mut self.page_mut(slot).structure.back_links[index(slot)]
    }
}
