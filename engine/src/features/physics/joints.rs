//! [`JointNut`], and the list of joints that the physics service gets before each step.
//!
//! All state is in components, and the list is worked out from them anew each time. So nothing has
//! to follow a joint's bodies as they stream in, change their shapes or leave.

use super::body::body_id;
use super::{PhysicsNut, Simulation};
use crate::base::{Error, ErrorKind, Flag, NutId};
use crate::world::{Component, NutRef, Snapshot, World, component};
use glam::{Quat, Vec2, Vec3};
use scurry_physics::{BodyId, JointDesc, JointType, Pose};
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;
use std::mem::{replace, take};

component! {
    /// A [`WorldNut`](crate::WorldNut) that joins two bodies, at its own position and as they stand.
    /// Every property can change while the game runs.
    JointNut {
        /// The motion that it allows.
        joint_type: JointType = JointType::Fixed;
        /// One body. With none, it is the world.
        body_a: NutId = NutId::NONE;
        /// The other body. With none, it is the world.
        body_b: NutId = NutId::NONE;
        /// What it turns about or slides along, in its own space.
        axis: Vec3 = Vec3::Y;
        /// The least and the most radians about the axis, or for a slider metres, from where it began.
        limits: Option<Vec2> = None;
        /// The most radians by which a ball joint bends away from its axis.
        swing_limit: f32 = PI, in 0.0..=f64::from(PI);
        /// A rope's length, or a spring's at rest. At 0 it is the length with which it began.
        length: f32 = 0.0, in 0.0..=1e5;
        /// Where a rope or a spring ends, in the space of the body that it holds.
        end_offset: Vec3 = Vec3::ZERO;
        /// The force for each metre or radian of a spring, or of a motor that has a target.
        stiffness: f32 = 100.0, in 0.0..=1e12;
        /// Their force against each metre or radian a second.
        damping: f32 = 1.0, in 0.0..=1e12;
        /// The most torque or force of a hinge's or a slider's motor. At 0 it has none.
        motor_force: f32 = 0.0, in 0.0..=1e12;
        /// The motor's radians or metres a second. At 0 it is a brake.
        motor_speed: f32 = 0.0;
        /// The radians or metres toward which the motor pulls, in place of keeping a speed.
        motor_target: Option<f32> = None;
        /// The newtons at which it breaks. At 0 it never does.
        break_force: f32 = 0.0, in 0.0..=1e12;
        /// The newton metres at which it breaks. At 0 it never does.
        break_torque: f32 = 0.0, in 0.0..=1e12;
        /// Whether its two bodies collide with each other.
        collide: bool = false;
        /// Whether it has let go. The engine sets this. Clearing it joins the bodies as they then stand.
        broken: bool = false;
    }
}

/// A message to a [`JointNut`] and to its parent: the joint has borne more than it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JointBroke {
    /// The joint's nut.
    pub joint: NutId,
}

/// Where a joint holds its bodies. It is found as the joint begins, and again if its setup changes.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct JointAnchors {
    setup: Setup,
    /// Each in the space of its [holder](Snapshot::holders).
    frames: [Pose; 2],
    /// Between the two, as it began.
    distance: f32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Setup {
    /// The world, if it is one of the two, comes first.
    bodies: [NutId; 2],
    axis: Vec3,
    /// Set for a joint whose two ends are apart.
    end_offset: Option<Vec3>,
}

impl Component for JointAnchors {}

impl JointNut {
    /// A joint of a type between two bodies, of which [`NutId::NONE`] is the world.
    pub fn new(joint_type: JointType, body_a: NutId, body_b: NutId) -> Self {
        Self { joint_type, body_a, body_b, ..Self::default() }
    }

    fn setup(&self) -> Setup {
        let &Self { body_a, body_b, axis, .. } = self;
        let is_line = matches!(self.joint_type, JointType::Rope | JointType::Spring);
        let bodies = if body_b == NutId::NONE { [body_b, body_a] } else { [body_a, body_b] };
        Setup { bodies, axis, end_offset: is_line.then_some(self.end_offset) }
    }
}

