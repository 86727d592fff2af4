//! [`Collider`]: a body's shape as triangles in world space, for code that is not the solver.

use glam::{Affine3A, Vec3};
use rapier3d::parry::shape::TypedShape;
use rapier3d::prelude::{Aabb, SharedShape};
use serde::{Serialize, Serializer};

use crate::rapier::convert::solid;
use crate::saved::hash_shape;
use crate::{Pose, Shape};

/// The sides of the polygon that stands for a circle.
const SEGMENTS: u32 = 16;

/// A body's shape, where it stood when this was taken. It is cheap to clone, and any thread can use
/// it. It serialises as a hash of its geometry, which is the same in every process.
#[derive(Clone, Debug)]
pub struct Collider {
    shape: Shape,
    pose: Pose,
}

/// The surface of one part of a [`Collider`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Triangles {
    /// The corners of each, in world space.
    pub corners: Vec<[Vec3; 3]>,
    /// Whether they enclose a convex solid. Then `(b - a).cross(c - a)` points out of it.
    pub is_solid: bool,
}

impl Collider {
    #[doc(hidden)]
    pub fn new(shape: Shape, pose: Pose) -> Self {
        Self { shape, pose }
    }

    /// The least and the greatest corner of a box around it.
    pub fn bounds(&self) -> [Vec3; 2] {
        let mut all = [Vec3::INFINITY, Vec3::NEG_INFINITY];
        each_part(&self.shape, matrix(self.pose), &mut |part, placed| {
            let Aabb { mins, maxs } = transformed(part.compute_local_aabb(), placed);
            all = [all[0].min(mins), all[1].max(maxs)];
        });
        all
    }

    /// Its parts that reach into a box: the whole of a convex one, and of a triangle mesh only the
    /// triangles that are near. What is round has 16 sides.
    pub fn triangles(&self, [min, max]: [Vec3; 2]) -> Vec<Triangles> {
        let mut parts = Vec::new();
        let overlaps = |it: Aabb| it.mins.cmple(max).all() && min.cmple(it.maxs).all();
        each_part(&self.shape, matrix(self.pose), &mut |part, placed| {
            let place = |corners: [Vec3; 3]| corners.map(|it| placed.transform_point3(it));
            let (points, indices) = match part.as_typed_shape() {
                _ if !overlaps(transformed(part.compute_local_aabb(), placed)) => return,
                TypedShape::TriMesh(mesh) => {
                    let near = mesh.bvh().leaves(|node| overlaps(transformed(node.aabb(), placed)));
                    let corners = near.map(|at| place(*mesh.triangle(at).vertices())).collect();
                    return parts.push(Triangles { corners, is_solid: false });
                }
                TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
                TypedShape::Ball(ball) => ball.to_trimesh(SEGMENTS, SEGMENTS / 2),
                TypedShape::Capsule(capsule) => capsule.to_trimesh(SEGMENTS, SEGMENTS / 2),
                TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(SEGMENTS),
                TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
                _ => return,
            };
            let centre = placed.transform_point3(points.iter().sum::<Vec3>() / points.len() as f32);
            let outward = |triangle: [u32; 3]| {
                let [a, b, c] = place(triangle.map(|at| points[at as usize]));
                if (b - a).cross(c - a).dot(a - centre) >= 0.0 { [a, b, c] } else { [a, c, b] }
            };
            parts.push(Triangles {
                corners: indices.into_iter().map(outward).collect(),
                is_solid: true,
            });
        });
        parts
    }
}

impl Serialize for Collider {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut hasher = crc32fast::Hasher::new();
        hash_shape(&self.shape, &mut hasher);
        (hasher.finalize(), self.pose).serialize(serializer)
    }
}

/// A mesh's scale goes into the matrix, since a scaled copy of a large one is slow to make.
fn each_part(shape: &Shape, placed: Affine3A, each: &mut dyn FnMut(&SharedShape, Affine3A)) {
    match shape {
        Shape::Compound(parts) => {
            parts.iter().for_each(|(pose, part)| each_part(part, placed * matrix(*pose), each))
        }
        Shape::Mesh { cooked, scale } => {
            each(&cooked.at_scale(Vec3::ONE), placed * Affine3A::from_scale(*scale))
        }
        _ => each(&solid(shape), placed),
    }
}

fn matrix(pose: Pose) -> Affine3A {
    Affine3A::from_rotation_translation(pose.rotation, pose.position)
}

fn transformed(bounds: Aabb, placed: Affine3A) -> Aabb {
    let reach = placed.matrix3.abs() * bounds.half_extents();
    Aabb::from_half_extents(placed.transform_point3(bounds.center()), reach)
}
