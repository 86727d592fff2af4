//! Ray casts and overlap queries, on the broad phase's tree. They run on any thread.

use std::cell::Cell;

use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::parry::query::{self, Ray};
use rapier3d::parry::shape::{Ball, Capsule, Cuboid, Shape as Solid};
use rapier3d::prelude::{Aabb, Collider, SharedShape};

use super::bodies::Bodies;
use super::convert;
use crate::{BodyId, Filter, Pose, RayHit, Shape, casts, limits, rays};

/// Between steps a leaf of the tree can stick out of its ancestors by its 4 cm margin.
const TREE_SLACK: f32 = 0.05;

pub(super) fn cast_ray(
    bodies: &Bodies,
    origin: Vec3,
    direction: Vec3,
    max_distance: f32,
    filter: Filter,
) -> Option<RayHit> {
    let (ray, reach) = rays::checked(origin, direction, max_distance)?;
    let nearest = Cell::new(None);
    // The search prunes all that is not strictly nearer, so each bound is widened to admit ties.
    tree(bodies).find_best(
        reach.next_up(),
        rays::entry_distance(&ray, Vec3::splat(TREE_SLACK)),
        |leaf, _| {
            let collider = visible(bodies, leaf, filter)?;
            let hit = rays::hit(
                convert::id_of(collider),
                collider.shape(),
                collider.position(),
                &ray,
                reach,
            )?;
            let mut best = nearest.get();
            casts::keep_nearer(&mut best, hit);
            nearest.set(best);
            Some(hit.distance.next_up())
        },
    );
    nearest.get()
}

pub(super) fn overlap(
    bodies: &Bodies,
    shape: Shape,
    pose: Pose,
    filter: Filter,
    out: &mut Vec<BodyId>,
) {
    out.clear();
    let Some(at) = limits::checked_pose(pose).map(convert::to_isometry) else { return };
    let built: SharedShape;
    let solid: &dyn Solid = match limits::shape(&shape) {
        Shape::Box { half_extents } => &Cuboid::new(half_extents),
        Shape::Sphere { radius } => &Ball::new(radius),
        Shape::Capsule { radius, half_height } => &Capsule::new_y(half_height, radius),
        other => {
            built = convert::solid(&other);
            &*built
        }
    };
    for collider in near(bodies, solid.compute_aabb(&at), filter) {
        if let Ok(found) =
            query::intersection_test(&at, solid, collider.position(), collider.shape())
            && found.intersecting
        {
            out.push(convert::id_of(collider));
        }
    }
    out.sort_unstable();
}

/// The colliders that pass `filter` and may reach into `bounds`.
pub(super) fn near(
    bodies: &Bodies,
    bounds: Aabb,
    filter: Filter,
) -> impl Iterator<Item = &Collider> {
    let bounds = bounds.loosened(TREE_SLACK);
    tree(bodies)
        .leaves(move |node| node.aabb().intersects(&bounds))
        .filter_map(move |leaf| visible(bodies, leaf, filter))
}

/// The colliders that pass `filter`, and that `bounds` may meet as it moves by `path`.
pub(super) fn along(
    bodies: &Bodies,
    bounds: Aabb,
    path: Vec3,
    filter: Filter,
) -> impl Iterator<Item = &Collider> {
    let (centre, half) = (bounds.center(), bounds.half_extents() + TREE_SLACK);
    let entry = rays::entry_distance(&Ray::new(centre, path), half);
    tree(bodies)
        .leaves(move |node| entry(node, 0.0) <= 1.0)
        .filter_map(move |leaf| visible(bodies, leaf, filter))
}

fn tree(bodies: &Bodies) -> &Bvh {
    bodies.world.query_pipeline().bvh
}

/// A leaf's collider, if it passes the filter. A freed collider keeps its leaf until the next step.
fn visible(bodies: &Bodies, leaf: u32, filter: Filter) -> Option<&Collider> {
    let (collider, handle) = bodies.world.colliders.get_unknown_gen(leaf)?;
    let passes = !bodies.pair_filter.is_inert(handle)
        && collider.collision_groups().memberships.bits() & filter.mask != 0
        && (filter.triggers || !collider.is_sensor())
        && filter.exclude != Some(convert::id_of(collider));
    passes.then_some(collider)
}
