//! The inputs and outputs of the character controller. Plain data, for any thread.

use glam::Vec3;

use crate::{BodyId, Pose};

/// A character's upright capsule. Up is +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterCapsule {
    /// The character's own body, which its queries ignore.
    pub body: BodyId,
    /// The capsule's centre.
    pub position: Vec3,
    /// The capsule's radius.
    pub radius: f32,
    /// Half the height of the cylinder alone.
    pub half_height: f32,
    /// The highest step that the character walks up or down.
    pub step_height: f32,
    /// The steepest slope that the character stands on, in radians.
    pub max_slope: f32,
    /// The character's collision layers.
    pub layers: u32,
    /// The layers that block the character. Each of two bodies must accept the other.
    pub mask: u32,
}

/// The motion that a [`CharacterCapsule`] attempts in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveInput {
    /// The displacement. Its horizontal part is applied first, and then the vertical.
    pub motion: Vec3,
    /// The character starts on the ground, and so climbs steps and follows the ground down.
    pub grounded: bool,
    /// The seconds that the next physics step takes.
    pub dt: f32,
}

/// The outcome of a [`MoveInput`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MoveResult {
    /// The capsule's new centre.
    pub position: Vec3,
    /// The body that the character stands on.
    pub ground: Option<Ground>,
    /// The first body that stopped the horizontal motion.
    pub wall: Option<Wall>,
    /// The first such body that is dynamic.
    pub pushed: Option<Wall>,
    /// The body that stopped the upward motion.
    pub ceiling: Option<BodyId>,
}

/// A body in a character's way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    /// The body.
    pub body: BodyId,
    /// Where the character meets it.
    pub point: Vec3,
    /// A horizontal unit vector from the body toward the character.
    pub normal: Vec3,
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
    /// The body's predicted pose after the next step.
    pub next_pose: Pose,
}
