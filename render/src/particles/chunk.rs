//! The particles that one job moves, in columns.

use glam::{Affine3A, Vec3, Vec4};

use super::ParticleRow;

/// The most particles in a chunk, whose columns then fit in a core's second-level cache.
pub(super) const CHUNK: usize = 4096;

/// A position has the share of its life that has passed in `w`, and a velocity has the share that
/// passes in a second. So one vector sum moves a particle and ages it.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Chunk {
    positions: Vec<Vec4>,
    velocities: Vec<Vec4>,
    seeds: Vec<u32>,
    pub bounds: Bounds,
}

/// The extremes of some particles, along each axis.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: Vec4,
    pub max: Vec4,
}

/// The exact motion under gravity and drag for some time. Being exact, it gives one path at any
/// frame rate, and a long step costs no more than a short one.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    /// Multiply the velocity, to give the new velocity and the way gone.
    decay: Vec4,
    travel: Vec4,
    /// Gravity's part of the same two.
    gain: Vec4,
    fall: Vec4,
}

impl Motion {
    #[inline]
    pub fn new(gravity: Vec3, drag: f32, seconds: f32) -> Self {
        /// Below this, the exact form loses more to rounding than its series leaves out.
        const SLIGHT: f32 = 0.02;
        let x = drag * seconds;
        let (travel, fall) = if x < SLIGHT {
            (1.0 - x * (0.5 - x / 6.0), 0.5 - x * (1.0 - x / 4.0) / 6.0)
        } else {
            let travel = (1.0 - (-x).exp()) / x;
            (travel, (1.0 - travel) / x)
        };
        Self {
            decay: Vec3::splat(1.0 - x * travel).extend(1.0),
            travel: Vec3::splat(travel).extend(1.0) * seconds,
            gain: (gravity * (travel * seconds)).extend(0.0),
            fall: (gravity * (fall * seconds * seconds)).extend(0.0),
        }
    }

    #[inline(always)]
    pub fn apply(&self, position: &mut Vec4, velocity: &mut Vec4) {
        *position += *velocity * self.travel + self.fall;
        *velocity = *velocity * self.decay + self.gain;
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: Vec4::INFINITY, max: Vec4::NEG_INFINITY }
    }
}

impl Bounds {
    #[inline(always)]
    pub fn add(&mut self, Self { min, max }: Self) {
        (self.min, self.max) = (self.min.min(min), self.max.max(max));
    }
}

impl Chunk {
    pub fn len(&self) -> usize {
        self.seeds.len()
    }

    /// Moves the particles, and removes those whose life has ended.
    pub fn advance(&mut self, motion: &Motion) {
        let mut bounds = Bounds::default();
        for (position, velocity) in self.positions.iter_mut().zip(&mut self.velocities) {
            motion.apply(position, velocity);
            bounds.add(Bounds { min: *position, max: *position });
        }
        self.bounds = bounds;
        let mut end = if bounds.max.w < 1.0 { 0 } else { self.len() };
        while let Some(dead) = self.positions[..end].iter().rposition(|it| it.w >= 1.0) {
            self.positions.swap_remove(dead);
            self.velocities.swap_remove(dead);
            self.seeds.swap_remove(dead);
            end = dead;
        }
    }

    /// Adds a particle, unless its life has already ended.
    #[inline]
    pub fn push(&mut self, position: Vec4, velocity: Vec4, seed: u32) {
        if position.w < 1.0 {
            self.bounds.add(Bounds { min: position, max: position });
            self.positions.push(position);
            self.velocities.push(velocity);
            self.seeds.push(seed);
        }
    }

    /// The particles in world space. `space` is that of the columns, if it is another.
    #[inline]
    pub fn rows(&self, space: Option<&Affine3A>) -> impl Iterator<Item = ParticleRow> {
        let columns = self.positions.iter().zip(&self.velocities).zip(&self.seeds);
        columns.map(move |((&position, velocity), &seed)| match space {
            None => ParticleRow { position, velocity: velocity.truncate(), seed },
            Some(space) => ParticleRow {
                position: space.transform_point3(position.truncate()).extend(position.w),
                velocity: space.transform_vector3(velocity.truncate()),
                seed,
            },
        })
    }
}
