//! What the engine remembers of each body, and where that has it drawn between two physics steps.

use super::Simulation;
use crate::base::id::NutId;
use crate::base::tree::Flag;
use crate::world::Snapshot;
use glam::{Affine3A, Mat3A, Quat, Vec3};
use scurry_physics::{BodyDesc, BodyId, BodyState, Motion, Parts, Pose};

pub(crate) struct Body {
    pub id: NutId,
    pub desc: BodyDesc,
    /// Its pose at the last physics step but one, and at the last.
    pub previous: Pose,
    pub pose: Pose,
    /// The nut's global pose when the two last agreed. Any difference is a script's doing. Under a
    /// parent it is not bit for bit `pose`, which goes through the parent's inverse and back.
    pub last_synced_pose: Pose,
    status: BodyStatus,
    /// For a kinematic body: the seconds in which its position, and its rotation, are to catch up
    /// with what a script has written. Zero where they have.
    pub time_to_target: [f32; 2],
    /// The number of the sync point at which it went live.
    pub born: u64,
}

enum BodyStatus {
    /// Its subtree is still being attached.
    Dormant,
    Live,
    /// Its nut was destroyed. This is what the `destroyed` hook reads.
    Gone(Box<BodyState>),
}

/// The rigid motion from where a body is to where it is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Blend<'w> {
    body: &'w Body,
    share: f32,
}

pub(crate) fn body_id(id: NutId) -> BodyId {
    BodyId(id.into())
}

/// What a step leaves of a journey. A mere rounding error is not worth another.
pub(crate) fn time_left(time_to_target: f32, dt: f32) -> f32 {
    if time_to_target > dt * 1.001 { time_to_target - dt } else { 0.0 }
}

impl Body {
    pub fn new(id: NutId, desc: BodyDesc, pose: Pose, is_live: bool, born: u64) -> Self {
        let status = if is_live { BodyStatus::Live } else { BodyStatus::Dormant };
        Self {
            id,
            desc,
            previous: pose,
            pose,
            last_synced_pose: pose,
            status,
            time_to_target: [0.0; 2],
            born,
        }
    }

    pub fn is_gone(&self) -> bool {
        matches!(self.status, BodyStatus::Gone(_))
    }

    pub fn depart(&mut self, last: BodyState) {
        self.status = BodyStatus::Gone(Box::new(last));
    }

    pub fn is_live(&self) -> bool {
        matches!(self.status, BodyStatus::Live)
    }

    /// The parts that are on a journey.
    pub fn steered(&self) -> Parts {
        Parts { position: self.time_to_target[0] > 0.0, rotation: self.time_to_target[1] > 0.0 }
    }

    /// Where a step from this pose is to take the parts that are on a journey.
    pub fn waypoint(&self, from: Pose, dt: f32) -> Pose {
        let [goes_on, turns_on] = self.time_to_target.map(|left| time_left(left, dt) > 0.0);
        let mut to = self.last_synced_pose;
        if goes_on {
            to.position = from.position.lerp(to.position, dt / self.time_to_target[0]);
        }
        if turns_on {
            to.rotation = from.rotation.slerp(to.rotation, dt / self.time_to_target[1]);
        }
        to
    }

    /// Has these parts drawn where the nut is, with no journey there.
    pub fn snap(&mut self, parts: Parts) {
        parts.copy(self.last_synced_pose, &mut self.previous);
        parts.copy(self.last_synced_pose, &mut self.pose);
    }
}

impl Blend<'_> {
    #[inline]
    pub fn turn(self) -> Quat {
        let (from, to) = (self.body.previous.rotation, self.body.pose.rotation);
        if from == to { Quat::IDENTITY } else { from.lerp(to, self.share) * to.inverse() }
    }

    #[inline]
    pub fn position(self, position: Vec3) -> Vec3 {
        let (from, to) = (self.body.previous.position, self.body.pose.position);
        let offset = if position == to { Vec3::ZERO } else { self.turn() * (position - to) };
        from.lerp(to, self.share) + offset
    }

    #[inline]
    pub fn matrix(self, matrix: Affine3A) -> Affine3A {
        let translation = self.position(matrix.translation.into());
        Affine3A {
            matrix3: Mat3A::from_quat(self.turn()) * matrix.matrix3,
            translation: translation.into(),
        }
    }
}

impl Simulation {
    /// The state of a nut's body, which for a nut in its `destroyed` hook is the last that it had.
    pub fn body_state(&self, id: NutId) -> Option<BodyState> {
        match &self.bodies.get(id.slot).filter(|body| body.id == id)?.status {
            BodyStatus::Dormant => None,
            BodyStatus::Live => self.service.body(body_id(id)),
            BodyStatus::Gone(last) => Some(**last),
        }
    }

    /// The blend of the nearest body at or above a nut that moves of its own accord.
    #[inline]
    pub fn blend(&self, world: &Snapshot, slot: u32) -> Option<Blend<'_>> {
        let moves =
            |body: &&Body| body.desc.motion == Motion::Dynamic || body.previous != body.pose;
        let body = world
            .tree
            .lineage(slot)
            .filter_map(|above| {
                self.bodies.get(above).filter(|_| world.tree.has(above, Flag::Body))
            })
            .find(moves)?;
        Some(Blend { body, share: world.time.blend() })
    }
}
