//! Cooked shapes: the convex hulls and triangle meshes that take time to build.
//!
//! Any thread may cook a shape, so a level's shapes are ready before its bodies are created.

pub(crate) mod hull;

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::Vec3;
use rapier3d::parry::shape::{TriMeshFlags, TypedShape};
use rapier3d::prelude::{Aabb, SharedShape};

use crate::limits::{self, MAX_SIZE, MIN_SIZE};

/// A convex hull or a triangle mesh, for any number of bodies. It is equal only to its clones.
#[derive(Clone)]
pub struct CookedShape(Arc<Built>);

struct Built {
    plain: SharedShape,
    /// The latest scaled copy, cached because the next body is likely to have the same scale.
    scaled: Mutex<Option<(Vec3, SharedShape)>>,
    fingerprint: OnceLock<u32>,
}

impl CookedShape {
    /// The convex hull of `points`, with at most 256 vertices. A flat hull is given some thickness.
    pub fn hull(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::new(hull::around(points))
    }

    /// A two-sided triangle mesh with no inside. Falls back to a hull if no triangle has area.
    pub fn triangles(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        Self::new(triangle_mesh(triangles))
    }

    pub(crate) fn is_hull(&self) -> bool {
        self.0.plain.as_trimesh().is_none()
    }

    /// Visits a hull's vertices, or each triangle's corners. Returns true for a triangle mesh.
    pub(crate) fn points(&self, each: impl FnMut(Vec3)) -> bool {
        let shape = &self.0.plain;
        if let Some(mesh) = shape.as_trimesh() {
            mesh.triangles().flat_map(|it| [it.a, it.b, it.c]).for_each(each);
        } else if let Some(hull) = shape.as_convex_polyhedron() {
            hull.points().iter().copied().for_each(each);
        } else {
            shape.compute_local_aabb().vertices().into_iter().for_each(each);
        }
        shape.as_trimesh().is_some()
    }

    /// A hash of the geometry, which is the same in every process.
    pub(crate) fn fingerprint(&self) -> u32 {
        *self.0.fingerprint.get_or_init(|| {
            let mut hasher = crc32fast::Hasher::new();
            let is_surface = self.points(|point| {
                hasher.update(point.to_array().map(f32::to_le_bytes).as_flattened());
            });
            hasher.update(&[is_surface.into()]);
            hasher.finalize()
        })
    }

    /// Calls `each` with the ends of every edge, for debug drawing.
    pub fn edges(&self, mut each: impl FnMut([Vec3; 2])) {
        match self.0.plain.as_typed_shape() {
            TypedShape::TriMesh(mesh) => {
                mesh.triangles()
                    .flat_map(|it| [[it.a, it.b], [it.b, it.c], [it.c, it.a]])
                    .for_each(each);
            }
            TypedShape::ConvexPolyhedron(solid) => {
                for edge in solid.edges() {
                    each(edge.vertices.map(|index| solid.points()[index as usize]));
                }
            }
            _ => {}
        }
    }

    fn new(plain: SharedShape) -> Self {
        Self(Arc::new(Built { plain, scaled: Mutex::default(), fingerprint: OnceLock::new() }))
    }

    /// The shape at a scale. A non-uniform scale rebuilds it, since Rapier's scaling skews normals.
    pub(crate) fn at_scale(&self, scale: Vec3) -> SharedShape {
        let Built { plain, scaled, .. }: &Built = &self.0;
        if scale == Vec3::ONE {
            return plain.clone();
        }
        let latest = || scaled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((known, shape)) = &*latest()
            && *known == scale
        {
            return shape.clone();
        }
        let is_copied = is_safe_uniform_scale(scale, plain.compute_local_aabb());
        let shape = match plain.as_typed_shape() {
            TypedShape::TriMesh(mesh) if is_copied => SharedShape::new(mesh.clone().scaled(scale)),
            TypedShape::ConvexPolyhedron(solid) if is_copied => {
                solid.clone().scaled(scale).map_or_else(|| plain.clone(), SharedShape::new)
            }
            TypedShape::TriMesh(mesh) => {
                let corner = |index| mesh.vertices()[index as usize] * scale;
                triangle_mesh(mesh.indices().iter().map(|triangle| triangle.map(corner)))
            }
            TypedShape::ConvexPolyhedron(solid) => {
                hull::around(solid.points().iter().map(|&point| point * scale))
            }
            _ => plain.clone(),
        };
        *latest() = Some((scale, shape.clone()));
        shape
    }
}

/// Whether `scale` is uniform, and keeps a shape with these bounds within the size limits.
fn is_safe_uniform_scale(scale: Vec3, bounds: Aabb) -> bool {
    let reach = bounds.mins.abs().max(bounds.maxs.abs()).max_element() * scale.x;
    let length = bounds.extents().max_element() * scale.x;
    scale.abs_diff_eq(Vec3::splat(scale.x), scale.x * 1e-5)
        && length >= 100.0 * MIN_SIZE
        && reach <= MAX_SIZE
}

fn triangle_mesh(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> SharedShape {
    let points: Vec<Vec3> = triangles.into_iter().flatten().map(limits::point).collect();
    let has_area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|index| points[index as usize]);
        (b - a).cross(c - a).try_normalize().is_some()
    };
    let triangle = |first| [first, first + 1, first + 2];
    let indices: Vec<[u32; 3]> =
        (0..points.len() as u32).step_by(3).map(triangle).filter(has_area).collect();
    if indices.is_empty() {
        return hull::around(points);
    }
    // The flag also welds equal points. Without it, sliding bodies would catch on internal edges.
    SharedShape::trimesh_with_flags(points, indices, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED)
        .expect("the mesh has a triangle")
}

impl PartialEq for CookedShape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for CookedShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CookedShape({:?})", self.0.plain.shape_type())
    }
}
