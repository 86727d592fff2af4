//! The results of a step. Plain data that the caller owns and hands back for reuse.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{BodyId, Pose};

/// Everything that happened in one step. No list's order depends on the thread count.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepOutput {
    /// Every dynamic or kinematic body that is awake, once each.
    pub moved: Vec<Moved>,
    /// The contacts that ended, in id order, then those that started, in id order. A body that
    /// went right through a trigger has its start followed at once by its end.
    pub contacts: Vec<Contact>,
    /// Bodies that went non-finite, and were put back at their last good pose, at rest.
    pub broken: Vec<BodyId>,
    /// Joints that bore more than their break force or torque, in id order. They still hold.
    pub overloaded: Vec<BodyId>,
}

impl StepOutput {
    pub(crate) fn clear(&mut self) {
        self.moved.clear();
        self.contacts.clear();
        self.broken.clear();
        self.overloaded.clear();
    }
}

/// A body's pose after a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    /// The body.
    pub body: BodyId,
    /// Its new pose.
    pub pose: Pose,
}

/// Two bodies began or ceased to touch. Each start has exactly one end.
///
/// Contacts are found at the start of a step, so one that a step brings about is reported by the
/// next. Solids touch from 2 cm apart, and may count as touching until they are 7 cm apart. A pair
/// of solids needs a dynamic body in it, or two characters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// The lower id first. An end may name a body that has been removed.
    pub bodies: [BodyId; 2],
    /// A start, not an end.
    pub started: bool,
    /// One of the two is a trigger. When that changes, the contact ends and another starts.
    pub trigger: bool,
    /// The centre of the contact patch. Zero in an end.
    pub point: Vec3,
    /// A unit vector from `bodies[0]` toward `bodies[1]`. Zero in an end.
    pub normal: Vec3,
    /// The impulse along the normal, in newton seconds. Zero in an end, and for a trigger.
    pub impulse: f32,
}
