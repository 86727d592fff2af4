//! A mesh as plain lists, for a save and for a pack.

use serde::{Deserialize, Serialize};

use super::{Mesh, Part, Vertex};
use crate::bulky::{Base64, Bulky};
use crate::{AssetError, Handle, Material};

/// The parts of a mesh: where each starts and ends among the indices, and its material.
type Parts = Vec<(u32, u32, Option<Handle<Material>>)>;

pub(crate) fn parts_of(mesh: &Mesh) -> Parts {
    let plain = |part: &Part| (part.indices.start, part.indices.end, part.material.clone());
    mesh.parts().iter().map(plain).collect()
}

pub(crate) fn mesh_of(
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    parts: Parts,
) -> Result<Mesh, AssetError> {
    let parts =
        parts.into_iter().map(|(start, end, material)| Part { indices: start..end, material });
    Mesh::new(vertices, indices)?.with_parts(parts.collect())
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MeshForm {
    vertices: Base64<Vertex>,
    indices: Base64<u32>,
    parts: Parts,
}

impl Bulky for Mesh {
    type Form = MeshForm;

    fn to_form(&self) -> MeshForm {
        MeshForm {
            vertices: Base64(self.vertices().into()),
            indices: Base64(self.indices().into()),
            parts: parts_of(self),
        }
    }

    fn from_form(MeshForm { vertices, indices, parts }: MeshForm) -> Result<Self, AssetError> {
        mesh_of(vertices.0, indices.0, parts)
    }
}
