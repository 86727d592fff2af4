//! The relative paths by which a file refers from one nut to another. See [`Steps`] for the syntax.

use crate::base::{Flag, NutId, Tree};
use rustc_hash::FxHashMap;
use scurry_assets::Steps;

/// Makes paths in one tree. While it is in use, the tree may only gain new subtrees.
#[derive(Default)]
pub(super) struct Paths {
    /// Each slot's step. Siblings are added together, since a step depends on the earlier siblings.
    steps: FxHashMap<u32, String>,
}

pub(super) fn live_children(tree: &Tree, parent: u32) -> impl Iterator<Item = u32> {
    tree.children(parent).filter(|&slot| tree.has(slot, Flag::Live))
}

fn steps_of(tree: &Tree, parent: u32) -> impl Iterator<Item = (u32, String)> {
    let mut steps = Steps::default();
    live_children(tree, parent).map(move |slot| (slot, steps.next(tree.name(slot)).into()))
}

impl Paths {
    /// The path from a nut at or below `top`. It starts from the root if `to` lies elsewhere.
    pub fn between(&mut self, tree: &Tree, top: u32, mut from: u32, mut to: u32) -> String {
        let (mut ups, mut downs) = (0, Vec::new());
        let mut is_outside = false;
        while from != to {
            if tree.depth(to) > tree.depth(from) {
                downs.push(to);
                to = tree.parent(to).unwrap_or(to);
            } else if from == top {
                (from, is_outside) = (NutId::ROOT.slot, true);
            } else {
                (from, ups) = (tree.parent(from).unwrap_or(from), ups + 1);
            }
        }
        for &slot in &downs {
            if let Some(parent) = tree.parent(slot).filter(|_| !self.steps.contains_key(&slot)) {
                self.steps.extend(steps_of(tree, parent));
            }
        }
        let downs = downs.iter().rev().map(|slot| self.steps[slot].as_str());
        let ups = std::iter::repeat_n("..", if is_outside { 0 } else { ups });
        match ups.chain(downs).collect::<Vec<&str>>().join("/") {
            path if is_outside => format!("/{path}"),
            path if path.is_empty() => ".".into(),
            path => path,
        }
    }
}
