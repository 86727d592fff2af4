//! A ray against one solid, or against a tree's boxes. Pure functions, for any thread.
//!
//! Parry tests each triangle by its own rounded arithmetic, so a ray can pass between two. Here two
//! triangles get the same number, negated, for the edge that they share, and so one of them is hit.

use glam::{Vec3, Vec3A};
use rapier3d::math::Pose as Isometry;
use rapier3d::parry::partitioning::BvhNode;
use rapier3d::parry::query::Ray;
use rapier3d::parry::shape::{Shape as Solid, TriMesh, Triangle};

use crate::{BodyId, RayHit, limits};

/// Longer than any line through the world.
const MAX_LENGTH: f32 = 1e9;
/// A mesh's boxes are widened by this share of the size of the numbers in a ray's test.
const BOX_ROUNDING: f32 = 1e-6;
/// An edge is taken to be hit within this share of the square of its distance.
const EDGE_ROUNDING: f64 = 1e-14;

/// A ray with a unit direction, and its length. `None` if there is no such ray.
pub(crate) fn checked(origin: Vec3, direction: Vec3, length: f32) -> Option<(Ray, f32)> {
    let ray = Ray::new(limits::position(origin)?, limits::direction(direction)?);
    (length >= 0.0).then(|| (ray, length.min(MAX_LENGTH)))
}

/// Returns a function for the distance at which a ray enters a box that is widened by `slack`.
pub(crate) fn entry_distance(ray: &Ray, slack: Vec3) -> impl Fn(&BvhNode, f32) -> f32 + use<> {
    let (start, slack) = (Vec3A::from(ray.origin), Vec3A::from(slack));
    let inverse = Vec3A::from(ray.dir).recip().clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20));
    move |node, _| {
        let low = (Vec3A::from(node.mins()) - start - slack) * inverse;
        let high = (Vec3A::from(node.maxs()) - start + slack) * inverse;
        let entry = low.min(high).max_element().max(0.0);
        if entry <= low.max(high).min_element() { entry } else { f32::MAX }
    }
}

/// Where a ray first meets a body's solid.
pub(crate) fn hit(
    body: BodyId,
    solid: &dyn Solid,
    pose: &Isometry,
    ray: &Ray,
    reach: f32,
) -> Option<RayHit> {
    let local = ray.inverse_transform_by(pose);
    let (distance, normal) = match (solid.as_trimesh(), solid.as_triangle()) {
        (Some(mesh), _) => hit_mesh(mesh, &local, reach),
        (_, Some(triangle)) => hit_triangle(triangle, &local),
        _ => (solid.cast_local_ray_and_get_normal(&local, reach, true))
            .map(|found| (found.time_of_impact, found.normal)),
    }
    .filter(|(distance, _)| *distance <= reach)?;
    let outward = (pose.rotation * normal).try_normalize().filter(|_| distance > 0.0);
    Some(RayHit {
        body,
        point: ray.point_at(distance),
        normal: outward.unwrap_or(-ray.dir),
        distance,
    })
}

fn hit_mesh(mesh: &TriMesh, ray: &Ray, reach: f32) -> Option<(f32, Vec3)> {
    let bounds = mesh.local_aabb();
    let size = ray.origin.abs() + bounds.mins.abs().max(bounds.maxs.abs());
    let entry = entry_distance(ray, Vec3::splat(size.max_element() * BOX_ROUNDING));
    let hit = |leaf| hit_triangle(&mesh.triangle(leaf), ray);
    hit(mesh.bvh().find_best(reach.next_up(), entry, |leaf, _| Some(hit(leaf)?.0))?.0)
}

/// The distance, and the normal of the side that is hit.
fn hit_triangle(triangle: &Triangle, ray: &Ray) -> Option<(f32, Vec3)> {
    let [a, b, c] = triangle.vertices().map(|it| it.as_dvec3() - ray.origin.as_dvec3());
    let along = ray.dir.as_dvec3();
    let sides = [[a, b], [b, c], [c, a]].map(|[from, to]| along.dot(from.cross(to)));
    let slack = EDGE_ROUNDING * (a.length_squared() + b.length_squared() + c.length_squared());
    let is_within = sides.iter().all(|&it| it >= -slack) || sides.iter().all(|&it| it <= slack);
    let normal = (b - a).cross(c - a);
    let facing = along.dot(normal);
    let distance = a.dot(normal) / facing;
    (is_within && facing.abs() > slack && distance >= 0.0)
        .then(|| (distance as f32, (normal.normalize() * -facing.signum()).as_vec3()))
}
