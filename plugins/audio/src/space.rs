//! Spatial audio: distance attenuation, panning and the Doppler effect.

use crate::params::PlayParams;
use crate::samples::Stereo;
use scurry::glam::{Quat, Vec3};
use scurry::{NutId, Snapshot};
use std::f32::consts::FRAC_PI_4;

/// In air, in metres a second.
const SPEED_OF_SOUND: f32 = 343.0;

/// A faster move counts as a teleport, and makes no Doppler shift.
const MAX_SPEED: f32 = SPEED_OF_SOUND / 2.0;

/// Panning stops short of one ear alone, which is tiring in headphones.
const MAX_PAN: f32 = 0.8;

/// The outer fraction of a sound's range, over which it fades to silence.
const RANGE_FADE: f32 = 0.2;

/// A position, with the velocity derived from its last move.
#[derive(Clone, Copy, Default)]
pub(crate) struct Motion {
    pub position: Vec3,
    velocity: Vec3,
}

/// The point that sounds are heard from: the active camera.
#[derive(Clone, Copy, Default)]
pub(crate) struct Listener {
    /// The camera, and the frame in which it was last followed.
    camera: Option<(NutId, u64)>,
    motion: Motion,
    rotation: Quat,
}

impl Motion {
    pub fn still(position: Vec3) -> Self {
        Self { position, velocity: Vec3::ZERO }
    }

    pub fn move_to(&mut self, position: Vec3, dt: f32) {
        let velocity = (position - self.position) / dt;
        self.velocity = if velocity.length() < MAX_SPEED { velocity } else { Vec3::ZERO };
        self.position = position;
    }
}

impl Listener {
    /// Follows the active camera, or the origin if there is none. A cut, or a jump in time, makes
    /// no Doppler shift.
    pub fn follow(&mut self, world: &Snapshot) {
        let camera = world.active_camera().unwrap_or(world.root());
        let (id, frame) = (camera.id(), world.time().frame());
        match self.camera.replace((id, frame)) == Some((id, frame.wrapping_sub(1))) {
            true => self.motion.move_to(camera.drawn_position(), world.time().real_dt()),
            false => self.motion = Motion::still(camera.drawn_position()),
        }
        self.rotation = camera.drawn_rotation();
    }

    /// The distance attenuation of a sound at `source`, as a gain.
    pub fn attenuation(&self, source: Vec3, params: &PlayParams) -> f32 {
        let distance = source.distance(self.motion.position);
        let range_fade = match params.range > 0.0 {
            true => ((1.0 - distance / params.range) / RANGE_FADE).clamp(0.0, 1.0),
            false => 1.0,
        };
        range_fade * params.min_distance / distance.max(params.min_distance)
    }

    /// Constant-power left and right gains. Within `min_distance` a sound moves to the centre, so
    /// that it does not jump from ear to ear as it passes through the head.
    pub fn panning(&self, source: Vec3, params: &PlayParams) -> Stereo {
        let offset = self.rotation.inverse() * (source - self.motion.position);
        let side = offset.x / offset.length().max(params.min_distance);
        let (right, left) = ((1.0 + MAX_PAN * side) * FRAC_PI_4).sin_cos();
        [left, right]
    }

    /// The pitch factor from the motion of the source and the listener.
    pub fn doppler(&self, source: &Motion, strength: f32) -> f32 {
        let way = (self.motion.position - source.position).normalize_or_zero();
        let along =
            |motion: &Motion| (motion.velocity.dot(way) * strength).clamp(-MAX_SPEED, MAX_SPEED);
        (SPEED_OF_SOUND - along(&self.motion)) / (SPEED_OF_SOUND - along(source))
    }
}
