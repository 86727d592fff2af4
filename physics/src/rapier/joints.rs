//! Keeps Rapier's joints as the caller's list says. Called by the thread that applies and steps.
//!
//! A body gets a new handle when its shape or its layers change, and Rapier then drops its joints.
//! So each joint's ends are looked up anew for every list. A static body has no rigid body, so its
//! end is on one that stands for the whole world.

use rapier3d::prelude::{
    ActiveHooks, GenericJoint, ImpulseJointHandle, JointAxesMask as Axes, JointAxis, MotorModel,
    RigidBodyBuilder, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use super::bodies::Bodies;
use super::convert::{Isometry, to_isometry};
use super::joint_loads;
use crate::{BodyId, JointDesc, JointType, limits};

/// The damping, per second, with which a motor closes in on its speed. It is all but rigid.
const MOTOR_GAIN: f32 = 1e4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Joints {
    /// In id order.
    links: Vec<Link>,
    /// See [`Hooks::joined`](super::hooks::Hooks::joined).
    pub joined: Vec<[BodyId; 2]>,
    ground: Option<RigidBodyHandle>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Link {
    desc: JointDesc,
    ends: [End; 2],
    handle: ImpulseJointHandle,
}

/// A rigid body, or `None` for the ground, and a frame in its space.
type End = (Option<RigidBodyHandle>, Isometry);

impl Joints {
    /// Returns whether anything has changed.
    pub fn set(&mut self, bodies: &mut Bodies, wanted: &[JointDesc]) -> bool {
        let holding =
            |bodies| wanted.iter().map(limits::joint).filter_map(move |it| resolve(bodies, it));
        if holding(bodies).eq(self.links.iter().map(|link| (link.desc, link.ends))) {
            return false;
        }
        let wanted = Vec::from_iter(holding(bodies));
        let mut former = std::mem::take(&mut self.links).into_iter().peekable();
        for (desc, ends) in wanted {
            while let Some(link) = former.next_if(|link| link.desc.id < desc.id) {
                link.remove(bodies);
            }
            let handle = match former.next_if(|link| link.desc.id == desc.id) {
                Some(link) if (link.desc, link.ends) == (desc, ends) => link.handle,
                Some(link) if link.has_form(&desc, &ends) => link.change(bodies, &desc, &ends),
                other => {
                    other.into_iter().for_each(|link| link.remove(bodies));
                    self.insert(bodies, &desc, &ends)
                }
            };
            self.links.push(Link { desc, ends, handle });
        }
        former.for_each(|link| link.remove(bodies));
        self.joined =
            self.links.iter().filter_map(|link| static_pair(&link.desc, &link.ends)).collect();
        self.joined.sort_unstable();
        true
    }

    /// The joints that bore more than they may in the step that has just run.
    pub fn overloaded<'a>(&'a self, bodies: &'a Bodies) -> impl Iterator<Item = BodyId> + 'a {
        let settings = &bodies.world.integration_parameters;
        let substep = settings.dt / settings.num_solver_iterations as f32;
        let is_overloaded = move |link: &&Link| {
            let limits = [link.desc.break_force, link.desc.break_torque];
            let joint = bodies.world.impulse_joints.get(link.handle).filter(|_| limits != [0.0; 2]);
            let impulses = joint.map(|it| joint_loads::impulses(it, &bodies.world.bodies));
            let mut pairs = impulses.into_iter().flatten().zip(limits);
            pairs.any(|(impulse, most)| most > 0.0 && impulse.length() > most * substep)
        };
        self.links.iter().filter(is_overloaded).map(|link| link.desc.id)
    }

    fn insert(
        &mut self,
        bodies: &mut Bodies,
        desc: &JointDesc,
        ends: &[End; 2],
    ) -> ImpulseJointHandle {
        for (id, (rigid, _)) in desc.bodies.into_iter().zip(ends) {
            let Some(handle) = id.and_then(|id| bodies.find(id)).filter(|_| rigid.is_some()) else {
                continue;
            };
            if static_pair(desc, ends).is_some() {
                let collider = &mut bodies.world.colliders[handle];
                collider.set_active_hooks(
                    collider.active_hooks() | ActiveHooks::MODIFY_SOLVER_CONTACTS,
                );
            }
            bodies.refresh_pairs(handle);
        }
        let world = &mut bodies.world;
        let mut ground =
            || *self.ground.get_or_insert_with(|| world.insert_body(RigidBodyBuilder::fixed()));
        let [first, second] = ends.map(|(rigid, _)| rigid.unwrap_or_else(&mut ground));
        world.impulse_joints.insert(first, second, constraint(desc, ends), true)
    }
}

impl Link {
    fn has_form(&self, desc: &JointDesc, ends: &[End; 2]) -> bool {
        let pair = |it: &JointDesc, ends: &[End; 2]| {
            (it.joint_type, it.bodies, it.collide, ends.map(|end| end.0))
        };
        pair(&self.desc, &self.ends) == pair(desc, ends)
    }

    fn change(&self, bodies: &mut Bodies, desc: &JointDesc, ends: &[End; 2]) -> ImpulseJointHandle {
        if let Some(joint) = bodies.world.impulse_joints.get_mut(self.handle, true) {
            joint.data = constraint(desc, ends);
        }
        self.handle
    }

    fn remove(self, bodies: &mut Bodies) {
        bodies.world.impulse_joints.remove(self.handle, true);
        for id in self.desc.bodies.into_iter().flatten() {
            // Its contacts with the other body may count again.
            let handle = bodies.find(id).filter(|&it| bodies.rigid_body(it).is_some());
            handle.into_iter().for_each(|handle| bodies.refresh_pairs(handle));
        }
    }
}

/// A joint with its ends, if both are live and one of them is dynamic.
fn resolve(bodies: &Bodies, desc: JointDesc) -> Option<(JointDesc, [End; 2])> {
    let end = |side: usize| {
        let frame = to_isometry(desc.frames[side]);
        let Some(id) = desc.bodies[side] else { return Some((None, frame)) };
        let collider = &bodies.world.colliders[bodies.find(id)?];
        Some((collider.parent(), collider.parent().map_or(*collider.position() * frame, |_| frame)))
    };
    let ends = [end(0)?, end(1)?];
    let is_dynamic =
        |(rigid, _): &End| rigid.is_some_and(|it| bodies.world.bodies[it].is_dynamic());
    (ends[0].0 != ends[1].0 && ends.iter().any(is_dynamic)).then_some((desc, ends))
}

/// The bodies of a joint, if one is static and the two are not to collide.
fn static_pair(desc: &JointDesc, ends: &[End; 2]) -> Option<[BodyId; 2]> {
    let [a, b] = [desc.bodies[0]?, desc.bodies[1]?];
    (!desc.collide && ends.iter().any(|(rigid, _)| rigid.is_none())).then_some([a.min(b), a.max(b)])
}

fn constraint(desc: &JointDesc, ends: &[End; 2]) -> GenericJoint {
    let (locked, coupled, axis) = match desc.joint_type {
        JointType::Fixed => (Axes::LOCKED_FIXED_AXES, Axes::empty(), JointAxis::LinX),
        JointType::Hinge => (Axes::LOCKED_REVOLUTE_AXES, Axes::empty(), JointAxis::AngX),
        JointType::Slider => (Axes::LOCKED_PRISMATIC_AXES, Axes::empty(), JointAxis::LinX),
        JointType::Ball => (Axes::LIN_AXES, Axes::ANG_Y | Axes::ANG_Z, JointAxis::AngX),
        JointType::Rope | JointType::Spring => (Axes::empty(), Axes::LIN_AXES, JointAxis::LinX),
    };
    let mut joint = GenericJoint::new(locked);
    (joint.local_frame1, joint.local_frame2) = (ends[0].1, ends[1].1);
    (joint.coupled_axes, joint.contacts_enabled) = (coupled, desc.collide);
    let pull = |joint: &mut GenericJoint, target| {
        joint.set_motor_position(axis, target, desc.stiffness, desc.damping);
        joint.set_motor_model(axis, MotorModel::ForceBased);
    };
    let mut limits = desc.limits;
    match desc.joint_type {
        JointType::Hinge | JointType::Slider if desc.motor_force > 0.0 => {
            match desc.motor_target {
                Some(target) => pull(&mut joint, target),
                None => _ = joint.set_motor_velocity(axis, desc.motor_speed, MOTOR_GAIN),
            }
            joint.set_motor_max_force(axis, desc.motor_force);
        }
        JointType::Ball => {
            desc.swing_limit
                .into_iter()
                .for_each(|it| _ = joint.set_limits(JointAxis::AngY, [0.0, it]));
        }
        JointType::Rope => limits = Some([0.0, desc.length]),
        JointType::Spring => {
            limits = None;
            pull(&mut joint, desc.length);
        }
        _ => {}
    }
    limits.into_iter().for_each(|it| _ = joint.set_limits(axis, it));
    joint
}
