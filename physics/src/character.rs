//! The questions and answers of a character's step. Plain data, for any thread.

use glam::Vec3;

use crate::{BodyId, Pose};

/// An upright capsule that walks. Up is +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    /// Its own body, which it overlooks.
    pub body: BodyId,
    /// Its centre.
    pub position: Vec3,
    /// The capsule's radius.
    pub radius: f32,
    /// Half the height of the cylinder alone.
    pub half_height: f32,
    /// The highest step that it walks up or down.
    pub step_height: f32,
    /// The steepest slope that it stands on, in radians.
    pub max_slope: f32,
    /// The layers that it is on.
    pub layers: u32,
    /// The layers that block it. Each of two bodies must accept the other.
    pub mask: u32,
}

/// How far a [`Walker`] wants to go in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stride {
    /// Its horizontal part is walked first, and then the vertical.
    pub motion: Vec3,
    /// It starts on the ground, and so climbs steps and follows the ground down.
    pub grounded: bool,
    /// The seconds that the next physics step takes.
    pub dt: f32,
}

/// Where a [`Stride`] ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Walked {
    /// The walker's centre.
    pub position: Vec3,
    /// What it stands on.
    pub ground: Option<Ground>,
    /// The first dynamic body that stopped its horizontal motion, and its horizontal normal.
    pub pushed: Option<(BodyId, Vec3)>,
    /// Something overhead stopped its rise.
    pub hit_ceiling: bool,
}

/// A body underfoot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// The body.
    pub body: BodyId,
    /// The unit normal of the surface.
    pub normal: Vec3,
    /// The body's pose now.
    pub pose: Pose,
    /// Where its own velocity takes it in the next step.
    pub next_pose: Pose,
}
