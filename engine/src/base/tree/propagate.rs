//! Recomputes the global transforms below whatever has changed.
//!
//! Stale nuts with no stale ancestor are the roots of disjoint subtrees, so workers walk those in
//! parallel. A walk that grows long defers its remaining branches to the next round, which spreads
//! even one huge subtree over the workers.

use super::page::{Global, Links, NO_SLOT, WORDS, index};
use super::{Flag, Tree};
use crate::base::{BLOCK, ones};
use scurry_jobs::JobPool;
use std::time::Duration;

/// After this many nuts, a walk stops descending.
const LONG_WALK: usize = 2048;

/// Jobs in a round, for each worker.
const JOBS_PER_WORKER: usize = 16;

const STALE_NUT_COST: Duration = Duration::from_nanos(5);

/// Buffers that are reused from one propagation to the next.
#[derive(Default)]
pub(super) struct Propagation {
    pages: Vec<usize>,
    /// Nuts whose own global transform is up to date, but whose descendants' are not.
    frontier: Vec<u32>,
    walkers: Vec<Walker>,
}

#[derive(Default)]
#[repr(align(128))]
struct Walker {
    /// For each level above the current nut: the next sibling to visit, and its parent's transform.
    stack: Vec<(u32, Global)>,
    /// This walker's part of the next frontier.
    deferred: Vec<u32>,
}

impl Tree {
    /// Recomputes stale global transforms, and adds every page that it writes to `dirty_pages`.
    pub(super) fn propagate(&mut self, pool: &JobPool) {
        scurry_profiling::zone!("propagate");
        let mut buffers = std::mem::take(&mut self.propagation);
        let Propagation { pages, frontier, walkers } = &mut buffers;
        walkers.resize_with(pool.workers() * JOBS_PER_WORKER, Walker::default);
        pages.clear();
        pages.extend(self.dirty_pages.iter());

        let words = pages.iter().flat_map(|&at| (0..WORDS).map(move |word| (at, word)));
        let stale: u32 =
            words.map(|(at, word)| self.pages[at].stale_in_hierarchy(word).count_ones()).sum();
        split_among_walkers(pages, walkers, pool, STALE_NUT_COST * stale, |walker, at| {
            walker.find_stale_roots(self, at);
        });

        loop {
            for walker in walkers.iter_mut() {
                frontier.append(&mut walker.deferred);
            }
            if frontier.is_empty() {
                break;
            }
            // Subtree sizes are unknown, so start serially and wake workers only for a large job.
            let mut walked = 0;
            while walked < LONG_WALK / 2
                && let Some(top) = frontier.pop()
            {
                walked += walkers[0].descend(self, top);
            }
            split_among_walkers(frontier, walkers, pool, Duration::MAX, |walker, top| {
                walker.descend(self, top);
            });
            frontier.clear();
        }
        self.propagation = buffers;
    }
}

/// Gives each walker an equal run of the items.
fn split_among_walkers<T: Copy + Sync>(
    items: &[T],
    walkers: &mut [Walker],
    pool: &JobPool,
    work: Duration,
    job: impl Fn(&mut Walker, T) + Sync,
) {
    let jobs = items.len().min(walkers.len());
    pool.for_each(&mut walkers[..jobs], work, |at, walker| {
        for &item in &items[at * items.len() / jobs..(at + 1) * items.len() / jobs] {
            job(walker, item);
        }
    });
}

impl Walker {
    fn find_stale_roots(&mut self, tree: &Tree, at: usize) {
        let page = &tree.pages[at];
        // Siblings tend to be neighbours, so one answer serves several.
        let mut stale_parent = NO_SLOT;
        for word in 0..WORDS {
            for bit in ones(page.stale_in_hierarchy(word)) {
                let slot = (at * BLOCK + word * 64 + bit) as u32;
                if page.has(slot, Flag::Nested) {
                    let parent = page.structure.links[index(slot)].parent;
                    let stale = |above| tree.has(above, Flag::Stale);
                    if parent == stale_parent
                        || stale(parent)
                        || tree.spatial_ancestors(parent).any(stale)
                    {
                        stale_parent = parent;
                        continue;
                    }
                    let above = tree.page(parent).global(parent);
                    page.set_global(slot, &above.then(&page.own_matrix(slot)));
                }
                if page.has(slot, Flag::HasSpatialChildren) {
                    self.deferred.push(slot);
                }
            }
        }
    }

    /// Recomputes the global transforms of `top`'s descendants, and returns how many it visited.
    fn descend(&mut self, tree: &Tree, top: u32) -> usize {
        let mut parent = tree.page(top).global(top);
        let mut slot = tree.links(top).first_child;
        let (mut walked, mut number, mut page) = (0, usize::MAX, tree.page(top));
        loop {
            while slot == NO_SLOT {
                let Some(above) = self.stack.pop() else { return walked };
                (slot, parent) = above;
            }
            if slot as usize / BLOCK != number {
                (number, page) = (slot as usize / BLOCK, tree.page(slot));
                tree.dirty_pages.insert(number);
            }
            let global = parent.then(&page.own_matrix(slot));
            page.set_global(slot, &global);
            walked += 1;

            let Links { first_child, next, .. } = page.structure.links[index(slot)];
            if first_child == NO_SLOT {
                slot = next;
            } else if walked < LONG_WALK {
                self.stack.push((next, parent));
                (slot, parent) = (first_child, global);
            } else {
                self.deferred.push(slot);
                slot = next;
            }
        }
    }
}
