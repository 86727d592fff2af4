//! Smooth and cellular noise. Both repeat after `period` units, so that a texture can tile.

use scurry::prelude::*;

/// From 0 to 1, for a point of the grid.
fn hash(x: i32, y: i32, period: i32) -> f32 {
    let [x, y] = [x.rem_euclid(period) as u32, y.rem_euclid(period) as u32];
    let mut bits = x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77) ^ 0x5bd1_e995;
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// From 0 at `from` to 1 at `to`, with no slope at either.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// From 0 to 1, with about one hump to a unit.
pub fn smooth(at: Vec2, period: i32) -> f32 {
    let [x, y] = [at.x.floor() as i32, at.y.floor() as i32];
    let [u, v] = [ramp(0.0, 1.0, at.x - x as f32), ramp(0.0, 1.0, at.y - y as f32)];
    let row = |y| hash(x, y, period) * (1.0 - u) + hash(x + 1, y, period) * u;
    row(y) * (1.0 - v) + row(y + 1) * v
}

/// Five layers of smooth noise over a unit square, the coarsest with so many humps across.
pub fn clouds(uv: Vec2, humps: i32) -> f32 {
    let layer = |at| smooth(uv * (humps << at) as f32, humps << at) / (2 << at) as f32;
    (0..5).map(layer).sum::<f32>() / 0.97
}

/// How far a point is from the edge of its cell, and a number from 0 to 1 for that cell.
pub fn cells(at: Vec2, period: i32) -> (f32, f32) {
    let (mut nearest, mut second, mut own): (f32, f32, f32) = (9.0, 9.0, 0.0);
    for neighbour in 0..9 {
        let x = at.x.floor() as i32 + neighbour % 3 - 1;
        let y = at.y.floor() as i32 + neighbour / 3 - 1;
        let seed = hash(x, y, period);
        let jitter = vec2(seed, (seed * 97.0).fract()) * 0.7 + 0.15;
        let distance = at.distance(vec2(x as f32, y as f32) + jitter);
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, own) = (distance, (seed * 7919.0).fract());
        }
    }
    (second - nearest, own)
}
