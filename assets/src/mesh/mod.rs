//! Triangle meshes: built in, made in code, or read from a model file.
//!
//! A mesh is validated when it is made and never changes, so its users need check nothing.

mod builtin;
mod figures;
mod normals;
mod tangents;

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use scurry_animation::Deformation;

pub use figures::Figures;
pub(crate) use tangents::pack_tangent;

use crate::limits::{MAX_TRIANGLES, MAX_VERTICES, check_limit};
use crate::{AssetError, ErrorKind, Handle, Material};

/// A corner of one or more triangles, laid out as the GPU takes it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// The position in the mesh's own space.
    pub position: [f32; 3],
    /// The unit vector that points out of the surface. [`Mesh::new`] makes one if it is zero.
    pub normal: [f32; 3],
    /// The texture coordinates, from (0, 0) at the top left to (1, 1).
    pub uv: [f32; 2],
    /// The direction of a normal map's red, from -127 to 127, and then a sign `w` of ±127. Its
    /// green is along `normal.cross(tangent) * w`. [`Mesh::new`] makes one if it is zero.
    pub tangent: [i8; 4],
    /// An sRGB colour and an opacity, which multiply the material's. White by default.
    pub color: [u8; 4],
}

const _: () = assert!(size_of::<Vertex>() == 40);

impl Vertex {
    /// A white vertex, whose normal and tangent are left for [`Mesh::new`] to make.
    pub fn new(position: Vec3, uv: Vec2) -> Self {
        Self { position: position.into(), uv: uv.into(), ..Self::default() }
    }
}

impl Default for Vertex {
    fn default() -> Self {
        Self { color: [255; 4], ..Self::zeroed() }
    }
}

/// A run of a mesh's triangles that share a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The part's range of [`Mesh::indices`].
    pub indices: Range<u32>,
    /// The material that the part is drawn with, unless the nut has one of its own.
    pub material: Option<Handle<Material>>,
}

/// Indexed triangles. For a triangle (a, b, c), `(b - a).cross(c - a)` points outward.
///
/// Clones share their vertices and indices.
#[derive(Clone, PartialEq)]
pub struct Mesh {
    geometry: Arc<Geometry>,
    parts: Vec<Part>,
}

#[derive(Default)]
struct Geometry {
    vertices: Vec<Vertex>,
    /// Apart from the vertices, because few meshes have them.
    second_uvs: Vec<[f32; 2]>,
    deformation: Deformation,
    indices: Vec<u32>,
    bounding_radius: f32,
    bounds: OnceLock<[Vec3; 2]>,
    companion: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        self.vertices == other.vertices
            && self.second_uvs == other.second_uvs
            && self.deformation == other.deformation
            && self.indices == other.indices
    }
}

/// A cache slot that the clones of `mesh` share, and that is freed with its triangles. It is for
/// data that is slow to derive from them, such as a collider. `T` must always be the same type.
pub fn companion<T: Any + Default + Send + Sync>(mesh: &Mesh) -> &T {
    (mesh.geometry.companion.get_or_init(|| Box::new(T::default())).downcast_ref())
        .expect("a mesh has one type of companion")
}

