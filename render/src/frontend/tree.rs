//! The spatial index: a small bounding volume hierarchy over the still objects of one page.
//!
//! With one tree for each page, workers share nothing. The job that owns a page builds and searches
//! its tree, clearing one bit removes an object, and the index takes eight bytes a slot. The price
//! is one test of four boxes for each page out of view. The index saves most when a page's objects
//! are near each other in space, as a level's are.
//!
//! The shape is fixed, so there are no links. Node `n` holds four boxes, and below box `b` is node
//! `4 * n + 1 + b`. Each box covers a run of the members:
//!
//! ```text
//! node 0          4 boxes of 256 members
//! nodes 1..5     16 boxes of  64
//! nodes 5..21    64 boxes of  16, the leaves
//! ```

use glam::{Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::bits::{Bits, WORDS, ones};
use super::frustum::{Boxes, Frustum};
use super::leaf::{LEAF, Leaf};
use crate::PAGE;

const NODES: usize = 21;
const _: () = assert!(LEAF * (3 * NODES + 1) == PAGE);

/// Squares of coordinates below this cannot overflow.
const MAX_COORDINATE: f32 = 1e18;

/// The number of sort positions along an axis.
const SORT_STEPS: f32 = (1 << 21) as f32;

pub(super) struct Tree {
    len: usize,
    nodes: [Boxes; NODES],
    leaves: [Leaf; PAGE / LEAF],
    /// Indices into the page, neighbours in space side by side.
    members: [u16; PAGE],
}

/// The result of a search. It includes members that have left the index since it was built.
#[derive(Default)]
pub(super) struct Hits {
    /// Members that are certainly visible.
    pub inside: Bits,
    /// Members so near a plane that only their exact spheres can tell.
    pub uncertain: Bits,
}

/// A box's minimum and maximum corner.
type Bounds = (Vec3A, Vec3A);
const NO_BOUNDS: Bounds = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);

impl Tree {
    pub fn new() -> Self {
        Self {
            len: 0,
            nodes: [Boxes::default(); NODES],
            leaves: [Leaf::default(); PAGE / LEAF],
            members: [0; PAGE],
        }
    }

    /// Builds the tree over `wanted`, given each object's centre and radius. Returns the objects
    /// included: all except those that are huge or not finite.
    pub fn build(&mut self, wanted: &Bits, sphere_of: impl Fn(usize) -> Vec4) -> Bits {
        let mut spheres = [Vec4::ZERO; PAGE];
        let mut taken = [0; WORDS];
        self.len = 0;
        for (word, &bits) in wanted.iter().enumerate() {
            for bit in ones(bits) {
                let index = word * 64 + bit;
                let sphere = sphere_of(index);
                if sphere.abs().cmplt(Vec4::splat(MAX_COORDINATE)).all() && sphere.w >= 0.0 {
                    spheres[index] = sphere;
                    taken[word] |= 1 << bit;
                    self.members[self.len] = index as u16;
                    self.len += 1;
                }
            }
        }
        partition(&mut self.members[..self.len], PAGE / 2, &spheres, &mut [0; PAGE]);
        self.fit(0, 0, PAGE / 4, &spheres);
        taken
    }

    /// Up to `span` members, starting at `first`.
    fn run(&self, first: usize, span: usize) -> &[u16] {
        &self.members[first.min(self.len)..(first + span).min(self.len)]
    }

