//! The queries that need no more of a service than the bodies near a place. For any thread.
//!
//! They give one answer on every service, and ties go to the lowest id.

use glam::Vec3;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::Aabb;

use crate::nearby::{NearbyColliders, Obstacle};
use crate::rapier::convert;
use crate::{Filter, Pose, RayHit, Shape, limits, rays};

/// A search for the nearest point looks this far, and then this many times as far again and again.
const FIRST_RADIUS: f32 = 1.0;
const GROWTH: f32 = 8.0;
/// No two points of the world are farther apart.
const MAX_DISTANCE: f32 = 4e7;

pub(crate) fn all_along_ray(
    nearby: &dyn NearbyColliders,
    origin: Vec3,
    direction: Vec3,
    max_distance: f32,
    filter: Filter,
) -> Vec<RayHit> {
    let Some((ray, reach)) = rays::checked(origin, direction, max_distance) else {
        return Vec::new();
    };
    let (mut hits, path) = (Vec::new(), ray.dir * reach.min(MAX_DISTANCE));
    nearby.for_each_along(Aabb::new(ray.origin, ray.origin), path, filter, &mut |it| {
        hits.extend(rays::hit(it.body, it.solid, &it.pose, &ray, reach));
    });
    hits.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.body.cmp(&b.body)));
    hits
}

pub(crate) fn cast_shape(
    nearby: &dyn NearbyColliders,
    (shape, pose): (&Shape, Pose),
    direction: Vec3,
    max_distance: f32,
    filter: Filter,
) -> Option<RayHit> {
    let (ray, reach) =
        rays::checked(pose.position, direction, max_distance.clamp(-1.0, MAX_DISTANCE))?;
    let from = convert::to_isometry(limits::checked_pose(pose)?);
    let moving = convert::solid(&limits::shape(shape));
    let options = ShapeCastOptions::with_max_time_of_impact(reach);
    let mut first = None;
    nearby.for_each_along(moving.compute_aabb(&from), ray.dir * reach, filter, &mut |it| {
        let Obstacle { body, pose, solid, .. } = it;
        let cast = query::cast_shapes(&from, ray.dir, &*moving, &pose, Vec3::ZERO, solid, options);
        if let Ok(Some(found)) = cast {
            let point =
                Some(pose * found.witness2).filter(|it| it.is_finite()).unwrap_or(ray.origin);
            let normal = (pose.rotation * found.normal2).normalize_or(-ray.dir);
            keep_nearer(&mut first, RayHit { body, point, normal, distance: found.time_of_impact });
        }
    });
    first
}

pub(crate) fn nearest_point(
    nearby: &dyn NearbyColliders,
    origin: Vec3,
    max_distance: f32,
    filter: Filter,
) -> Option<RayHit> {
    let origin = limits::position(origin)?;
    let reach = (max_distance >= 0.0).then(|| max_distance.min(MAX_DISTANCE))?;
    let wider = |radius: &f32| (*radius < reach).then(|| (radius * GROWTH).min(reach));
    std::iter::successors(Some(FIRST_RADIUS.min(reach)), wider).find_map(|radius| {
        let mut nearest = None;
        let bounds = Aabb::from_half_extents(origin, Vec3::splat(radius));
        nearby.for_each_near(bounds, filter, &mut |Obstacle { body, pose, solid, .. }| {
            let found = solid.project_point(&pose, origin, true);
            // A triangle mesh has no inside, whatever its normals say.
            let point =
                if found.is_inside && solid.as_trimesh().is_none() { origin } else { found.point };
            let (normal, distance) = ((origin - point).normalize_or_zero(), origin.distance(point));
            keep_nearer(&mut nearest, RayHit { body, point, normal, distance });
        });
        nearest.filter(|it| it.distance <= radius)
    })
}

pub(crate) fn keep_nearer(best: &mut Option<RayHit>, hit: RayHit) {
    if best.is_none_or(|best| (hit.distance, hit.body) < (best.distance, best.body)) {
        *best = Some(hit);
    }
}
