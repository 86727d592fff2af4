//! Picking: ray casts against meshes, and the bounding boxes of nuts. It needs no colliders.

use super::view::Ray;
use rustc_hash::FxHashMap;
use scurry::glam::{Affine3A, BVec3, Vec3};
use scurry::{Mesh, MeshNut, NutRef, World, WorldNut};
use std::sync::{Arc, Weak};

/// The lowest and the highest corner.
pub type Bounds = [Vec3; 2];

/// Caches each mesh's bounds by address. The weak reference keeps the address from being reused.
#[derive(Default)]
pub struct Picker(FxHashMap<usize, (Weak<Mesh>, Bounds)>);

impl Picker {
    /// The nearest mesh that a ray hits among those that are shown and `counts`, and the point.
    pub fn hit<'w>(
        &mut self,
        ray: Ray,
        world: &'w World,
        counts: impl Fn(NutRef<'w>) -> bool,
    ) -> Option<(NutRef<'w>, Vec3)> {
        self.0.retain(|_, (mesh, _)| mesh.strong_count() > 0);
        let mut nearest = None;
        for (nut, drawn) in world.all_with::<MeshNut>().filter(|(_, drawn)| drawn.visible) {
            let Some(mesh) = drawn.mesh.as_ref().map(|it| it.get()) else { continue };
            let Some(own) = local_ray(ray, nut.global_matrix()) else { continue };
            let limit = nearest.map_or(f32::INFINITY, |(_, distance)| distance);
            if ray_box(own, self.of_mesh(&mesh)).is_some_and(|distance| distance < limit)
                && !nut.is_hidden()
                && counts(nut)
            {
                let hits = mesh.triangles().filter_map(|corners| ray_triangle(own, corners));
                nearest =
                    hits.filter(|it| *it < limit).reduce(f32::min).map(|it| (nut, it)).or(nearest);
            }
        }
        nearest.map(|(nut, distance)| (nut, ray.at(distance)))
    }

    /// The bounds in a given space of a subtree's meshes, or else of its positions. Each nut
    /// visited takes one from `budget`, and the walk stops at zero.
    pub fn bounds(
        &mut self,
        top: NutRef<'_>,
        space_from_world: Affine3A,
        budget: &mut usize,
    ) -> Option<Bounds> {
        let (mut drawn, mut placed) = (None, None);
        let mut stack = vec![top];
        while let Some(nut) = stack.pop().filter(|_| *budget > 0) {
            *budget -= 1;
            stack.extend(nut.children().take(budget.saturating_sub(stack.len())));
            let matrix = space_from_world * nut.global_matrix();
            match nut.get::<MeshNut>().and_then(|it| it.mesh.as_ref()) {
                Some(mesh) => {
                    let corners =
                        corners(self.of_mesh(&mesh.get())).map(|it| matrix.transform_point3(it));
                    drawn = corners.into_iter().fold(drawn, grow);
                }
                None if nut.is::<WorldNut>() => placed = grow(placed, matrix.translation.into()),
                None => {}
            }
        }
        drawn.or(placed)
    }

    fn of_mesh(&mut self, mesh: &Arc<Mesh>) -> Bounds {
        let measure = || (Arc::downgrade(mesh), mesh.bounds());
        self.0.entry(Arc::as_ptr(mesh).addr()).or_insert_with(measure).1
    }
}

pub fn grow(bounds: Option<Bounds>, point: Vec3) -> Option<Bounds> {
    Some(bounds.map_or([point; 2], |[least, most]| [least.min(point), most.max(point)]))
}

/// A box's corners. Each bit of a corner's index selects the side along one axis.
pub fn corners([least, most]: Bounds) -> [Vec3; 8] {
    std::array::from_fn(|at| {
        Vec3::select(BVec3::new(at & 1 > 0, at & 2 > 0, at & 4 > 0), most, least)
    })
}

/// The inverse of a matrix, unless it has a scale of zero.
pub fn inverse(matrix: Affine3A) -> Option<Affine3A> {
    matrix.matrix3.determinant().is_normal().then(|| matrix.inverse())
}

/// Transforms a ray to local space. The direction is not normalised, so distances stay the world's.
pub fn local_ray(ray: Ray, matrix: Affine3A) -> Option<Ray> {
    let inverse = inverse(matrix)?;
    Some(Ray {
        origin: inverse.transform_point3(ray.origin),
        direction: inverse.transform_vector3(ray.direction),
    })
}

fn ray_box(ray: Ray, [least, most]: Bounds) -> Option<f32> {
    // The margin gives a flat mesh some thickness.
    let [a, b] = [least - 1e-4, most + 1e-4].map(|side| (side - ray.origin) / ray.direction);
    let (entry, exit) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
    (entry <= exit).then_some(entry)
}

/// The Möller-Trumbore test. It ignores back faces, as the renderer does.
fn ray_triangle(ray: Ray, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let (along, across, from) = (b - a, c - a, ray.origin - a);
    let (p, q) = (ray.direction.cross(across), from.cross(along));
    let facing = along.dot(p);
    let [u, v, distance] = [from.dot(p), ray.direction.dot(q), across.dot(q)].map(|it| it / facing);
    (facing > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(distance)
}
