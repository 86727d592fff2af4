//! Lets a body slide over the seam between two flush solids. Rapier calls this from its workers.
//!
//! A body that rests on one tile sees the edge of the next as an obstacle, with a slanted normal.
//! Such a contact is known without a look at any neighbour: the body stays outside the plane of
//! one of the tile's faces for the whole step, so the tile cannot be in its way.

use glam::Vec3;
use rapier3d::math::Pose as Isometry;
use rapier3d::parry::shape::{Shape as Solid, TypedShape};
use rapier3d::prelude::{Aabb, ContactModificationContext, SolverContact};

use crate::{BodyDesc, Motion, Shape};

/// The highest edge that a body slides over, in metres, and as a share of a thin body's half width.
const LIP: f32 = 0.01;
const LIP_SHARE: f32 = 0.2;
/// A contact whose normal has less than this in common with a face's cannot stand in for that face.
const SIDEWAYS: f32 = 0.5;
/// Any other is kept unless the body slides into it at this speed.
const MIN_APPROACH: f32 = 0.02;

/// A dynamic body in one step, in the world's space.
struct Slider<'a> {
    solid: &'a dyn Solid,
    /// At the step's start and at its end, relative to where the other body starts.
    poses: [Isometry; 2],
    velocity: Vec3,
    /// The contact's, from the other body toward it.
    normal: Vec3,
    lip: f32,
}

/// Whether a body is one whose contacts are smoothed. A triangle mesh knows its own inner edges.
pub(super) fn has_seams(desc: &BodyDesc) -> bool {
    let has_faces = match &desc.shape {
        Shape::Box { .. } | Shape::Compound(_) => true,
        Shape::Mesh { cooked, .. } => cooked.is_hull(),
        _ => false,
    };
    has_faces && desc.motion != Motion::Dynamic && !desc.trigger
}

/// Drops the contacts of a manifold that are with an edge which the body passes.
pub(super) fn smooth(context: &mut ContactModificationContext<'_>, dt: f32) -> Option<()> {
    let colliders = [context.collider1, context.collider2].map(|it| &context.colliders[it]);
    let bodies = [context.rigid_body1, context.rigid_body2].map(|it| Some(&context.bodies[it?]));
    let still = bodies.iter().position(|body| !body.is_some_and(|body| body.is_dynamic()))?;
    let (tile, own, body) = (colliders[still], colliders[1 - still], bodies[1 - still]?);
    let manifold = context.rigid_mut()?;

    let on_tile = |it: &SolverContact| [it.anchor1, it.anchor2][still];
    // Rapier merges a compound's contacts under one normal, which for a ball fits only one of them.
    if let Some(deepest) =
        manifold.solver_contacts.iter().min_by(|a, b| a.dist.total_cmp(&b.dist)).copied()
        && manifold.solver_contacts.len() > 1
        && own.shape().as_ball().is_some()
        && let Some(outward) = (own.translation() - on_tile(&deepest)).try_normalize()
    {
        manifold.solver_contacts.clear();
        manifold.solver_contacts.push(deepest);
        *manifold.normal = outward * outward.dot(*manifold.normal).signum();
    }

    let carried = bodies[still].map_or(Vec3::ZERO, |it| it.velocity_at_point(own.translation()));
    let mut end = body.predict_position_using_velocity(dt);
    end.translation -= carried * dt;
    let slider = Slider {
        solid: own.shape(),
        poses: [*own.position(), end],
        velocity: body.linvel() - carried,
        normal: if still == 0 { *manifold.normal } else { -*manifold.normal },
        lip: LIP.min(own.shape().ccd_thickness() * LIP_SHARE),
    };
    manifold
        .solver_contacts
        .retain(|it| !slider.passes(tile.shape(), tile.position(), on_tile(it)));
    Some(())
}

impl Slider<'_> {
    /// Whether it passes a solid at a point of that. In a compound, it must pass each part there.
    fn passes(&self, solid: &dyn Solid, pose: &Isometry, point: Vec3) -> bool {
        let local = pose.inverse_transform_point(point);
        let passes_face = |normal: Vec3, height: f32| {
            let depth = height - normal.dot(local);
            depth < 2.0 * LIP && self.passes_plane(pose.rotation * normal, point, depth)
        };
        match solid.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => Vec3::AXES.into_iter().any(|axis| {
                let height = cuboid.half_extents.dot(axis);
                passes_face(axis, height) || passes_face(-axis, height)
            }),
            TypedShape::ConvexPolyhedron(hull) => hull.faces().iter().any(|face| {
                let corner = hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
                passes_face(face.normal, face.normal.dot(hull.points()[corner as usize]))
            }),
            TypedShape::Compound(compound) => {
                let around = Aabb::from_half_extents(local, Vec3::splat(LIP));
                let parts = compound.bvh().intersect_aabb(&around);
                let mut parts = parts.map(|at| &compound.shapes()[at as usize]).peekable();
                parts.peek().is_some()
                    && parts.all(|(place, part)| self.passes(&**part, &(*pose * *place), point))
            }
            _ => false,
        }
    }

    /// Whether it passes outside a plane, below which a point lies by `depth`.
    fn passes_plane(&self, up: Vec3, point: Vec3, depth: f32) -> bool {
        let approach = -self.velocity.reject_from_normalized(up).dot(self.normal);
        (self.normal.dot(up) < SIDEWAYS || approach > MIN_APPROACH)
            && self.poses.iter().all(|pose| {
                let from_point = Isometry::from_parts(pose.translation - point, pose.rotation);
                lowest(self.solid, &from_point, up) > depth - self.lip
            })
    }
}

/// The least height of a solid along a direction.
fn lowest(solid: &dyn Solid, pose: &Isometry, up: Vec3) -> f32 {
    match (solid.as_support_map(), solid.as_compound()) {
        (Some(convex), _) => convex.support_point(pose, -up).dot(up),
        (_, Some(compound)) => (compound.shapes().iter())
            .map(|(place, part)| lowest(&**part, &(*pose * *place), up))
            .fold(f32::INFINITY, f32::min),
        _ => f32::NEG_INFINITY,
    }
}
