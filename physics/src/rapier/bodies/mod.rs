//! The life of a body in Rapier's world: added, woken, changed, moved, retired and freed.
//!
//! `Bodies` owns the world and the table from ids to colliders. Arguments are already within
//! `limits`. After each call the colliders' poses and the broad phase are valid for queries. Called
//! by the thread that applies and steps.

mod copy;
mod saved;

use std::sync::Arc;

use rapier3d::prelude::{
    ColliderHandle, EventHandler, PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle,
    RigidBodyType,
};
use serde::{Deserialize, Serialize};

pub(super) use self::saved::SavedBodies;
use super::convert::{self, index};
use super::hooks::Hooks;
use super::inert::{self, PairFilter};
use super::slots::Slots;
use crate::{BodyDesc, BodyId, Motion, Pose};

/// A step frees this many removed bodies, or one in `FREE_SHARE` if that is more, so that no rate
/// of removal can outrun it.
pub(super) const FREED_PER_STEP: usize = 512;
const FREE_SHARE: usize = 32;

/// Enough data to activate or retire a static body without reading its collider.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Record {
    #[serde(skip)]
    desc: BodyDesc,
    /// The pose at creation, which the collider keeps for as long as it is dormant.
    #[serde(skip)]
    created_pose: Pose,
    /// How many steps had run when the collider was made.
    created_step: u64,
}

/// Serde skips what [`SavedBodies`] rebuilds.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Bodies {
    pub(super) world: PhysicsWorld,
    pub(super) pair_filter: PairFilter,
    /// Rigid bodies that have been made continuous since the sweeper last took them.
    pub(super) newly_continuous: Vec<RigidBodyHandle>,
    /// Live and dormant bodies.
    #[serde(skip)]
    slots: Slots,
    /// By the index of the collider. Checkpoints share the list until it changes.
    records: Arc<Vec<Record>>,
    /// Removed bodies, inert until their turn comes to be freed.
    retired: Vec<ColliderHandle>,
    live: usize,
    steps: u64,
}

impl Bodies {
    #[cfg(test)]
    pub(super) fn live_count(&self) -> usize {
        self.live
    }

    pub(super) fn has_retired(&self) -> bool {
        !self.retired.is_empty()
    }

    /// The collider of a body that is neither unknown nor dormant.
    pub(super) fn find(&self, id: BodyId) -> Option<ColliderHandle> {
        let handle = self.slots.get(id)?;
        (!self.pair_filter.is_inert(handle)).then_some(handle)
    }

    pub(super) fn desc(&self, handle: ColliderHandle) -> &BodyDesc {
        &self.records[index(handle)].desc
    }

    pub(super) fn pose(&self, handle: ColliderHandle) -> Pose {
        convert::to_pose(self.world.colliders[handle].position())
    }

    pub(super) fn rigid_body(&self, handle: ColliderHandle) -> Option<&RigidBody> {
        self.world.bodies.get(self.parent(handle)?)
    }

    pub(super) fn rigid_body_mut(&mut self, handle: ColliderHandle) -> Option<&mut RigidBody> {
        let parent = self.parent(handle)?;
        self.world.bodies.get_mut(parent)
    }

    pub(super) fn create(&mut self, id: BodyId, desc: &BodyDesc, pose: Pose) {
        let handle = match self.slots.get(id) {
            Some(handle) if self.is_prepared_as(handle, desc, pose) => {
                self.set_inert(handle, false);
                handle
            }
            _ => self.insert(id, desc, pose),
        };
        self.live += 1;
        self.configure_body(handle);
        if self.is_new(handle) {
            self.show_to_queries(handle);
        }
    }

    pub(super) fn prepare(&mut self, id: BodyId, desc: &BodyDesc, pose: Pose) {
        let handle = self.insert(id, desc, pose);
        self.set_inert(handle, true);
        if let Some(body) = self.rigid_body_mut(handle) {
            inert::suspend(body);
            body.sleep();
        }
    }

    pub(super) fn remove(&mut self, id: BodyId) {
        let Some(handle) = self.slots.get(id) else { return };
        self.unlist(id, handle);
        if self.is_new(handle) {
            self.free(handle);
            return;
        }
        self.set_inert(handle, true);
        if let Some(body) = self.rigid_body_mut(handle) {
            inert::suspend(body);
        }
        self.retired.push(handle);
    }

    pub(super) fn configure(&mut self, handle: ColliderHandle, desc: &BodyDesc) {
        let old = self.desc(handle);
        if old == desc {
            return;
        }
        // Rapier keeps a pair's contact points through a change of shape, and reports nothing for a
        // pair that already touches. A new collider is right in every case, and the contact tracker
        // hides the swap.
        let identity = |desc: &BodyDesc| {
            (
                desc.motion,
                desc.trigger,
                desc.layers,
                desc.mask,
                desc.reports_contacts,
                desc.is_character,
            )
        };
        if old.shape != desc.shape || identity(old) != identity(desc) {
            self.replace(handle, desc);
            return;
        }
        self.record_mut(handle).desc = desc.clone();
        let collider = &mut self.world.colliders[handle];
        convert::set_mass(collider, desc);
        collider.set_friction(desc.friction);
        collider.set_restitution(desc.elasticity);
        if let Some(parent) = collider.parent() {
            self.world.bodies[parent]
                .recompute_mass_properties_from_colliders(&self.world.colliders);
        }
        self.configure_body(handle);
        self.refresh_pairs(handle);
    }