impl Mesh {
    /// A mesh of one part, with a triangle for each three `indices`.
    ///
    /// It needs at least one triangle, indices within `vertices`, and finite numbers. A missing
    /// normal is the mean of the triangles that share the vertex, and a missing tangent is
    /// MikkTSpace's. Where the texture is mirrored across such a vertex, a copy is appended.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>) -> Result<Self, AssetError> {
        Self::with_second_uvs(vertices, Vec::new(), indices)
    }

    /// As [`new`](Self::new), with a second pair of texture coordinates for each vertex.
    pub fn with_second_uvs(
        vertices: Vec<Vertex>,
        second_uvs: Vec<[f32; 2]>,
        indices: Vec<u32>,
    ) -> Result<Self, AssetError> {
        Self::with_deformation(vertices, second_uvs, Deformation::default(), indices)
    }

    /// As [`with_second_uvs`](Self::with_second_uvs), for a mesh with a skin or morph targets.
    #[doc(hidden)]
    pub fn with_deformation(
        mut vertices: Vec<Vertex>,
        mut second_uvs: Vec<[f32; 2]>,
        mut deformation: Deformation,
        mut indices: Vec<u32>,
    ) -> Result<Self, AssetError> {
        check(&vertices, &indices).map_err(invalid)?;
        check_second_uvs(&second_uvs, vertices.len()).map_err(invalid)?;
        deformation.check(vertices.len()).map_err(invalid)?;
        normals::fill_normals(&mut vertices, &indices);
        let first_copy = vertices.len();
        let originals = tangents::fill_tangents(&mut vertices, &mut indices);
        let before =
            if originals.is_empty() { Deformation::default() } else { deformation.clone() };
        for (copy, original) in (first_copy..).zip(originals) {
            second_uvs.extend(second_uvs.get(original).copied());
            deformation.copy(copy, &before, original);
        }
        check_size(vertices.len(), indices.len() / 3).map_err(invalid)?;

        let distance = |vertex: &Vertex| Vec3::from(vertex.position).as_dvec3().length_squared();
        let bounding_radius = vertices.iter().map(distance).fold(0.0, f64::max).sqrt() as f32;
        let parts = vec![Part { indices: 0..indices.len() as u32, material: None }];
        let geometry = Geometry {
            vertices,
            second_uvs,
            deformation,
            indices,
            bounding_radius,
            ..Geometry::default()
        };
        Ok(Self { geometry: Arc::new(geometry), parts })
    }

    /// The same triangles, divided into `parts`. These must cover the indices in order, and each
    /// must be one or more whole triangles.
    pub fn with_parts(self, parts: Vec<Part>) -> Result<Self, AssetError> {
        let mut covered = 0;
        for (number, Part { indices, .. }) in parts.iter().enumerate() {
            if indices.start != covered || indices.is_empty() || !indices.end.is_multiple_of(3) {
                return Err(invalid(format!(
                    "part {number} has indices {indices:?}, but must be whole triangles from \
                     {covered} on"
                )));
            }
            covered = indices.end;
        }
        match self.indices().len() {
            all if all == covered as usize => Ok(Self { parts, ..self }),
            all => Err(invalid(format!("the parts cover {covered} indices of {all}"))),
        }
    }

    /// The same triangles as one part with this material.
    pub fn with_material(self, material: impl Into<Handle<Material>>) -> Self {
        let indices = 0..self.indices().len() as u32;
        Self { parts: vec![Part { indices, material: Some(material.into()) }], ..self }
    }

    /// The bounding radius: the greatest distance of a vertex from the origin.
    #[doc(hidden)]
    pub fn reach(&self) -> f32 {
        self.geometry.bounding_radius
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.geometry.vertices
    }

    /// A second pair of texture coordinates for each vertex, as for baked occlusion. It is empty in
    /// most meshes, and a map that [asks for it](crate::Mapping::second_uvs) then gets the first.
    pub fn second_uvs(&self) -> &[[f32; 2]] {
        &self.geometry.second_uvs
    }

    /// How its vertices follow a skin and morph targets.
    #[doc(hidden)]
    pub fn deformation(&self) -> &Deformation {
        &self.geometry.deformation
    }

    /// Three indices into [`vertices`](Self::vertices) for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.geometry.indices
    }

    /// One or more parts, which cover [`indices`](Self::indices) in order.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }
}

pub(crate) fn invalid(message: String) -> AssetError {
    AssetError::new(ErrorKind::Mesh, "", message)
}

/// Refuses more vertices or triangles than the limits allow.
pub(crate) fn check_size(vertices: usize, triangles: usize) -> Result<(), String> {
    check_limit(triangles, MAX_TRIANGLES, "triangles")?;
    check_limit(vertices, MAX_VERTICES, "vertices")
}

fn check(vertices: &[Vertex], indices: &[u32]) -> Result<(), String> {
    check_size(vertices.len(), indices.len() / 3)?;
    if indices.is_empty() || !indices.len().is_multiple_of(3) {
        return Err(format!(
            "a mesh needs three indices for each of one or more triangles, but has {}",
            indices.len()
        ));
    }
    if let Some(index) = indices.iter().find(|&&i| i as usize >= vertices.len()) {
        let count = vertices.len();
        return Err(format!("the mesh uses index {index} but has only {count} vertices"));
    }
    let is_non_finite = |Vertex { position, normal, uv, .. }: &Vertex| {
        !position.iter().chain(normal).chain(uv).copied().all(f32::is_finite)
    };
    match vertices.iter().position(is_non_finite) {
        Some(index) => Err(format!("vertex {index} of the mesh is not finite")),
        None => Ok(()),
    }
}

fn check_second_uvs(uvs: &[[f32; 2]], vertices: usize) -> Result<(), String> {
    if !uvs.is_empty() && uvs.len() != vertices {
        return Err(format!("the mesh has {vertices} vertices, but {} second UVs", uvs.len()));
    }
    match uvs.iter().position(|&uv| !Vec2::from(uv).is_finite()) {
        Some(index) => Err(format!("the second UV of vertex {index} is not finite")),
        None => Ok(()),
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("vertices", &self.vertices().len())
            .field("triangles", &(self.indices().len() / 3))
            .field("parts", &self.parts.len())
            .finish()
    }
}
