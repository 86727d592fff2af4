//! Inert bodies: dormant or removed ones that are in Rapier's world but take no part in it.
//!
//! Disabling a collider, or changing its groups, takes it out of the broad phase's tree, which is
//! the very cost that streaming must spread out. A pair filter leaves the tree alone. A collider
//! that asks for the filter is *guarded*, and goes live or inert by a flag here, unknown to Rapier.
//! But Rapier cannot recycle a guarded pair's contacts. So a static collider is born guarded, and
//! loses the guard when something first comes near, which for most of a level is never.
//!
//! [`PairFilter`] owns those flags. Rapier calls the filter from its workers; all else is called by
//! the thread that applies and steps.

use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use rapier3d::prelude::{
    ActiveHooks, ColliderHandle, ColliderSet, PairFilterContext, RigidBody, RigidBodyActivation,
};
use serde::{Deserialize, Serialize};

use super::convert::index;
use crate::BodyId;

/// The user data of an inert rigid body. It is no [`BodyId`].
const NO_BODY: u128 = u128::MAX;
const GUARD: ActiveHooks =
    ActiveHooks::FILTER_CONTACT_PAIRS.union(ActiveHooks::FILTER_INTERSECTION_PAIR);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum State {
    Live,
    LiveAndGuarded,
    /// Always guarded.
    Inert,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct PairFilter {
    /// By the index of the collider.
    states: Vec<State>,
    /// Live, guarded colliders that something came near in this step, in no fixed order. Empty
    /// between steps.
    #[serde(skip)]
    approached: Mutex<Vec<ColliderHandle>>,
}

impl PairFilter {
    /// Registers a new collider as live.
    pub(super) fn register(&mut self, handle: ColliderHandle, colliders: &mut ColliderSet) {
        if self.states.len() <= index(handle) {
            self.states.resize(index(handle) + 1, State::Live);
        }
        self.states[index(handle)] = State::Live;
        if colliders[handle].parent().is_none() {
            self.set_inert(handle, false, colliders);
        }
    }

    pub(super) fn is_inert(&self, handle: ColliderHandle) -> bool {
        self.states[index(handle)] == State::Inert
    }

    /// Makes a collider inert or live. Either way, it is left guarded.
    pub(super) fn set_inert(
        &mut self,
        handle: ColliderHandle,
        is_inert: bool,
        colliders: &mut ColliderSet,
    ) {
        let state = &mut self.states[index(handle)];
        if *state == State::Live {
            let collider = &mut colliders[handle];
            collider.set_active_hooks(collider.active_hooks() | GUARD);
        }
        *state = if is_inert { State::Inert } else { State::LiveAndGuarded };
    }

    /// Drops the guard of each collider that something came near.
    pub(super) fn end_step(&mut self, colliders: &mut ColliderSet) {
        let approached = self.approached.get_mut().unwrap_or_else(PoisonError::into_inner);
        // Sorted, so that scheduling cannot reorder Rapier's list of changed colliders.
        approached.sort_unstable_by_key(|handle| index(*handle));
        for handle in approached.drain(..) {
            let collider = &mut colliders[handle];
            collider.set_active_hooks(collider.active_hooks() - GUARD);
            self.states[index(handle)] = State::Live;
        }
    }

    pub(super) fn accepts_pair(&self, context: &PairFilterContext) -> bool {
        if self.is_inert(context.collider1) || self.is_inert(context.collider2) {
            return false;
        }
        for handle in [context.collider1, context.collider2] {
            if self.states[index(handle)] == State::LiveAndGuarded {
                self.approached.lock().unwrap_or_else(PoisonError::into_inner).push(handle);
            }
        }
        true
    }
}

impl Clone for PairFilter {
    fn clone(&self) -> Self {
        let Self { states, approached: _ } = self;
        Self { states: states.clone(), approached: Mutex::default() }
    }
}

/// Freezes the rigid body of an inert collider. `convert::configure_body` undoes this.
pub(super) fn suspend(body: &mut RigidBody) {
    body.user_data = NO_BODY;
    body.set_gravity_scale(0.0, false);
    body.set_linvel(Vec3::ZERO, false);
    body.set_angvel(Vec3::ZERO, false);
    body.enable_ccd(false);
    *body.activation_mut() = RigidBodyActivation::active();
}

/// The id of a rigid body, or `None` if it is suspended.
pub(super) fn owner(body: &RigidBody) -> Option<BodyId> {
    u64::try_from(body.user_data).ok().map(BodyId)
}
