//! The force and the torque that a joint bore in Rapier's last substep. A pure function.
//!
//! Rapier orthogonalises a joint's rows before it solves them, and reports the impulses of the new
//! rows. So each of those is a mixture of forces and torques, which is made again here.

use glam::{Mat3, Vec3};
use rapier3d::prelude::{ImpulseJoint, RigidBodySet};

/// A force at a joint's anchor, and a torque.
pub(super) type Wrench = [Vec3; 2];

/// A joint's impulse and its angular impulse.
pub(super) fn impulses(joint: &ImpulseJoint, bodies: &RigidBodySet) -> Wrench {
    let (data, pair) = (&joint.data, [joint.body1(), joint.body2()].map(|it| &bodies[it]));
    let (first, second) =
        (*pair[0].position() * data.local_frame1, *pair[1].position() * data.local_frame2);
    // How fast one wrench moves the two bodies along another.
    let product = |[force, torque]: Wrench, [along, about]: Wrench| -> f32 {
        let moving = pair.iter().filter(|body| body.is_dynamic());
        let terms = moving.map(|body| {
            let (mass, arm) = (body.mass_properties(), second.translation - body.center_of_mass());
            let spin = mass.effective_world_inv_inertia * (torque + arm.cross(force));
            (mass.effective_inv_mass * force).dot(along) + spin.dot(about + arm.cross(along))
        });
        terms.sum()
    };
    let basis = Mat3::from_quat(first.rotation);
    let row = |axis: usize| match (axis, data.coupled_axes.bits() & (1 << axis) != 0) {
        (..3, false) => [basis.col(axis), Vec3::ZERO],
        (..3, true) => [(second.translation - first.translation).normalize_or_zero(), Vec3::ZERO],
        (_, false) => [Vec3::ZERO, basis.col(axis - 3)],
        (_, true) => {
            [Vec3::ZERO, basis.x_axis.cross(second.rotation * Vec3::X).normalize_or_zero()]
        }
    };
    let add = |[force, torque]: Wrench, [along, about]: Wrench, times: f32| {
        [force + along * times, torque + about * times]
    };

    let (mut total, mut locks, mut count) = ([Vec3::ZERO; 2], [[Vec3::ZERO; 2]; 6], 0);
    let orthogonal = |axis, locks: &[Wrench]| {
        locks.iter().fold(row(axis), |row, &lock| {
            add(row, lock, -product(row, lock) / product(lock, lock).max(f32::MIN_POSITIVE))
        })
    };
    // Rapier's order. Its row for a locked turn is that of a quaternion, and so half as long.
    let axes = [(3, 0.5), (4, 0.5), (5, 0.5), (0, 1.0), (1, 1.0), (2, 1.0)];
    for (axis, length) in
        axes.into_iter().filter(|(axis, _)| data.locked_axes.bits() & (1 << axis) != 0)
    {
        locks[count] = orthogonal(axis, &locks[..count]);
        total = add(total, locks[count], joint.impulses[axis] * length);
        count += 1;
    }
    (0..6).fold(total, |total, axis| {
        let limited = add(total, orthogonal(axis, &locks[..count]), data.limits[axis].impulse);
        add(limited, row(axis), data.motors[axis].impulse)
    })
}
