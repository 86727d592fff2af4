//! An agent's neighbours, four at a time.
//!
//! In a dense crowd, whether a neighbour matters is too hard to predict for a branch. So the sums
//! are done for all of them with SIMD, and masked.

use scurry::glam::{BVec4A, Vec2, Vec3, Vec4};

pub(super) const LANES: usize = 4;

/// The least seconds over which a sidestep is spread.
const LEAST_SIDESTEP_TIME: f32 = 0.15;

/// Four vectors along the ground.
#[derive(Clone, Copy, Default)]
pub(super) struct Vec2x4 {
    x: Vec4,
    y: Vec4,
}

/// A list of agents, with a column for each number.
#[derive(Default)]
pub(super) struct Columns([Vec<f32>; 8]);

/// One agent's entry in [`Columns`].
pub(super) struct Row {
    pub position: Vec3,
    pub velocity: Vec2,
    /// The direction in which it pushes through others, or zero.
    pub push: Vec2,
    pub radius: f32,
}

/// Four consecutive rows.
pub(super) struct Neighbours {
    pub place: Vec2x4,
    pub height: Vec4,
    pub velocity: Vec2x4,
    pub push: Vec2x4,
    pub radius: Vec4,
}

impl Columns {
    pub fn fill(&mut self, rows: impl ExactSizeIterator<Item = Row>) {
        // Padded, so that four can be read from any row on.
        self.0.iter_mut().for_each(|column| column.resize(rows.len() + LANES - 1, 0.0));
        for (at, Row { position: Vec3 { x, y, z }, velocity, push, radius }) in rows.enumerate() {
            let numbers = [x, y, z, velocity.x, velocity.y, push.x, push.y, radius];
            self.0.iter_mut().zip(numbers).for_each(|(column, number)| column[at] = number);
        }
    }

    /// The lanes past the last row hold nothing of use.
    #[inline]
    pub fn four_from(&self, row: usize) -> Neighbours {
        let column = |at: usize| Vec4::from_slice(&self.0[at][row..row + LANES]);
        let pair = |x, y| Vec2x4 { x: column(x), y: column(y) };
        Neighbours {
            place: pair(0, 2),
            height: column(1),
            velocity: pair(3, 4),
            push: pair(5, 6),
            radius: column(7),
        }
    }
}

impl Vec2x4 {
    #[inline]
    pub fn splat(vector: Vec2) -> Self {
        Self { x: Vec4::splat(vector.x), y: Vec4::splat(vector.y) }
    }

    /// From each of these to a point.
    #[inline]
    pub fn to(self, point: Vec2) -> Self {
        Self { x: point.x - self.x, y: point.y - self.y }
    }

    #[inline]
    pub fn dot(self, other: Self) -> Vec4 {
        self.x * other.x + self.y * other.y
    }

    pub fn sum(self) -> Vec2 {
        Vec2::new(self.x.element_sum(), self.y.element_sum())
    }

    /// Adds the least change to a relative velocity that has it miss a neighbour by `room`, for
    /// each neighbour that counts.
    #[inline]
    pub fn add_sidesteps(&mut self, offset: Self, velocity: Self, room: Vec4, counts: BVec4A) {
        let (approach, speed_squared) = (-offset.dot(velocity), velocity.dot(velocity));
        let across = velocity.x * offset.y - velocity.y * offset.x;
        let speed = speed_squared.sqrt();
        let shortfall = room * speed - across.abs();
        let meets = counts & approach.cmpgt(Vec4::ZERO) & shortfall.cmpgt(Vec4::ZERO);
        // The distance to make up over the time left, as a share of the speed.
        let share = shortfall / approach.max(LEAST_SIDESTEP_TIME * speed_squared);
        // Head on, both take the same hand, and so go opposite ways.
        let share = Vec4::select(across.cmpge(Vec4::ZERO), share, -share);
        let share = Vec4::select(meets, share, Vec4::ZERO);
        self.x -= velocity.y * share;
        self.y += velocity.x * share;
    }
}
