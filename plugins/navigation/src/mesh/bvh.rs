//! A bounding volume hierarchy over polygons, split at the median of the longest axis.

use crate::geometry::Bounds;

/// A leaf holds one polygon. A node over `n` leaves is followed by its `2n - 2` descendants, so
/// children are found by counting and nodes hold no links.
#[derive(Default)]
pub(super) struct Bvh {
    nodes: Vec<Bounds>,
    /// The polygon of each leaf, from left to right.
    leaves: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Branch {
    node: usize,
    first_leaf: usize,
    leaves: usize,
}

impl Branch {
    fn children(self) -> [Self; 2] {
        let (Self { node, first_leaf, leaves }, half) = (self, self.leaves / 2);
        [
            Self { node: node + 1, first_leaf, leaves: half },
            Self { node: node + 2 * half, first_leaf: first_leaf + half, leaves: leaves - half },
        ]
    }
}

impl Bvh {
    pub fn new(polygons: impl Iterator<Item = Bounds>) -> Self {
        let (mut items, mut nodes) = (Vec::from_iter(polygons.zip(0..)), Vec::new());
        if !items.is_empty() {
            split(&mut items, &mut nodes);
        }
        Self { nodes, leaves: items.into_iter().map(|(_, polygon)| polygon).collect() }
    }

    /// Visits each polygon whose box, and every box around that, is at a `distance` within the
    /// limit, nearer branches first. A visit returns the limit from then on.
    pub fn visit(
        &self,
        mut limit: f32,
        distance: impl Fn(Bounds) -> f32,
        mut visit: impl FnMut(u32) -> f32,
    ) {
        let measure = |branch: Branch| (branch, distance(self.nodes[branch.node]));
        // A branch for each level of the tree, which is balanced.
        let mut stack = [(Branch { node: 0, first_leaf: 0, leaves: self.leaves.len() }, 0.0); 34];
        let mut depth = usize::from(!self.leaves.is_empty());
        while depth > 0 {
            depth -= 1;
            match stack[depth] {
                (_, distance) if distance > limit => {}
                (Branch { first_leaf, leaves: 1, .. }, _) => limit = visit(self.leaves[first_leaf]),
                (branch, _) => {
                    let [one, other] = branch.children().map(measure);
                    let far_first = if one.1 <= other.1 { [other, one] } else { [one, other] };
                    stack[depth..depth + 2].copy_from_slice(&far_first);
                    depth += 2;
                }
            }
        }
    }

    pub fn overlapping(&self, wanted: Bounds, mut visit: impl FnMut(u32)) {
        let distance = |bounds: Bounds| if bounds.overlaps(wanted) { 0.0 } else { 1.0 };
        self.visit(0.0, distance, |polygon| {
            visit(polygon);
            0.0
        });
    }
}

fn split(items: &mut [(Bounds, u32)], nodes: &mut Vec<Bounds>) {
    let all = items.iter().fold(Bounds::EMPTY, |all, (bounds, _)| all.union(*bounds));
    nodes.push(all);
    if items.len() > 1 {
        let (axis, half) = ((all.max - all.min).max_position(), items.len() / 2);
        let centre = |bounds: &Bounds| bounds.min[axis] + bounds.max[axis];
        items.select_nth_unstable_by(half, |(a, first), (b, second)| {
            centre(a).total_cmp(&centre(b)).then(first.cmp(second))
        });
        let (low, high) = items.split_at_mut(half);
        split(low, nodes);
        split(high, nodes);
    }
}
