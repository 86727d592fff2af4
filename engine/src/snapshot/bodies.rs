//! What the engine remembers of each body, and where that has it drawn between two physics steps.

use super::Snapshot;
use crate::id::NutId;
use crate::tree::Flag;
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
    pub seen: Pose,
    standing: Standing,
    /// For a kinematic body: the seconds in which its position, and its rotation, are to catch up
    /// with what a script has written. Zero where they have.
    pub journey: [f32; 2],
    /// The number of the sync point at which it went live.
    pub born: u64,
}

enum Standing {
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
pub(crate) fn time_left(journey: f32, dt: f32) -> f32 {
    if journey > dt * 1.001 { journey - dt } else { 0.0 }
}

impl Body {
    pub fn new(id: NutId, desc: BodyDesc, pose: Pose, is_live: bool, born: u64) -> Self {
        let standing = if is_live { Standing::Live } else { Standing::Dormant };
        Self { id, desc, previous: pose, pose, seen: pose, standing, journey: [0.0; 2], born }
    }

    pub fn is_gone(&self) -> bool {
        matches!(self.standing, Standing::Gone(_))
    }

    pub fn depart(&mut self, last: BodyState) {
        self.standing = Standing::Gone(Box::new(last));
    }

    pub fn is_live(&self) -> bool {
        matches!(self.standing, Standing::Live)
    }

    /// The parts that are on a journey.
    pub fn steered(&self) -> Parts {
        Parts { position: self.journey[0] > 0.0, rotation: self.journey[1] > 0.0 }
    }

    /// Where a step from this pose is to take the parts that are on a journey.
    pub fn waypoint(&self, from: Pose, dt: f32) -> Pose {
        let [goes_on, turns_on] = self.journey.map(|left| time_left(left, dt) > 0.0);
        let mut to = self.seen;
        if goes_on {
            to.position = from.position.lerp(to.position, dt / self.journey[0]);
        }
        if turns_on {
            to.rotation = from.rotation.slerp(to.rotation, dt / self.journey[1]);
        }
        to
    }

    /// Has these parts drawn where the nut is, with no journey there.
    pub fn snap(&mut self, parts: Parts) {
        parts.copy(self.seen, &mut self.previous);
        parts.copy(self.seen, &mut self.pose);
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

impl Snapshot {
    /// The state of a nut's body, which for a nut in its `destroyed` hook is the last that it had.
    pub(crate) fn body_state(&self, id: NutId) -> Option<BodyState> {
        match &self.bodies.get(id.slot).filter(|body| body.id == id)?.standing {
            Standing::Dormant => None,
            Standing::Live => self.physics.body(body_id(id)),
            Standing::Gone(last) => Some(**last),
        }
    }

    /// The blend of the nearest body at or above a nut that moves of its own accord.
    #[inline]
    pub(crate) fn blend(&self, slot: u32) -> Option<Blend<'_>> {
        let moves =
            |body: &&Body| body.desc.motion == Motion::Dynamic || body.previous != body.pose;
        let body = self
            .tree
            .lineage(slot)
            .filter_map(|above| self.bodies.get(above).filter(|_| self.tree.has(above, Flag::Body)))
            .find(moves)?;
        Some(Blend { body, share: self.time.blend() })
    }
}
