//! Resolves and formats the paths of live nuts. [`Steps`] defines the syntax of one step.
//!
//! The first child of a name comes from the name index. A numbered step such as `Coin#2` needs a
//! list of the *namesakes*, the siblings with that name, which is built on demand. Additions and
//! removals at either end update a list, and any other change drops it.

use super::{Flag, Tree};
use crate::base::NutId;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use scurry_assets::Steps;
use smol_str::SmolStr;
use std::borrow::Cow;
use std::collections::VecDeque;

/// A cache of the live children, in order, by parent and escaped name. No result depends on which
/// lists are cached.
#[derive(Default)]
pub(super) struct Namesakes(RwLock<FxHashMap<u32, FxHashMap<SmolStr, VecDeque<u32>>>>);

impl Tree {
    /// The slot that a path leads to.
    pub fn follow(&self, from: u32, path: &str) -> Option<u32> {
        let start = if path.starts_with('/') { NutId::ROOT.slot } else { from };
        path.split('/').try_fold(start, |at, step| match step {
            "" | "." => Some(at),
            ".." => self.parent(at),
            // With no second `Room`, `Room#2` can only be a name.
            _ => (Steps::split(step).and_then(|(name, number)| self.namesake(at, name, number)))
                .or_else(|| self.namesake(at, step, 1)),
        })
    }

    /// The step from a nut's parent to that nut. A nut that is not live gets the number 0 if its
    /// name would lead to a sibling.
    pub fn step_to(&self, slot: u32) -> Cow<'_, str> {
        let (parent, name) = (self.links(slot).parent, Steps::escape(self.name(slot)));
        let number = match self.namesake(parent, &name, 1) {
            Some(first) if first != slot => self.with_namesakes(parent, &name, |list| {
                let at = list.partition_point(|&other| self.sibling_order(other, slot).is_lt());
                if list.get(at) == Some(&slot) { at as u32 + 1 } else { 0 }
            }),
            _ => 1,
        };
        Steps::join(name, number)
    }

    /// Updates the cached list after a nut has become live, or has got a name or a parent.
    #[inline]
    pub(super) fn list_namesake(&mut self, slot: u32) {
        if !self.namesakes.0.get_mut().is_empty() {
            self.update_namesakes(slot, |tree, list| {
                let is_last = list.back().is_none_or(|&it| tree.sibling_order(it, slot).is_lt());
                list.push_back(slot);
                is_last
            });
        }
    }

    /// Updates the cached list before a nut loses its name or its parent.
    #[inline]
    pub(super) fn unlist_namesake(&mut self, slot: u32) {
        if !self.namesakes.0.get_mut().is_empty() {
            self.update_namesakes(slot, |_, list| {
                let end =
                    if list.front() == Some(&slot) { list.pop_front() } else { list.pop_back() };
                end == Some(slot) && !list.is_empty()
            });
        }
    }

    /// Drops the cached lists of a dying nut's children.
    #[inline]
    pub(super) fn forget_namesakes(&mut self, parent: u32) {
        let lists = self.namesakes.0.get_mut();
        if !lists.is_empty() {
            lists.remove(&parent);
        }
    }

    /// Changes the cached list that a live nut belongs in, if there is one. `change` returns
    /// whether the list is still valid.
    fn update_namesakes(
        &mut self,
        slot: u32,
        change: impl FnOnce(&Self, &mut VecDeque<u32>) -> bool,
    ) {
        let mut all = std::mem::take(self.namesakes.0.get_mut());
        if self.has(slot, Flag::Live)
            && let Some(lists) = all.get_mut(&self.links(slot).parent)
        {
            let name = Steps::escape(self.name(slot));
            if lists.get_mut(&*name).is_some_and(|list| !change(self, list)) {
                lists.remove(&*name);
            }
        }
        *self.namesakes.0.get_mut() = all;
    }

    /// The live child that has this escaped name and this number, counted from 1.
    fn namesake(&self, parent: u32, name: &str, number: u32) -> Option<u32> {
        if !self.has(parent, Flag::Live) {
            return None;
        } else if is_indexed(name) {
            let (mut children, is_in_order) = self.children_named(parent, name)?;
            if number == 1 && is_in_order {
                return children.next();
            }
        }
        let at = number.checked_sub(1)? as usize;
        self.with_namesakes(parent, name, |list| list.get(at).copied())
    }

    fn with_namesakes<R>(
        &self,
        parent: u32,
        name: &str,
        read: impl FnOnce(&VecDeque<u32>) -> R,
    ) -> R {
        if let Some(list) = self.namesakes.0.read().get(&parent).and_then(|lists| lists.get(name)) {
            return read(list);
        }
        let mut all = self.namesakes.0.write();
        let lists = all.entry(parent).or_default();
        read(lists.entry(name.into()).or_insert_with(|| self.gather_namesakes(parent, name).into()))
    }

    fn gather_namesakes(&self, parent: u32, name: &str) -> Vec<u32> {
        if !is_indexed(name) {
            let matches =
                |&it: &u32| self.has(it, Flag::Live) && Steps::escape(self.name(it)) == name;
            return self.children(parent).filter(matches).collect();
        }
        let mut list =
            Vec::from_iter(self.children_named(parent, name).into_iter().flat_map(|it| it.0));
        list.sort_unstable_by(|&a, &b| self.sibling_order(a, b));
        list
    }
}

/// Whether the name index finds all children with an escaped name. The index omits unnamed nuts,
/// and distinguishes `a/b` from `a%2Fb`, which escape alike.
fn is_indexed(name: &str) -> bool {
    !name.is_empty() && !name.contains(Steps::SLASH)
}
