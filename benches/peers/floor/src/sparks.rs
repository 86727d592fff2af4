//! `sparks` as one loop. A particle that dies is born again in its place.

use common::{Args, DT, Outcome, splitmix64};
use glam::{Vec3, Vec4};
use rayon::prelude::*;
use std::f32::consts::TAU;
use std::hint::black_box;

const CHUNK: usize = 4096;
const DRAG: f32 = 0.5;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// A position with the share of its life that has passed, and a velocity with that of a second.
type Particle = [Vec4; 2];

fn born(seed: u64) -> Particle {
    let [life, speed, lean, turn] =
        [0, 16, 32, 48].map(|at| f32::from((splitmix64(seed) >> at) as u16) / 65536.0);
    let (rise, (sine, cosine)) = (1.0 - (1.0 - 0.6_f32.cos()) * lean, (TAU * turn).sin_cos());
    let direction = (Vec3::new(cosine, 0.0, sine) * (1.0 - rise * rise).sqrt()).with_y(rise);
    [
        Vec4::new(0.0, -8.0, -25.0, 0.0),
        (direction * (20.0 - 10.0 * speed)).extend((2.0 - life).recip()),
    ]
}

pub fn run(args: &Args) -> Outcome {
    let aged = |i| {
        let [position, velocity] = born(i as u64);
        [position.with_w(common::u(i, 0)), velocity]
    };
    let mut particles = Vec::from_iter((0..args.count).map(aged));
    let mut rows = particles.clone();
    let travel = (1.0 - (-DRAG * DT).exp()) / DRAG;
    let (gain, fall) =
        ((GRAVITY * travel).extend(0.0), (GRAVITY * (DT - travel) / DRAG).extend(0.0));
    let (decay, travel) =
        (Vec3::splat(1.0 - DRAG * travel).extend(1.0), Vec3::splat(travel).extend(DT));
    let no_bounds = || [Vec4::INFINITY, Vec4::NEG_INFINITY];
    let times = args.play(|frame| {
        let jobs = particles.par_chunks_mut(CHUNK).zip(rows.par_chunks_mut(CHUNK)).enumerate();
        let bounds = jobs.map(|(job, (particles, rows))| {
            let [mut min, mut max] = no_bounds();
            for ((particle, row), i) in particles.iter_mut().zip(rows).zip(job * CHUNK..) {
                let [position, velocity] = *particle;
                *particle = [position + velocity * travel + fall, velocity * decay + gain];
                if particle[0].w >= 1.0 {
                    *particle = born(u64::from(frame) << 32 | i as u64);
                }
                (min, max, *row) = (min.min(particle[0]), max.max(particle[0]), *particle);
            }
            [min, max]
        });
        black_box((bounds.reduce(no_bounds, |a, b| [a[0].min(b[0]), a[1].max(b[1])]), &rows));
    });
    Outcome { times, visible: rows.len(), ..Outcome::default() }
}
