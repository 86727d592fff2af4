//! The particles of one emitter: their births, and their chunks on the workers.
//!
//! A particle's random numbers follow from its emitter and its serial number, and births fill the
//! chunks in order. So the picture does not depend on the worker count.

use std::f32::consts::TAU;
use std::ops::Range;
use std::time::Duration;

use glam::{Affine3A, Vec3, Vec4};
use scurry_jobs::JobPool;

use super::chunk::{Bounds, CHUNK, Chunk, Motion};
use super::{Emission, Emitter, EmitterShape, ParticleRow};

/// The estimated time to move a particle or to copy it, and to give birth to one.
const MOVE_COST: Duration = Duration::from_nanos(2);
const BIRTH_COST: Duration = Duration::from_nanos(60);

/// An emitter that is older than this when it is first drawn, as after a load, has had its bursts.
const LATE: f64 = 0.25;

pub(crate) struct ParticleSystem {
    pub emitter: Emitter,
    /// Each chunk, with the births that it takes in this step.
    chunks: Vec<(Chunk, Range<u32>)>,
    /// The emitter's totals and position at the last step.
    previous: Option<(Emission, Vec3)>,
    /// Starts at a number that is the emitter's own, and counts births.
    serial: u64,
    len: usize,
    bounds: Bounds,
}

/// The births of one step. The stream's are spread over its time, and the bursts' come at its end.
struct Births<'a> {
    emitter: &'a Emitter,
    gravity: Vec3,
    first_serial: u64,
    streamed: u32,
    seconds: f32,
    /// From where the emitter is to where it was as the step began.
    trail: Vec3,
}

