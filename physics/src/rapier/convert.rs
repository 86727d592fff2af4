//! Our descriptions in Rapier's terms, and back. Pure functions, for any thread.
//!
//! A body is one collider, which has a rigid body for a parent unless it is static. Both carry
//! the [`BodyId`] as user data.

use glam::{BVec3, Vec3};
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, Collider, ColliderBuilder, ColliderHandle, Group,
    InteractionGroups, InteractionTestMode, RigidBody, RigidBodyActivation, SharedShape,
};

use crate::{BodyDesc, BodyId, Motion, Pose, Shape};

pub(super) use rapier3d::math::Pose as Isometry;

/// Rapier squares angular momentum to work out precession, which overflows for a huge body.
const MAX_PRECESSING_INERTIA: f32 = 1e12;

pub(super) fn to_isometry(pose: Pose) -> Isometry {
    Isometry::from_parts(pose.position, pose.rotation)
}

pub(super) fn to_pose(isometry: &Isometry) -> Pose {
    Pose { position: isometry.translation, rotation: isometry.rotation }
}

/// A collider's place in tables that lie beside Rapier's.
pub(super) fn index(handle: ColliderHandle) -> usize {
    handle.into_raw_parts().0 as usize
}

pub(super) fn id_of(collider: &Collider) -> BodyId {
    BodyId(collider.user_data as u64)
}

pub(super) fn collider(id: BodyId, desc: &BodyDesc) -> Collider {
    let shape: SharedShape = match desc.shape {
        Shape::Box { half_extents: half } => SharedShape::cuboid(half.x, half.y, half.z),
        Shape::Sphere { radius } => SharedShape::ball(radius),
        Shape::Capsule { radius, half_height } => SharedShape::capsule_y(half_height, radius),
    };
    let mut meets: ActiveCollisionTypes = ActiveCollisionTypes::default();
    if desc.trigger {
        meets |= ActiveCollisionTypes::KINEMATIC_KINEMATIC | ActiveCollisionTypes::KINEMATIC_FIXED;
    }
    let mut events: ActiveEvents = ActiveEvents::empty();
    events.set(ActiveEvents::COLLISION_EVENTS, desc.reports_contacts);
    ColliderBuilder::new(shape)
        .density(desc.density)
        .friction(desc.friction)
        .restitution(desc.elasticity)
        .sensor(desc.trigger)
        .collision_groups(InteractionGroups::new(
            Group::from_bits_retain(desc.layers),
            Group::from_bits_retain(desc.mask),
            InteractionTestMode::And,
        ))
        .active_collision_types(meets)
        .active_events(events)
        .user_data(id.0.into())
        .build()
}

pub(super) fn largest_inertia(body: &RigidBody) -> f32 {
    body.mass_properties().local_mprops.principal_inertia().max_element()
}

/// Gives a rigid body the settings in `desc`, and wakes it.
pub(super) fn tune(body: &mut RigidBody, id: BodyId, desc: &BodyDesc) {
    let [lock_x, lock_y, lock_z]: [bool; 3] = desc.lock_rotation;
    body.user_data = id.0.into();
    body.set_gravity_scale(desc.gravity_scale, false);
    if desc.motion == Motion::Dynamic {
        body.set_linear_damping(desc.linear_damping);
        body.set_angular_damping(desc.angular_damping);
    }
    body.set_enabled_rotations(!lock_x, !lock_y, !lock_z, false);
    // Precession would leak spin into a locked axis.
    let is_free: bool = !(lock_x || lock_y || lock_z);
    body.enable_gyroscopic_forces(is_free && largest_inertia(body) < MAX_PRECESSING_INERTIA);
    set_spin(body, body.angvel());
    body.enable_ccd(desc.continuous);
    *body.activation_mut() = if desc.can_sleep {
        RigidBodyActivation::active()
    } else {
        RigidBodyActivation::cannot_sleep()
    };
}

/// Rapier's locks stop torques, but would let a spin that is already there go on.
pub(super) fn set_spin(body: &mut RigidBody, spin: Vec3) {
    let locked: BVec3 = BVec3::from(body.is_rotation_locked());
    body.set_angvel(Vec3::select(locked, Vec3::ZERO, spin), true);
}
