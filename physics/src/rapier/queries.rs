//! Ray casts and overlap queries, on the broad phase's tree. They run on any thread.

use std::cell::Cell;

use glam::{Vec3, Vec3A};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::{Bvh, BvhNode};
use rapier3d::parry::query::{self, Ray};
use rapier3d::parry::shape::{Ball, Capsule, Cuboid, Shape as Solid};
use rapier3d::prelude::{Aabb, Collider, SharedShape};

use super::bodies::Bodies;
use super::convert;
use crate::limits;
use crate::{BodyId, Filter, Pose, RayHit, Shape};

/// Between steps a leaf of the tree can stick out of its ancestors by its 4 cm margin.
const TREE_SLACK: f32 = 0.05;
/// Longer than any line through the world.
const MAX_RAY_LENGTH: f32 = 1e9;

pub(super) fn cast_ray(
    bodies: &Bodies,
    origin: Vec3,
    direction: Vec3,
    max_distance: f32,
    filter: Filter,
) -> Option<RayHit> {
    let ray = Ray::new(limits::position(origin)?, limits::direction(direction)?);
    let reach = (max_distance >= 0.0).then(|| max_distance.min(MAX_RAY_LENGTH))?;
    let start: Vec3A = ray.origin.into();
    let inverse = Vec3A::from(ray.dir).recip().clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20));
    let entry_distance = |node: &BvhNode, _| {
        let low = (Vec3A::from(node.mins()) - start - TREE_SLACK) * inverse;
        let high = (Vec3A::from(node.maxs()) - start + TREE_SLACK) * inverse;
        let entry = low.min(high).max_element().max(0.0);
        if entry <= low.max(high).min_element() { entry } else { f32::MAX }
    };

    let nearest = Cell::new(None);
    // The search prunes all that is not strictly nearer, so each bound is widened to admit ties.
    tree(bodies).find_best(reach.next_up(), entry_distance, |leaf, _| {
        let collider = visible(bodies, leaf, filter)?;
        let found =
            collider.shape().cast_ray_and_get_normal(collider.position(), &ray, reach, true)?;
        let distance = (found.time_of_impact <= reach).then_some(found.time_of_impact)?;
        let body = convert::id_of(collider);
        if nearest.get().is_none_or(|best: RayHit| (distance, body) < (best.distance, best.body)) {
            let normal =
                if distance > 0.0 { found.normal.normalize_or(-ray.dir) } else { -ray.dir };
            nearest.set(Some(RayHit { body, point: ray.point_at(distance), normal, distance }));
        }
        Some(distance.next_up())
    });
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
