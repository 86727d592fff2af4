//! The bodies that a solver's state belongs to, and whether a new service has the same ones.

use crc32fast::Hasher;
use glam::Vec4;
use serde::{Deserialize, Serialize};

use super::solver::encode;
use crate::{Action, BodyDesc, BodyId, Command, Motion, Pose, Shape, limits};

/// How far a pose may move on its way through a tree of transforms: in each component of a unit
/// quaternion, and in metres within `NEAR` of the origin. Farther out it grows with the distance.
const ROUNDING: f32 = 1e-4;
const NEAR: f32 = 10.0;

/// A body as its service has it now.
#[derive(Clone, Copy)]
pub(crate) struct ListedBody<'a> {
    pub id: BodyId,
    pub desc: &'a BodyDesc,
    pub pose: Pose,
    pub is_live: bool,
}

/// In id order.
#[derive(Serialize, Deserialize)]
pub(super) struct Roster(Vec<Entry>);

#[derive(Serialize, Deserialize)]
struct Entry {
    id: BodyId,
    fingerprint: u32,
    pose: Pose,
    is_live: bool,
}

impl ListedBody<'_> {
    /// The command that makes this body in another service.
    pub fn command(&self) -> Command {
        let make = if self.is_live { Action::Create } else { Action::Prepare };
        Command { body: self.id, action: make(self.desc.clone(), self.pose) }
    }
}

impl Roster {
    pub(super) fn of(bodies: &[ListedBody<'_>]) -> Self {
        let entries = bodies.iter().map(|&ListedBody { id, desc, pose, is_live }| Entry {
            id,
            fingerprint: fingerprint(desc),
            // A body may have fallen farther than a new one can be placed.
            pose: limits::initial_pose(pose),
            is_live,
        });
        Self(entries.collect())
    }

    pub(super) fn matches(&self, bodies: &[ListedBody<'_>]) -> bool {
        self.0.len() == bodies.len()
            && self.0.iter().zip(bodies).all(|(saved, body)| {
                // The caller may know a kinematic body by the target that it has yet to reach.
                let may_be_ahead = body.is_live && body.desc.motion == Motion::Kinematic;
                (saved.id, saved.is_live) == (body.id, body.is_live)
                    && saved.fingerprint == fingerprint(body.desc)
                    && (may_be_ahead || is_within_rounding(saved.pose, body.pose))
            })
    }
}

fn is_within_rounding(a: Pose, b: Pose) -> bool {
    let reach = (a.position.abs().max_element() / NEAR).max(1.0);
    let [from, to] = [a.rotation, b.rotation].map(Vec4::from);
    a.position.abs_diff_eq(b.position, ROUNDING * reach)
        && (from.abs_diff_eq(to, ROUNDING) || from.abs_diff_eq(-to, ROUNDING))
}

fn fingerprint(desc: &BodyDesc) -> u32 {
    let BodyDesc {
        ref shape,
        motion,
        density,
        friction,
        elasticity,
        gravity_scale,
        linear_damping,
        angular_damping,
        lock_rotation,
        trigger,
        continuous,
        can_sleep,
        layers,
        mask,
        reports_contacts,
        is_character,
    } = *desc;
    let numbers = [density, friction, elasticity, gravity_scale, linear_damping, angular_damping];
    let flags = [trigger, continuous, can_sleep, reports_contacts, is_character];
    let mut hasher = Hasher::new();
    hasher.update(&encode(&(motion as u8, numbers, lock_rotation, flags, layers, mask)));
    hash_shape(shape, &mut hasher);
    hasher.finalize()
}

pub(crate) fn hash_shape(shape: &Shape, hasher: &mut Hasher) {
    match shape {
        Shape::Box { half_extents } => hasher.update(&encode(&("box", half_extents))),
        Shape::Sphere { radius } => hasher.update(&encode(&("sphere", radius))),
        Shape::Capsule { radius, half_height } => {
            hasher.update(&encode(&("capsule", radius, half_height)));
        }
        Shape::Cylinder { radius, half_height } => {
            hasher.update(&encode(&("cylinder", radius, half_height)));
        }
        Shape::Mesh { cooked, scale } => {
            hasher.update(&encode(&("mesh", cooked.fingerprint(), scale)));
        }
        Shape::Compound(parts) => {
            hasher.update(&encode(&("compound", parts.len())));
            for (pose, part) in parts.iter() {
                hasher.update(&encode(pose));
                hash_shape(part, hasher);
            }
        }
    }
}
