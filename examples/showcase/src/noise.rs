//! Value noise and cellular noise. Both repeat after `period` units, so that a texture can tile.

use scurry::prelude::*;

/// A random value from 0 to 1 for a lattice point.
fn hash(x: i32, y: i32, period: i32) -> f32 {
    let [x, y] = [x.rem_euclid(period) as u32, y.rem_euclid(period) as u32];
    let mut bits = x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77) ^ 0x5bd1_e995;
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Eases from 0 at `from` to 1 at `to`, with no slope at either.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Noise from 0 to 1, with about one peak to a unit.
pub fn value_noise(at: Vec2, period: i32) -> f32 {
    let [x, y] = [at.x.floor() as i32, at.y.floor() as i32];
    let [u, v] = [smoothstep(0.0, 1.0, at.x - x as f32), smoothstep(0.0, 1.0, at.y - y as f32)];
    let row = |y| hash(x, y, period) * (1.0 - u) + hash(x + 1, y, period) * u;
    row(y) * (1.0 - v) + row(y + 1) * v
}

/// Five octaves of value noise over a unit square. The coarsest has `cells` cells to a side.
pub fn fbm(uv: Vec2, cells: i32) -> f32 {
    let octave = |at| value_noise(uv * (cells << at) as f32, cells << at) / (2 << at) as f32;
    (0..5).map(octave).sum::<f32>() / 0.97
}

/// How far a point is from the edge of its cell, and a number from 0 to 1 for that cell.
pub fn cellular(at: Vec2, period: i32) -> (f32, f32) {
    let (mut nearest, mut second, mut cell_value): (f32, f32, f32) = (9.0, 9.0, 0.0);
    for neighbour in 0..9 {
        let x = at.x.floor() as i32 + neighbour % 3 - 1;
        let y = at.y.floor() as i32 + neighbour / 3 - 1;
        let seed = hash(x, y, period);
        let jitter = vec2(seed, (seed * 97.0).fract()) * 0.7 + 0.15;
        let distance = at.distance(vec2(x as f32, y as f32) + jitter);
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, cell_value) = (distance, (seed * 7919.0).fract());
        }
    }
    (second - nearest, cell_value)
}
