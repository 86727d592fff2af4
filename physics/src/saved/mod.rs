//! A service's state in a saved game. Plain data, for any thread.
//!
//! The *portable* part is declared here. Every later release reads it, so a field may be added,
//! with a default, and none may change. The *solver* part is bytes that only one release reads.

mod roster;
pub(crate) mod solver;
mod sorted;

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) use self::roster::{ListedBody, hash_shape};
use crate::drive::Drive;
use crate::{Action, BodyId, BodyState, Command, Contact, Motion};

/// What a saved game holds of physics, beside each body's description and pose.
///
/// Serde sees the portable part: gravity, velocities, sleep, pending commands and touching pairs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SavedPhysics {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) gravity: Option<Vec3>,
    /// In id order. A body that is awake and at rest, with nothing pending, is left out.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) bodies: Vec<SavedBody>,
    /// The pairs whose start has been reported, and whose end has not.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) touching: BTreeSet<Touching>,
    /// The solver's own state, for the caller to store as it is. Bytes that are missing, damaged or
    /// of another release are ignored.
    #[serde(skip)]
    pub solver: Vec<u8>,
}

/// A dynamic or kinematic body's motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct SavedBody {
    pub id: BodyId,
    #[serde(skip_serializing_if = "is_default")]
    kinematic: bool,
    /// A kinematic body's velocities are those that it was told to follow.
    #[serde(skip_serializing_if = "is_default")]
    linear_velocity: Vec3,
    #[serde(skip_serializing_if = "is_default")]
    angular_velocity: Vec3,
    #[serde(skip_serializing_if = "is_default")]
    pub sleeping: bool,
    /// How many solids a sleeping body touches. With fewer, it may have lost its support.
    #[serde(skip_serializing_if = "is_default")]
    pub supports: usize,
    #[serde(skip_serializing_if = "is_default")]
    linear_push: Vec3,
    #[serde(skip_serializing_if = "is_default")]
    angular_push: Vec3,
    #[serde(skip_serializing_if = "is_default")]
    target_position: Option<Vec3>,
    #[serde(skip_serializing_if = "is_default")]
    target_rotation: Option<Quat>,
}

/// What a start and its end have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Touching {
    pub bodies: [BodyId; 2],
    pub trigger: bool,
}

impl SavedPhysics {
    /// Drops the other bodies from the portable part. Their touching pairs stay, so that the body
    /// at the other side of each still hears its end.
    pub fn retain(&mut self, keep: impl Fn(BodyId) -> bool) {
        self.bodies.retain(|body| keep(body.id));
    }

    /// The commands that set new bodies in motion again. A body is skipped if `motion` says that it
    /// is gone, or now moves in another way.
    pub(crate) fn commands(&self, motion: impl Fn(BodyId) -> Option<Motion>) -> Vec<Command> {
        let unchanged = self.bodies.iter().filter(|body| motion(body.id) == Some(body.motion()));
        unchanged.flat_map(SavedBody::commands).collect()
    }
}

impl SavedBody {
    /// `None` if a new body would be the same.
    pub fn new(id: BodyId, motion: Motion, state: BodyState, drive: Drive) -> Option<Self> {
        let (linear_velocity, angular_velocity) = match motion {
            Motion::Static => return None,
            Motion::Dynamic => (state.linear_velocity, state.angular_velocity),
            Motion::Kinematic => drive.velocity.unwrap_or_default(),
        };
        let new = Self { id, kinematic: motion == Motion::Kinematic, ..Self::default() };
        let body = Self {
            linear_velocity,
            angular_velocity,
            sleeping: state.sleeping,
            linear_push: drive.push.0,
            angular_push: drive.push.1,
            target_position: drive.position,
            target_rotation: drive.rotation,
            ..new
        };
        (body != new).then_some(body)
    }

    pub fn motion(&self) -> Motion {
        if self.kinematic { Motion::Kinematic } else { Motion::Dynamic }
    }

    fn commands(&self) -> impl Iterator<Item = Command> {
        let (linear, angular) = (self.linear_push, self.angular_push);
        let (position, rotation) = (self.target_position, self.target_rotation);
        let actions = [
            (self.linear_velocity != Vec3::ZERO, Action::SetLinearVelocity(self.linear_velocity)),
            (
                self.angular_velocity != Vec3::ZERO,
                Action::SetAngularVelocity(self.angular_velocity),
            ),
            (!is_default(&(linear, angular)), Action::Push { linear, angular }),
            (!is_default(&(position, rotation)), Action::MoveTo { position, rotation }),
        ];
        let needed = actions.into_iter().filter(|(is_needed, _)| *is_needed);
        needed.map(|(_, action)| Command { body: self.id, action })
    }
}

impl Touching {
    pub fn of(contact: &Contact) -> Self {
        Self { bodies: contact.bodies, trigger: contact.trigger }
    }

    pub fn end(self) -> Contact {
        let Self { bodies, trigger } = self;
        let (point, normal) = (Vec3::ZERO, Vec3::ZERO);
        Contact { bodies, started: false, trigger, point, normal, impulse: 0.0 }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
