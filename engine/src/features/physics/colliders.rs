//! Converts [`Shape`] assets to the physics service's shapes, on any thread.

use super::PhysicsNut;
use crate::world::NutRef;
use glam::{Quat, Vec3};
use scurry_assets::{Handle, Shape, ShapePart, companion};
use scurry_physics::{Collider, CookedShape, Motion, Pose, Shape as ServiceShape};
use std::sync::OnceLock;

/// The collision shapes cooked from a mesh. They are cached with the mesh, so each is built once.
#[derive(Default)]
struct CookedShapes {
    hull: OnceLock<CookedShape>,
    triangles: OnceLock<CookedShape>,
}

/// Converts a shape at a scale. What is round stays round, at the largest scale factor.
pub(crate) fn service_shape(shape: &Shape, scale: Vec3, motion: Motion) -> ServiceShape {
    let size = scale.abs();
    match *shape {
        Shape::Box { half_extents } => ServiceShape::Box { half_extents: half_extents * size },
        Shape::Sphere { radius } => ServiceShape::Sphere { radius: radius * size.max_element() },
        Shape::Capsule { radius, half_height } => ServiceShape::Capsule {
            radius: radius * size.x.max(size.z),
            half_height: half_height * size.y,
        },
        Shape::Cylinder { radius, half_height } => ServiceShape::Cylinder {
            radius: radius * size.x.max(size.z),
            half_height: half_height * size.y,
        },
        Shape::BoundingBox { ref mesh } => {
            let [min, max] = mesh.get().bounds().map(|corner| corner * scale / 2.0);
            let cuboid = ServiceShape::Box { half_extents: (max - min).abs() };
            match min + max {
                Vec3::ZERO => cuboid,
                position => {
                    ServiceShape::Compound([(Pose { position, ..Pose::default() }, cuboid)].into())
                }
            }
        }
        // A dynamic body gets the hull: a triangle mesh has no mass, and no inside to push out of.
        Shape::TriangleMesh { ref mesh } if motion != Motion::Dynamic => {
            let mesh = mesh.get();
            let cooked = companion::<CookedShapes>(&mesh)
                .triangles
                .get_or_init(|| CookedShape::triangles(mesh.triangles()));
            ServiceShape::Mesh { cooked: cooked.clone(), scale }
        }
        Shape::ConvexHull { ref mesh } | Shape::TriangleMesh { ref mesh } => {
            let mesh = mesh.get();
            let points = mesh.vertices().iter().map(|vertex| Vec3::from(vertex.position));
            let cooked =
                companion::<CookedShapes>(&mesh).hull.get_or_init(|| CookedShape::hull(points));
            ServiceShape::Mesh { cooked: cooked.clone(), scale }
        }
        Shape::Compound { ref parts } => {
            ServiceShape::Compound(parts.iter().map(|part| compound_part(part, scale)).collect())
        }
        _ => unreachable!("every kind of shape has a solid"),
    }
}

impl NutRef<'_> {
    /// The shape of its body, where the nut now stands. `None` if it has no body.
    pub fn collider(self) -> Option<Collider> {
        let body = self.world.simulation().bodies.get(self.id.slot)?;
        let pose = Pose { position: self.global_position(), rotation: self.global_rotation() };
        Some(Collider::new(body.desc.shape.clone(), pose))
    }
}

impl PhysicsNut {
    /// Builds the hulls and triangle meshes of the body's shape, so that no frame has to.
    pub(super) fn build_colliders(&self) {
        if let Some(shape) = self.collision_shape.as_ref().map(Handle::get) {
            service_shape(&shape, Vec3::ONE, self.motion());
        }
    }
}

/// Scales a part of a compound shape. A rotated part cannot be sheared, so each of its own axes is
/// scaled by the length that `scale` gives that axis.
fn compound_part(part: &ShapePart, scale: Vec3) -> (Pose, ServiceShape) {
    let mirror = scale.signum();
    let axis_scale = match scale.abs() {
        Vec3::ONE => Vec3::ONE,
        _ => Vec3::AXES.map(|axis| (part.rotation * axis * scale).length()).into(),
    };
    let axis = part.rotation.xyz() * mirror * mirror.element_product();
    let rotation = Quat::from_vec4(axis.extend(part.rotation.w));
    let pose = Pose { position: part.position * scale, rotation };
    (pose, service_shape(&part.shape, axis_scale * mirror, Motion::Dynamic))
}