    pub(super) fn teleport(&mut self, handle: ColliderHandle, pose: Pose) {
        if self.pose(handle) == pose {
            return;
        }
        let isometry = convert::to_isometry(pose);
        self.world.colliders[handle].set_position(isometry);
        match self.rigid_body_mut(handle) {
            Some(body) => body.set_position(isometry, true),
            // Contact points on a static body are kept in world space, and would stay behind.
            None => self.refresh_pairs(handle),
        }
        self.show_to_queries(handle);
    }

    /// Frees some removed bodies, newest first, and runs Rapier's step.
    pub(super) fn step(&mut self, dt: f32, joined: &[[BodyId; 2]], events: &dyn EventHandler) {
        for _ in 0..FREED_PER_STEP.max(self.retired.len() / FREE_SHARE) {
            let Some(handle) = self.retired.pop() else { break };
            self.free(handle);
        }
        self.steps += 1;
        self.world.integration_parameters.dt = dt;
        self.world.step_with_events(&Hooks { filter: &self.pair_filter, joined, dt }, events);
        self.pair_filter.end_step(&mut self.world.colliders);
    }

    fn record_mut(&mut self, handle: ColliderHandle) -> &mut Record {
        &mut Arc::make_mut(&mut self.records)[index(handle)]
    }

    fn parent(&self, handle: ColliderHandle) -> Option<RigidBodyHandle> {
        match self.desc(handle).motion {
            Motion::Static => None,
            Motion::Dynamic | Motion::Kinematic => self.world.colliders[handle].parent(),
        }
    }

    /// Whether the broad phase has yet to see this collider in a step.
    fn is_new(&self, handle: ColliderHandle) -> bool {
        self.records[index(handle)].created_step == self.steps
    }

    fn is_prepared_as(&self, handle: ColliderHandle, desc: &BodyDesc, pose: Pose) -> bool {
        self.pair_filter.is_inert(handle)
            && self.desc(handle) == desc
            && self.records[index(handle)].created_pose == pose
    }

    /// Creates a collider, replacing any other in the id's slot.
    fn insert(&mut self, id: BodyId, desc: &BodyDesc, pose: Pose) -> ColliderHandle {
        if let Some(old) = self.slots.occupant(id) {
            self.unlist(id, old);
            self.free(old);
        }
        let mut collider = convert::collider(id, desc);
        let isometry = convert::to_isometry(pose);
        let body_type = match desc.motion {
            Motion::Static => None,
            Motion::Dynamic => Some(RigidBodyType::Dynamic),
            Motion::Kinematic => Some(RigidBodyType::KinematicVelocityBased),
        };
        let handle = if let Some(body_type) = body_type {
            self.world.insert(RigidBodyBuilder::new(body_type).pose(isometry), collider).1
        } else {
            collider.set_position(isometry);
            self.world.colliders.insert(collider)
        };
        if self.records.len() <= index(handle) {
            Arc::make_mut(&mut self.records).resize(index(handle) + 1, Record::default());
        }
        *self.record_mut(handle) =
            Record { desc: desc.clone(), created_pose: pose, created_step: self.steps };
        self.pair_filter.register(handle, &mut self.world.colliders);
        self.slots.set(id, Some(handle));
        handle
    }

    /// Swaps a live body for a new one at the same pose and, if that is dynamic, the same velocity.
    fn replace(&mut self, handle: ColliderHandle, desc: &BodyDesc) {
        let id = convert::id_of(&self.world.colliders[handle]);
        let velocity = self.rigid_body(handle).map(|body| (body.linvel(), body.angvel()));
        self.create(id, desc, self.pose(handle));
        if desc.motion == Motion::Dynamic
            && let Some((linear, angular)) = velocity
            && let Some(handle) = self.slots.get(id)
            && let Some(body) = self.rigid_body_mut(handle)
        {
            body.set_linvel(linear, true);
            convert::set_spin(body, angular);
        }
    }

    fn unlist(&mut self, id: BodyId, handle: ColliderHandle) {
        self.slots.set(id, None);
        self.live -= usize::from(!self.pair_filter.is_inert(handle));
    }

    fn free(&mut self, handle: ColliderHandle) {
        // The record would otherwise keep a mesh in memory.
        self.record_mut(handle).desc = BodyDesc::default();
        match self.world.colliders[handle].parent() {
            Some(parent) => drop(self.world.remove_body(parent)),
            None => drop(self.world.remove_collider(handle)),
        }
    }

    fn configure_body(&mut self, handle: ColliderHandle) {
        let Some(parent) = self.parent(handle) else { return };
        let collider = &self.world.colliders[handle];
        let desc = &self.records[index(handle)].desc;
        convert::configure_body(&mut self.world.bodies[parent], convert::id_of(collider), desc);
        if desc.continuous && desc.motion == Motion::Dynamic {
            self.newly_continuous.push(parent);
        }
    }

    fn set_inert(&mut self, handle: ColliderHandle, is_inert: bool) {
        self.pair_filter.set_inert(handle, is_inert, &mut self.world.colliders);
        self.refresh_pairs(handle);
    }

    /// Makes the next step wake the collider's neighbours and recompute its contacts.
    pub(super) fn refresh_pairs(&mut self, handle: ColliderHandle) {
        let pairs = &self.world.narrow_phase;
        if pairs.contact_pairs_with(handle).next().is_some()
            || pairs.intersection_pairs_with(handle).next().is_some()
        {
            // Setting the shape marks it as changed. Borrowing it would copy a shared mesh.
            let collider = &mut self.world.colliders[handle];
            collider.set_shape(collider.shared_shape().clone());
        }
    }

    fn show_to_queries(&mut self, handle: ColliderHandle) {
        let world = &mut self.world;
        let bounds = world.colliders[handle]
            .compute_broad_phase_aabb(&world.integration_parameters, &world.bodies);
        world.broad_phase.set_aabb(&world.integration_parameters, handle, bounds);
    }
}
