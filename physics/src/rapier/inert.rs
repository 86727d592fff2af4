//! Bodies that are in Rapier's world but take no part in it: dormant ones, and removed ones that
//! wait to be freed.
//!
//! Disabling a collider, or changing its groups, takes it out of the broad phase's tree, which is
//! the very cost that streaming must spread out. A pair filter leaves the tree alone. So a collider
//! is inert exactly when it asks for the filter, and the filter refuses every pair. Other colliders
//! pay nothing. Rapier calls the filter from its worker threads.

use glam::Vec3;
use rapier3d::prelude::{
    ActiveHooks, Collider, PairFilterContext, PhysicsHooks, RigidBody, RigidBodyActivation,
    SolverFlags,
};

use crate::BodyId;

/// The user data of an inert rigid body. It is no [`BodyId`].
const NOBODY: u128 = u128::MAX;

pub(super) struct RefusePairs;

impl PhysicsHooks for RefusePairs {
    fn filter_contact_pair(&self, _: &PairFilterContext) -> Option<SolverFlags> {
        None
    }

    fn filter_intersection_pair(&self, _: &PairFilterContext) -> bool {
        false
    }
}

pub(super) fn is_inert(collider: &Collider) -> bool {
    !collider.active_hooks().is_empty()
}

pub(super) fn set_inert(collider: &mut Collider, inert: bool) {
    collider.set_active_hooks(if inert {
        ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::FILTER_INTERSECTION_PAIR
    } else {
        ActiveHooks::empty()
    });
}

/// Leaves the rigid body of an inert collider hanging still. `convert::tune` undoes it.
pub(super) fn suspend(body: &mut RigidBody) {
    body.user_data = NOBODY;
    body.set_gravity_scale(0.0, false);
    body.set_linvel(Vec3::ZERO, false);
    body.set_angvel(Vec3::ZERO, false);
    body.enable_ccd(false);
    *body.activation_mut() = RigidBodyActivation::active();
}

/// Whose rigid body this is, unless it is suspended.
pub(super) fn owner(body: &RigidBody) -> Option<BodyId> {
    u64::try_from(body.user_data).ok().map(BodyId)
}
