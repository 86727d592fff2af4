//! A joint's description. Plain data, for any thread.

use serde::{Deserialize, Serialize};

use crate::{BodyId, Pose};

/// The motion that a joint allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum JointType {
    /// None.
    Fixed,
    /// A turn about its axis.
    Hinge,
    /// A move along its axis.
    Slider,
    /// Any turn about its anchor.
    Ball,
    /// Any that keeps its two ends within its length.
    Rope,
    /// Any, against a force that pulls or pushes its two ends toward its length.
    Spring,
}

/// A joint between two bodies. It holds while both are live, whatever changes about them.
///
/// A *coordinate* is the second frame's turn about the first's X in a hinge or a ball joint, and its
/// offset along that in a slider. A number outside its range is clamped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JointDesc {
    /// Chosen by the caller, as a body's is.
    pub id: BodyId,
    /// The motion that it allows.
    pub joint_type: JointType,
    /// `None` is the world.
    pub bodies: [Option<BodyId>; 2],
    /// Each end in the space of its body. Its X is the joint's axis.
    pub frames: [Pose; 2],
    /// The least and the greatest coordinate.
    pub limits: Option<[f32; 2]>,
    /// In a ball joint: the greatest angle between the two axes.
    pub swing_limit: Option<f32>,
    /// Of a rope, or of a spring at rest.
    pub length: f32,
    /// Of a spring, or of a motor that has a target.
    pub stiffness: f32,
    /// Likewise.
    pub damping: f32,
    /// The most force or torque of the motor of a hinge or a slider. At 0 there is none.
    pub motor_force: f32,
    /// The rate at which the motor changes the coordinate, unless it has a target.
    pub motor_speed: f32,
    /// The coordinate toward which the motor pulls.
    pub motor_target: Option<f32>,
    /// The force beyond which a step reports it as overloaded. At 0 there is none.
    pub break_force: f32,
    /// Likewise for torque.
    pub break_torque: f32,
    /// Whether its two bodies collide with each other.
    pub collide: bool,
}