impl ParticleSystem {
    pub fn new(key: u64, emitter: &Emitter) -> Self {
        let (serial, bounds) = (Random(key).bits(), Bounds::default());
        Self { emitter: *emitter, chunks: Vec::new(), previous: None, serial, len: 0, bounds }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// About how long it takes to move or to copy the particles.
    pub fn work(&self) -> Duration {
        MOVE_COST * self.len as u32 + BIRTH_COST
    }

    /// Catches up with the emitter's emission.
    pub fn step(&mut self, pool: &JobPool) {
        let emitter @ Emitter { emission: now, world_from_local, style, .. } = &self.emitter;
        let origin = Vec3::from(world_from_local.translation);
        let (before, former_origin) =
            self.previous.replace((*now, origin)).unwrap_or_else(|| (start_of(emitter), origin));
        // After a restore, the totals may have gone back.
        let elapsed = (now.age - before.age).max(0.0) as f32;
        let seconds = elapsed.min(style.lifetime);
        let streamed = (now.streamed.floor() - before.streamed.floor()) as f32;
        let streamed = if seconds < elapsed { streamed * seconds / elapsed } else { streamed };
        let gravity = match emitter.is_local {
            true => world_from_local.inverse().transform_vector3(emitter.gravity),
            false => emitter.gravity,
        };
        let room = emitter.max_particles.saturating_sub(self.len as u32);
        let burst = now.burst.saturating_sub(before.burst).min(room.into()) as u32;
        let streamed = (streamed as u32).min(room - burst);
        let trail = if emitter.is_local { Vec3::ZERO } else { former_origin - origin };
        let births =
            Births { emitter, gravity, first_serial: self.serial, streamed, seconds, trail };
        let count = streamed + burst;
        deal(&mut self.chunks, count);

        let motion = Motion::new(gravity, emitter.drag, elapsed);
        pool.for_each(
            &mut self.chunks,
            MOVE_COST * self.len as u32 + BIRTH_COST * count,
            |_, (chunk, due)| {
                chunk.advance(&motion);
                due.for_each(|number| births.add(number, chunk));
            },
        );
        self.chunks.retain(|(chunk, _)| chunk.len() > 0);
        self.serial = self.serial.wrapping_add(count.into());
        (self.len, self.bounds) = Default::default();
        for (chunk, _) in &self.chunks {
            self.len += chunk.len();
            self.bounds.add(chunk.bounds);
        }
    }

    /// The factor by which the emitter's scale enlarges its particles.
    pub fn scale(&self) -> f32 {
        let axes = self.emitter.world_from_local.matrix3;
        [axes.x_axis, axes.y_axis, axes.z_axis]
            .map(|it| it.length())
            .into_iter()
            .fold(0.0, f32::max)
    }

    /// The centre and the radius of a sphere around all the particles, in world space.
    /// `unit_radius` is that of one whose size is 1.
    pub fn sphere(&self, unit_radius: f32) -> (Vec3, f32) {
        let (Bounds { min, max }, Emitter { style, speed, gravity, .. }) =
            (self.bounds, &self.emitter);
        let (centre, radius) =
            ((min + max).truncate() / 2.0, (max - min).truncate().length() / 2.0);
        let fastest = speed.abs() * self.scale() + gravity.length() * style.lifetime;
        let margin = unit_radius * style.max_size() * self.scale() + style.stretch * fastest;
        match self.space() {
            Some(space) => (space.transform_point3(centre), radius * self.scale() + margin),
            None => (centre, radius + margin),
        }
    }

    /// Fills `rows`, which has room for each particle, with what `row` makes of them.
    pub fn write<T: Send>(
        &self,
        pool: &JobPool,
        mut rows: &mut [T],
        row: impl Fn(ParticleRow) -> T + Sync,
    ) {
        let write = |chunk: &Chunk, rows: &mut [T]| {
            rows.iter_mut().zip(chunk.rows(self.space())).for_each(|(to, it)| *to = row(it));
        };
        if let [(only, _)] = &self.chunks[..] {
            return write(only, rows);
        }
        let parts = self.chunks.iter().map(|(chunk, _)| (chunk, rows.split_off_mut(..chunk.len())));
        let mut parts = Vec::from_iter(parts.filter_map(|(chunk, rows)| Some((chunk, rows?))));
        pool.for_each(&mut parts, self.work(), |_, (chunk, rows)| write(chunk, rows));
    }

    fn space(&self) -> Option<&Affine3A> {
        self.emitter.is_local.then_some(&self.emitter.world_from_local)
    }
}

/// The totals from which a new system catches up.
fn start_of(&Emitter { emission: now, rate, warm_up, .. }: &Emitter) -> Emission {
    let warm_up = f64::from(warm_up);
    if now.age <= LATE {
        return Emission { age: -warm_up, streamed: -warm_up * f64::from(rate), burst: 0 };
    }
    let streamed = now.streamed - (now.age + warm_up) * f64::from(rate);
    Emission { age: -warm_up, streamed, ..now }
}

/// Deals out births to the chunks that have room, and adds chunks for the rest.
fn deal(chunks: &mut Vec<(Chunk, Range<u32>)>, count: u32) {
    let mut dealt = 0;
    for at in 0.. {
        if at == chunks.len() {
            if dealt == count {
                return;
            }
            chunks.push(Default::default());
        }
        let (chunk, due) = &mut chunks[at];
        *due = dealt..count.min(dealt + (CHUNK - chunk.len()) as u32);
        dealt = due.end;
    }
}

impl Births<'_> {
    fn add(&self, number: u32, chunk: &mut Chunk) {
        let emitter = self.emitter;
        let mut random = Random(self.first_serial.wrapping_add(number.into()));
        let seed = random.bits() as u32;
        let mut position = place_in(emitter.shape, &mut random) * emitter.shape_size / 2.0;
        let axis = emitter.direction.normalize_or(Vec3::Y);
        let (across, along) = axis.any_orthonormal_pair();
        let leaning = random.within_cone(emitter.spread.cos());
        let speed = emitter.speed * (1.0 - emitter.speed_variation * random.fraction());
        let mut velocity = (across * leaning.x + axis * leaning.y + along * leaning.z) * speed;
        if !emitter.is_local {
            position = emitter.world_from_local.transform_point3(position);
            velocity = emitter.world_from_local.transform_vector3(velocity);
        }
        // The share of the step that has passed since its birth.
        let share = (1.0 - (number as f32 + 0.5) / self.streamed as f32).max(0.0);
        let mut position = (position + self.trail * share).extend(0.0);
        let mut velocity: Vec4 = velocity.extend(emitter.style.lifetime_of(seed).max(1e-6).recip());
        Motion::new(self.gravity, emitter.drag, self.seconds * share)
            .apply(&mut position, &mut velocity);
        chunk.push(position, velocity, seed);
    }
}

/// A random point of a shape that reaches from -1 to 1.
fn place_in(shape: EmitterShape, random: &mut Random) -> Vec3 {
    match shape {
        EmitterShape::Point => Vec3::ZERO,
        EmitterShape::Sphere => random.within_cone(-1.0) * random.fraction().cbrt(),
        EmitterShape::Box => Vec3::from([(); 3].map(|()| 2.0 * random.fraction() - 1.0)),
        EmitterShape::Disc => random.on_circle() * random.fraction().sqrt(),
        EmitterShape::Ring => random.on_circle(),
    }
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn fraction(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    fn on_circle(&mut self) -> Vec3 {
        let (sine, cosine) = (TAU * self.fraction()).sin_cos();
        Vec3::new(cosine, 0.0, sine)
    }

    /// A direction whose angle to +Y has at least this cosine.
    fn within_cone(&mut self, cosine: f32) -> Vec3 {
        let rise = 1.0 - (1.0 - cosine) * self.fraction();
        (self.on_circle() * (1.0 - rise * rise).max(0.0).sqrt()).with_y(rise)
    }
}
