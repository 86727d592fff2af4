//! The funnel algorithm, which pulls a path taut through a row of gates.

use crate::geometry::{flat, side};
use scurry::prelude::*;

/// What can be seen from an apex through the gates so far: all between two corners.
#[derive(Clone, Copy, Default)]
pub(crate) struct Funnel {
    pub apex: Vec2,
    /// The left corner and the right. One that is at the apex hides nothing.
    pub corners: [Vec2; 2],
}

impl Funnel {
    pub fn at(apex: Vec2) -> Self {
        Self { apex, corners: [apex; 2] }
    }

    /// The index of the corner that hides all of a gate, whose ends are its left and its right.
    #[inline]
    pub fn hiding(&self, [left, right]: [Vec2; 2]) -> Option<usize> {
        if side(self.apex, self.corners[0], right) > 0.0 {
            Some(0)
        } else {
            (side(self.apex, self.corners[1], left) < 0.0).then_some(1)
        }
    }

    /// Passes a gate that is in sight. Returns which of its ends have become corners.
    #[inline]
    pub fn narrow(&mut self, [left, right]: [Vec2; 2]) -> [bool; 2] {
        let (apex, [former_left, former_right]) = (self.apex, self.corners);
        let narrows =
            [side(apex, former_left, left) <= 0.0, side(apex, former_right, right) >= 0.0];
        self.corners = [
            if narrows[0] { left } else { former_left },
            if narrows[1] { right } else { former_right },
        ];
        narrows
    }
}

/// The first corner at which the shortest way from `start` through the gates to `end` turns, and
/// the number of gates that it has then passed. `None` if the way is straight.
#[inline]
pub(crate) fn first_corner(
    start: Vec3,
    gates: impl Iterator<Item = [Vec3; 2]>,
    end: Vec3,
) -> Option<(Vec3, usize)> {
    let (mut funnel, mut corners) = (Funnel::at(flat(start)), [(start, 0); 2]);
    for (gate, passed) in gates.chain([[end; 2]]).zip(1..) {
        if let Some(hand) = funnel.hiding(gate.map(flat)) {
            return Some(corners[hand]);
        }
        let narrows = funnel.narrow(gate.map(flat));
        for hand in (0..2).filter(|&hand| narrows[hand]) {
            corners[hand] = (gate[hand], passed);
        }
    }
    None
}
