//! Runs the `ready` hooks of a streamed level over several frames.
//!
//! The level is simulated and drawn meanwhile. But a nut that has yet to get `ready` is *veiled*:
//! only other `ready` hooks can find it. The level's root is veiled until all below it are ready,
//! and only then do any of them get the hooks of stages.

use super::Streaming;
use crate::base::{CowBox, Flag, NutId};
use crate::features::physics::PhysicsNut;
use crate::world::{Changes, World};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The nuts of the `"Ready Budget"` that a nut with a script counts as, since its state is made then.
const SCRIPTED_COST: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct WakingLevel {
    root: NutId,
    /// The nuts that have code, in the order in which they get `ready`.
    nuts: CowBox<Vec<NutId>>,
    /// How many of them have had their turn.
    next: usize,
}

impl World {
    /// Veils the unready nuts from `first` on, which are a level's in tree order, and has them wait
    /// for the budget. A body is simulated from now on, so bodies go first, each after its
    /// descendants.
    pub(super) fn defer_ready(&mut self, root: NutId, first: usize) {
        let (mut early, mut late) = (Vec::new(), Vec::new());
        let mut body_depth = None;
        for id in self.private.lifecycle.unready.drain(first..) {
            let (tree, bodies) =
                (&mut self.snapshot.tree, self.snapshot.components.of::<PhysicsNut>());
            let depth = tree.depth(id.slot);
            let own_depth = bodies.contains(id.slot).then_some(depth);
            body_depth = body_depth.filter(|&above| above < depth).or(own_depth);
            if body_depth.is_some() { &mut early } else { &mut late }.push(id);
            tree.set(id.slot, Flag::Veiled, true);
        }
        let nuts =
            CowBox::new(Vec::from_iter(early.into_iter().rev().chain(late.into_iter().rev())));
        if !nuts.is_empty() {
            self.snapshot.tree.set(root.slot, Flag::Veiled, true);
            self.snapshot.veils = true;
            self.streaming_mut().waking.push_back(WakingLevel { root, nuts, next: 0 });
        }
    }

    /// Takes up a saved game's levels. A nut that is veiled and in none of them would stay so for
    /// ever, so it is unveiled.
    pub(super) fn resume_waking(&mut self, levels: VecDeque<WakingLevel>) {
        let nuts = levels.iter().flat_map(|level| level.nuts.iter().chain([&level.root]));
        let (waking, tree) = (FxHashSet::from_iter(nuts), &mut self.snapshot.tree);
        let is_stray =
            |&slot: &u32| tree.has(slot, Flag::Veiled) && !waking.contains(&tree.id(slot));
        for slot in Vec::from_iter(tree.subtree(NutId::ROOT.slot).filter(is_stray)) {
            tree.set(slot, Flag::Veiled, false);
        }
        self.snapshot.veils = !levels.is_empty();
        self.streaming_mut().waking = levels;
    }

    /// Spends a frame's `"Ready Budget"`.
    pub(super) fn advance_waking(&mut self) {
        let (mut budget, tree) = (self.services.options.ready_budget, &self.snapshot.tree);
        for WakingLevel { nuts, next, .. } in
            &mut self.snapshot.features.of_mut::<Streaming>().waking
        {
            while let Some(&id) = nuts.get(*next).filter(|_| budget > 0) {
                *next += 1;
                if tree.exists(id) && !tree.has(id.slot, Flag::Readied) {
                    self.private.lifecycle.unready.push(id);
                    let is_scripted = tree.has(id.slot, Flag::Scripted);
                    budget = budget.saturating_sub(if is_scripted { SCRIPTED_COST } else { 1 });
                }
            }
        }
    }

    /// Lets each level play whose nuts have all had their turn, once those hooks have run.
    pub(super) fn finish_waking(&mut self) {
        let is_done = |level: &mut WakingLevel| level.next >= level.nuts.len();
        while let Some(WakingLevel { root, nuts, .. }) =
            self.streaming_mut().waking.pop_front_if(is_done)
        {
            let tree = &mut self.snapshot.tree;
            for &id in nuts.iter().chain([&root]) {
                if tree.exists(id) {
                    tree.set(id.slot, Flag::Veiled, false);
                    tree.set(id.slot, Flag::Ticking, tree.has(id.slot, Flag::Active));
                }
            }
            if let Some(parent) =
                self.tree.exists(root).then(|| self.tree.parent(root.slot)).flatten()
            {
                self.note(parent, Changes::CHILDREN);
            }
            self.snapshot.veils = !self.streaming_mut().waking.is_empty();
        }
    }
}
