//! Triangle meshes: built in, made in code, or read from a model file.
//!
//! A mesh is checked when it is made and never changes, so its users need check nothing.

mod builtin;
mod obj;
mod obj_cleanup;
mod polygon;

use std::fmt;
use std::path::Path;

use bytemuck::{Pod, Zeroable};

use crate::resource::{Builtin, Format, Source};
use crate::{AssetError, ErrorKind};

/// A corner of one or more triangles, laid out as the GPU takes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Where it is in the mesh's own space.
    pub position: [f32; 3],
    /// The unit vector that points out of the surface.
    pub normal: [f32; 3],
    /// Where it is on a texture, from (0, 0) at the top left to (1, 1).
    pub uv: [f32; 2],
}

const _: () = assert!(size_of::<Vertex>() == 32);

/// Indexed triangles. For a triangle (a, b, c), `(b - a).cross(c - a)` points outward.
#[derive(Clone, PartialEq)]
pub struct Mesh {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    reach: f32,
}

impl Mesh {
    /// A mesh with a triangle for each three `indices`.
    ///
    /// It needs at least one triangle, indices within `vertices`, and finite numbers.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>) -> Result<Self, AssetError> {
        let refuse = |message: String| Err(AssetError::new(ErrorKind::Mesh, "", message));
        if indices.is_empty() || !indices.len().is_multiple_of(3) {
            return refuse(format!(
                "a mesh needs three indices for each of one or more triangles, but has {}",
                indices.len()
            ));
        }
        if let Some(index) = indices.iter().find(|&&i: &&u32| i as usize >= vertices.len()) {
            return refuse(format!(
                "the mesh uses index {index} but has only {} vertices",
                vertices.len()
            ));
        }
        let numbers: &[[f32; 8]] = bytemuck::cast_slice(&vertices);
        let is_unsound = |vertex: &[f32; 8]| !vertex.iter().copied().all(f32::is_finite);
        if let Some(index) = numbers.iter().position(is_unsound) {
            return refuse(format!("vertex {index} of the mesh is not finite"));
        }
        Ok(Self { vertices, indices, reach: 0.0 }.measured())
    }

    /// The greatest distance of a corner from the origin.
    pub fn reach(&self) -> f32 {
        self.reach
    }

    fn measured(mut self) -> Self {
        let distance =
            |vertex: &Vertex| -> f64 { glam::Vec3::from(vertex.position).as_dvec3().length() };
        self.reach = self.vertices.iter().map(distance).fold(0.0, f64::max) as f32;
        self
    }

    /// The corners.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Three indices into [`vertices`](Self::vertices) for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("vertices", &self.vertices.len())
            .field("triangles", &(self.indices.len() / 3))
            .finish()
    }
}

impl Format for Mesh {
    const SERDE_NAME: &'static str = "scurry::Mesh";
    const NOUN: &'static str = "mesh";
    const ERROR_KIND: Option<ErrorKind> = Some(ErrorKind::Mesh);
    const BUILTINS: &'static [Builtin<Self>] = &[
        ("builtin:cube", Self::cube),
        ("builtin:sphere", Self::sphere),
        ("builtin:capsule", Self::capsule),
        ("builtin:plane", Self::plane),
    ];

    fn decode(source: &mut Source<'_>) -> Result<Self, AssetError> {
        match Path::new(source.file).extension() {
            Some(extension) if extension.eq_ignore_ascii_case("obj") => obj::decode(source),
            _ => {
                let message: &str = "meshes are read from .obj files; export the model as OBJ";
                Err(AssetError::new(ErrorKind::Mesh, source.file, message))
            }
        }
    }
}
