//! The engine's record of each rigid body, and the interpolation of its pose between physics steps.

use super::Simulation;
use crate::base::{Flag, NutId};
use crate::world::Snapshot;
use glam::{Affine3A, Mat3A, Quat, Vec3};
use scurry_physics::{BodyDesc, BodyId, BodyState, Motion, Parts, Pose};

#[derive(Clone)]
pub(crate) struct Body {
    pub id: NutId,
    pub desc: BodyDesc,
    /// The poses after the second-to-last and the last physics step.
    pub previous: Pose,
    pub pose: Pose,
    /// The nut's global pose when nut and body were last in sync, so any difference is the game's
    /// write. Under a parent it differs from `pose` by the rounding of the parent's inverse.
    pub last_synced_pose: Pose,
    status: BodyStatus,
    /// For a kinematic body: the seconds left for its position, and for its rotation, to reach the
    /// pose that the game has written. Zero once reached.
    pub time_to_target: [f32; 2],
    /// The number of the sync point at which the body went live.
    pub created_at_sync: u64,
}

#[derive(Clone)]
enum BodyStatus {
    /// The nut's subtree is still being attached.
    Dormant,
    Live,
    /// The nut was destroyed. The last state is kept for its `destroyed` hook.
    Destroyed(Box<BodyState>),
}

/// The rigid transform from a body's simulated pose to its interpolated pose.
#[derive(Clone, Copy)]
pub(crate) struct Blend<'w> {
    body: &'w Body,
    alpha: f32,
}

pub(crate) fn body_id(id: NutId) -> BodyId {
    BodyId(id.into())
}

/// The time to a kinematic target that is left after a step. A rounding error counts as zero.
pub(crate) fn time_left(time_to_target: f32, dt: f32) -> f32 {
    if time_to_target > dt * 1.001 { time_to_target - dt } else { 0.0 }
}

impl Body {
    pub fn new(id: NutId, desc: BodyDesc, pose: Pose, is_live: bool, created_at_sync: u64) -> Self {
        let status = if is_live { BodyStatus::Live } else { BodyStatus::Dormant };
        Self {
            id,
            desc,
            previous: pose,
            pose,
            last_synced_pose: pose,
            status,
            time_to_target: [0.0; 2],
            created_at_sync,
        }
    }

    pub fn is_destroyed(&self) -> bool {
        matches!(self.status, BodyStatus::Destroyed(_))
    }

    pub fn mark_destroyed(&mut self, last: BodyState) {
        self.status = BodyStatus::Destroyed(Box::new(last));
    }

    pub fn is_live(&self) -> bool {
        matches!(self.status, BodyStatus::Live)
    }

    /// Whether the position, and the rotation, are still moving toward a kinematic target.
    pub fn targeted_parts(&self) -> Parts {
        Parts { position: self.time_to_target[0] > 0.0, rotation: self.time_to_target[1] > 0.0 }
    }

    /// The pose that a kinematic body should reach in one step from `from`.
    pub fn step_target(&self, from: Pose, dt: f32) -> Pose {
        let [is_moving, is_rotating] = self.time_to_target.map(|left| time_left(left, dt) > 0.0);
        let mut to = self.last_synced_pose;
        if is_moving {
            to.position = from.position.lerp(to.position, dt / self.time_to_target[0]);
        }
        if is_rotating {
            to.rotation = from.rotation.slerp(to.rotation, dt / self.time_to_target[1]);
        }
        to
    }

    /// Moves these parts to the nut's pose at once, with no interpolation.
    pub fn snap(&mut self, parts: Parts) {
        parts.copy(self.last_synced_pose, &mut self.previous);
        parts.copy(self.last_synced_pose, &mut self.pose);
    }
}

impl Blend<'_> {
    /// The slot of the body's nut.
    #[inline]
    pub fn slot(self) -> u32 {
        self.body.id.slot
    }

    #[inline]
    pub fn rotation(self) -> Quat {
        let (from, to) = (self.body.previous.rotation, self.body.pose.rotation);
        if from == to { Quat::IDENTITY } else { from.lerp(to, self.alpha) * to.inverse() }
    }

    #[inline]
    pub fn position(self, position: Vec3) -> Vec3 {
        let (from, to) = (self.body.previous.position, self.body.pose.position);
        let offset = if position == to { Vec3::ZERO } else { self.rotation() * (position - to) };
        from.lerp(to, self.alpha) + offset
    }

    #[inline]
    pub fn matrix(self, matrix: Affine3A) -> Affine3A {
        let translation = self.position(matrix.translation.into());
        Affine3A {
            matrix3: Mat3A::from_quat(self.rotation()) * matrix.matrix3,
            translation: translation.into(),
        }
    }
}

impl Simulation {
    /// The state of a nut's body. During the nut's `destroyed` hook, this is the last state it had.
    pub fn body_state(&self, id: NutId) -> Option<BodyState> {
        match &self.bodies.get(id.slot).filter(|body| body.id == id)?.status {
            BodyStatus::Dormant => None,
            BodyStatus::Live => self.service.body(body_id(id)),
            BodyStatus::Destroyed(last) => Some(**last),
        }
    }

    /// The parts of a nut's pose whose writes are no concern of interpolation: physics
    /// interpolates that part itself, or the write teleports a dynamic body.
    pub fn owned_parts(&self, nut: NutId) -> Parts {
        self.bodies.get(nut.slot).filter(|body| body.id == nut).map_or(Parts::NONE, |body| {
            let Parts { position, rotation } = Parts::differing(body.previous, body.pose);
            Parts { position: position || body.desc.motion == Motion::Dynamic, rotation }
        })
    }

    /// The interpolation of the nearest dynamic or moving body at or above a nut.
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
        Some(Blend { body, alpha: world.time.blend() })
    }
}