impl NutRef<'_> {
    /// How far its joint has moved since it began: radians about the axis for a hinge or a ball
    /// joint, and metres along it for a slider. For a rope or a spring, the metres between its ends.
    pub fn joint_position(self) -> Option<f32> {
        let [from, to] = self.joint_ends()?;
        let (offset, turn) = (to.position - from.position, from.rotation.inverse() * to.rotation);
        Some(match self.get::<JointNut>()?.joint_type {
            JointType::Slider => offset.dot(from.rotation * Vec3::X),
            JointType::Rope | JointType::Spring => offset.length(),
            _ => 2.0 * (turn.x / turn.w).atan(),
        })
    }

    /// The two ends of its joint in the world, while that holds. The X of each is the axis.
    pub(crate) fn joint_ends(self) -> Option<[Pose; 2]> {
        let JointAnchors { setup, frames, .. } = self.get()?;
        let holders = self.world.holders(self.id.slot, setup)?;
        Some([0, 1].map(|side| holders[side].carry(frames[side])))
    }
}

impl Snapshot {
    /// The poses of what a joint's two ends are fixed in, if both bodies are simulated.
    ///
    /// The world's end goes with the joint's own nut, so moving a level moves it too. If that nut
    /// lies under the other body, it goes with that body's parent.
    fn holders(
        &self,
        slot: u32,
        Setup { bodies: [first, second], .. }: &Setup,
    ) -> Option<[Pose; 2]> {
        let pose_of = |id: &NutId| {
            let body = self.simulation().bodies.get(id.slot);
            body.filter(|body| body.id == *id && body.is_live()).map(|body| body.last_synced_pose)
        };
        let of_second = pose_of(second)?;
        if *first != NutId::NONE {
            return Some([pose_of(first)?, of_second]);
        }
        let is_carried = self.tree.lineage(slot).any(|above| above == second.slot);
        let holder = self.at(if is_carried { self.tree.parent(second.slot)? } else { slot });
        Some([
            Pose { position: holder.global_position(), rotation: holder.global_rotation() },
            of_second,
        ])
    }
}

impl World {
    /// Gives the service the joints of the next step.
    pub(super) fn send_joints(&mut self) {
        let mut nuts = take(&mut self.simulation_mut().scratch.nuts);
        let mut joints = take(&mut self.simulation_mut().scratch.joints);
        // A joint that has been removed must not leave its anchors to the nut's next one.
        let anchored = self.components.builtin::<JointAnchors>().iter().map(|(slot, _)| slot);
        let stale = anchored.filter(|&slot| !self.components.of::<JointNut>().contains(slot));
        nuts.extend(stale.map(|slot| self.tree.id(slot)).filter(|&nut| self.tree.exists(nut)));
        nuts.drain(..).for_each(|nut| self.put_component::<JointAnchors>(nut, None));

        let slots = self.components.of::<JointNut>().iter().map(|(slot, _)| slot);
        nuts.extend(
            slots.filter(|&slot| self.tree.has(slot, Flag::Live)).map(|it| self.tree.id(it)),
        );
        joints.clear();
        joints.extend(nuts.drain(..).filter_map(|nut| self.describe_joint(nut)));
        joints.sort_unstable_by_key(|joint| joint.id);

        let Simulation { service, scratch, .. } = self.simulation_mut();
        let is_refused = !service.set_joints(&joints) && !replace(&mut scratch.lacks_joints, true);
        if let Some(first) = joints.first().filter(|_| is_refused) {
            self.refuse_joint(first.id.0.into(), "the physics module has no joints");
        }
        let scratch = &mut self.simulation_mut().scratch;
        (scratch.nuts, scratch.joints) = (nuts, joints);
    }

    pub(super) fn break_joint(&mut self, joint: BodyId) {
        let joint = joint.0.into();
        self.end_joint(joint);
        self.announce(joint, JointBroke { joint });
    }

