//! The changes that a caller can ask for. Plain data, for any thread.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{BodyDesc, BodyId, Pose};

/// One change to one body.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// The target. Unless the action creates the body, an unknown id drops the command.
    pub body: BodyId,
    /// What to do.
    pub action: Action,
}

/// A change to a body.
///
/// A vector or rotation that is not finite is ignored; a new body gets the default in its place.
/// Impulses and pushes act on dynamic bodies only. Speed is capped at 400 m/s, and spin at an
/// eighth of a turn in a step.
///
/// An action that has a description cannot be serialised: trying gives an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// Adds a body at rest, in place of any other in the same slot.
    #[serde(skip)]
    Create(BodyDesc, Pose),
    /// Adds a dormant body, which touches nothing, is hidden from queries, and accepts only
    /// `Create` and `Remove`. The next step does the costly part of adding it, so that a later
    /// `Create` with the same description and pose is cheap.
    #[serde(skip)]
    Prepare(BodyDesc, Pose),
    /// Changes a body's description. The body keeps its pose and its contacts. It also keeps its
    /// velocity, unless it becomes static or kinematic.
    #[serde(skip)]
    Configure(BodyDesc),
    /// Takes the body out of the world. Its contacts end in the next step.
    Remove,
    /// Puts the body somewhere else at once, keeping its velocity.
    Teleport {
        /// The new position, if it changes.
        position: Option<Vec3>,
        /// The new rotation, if it changes.
        rotation: Option<Quat>,
    },
    /// Moves a kinematic body during the next step, with its load. Other bodies are teleported.
    MoveTo {
        /// The new position. With `None`, the body follows its linear velocity.
        position: Option<Vec3>,
        /// The new rotation. With `None`, the body follows its angular velocity.
        rotation: Option<Quat>,
    },
    /// Sets a dynamic body's velocity, or the one that a kinematic body follows from now on.
    SetLinearVelocity(Vec3),
    /// Like `SetLinearVelocity`, in radians a second about each world axis.
    SetAngularVelocity(Vec3),
    /// An impulse through the centre of mass.
    Impulse(Vec3),
    /// An impulse at a point, which also spins the body.
    ImpulseAt {
        /// Newton seconds.
        impulse: Vec3,
        /// The point of application, in world space.
        point: Vec3,
    },
    /// An impulse that only spins the body.
    AngularImpulse(Vec3),
    /// Pushes are summed, and spread over the next step as a steady force and torque.
    Push {
        /// Force times seconds.
        linear: Vec3,
        /// Torque times seconds.
        angular: Vec3,
    },
    /// The push at a point, level with the centre of mass, that brings that point up to a speed.
    Shove {
        /// In world space. Its height does not count.
        point: Vec3,
        /// The direction of the push, times that speed.
        velocity: Vec3,
        /// The most newton seconds.
        limit: f32,
    },
}
