//! Particles: how an emitter is described, and how its particles move.
//!
//! Particles belong to the picture. The game decides how many have been emitted, and reads nothing
//! back, so they are in no hash and no checkpoint.

mod chunk;
mod curve;
mod style;
mod system;

#[cfg(test)]
mod tests;

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

pub use self::curve::Curve;
pub use self::style::{ParticleBlend, ParticleStyle};
pub(crate) use self::style::{ParticleDraw, ParticleRow};
pub(crate) use self::system::ParticleSystem;
use crate::{BatchId, Look};

/// An emitter, as of one frame. A variation is the share by which a value may fall short.
#[derive(Clone, Copy)]
pub struct Emitter {
    /// Where the emitter is.
    pub world_from_local: Affine3A,
    /// Whether particles follow the emitter after their birth.
    pub is_local: bool,
    /// The totals so far. Each frame's particles are the difference from the frame before.
    pub emission: Emission,
    /// The particles in a second, which a system that starts late needs for those it has missed.
    pub rate: f32,
    /// The seconds of that stream with which a new system starts.
    pub warm_up: f32,
    /// No particle is born while this many are alive.
    pub max_particles: u32,
    /// Where particles are born.
    pub shape: EmitterShape,
    /// The shape's extent along each axis.
    pub shape_size: Vec3,
    /// The axis of the cone in which they leave.
    pub direction: Vec3,
    /// That cone's half angle, in radians.
    pub spread: f32,
    /// In metres a second.
    pub speed: f32,
    /// The variation of `speed`.
    pub speed_variation: f32,
    /// An acceleration in world space.
    pub gravity: Vec3,
    /// Velocity decays at this rate, per second.
    pub drag: f32,
    /// How each particle changes over its life.
    pub style: ParticleStyle,
    /// Each particle is an object of this batch, and no quad.
    pub mesh: Option<BatchId>,
    /// The look of the emitter as a whole.
    pub look: Look,
}

/// What an emitter has done since it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Emission {
    /// The seconds for which it has existed.
    pub age: f64,
    /// The particles that it has emitted at its rate, with a fraction of the next.
    pub streamed: f64,
    /// The particles that it has emitted in bursts.
    pub burst: u64,
}

/// The region in which particles are born. It is centred on the emitter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum EmitterShape {
    /// The emitter's origin.
    Point,
    /// Within a ball.
    Sphere,
    /// Within a box.
    Box,
    /// Within a level circle.
    Disc,
    /// On the edge of a level circle.
    Ring,
}
