//! Converts descriptions to Rapier's types, and back. Pure functions, for any thread.
//!
//! A body is one collider, which has a rigid body for a parent unless it is static. Both carry
//! the [`BodyId`] as user data.

use glam::{BVec3, Vec3};
use rapier3d::parry::shape::TypedShape;
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, Collider, ColliderBuilder, ColliderHandle,
    Group, InteractionGroups, InteractionTestMode, MassProperties, RigidBody, RigidBodyActivation,
    SharedShape,
};

use super::seams;
use crate::cooked::hull;
use crate::limits::MIN_SIZE;
use crate::{BodyDesc, BodyId, Motion, Pose, Shape};

pub(crate) use rapier3d::math::Pose as Isometry;

/// Rapier squares angular momentum to work out precession, which overflows for a huge body.
const MAX_PRECESSING_INERTIA: f32 = 1e12;

pub(crate) fn to_isometry(pose: Pose) -> Isometry {
    Isometry::from_parts(pose.position, pose.rotation)
}

pub(super) fn to_pose(isometry: &Isometry) -> Pose {
    Pose { position: isometry.translation, rotation: isometry.rotation }
}

/// A collider's index in the side tables.
pub(super) fn index(handle: ColliderHandle) -> usize {
    handle.into_raw_parts().0 as usize
}

pub(super) fn id_of(collider: &Collider) -> BodyId {
    BodyId(collider.user_data as u64)
}

pub(crate) fn solid(shape: &Shape) -> SharedShape {
    match *shape {
        Shape::Box { half_extents: half } => SharedShape::cuboid(half.x, half.y, half.z),
        Shape::Sphere { radius } => SharedShape::ball(radius),
        Shape::Capsule { radius, half_height } => SharedShape::capsule_y(half_height, radius),
        Shape::Cylinder { radius, half_height } => SharedShape::cylinder(half_height, radius),
        Shape::Mesh { ref cooked, scale } => cooked.at_scale(scale),
        Shape::Compound(ref parts) => {
            SharedShape::compound(parts.iter().flat_map(convex).collect())
        }
    }
}

/// One part of a compound as convex shapes, which are all that Rapier's compounds hold.
fn convex((pose, shape): &(Pose, Shape)) -> Vec<(Isometry, SharedShape)> {
    let (place, whole) = (to_isometry(*pose), solid(shape));
    let moved = |(inner, part): &(Isometry, SharedShape)| (place * *inner, part.clone());
    match whole.as_typed_shape() {
        TypedShape::Compound(inner) => inner.shapes().iter().map(moved).collect(),
        TypedShape::TriMesh(mesh) => vec![(place, hull::around(mesh.vertices().iter().copied()))],
        _ => vec![(place, whole.clone())],
    }
}

/// Sets a collider's mass from `desc`. A mesh's or compound's mass is computed once here, since
/// Rapier would recompute it on every request.
pub(super) fn set_mass(collider: &mut Collider, desc: &BodyDesc) {
    if !matches!(desc.shape, Shape::Mesh { .. } | Shape::Compound(_)) {
        return collider.set_density(desc.density);
    }
    let mut mass = match collider.shape().as_trimesh() {
        Some(mesh) => {
            let bounds = mesh.local_aabb();
            let half_extents = bounds.half_extents().max(Vec3::splat(MIN_SIZE));
            let centered = MassProperties::from_cuboid(desc.density, half_extents);
            MassProperties { local_com: bounds.center(), ..centered }
        }
        None => collider.shape().mass_properties(desc.density),
    };
    // Rapier rotates a body about its centre of mass, but a kinematic body must use its origin.
    if desc.motion == Motion::Kinematic {
        mass.local_com = Vec3::ZERO;
    }
    collider.set_mass_properties(mass);
}

pub(super) fn collider(id: BodyId, desc: &BodyDesc) -> Collider {
    let mut meets = ActiveCollisionTypes::default();
    if desc.trigger {
        meets |= ActiveCollisionTypes::KINEMATIC_KINEMATIC | ActiveCollisionTypes::KINEMATIC_FIXED;
    }
    if desc.is_character {
        meets |= ActiveCollisionTypes::KINEMATIC_KINEMATIC;
    }
    // A hook also keeps Rapier from recycling a pair, by which it would miss two characters' touch.
    let mut hooks = ActiveHooks::empty();
    hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, seams::has_seams(desc) || desc.is_character);
    let mut events = ActiveEvents::empty();
    events.set(ActiveEvents::COLLISION_EVENTS, desc.reports_contacts);
    let [layers, mask] = [desc.layers, desc.mask].map(Group::from_bits_retain);
    let mut collider = ColliderBuilder::new(solid(&desc.shape))
        .friction(desc.friction)
        .restitution(desc.elasticity)
        .sensor(desc.trigger)
        .collision_groups(InteractionGroups::new(layers, mask, InteractionTestMode::And))
        .active_collision_types(meets)
        .active_events(events)
        .active_hooks(hooks)
        .user_data(id.0.into())
        .build();
    set_mass(&mut collider, desc);
    collider
}

pub(super) fn largest_inertia(body: &RigidBody) -> f32 {
    body.mass_properties().local_mprops.principal_inertia().max_element()
}

/// Gives a rigid body the settings in `desc`, and wakes it.
pub(super) fn configure_body(body: &mut RigidBody, id: BodyId, desc: &BodyDesc) {
    let [lock_x, lock_y, lock_z] = desc.lock_rotation;
    body.user_data = id.0.into();
    body.set_gravity_scale(desc.gravity_scale, false);
    if desc.motion == Motion::Dynamic {
        body.set_linear_damping(desc.linear_damping);
        body.set_angular_damping(desc.angular_damping);
    }
    body.set_enabled_rotations(!lock_x, !lock_y, !lock_z, false);
    // Precession would leak spin into a locked axis.
    let is_free = !(lock_x || lock_y || lock_z);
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
    let locked = BVec3::from(body.is_rotation_locked());
    body.set_angvel(Vec3::select(locked, Vec3::ZERO, spin), true);
}