    fn end_joint(&mut self, nut: NutId) {
        self.change_component(nut, |joint: &mut JointNut| joint.broken = true);
        self.put_component::<JointAnchors>(nut, None);
    }

    fn refuse_joint(&mut self, nut: NutId, cause: &str) {
        self.report_of(nut, Error::new(ErrorKind::BadRequest, &[&"a joint", &cause]));
    }

    /// `None` for a joint that is broken, or that waits for a body.
    fn describe_joint(&mut self, nut: NutId) -> Option<JointDesc> {
        let joint = self.at(nut.slot).get::<JointNut>()?.clone();
        let setup = joint.setup();
        let is_gone = |&body: &NutId| body != NutId::NONE && !self.tree.exists(body);
        if joint.broken {
            self.put_component::<JointAnchors>(nut, None);
            return None;
        } else if setup.bodies.iter().any(is_gone) {
            self.end_joint(nut);
            return None;
        }
        let anchors =
            self.at(nut.slot).get::<JointAnchors>().filter(|it| it.setup == setup).cloned();
        let JointAnchors { mut frames, distance, .. } =
            anchors.or_else(|| self.anchor(nut, setup))?;
        let bodies = setup.bodies.map(|body| (body != NutId::NONE).then(|| body_id(body)));
        if bodies[0].is_none() {
            frames[0] = self.holders(nut.slot, &setup)?[0].carry(frames[0]);
        }
        Some(JointDesc {
            id: body_id(nut),
            joint_type: joint.joint_type,
            bodies,
            frames,
            limits: joint.limits.map(Vec2::into),
            swing_limit: Some(joint.swing_limit).filter(|&limit| limit < PI),
            length: if joint.length > 0.0 { joint.length } else { distance },
            stiffness: joint.stiffness,
            damping: joint.damping,
            motor_force: joint.motor_force,
            motor_speed: joint.motor_speed,
            motor_target: joint.motor_target,
            break_force: joint.break_force,
            break_torque: joint.break_torque,
            collide: joint.collide,
        })
    }

    /// Finds where a joint holds its bodies, as all three stand now.
    fn anchor(&mut self, nut: NutId, setup: Setup) -> Option<JointAnchors> {
        if let Some(cause) = self.flaw_in(nut, &setup) {
            self.refuse_joint(nut, &cause);
            self.end_joint(nut);
            return None;
        }
        let ([first, second], own) = (self.holders(nut.slot, &setup)?, self.global_pose(nut.slot));
        let rotation = own.rotation * Quat::from_rotation_arc(Vec3::X, setup.axis.normalize());
        let start = Pose { rotation, ..own };
        let far = |offset| Pose { position: second.position + second.rotation * offset, rotation };
        let end = setup.end_offset.map_or(start, far);
        let frames = [first.local(start), second.local(end)];
        let anchors =
            JointAnchors { setup, frames, distance: start.position.distance(end.position) };
        self.put_component(nut, Some(anchors.clone()));
        Some(anchors)
    }

    /// Why a joint cannot hold. One that is not ready yet may still be set up by its `ready`.
    fn flaw_in(&self, nut: NutId, Setup { bodies, axis, end_offset }: &Setup) -> Option<String> {
        let mut named = bodies.iter().filter_map(|&body| self.nut(body));
        let cause = if !self.tree.has(nut.slot, Flag::Readied) && bodies[0] == bodies[1] {
            return None;
        } else if bodies[0] == bodies[1] {
            "\"bodyA\" and \"bodyB\" must name one body or two".into()
        } else if axis.try_normalize().is_none() || !end_offset.is_none_or(Vec3::is_finite) {
            "\"axis\" must have a direction, and \"endOffset\" must be finite".into()
        } else {
            format!(
                "{} is no PhysicsNut",
                named.find(|it| it.get::<PhysicsNut>().is_none())?.path()
            )
        };
        Some(cause)
    }
}
