//! Takes hulls, meshes and compounds out of a collider set for saving, and puts them back.
//!
//! Rapier serialises each collider's shape in full. It also notes a change of shape, and then wakes
//! the neighbours and discards their contacts. So the swap must leave both each collider's change
//! flags and the set's list of changed colliders as they were. Neither has a setter. They are read
//! through serde, whose layout the tests hold, and flags are set by the calls that cause them.

use rapier3d::data::Arena;
use rapier3d::parry::shape::TypedShape;
use rapier3d::prelude::{
    Collider, ColliderBuilder, ColliderChanges, ColliderHandle, ColliderMassProps, ColliderSet,
    ColliderType, PhysicsWorld, SharedShape,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::saved::solver::encode;

/// The colliders that have a stand-in, and the flags that each had before it got that.
#[derive(Serialize, Deserialize)]
pub(super) struct StandIns(Vec<(ColliderHandle, ColliderChanges)>);

/// The fields of a `ColliderSet`: its colliders, the changed ones and the removed ones.
type SetFields = (Arena<Collider>, Vec<ColliderHandle>, Vec<ColliderHandle>);
/// The first fields of a `Collider`.
type ColliderFields = (ColliderType, SharedShape, ColliderMassProps, ColliderChanges);

impl StandIns {
    /// `is_new` picks the colliders that no step has seen, which have every flag.
    pub(super) fn swap_in(set: &mut ColliderSet, is_new: impl Fn(ColliderHandle) -> bool) -> Self {
        let changed = set.take_modified().to_vec();
        let mut sorted = changed.clone();
        sorted.sort_unstable_by_key(|handle| handle.into_raw_parts());
        let mut swapped = Vec::new();
        for handle in Vec::from_iter(set.iter().map(|(handle, _)| handle)) {
            let Some(shape) = stand_in(&set[handle]) else { continue };
            let place =
                sorted.binary_search_by_key(&handle.into_raw_parts(), |it| it.into_raw_parts());
            let flags = match place {
                Err(_) => ColliderChanges::empty(),
                Ok(_) if is_new(handle) => ColliderChanges::all(),
                Ok(_) => recast::<ColliderFields>(&set[handle]).3,
            };
            set[handle].set_shape(shape);
            swapped.push((handle, flags));
        }
        let (colliders, _, removed) = recast::<SetFields>(set);
        *set = recast(&(colliders, changed, removed));
        Self(swapped)
    }

    /// Gives each collider its shape again. One for which `shape_of` has none keeps its stand-in.
    pub(super) fn swap_out(
        &self,
        set: &mut ColliderSet,
        shape_of: impl Fn(ColliderHandle) -> Option<SharedShape>,
    ) -> Option<()> {
        let mut scratch = PhysicsWorld::new();
        let place = scratch.colliders.insert(ColliderBuilder::ball(1.0));
        scratch.detect_collisions(&(), &());
        for &(handle, flags) in &self.0 {
            // It is flagged as listed already, so this does not add it to the list.
            let collider = set.get_mut(handle)?;
            if let Some(shape) = shape_of(handle) {
                collider.set_shape(shape);
            }
            if flags.contains(ColliderChanges::SHAPE) {
                continue;
            }
            // Only a step clears flags.
            scratch.colliders[place] = collider.clone();
            scratch.detect_collisions(&(), &());
            *collider = scratch.colliders[place].clone();
            if !flags.is_empty() {
                // Borrowing it from a set flags it as listed.
                raise(&mut scratch.colliders[place], flags);
                *collider = scratch.colliders[place].clone();
                scratch.detect_collisions(&(), &());
            }
        }
        Some(())
    }
}

/// A point within the shape's bounds at any pose. A removed body keeps it until it is freed, which
/// changes nothing: it has no contacts, and the broad phase ignores bounds that shrink.
fn stand_in(collider: &Collider) -> Option<SharedShape> {
    let point = match collider.shape().as_typed_shape() {
        TypedShape::ConvexPolyhedron(hull) => hull.points()[0],
        TypedShape::TriMesh(_) | TypedShape::Compound(_) | TypedShape::Segment(_) => {
            collider.shape().compute_local_aabb().center()
        }
        _ => return None,
    };
    Some(SharedShape::segment(point, point))
}

/// Raises the flags of a teleport and of a change of mass, if they are among `flags`.
fn raise(collider: &mut Collider, flags: ColliderChanges) {
    if flags.contains(ColliderChanges::POSITION) {
        collider.set_position(*collider.position());
    }
    if flags.contains(ColliderChanges::LOCAL_MASS_PROPERTIES) {
        let mass = collider.mass_properties();
        collider.set_density(0.0);
        collider.set_mass_properties(mass);
    }
}

/// Reads a value's first fields as another type.
fn recast<T: DeserializeOwned>(value: &impl Serialize) -> T {
    postcard::from_bytes(&encode(value)).expect("Rapier's types have these fields")
}
