//! Collision shapes in the physics service's terms. Any thread may ask for one.

use super::PhysicsNut;
use glam::{Quat, Vec3};
use scurry_assets::{Handle, Shape, ShapePart, companion};
use scurry_physics::{CookedShape, Motion, Pose, Shape as Solid};
use std::sync::OnceLock;

/// What has been built from a mesh. It is kept with the mesh, so each is built once.
#[derive(Default)]
struct CookedShapes {
    hull: OnceLock<CookedShape>,
    triangles: OnceLock<CookedShape>,
}

/// A shape at a scale, for a body that moves so. Round shapes stay round, at their largest.
pub(crate) fn solid(shape: &Shape, scale: Vec3, motion: Motion) -> Solid {
    let size = scale.abs();
    match *shape {
        Shape::Box { half_extents } => Solid::Box { half_extents: half_extents * size },
        Shape::Sphere { radius } => Solid::Sphere { radius: radius * size.max_element() },
        Shape::Capsule { radius, half_height } => Solid::Capsule {
            radius: radius * size.x.max(size.z),
            half_height: half_height * size.y,
        },
        Shape::BoundingBox { ref mesh } => {
            let [min, max] = mesh.get().bounds().map(|corner| corner * scale / 2.0);
            let cuboid = Solid::Box { half_extents: (max - min).abs() };
            match min + max {
                Vec3::ZERO => cuboid,
                position => {
                    Solid::Compound([(Pose { position, ..Pose::default() }, cuboid)].into())
                }
            }
        }
        // A surface has no mass, and nothing would push out what had got inside it.
        Shape::TriangleMesh { ref mesh } if motion != Motion::Dynamic => {
            let mesh = mesh.get();
            let cooked = companion::<CookedShapes>(&mesh)
                .triangles
                .get_or_init(|| CookedShape::triangles(mesh.triangles()));
            Solid::Mesh { cooked: cooked.clone(), scale }
        }
        Shape::ConvexHull { ref mesh } | Shape::TriangleMesh { ref mesh } => {
            let mesh = mesh.get();
            let points = mesh.vertices().iter().map(|vertex| Vec3::from(vertex.position));
            let cooked =
                companion::<CookedShapes>(&mesh).hull.get_or_init(|| CookedShape::hull(points));
            Solid::Mesh { cooked: cooked.clone(), scale }
        }
        Shape::Compound { ref parts } => {
            Solid::Compound(parts.iter().map(|part| placed(part, scale)).collect())
        }
        _ => unreachable!("every kind of shape has a solid"),
    }
}

impl PhysicsNut {
    /// Builds the hulls and triangle meshes of the body's shape, so that no frame has to.
    pub(super) fn build_colliders(&self) {
        if let Some(shape) = self.collision_shape.as_ref().map(Handle::get) {
            solid(&shape, Vec3::ONE, self.motion());
        }
    }
}

/// A turned part cannot be sheared, so each of its own axes is stretched as `scale` would.
fn placed(part: &ShapePart, scale: Vec3) -> (Pose, Solid) {
    let mirror = scale.signum();
    let stretch = match scale.abs() {
        Vec3::ONE => Vec3::ONE,
        _ => Vec3::AXES.map(|axis| (part.rotation * axis * scale).length()).into(),
    };
    let axis = part.rotation.xyz() * mirror * mirror.element_product();
    let rotation = Quat::from_vec4(axis.extend(part.rotation.w));
    let pose = Pose { position: part.position * scale, rotation };
    (pose, solid(&part.shape, stretch * mirror, Motion::Dynamic))
}
