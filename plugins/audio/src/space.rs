//! How a sound at one point is heard at another: fading, panning and doppler.

use crate::samples::Stereo;
use crate::style::Style;
use scurry::glam::{Quat, Vec3};
use scurry::{NutId, Snapshot};
use std::f32::consts::FRAC_PI_4;

/// In air, in metres a second.
const SPEED_OF_SOUND: f32 = 343.0;

/// Whatever seems to go faster has been teleported.
const FASTEST: f32 = SPEED_OF_SOUND / 2.0;

/// How far to one side a sound can go. One that an ear lacks altogether is tiring in headphones.
const WIDTH: f32 = 0.8;

/// The last share of a sound's range, over which it fades to nothing.
const FRINGE: f32 = 0.2;

/// A point, with the velocity that its last move shows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mover {
    pub position: Vec3,
    velocity: Vec3,
}

/// The active camera's ears.
#[derive(Clone, Copy, Default)]
pub(crate) struct Listener {
    camera: Option<NutId>,
    mover: Mover,
    rotation: Quat,
}

impl Mover {
    pub fn still(position: Vec3) -> Self {
        Self { position, velocity: Vec3::ZERO }
    }

    pub fn go_to(&mut self, position: Vec3, dt: f32) {
        let velocity = (position - self.position) / dt;
        self.velocity = if velocity.length() < FASTEST { velocity } else { Vec3::ZERO };
        self.position = position;
    }
}

impl Listener {
    /// With no active camera, it is at the origin as the picture is. A cut makes no doppler.
    pub fn follow(&mut self, world: &Snapshot) {
        let camera = world.active_camera().unwrap_or(world.root());
        match self.camera.replace(camera.id()) == Some(camera.id()) {
            true => self.mover.go_to(camera.drawn_position(), world.time().real_dt()),
            false => self.mover = Mover::still(camera.drawn_position()),
        }
        self.rotation = camera.drawn_rotation();
    }

    /// The share of a sound's amplitude that arrives from a point.
    pub fn fading(&self, source: Vec3, style: &Style) -> f32 {
        let distance = source.distance(self.mover.position);
        let fringe = match style.range > 0.0 {
            true => ((1.0 - distance / style.range) / FRINGE).clamp(0.0, 1.0),
            false => 1.0,
        };
        fringe * style.min_distance / distance.max(style.min_distance)
    }

    /// What each ear gets of it. Their powers add up to 1. Within its `min_distance` a sound comes
    /// to the middle, so that it does not leap from ear to ear as it passes through the head.
    pub fn panning(&self, source: Vec3, style: &Style) -> Stereo {
        let offset = self.rotation.inverse() * (source - self.mover.position);
        let side = offset.x / offset.length().max(style.min_distance);
        let (right, left) = ((1.0 + WIDTH * side) * FRAC_PI_4).sin_cos();
        [left, right]
    }

    /// What the motion of the two multiplies the pitch by.
    pub fn doppler(&self, source: &Mover, strength: f32) -> f32 {
        let way = (self.mover.position - source.position).normalize_or_zero();
        let along = |mover: &Mover| (mover.velocity.dot(way) * strength).clamp(-FASTEST, FASTEST);
        (SPEED_OF_SOUND - along(&self.mover)) / (SPEED_OF_SOUND - along(source))
    }
}