    /// Fits the boxes of `node` and of its descendants. Each of its boxes covers `span` members.
    fn fit(&mut self, node: usize, first: usize, span: usize, spheres: &[Vec4; PAGE]) -> Bounds {
        let mut all = NO_BOUNDS;
        for (lane, first) in (first..self.len).step_by(span).take(4).enumerate() {
            let (min, max) = if span == LEAF {
                bounds(self.run(first, span), spheres, 1.0)
            } else {
                self.fit(4 * node + 1 + lane, first, span / 4, spheres)
            };
            let centre = (min + max) / 2.0;
            // Padded, so that rounding never leaves a part of a sphere outside its box.
            let padding = min.abs().max(max.abs()) * (4.0 * f32::EPSILON);
            let half_extents = (max - min) / 2.0 + padding;
            self.nodes[node].centres.set(lane, centre.into());
            self.nodes[node].half_extents.set(lane, half_extents.into());
            if span == LEAF {
                let sphere = |&index| spheres[usize::from(index)];
                self.leaves[first / LEAF] = Leaf::new(
                    centre.into(),
                    half_extents.into(),
                    self.run(first, span).iter().map(sphere),
                );
            }
            all = (all.0.min(min), all.1.max(max));
        }
        all
    }

    /// Adds the members that may be visible to `found`.
    pub fn search(&self, frustum: &Frustum, found: &mut Hits) {
        self.visit(0, 0, PAGE / 4, frustum, found);
    }

    fn visit(&self, node: usize, first: usize, span: usize, frustum: &Frustum, found: &mut Hits) {
        let (touching, inside) = frustum.classify(&self.nodes[node]);
        for lane in ones(touching.into()) {
            let first = first + lane * span;
            let members = self.run(first, span);
            if members.is_empty() {
                break;
            } else if inside >> lane & 1 != 0 {
                for &index in members {
                    insert(&mut found.inside, index);
                }
            } else if span == LEAF {
                let Boxes { centres, half_extents } = &self.nodes[node];
                let leaf = &self.leaves[first / LEAF];
                let (maybe, surely) =
                    leaf.classify(centres.get(lane), half_extents.get(lane), frustum);
                for member in ones(u64::from(maybe) & !(u64::MAX << members.len())) {
                    let sure = surely >> member & 1 != 0;
                    let set = if sure { &mut found.inside } else { &mut found.uncertain };
                    insert(set, members[member]);
                }
            } else {
                self.visit(4 * node + 1 + lane, first, span / 4, frustum, found);
            }
        }
    }
}

#[inline(always)]
fn insert(set: &mut Bits, index: u16) {
    set[usize::from(index) / 64 % WORDS] |= 1 << (index % 64);
}

/// The box around some spheres, with their radii multiplied by `scale`.
fn bounds(members: &[u16], spheres: &[Vec4; PAGE], scale: f32) -> Bounds {
    let grow = |(min, max): Bounds, &index| {
        let sphere = spheres[usize::from(index) % PAGE];
        let (centre, radii) = (Vec3A::from_vec4(sphere), Vec3A::from_vec4(sphere.wwww()) * scale);
        (min.min(centre - radii), max.max(centre + radii))
    };
    members.iter().fold(NO_BOUNDS, grow)
}

/// Splits the members along their longest axis, `half` on the lower side, down to the leaves.
fn partition(members: &mut [u16], half: usize, spheres: &[Vec4; PAGE], keys: &mut [u32]) {
    if half < LEAF {
        return;
    }
    if members.len() <= half {
        return partition(members, half / 2, spheres, keys);
    }
    let (min, max) = bounds(members, spheres, 0.0);
    let axis = Vec3::from(max - min).max_position();
    // A key packs the position above the index, because selection is faster on integers.
    let keys = &mut keys[..members.len()];
    let (start, per_metre) = (min[axis], SORT_STEPS / (max[axis] - min[axis]));
    for (key, &index) in keys.iter_mut().zip(&*members) {
        let along = spheres[usize::from(index) % PAGE].as_ref()[axis % 4];
        *key = (((along - start) * per_metre) as u32) << PAGE.ilog2() | u32::from(index);
    }
    keys.select_nth_unstable(half);
    for (index, key) in members.iter_mut().zip(&*keys) {
        *index = (key % PAGE as u32) as u16;
    }
    let (lower, upper) = members.split_at_mut(half);
    partition(lower, half / 2, spheres, keys);
    partition(upper, half / 2, spheres, keys);
}
