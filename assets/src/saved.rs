//! The saved-game form of a mesh, a texture or a shader that was made in code.
//!
//! These are too large to write anywhere else: in a world hash or a property value they are `null`.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;
use scurry_animation::Deformation;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::cache::is_embedding;
use crate::vfs::cast_to_vec;
use crate::{AssetError, ErrorKind, Handle, Material, Mesh, Part, TextureFormat, Vertex};

/// Serialises `saved()` while a game is being saved, and `null` at any other time.
pub fn write<T: Serialize, S: Serializer>(
    serializer: S,
    saved: impl FnOnce() -> T,
) -> Result<S::Ok, S::Error> {
    if is_embedding() { saved().serialize(serializer) } else { serializer.serialize_none() }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedShader {
    pub source: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTexture {
    pub size: [u32; 2],
    pub format: TextureFormat,
    pub levels: Vec<Base64<u8>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedMesh {
    pub vertices: Base64<Vertex>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_uvs: Option<Base64<[f32; 2]>>,
    /// In postcard's encoding, as in a pack.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deformation: Option<Base64<u8>>,
    pub indices: Base64<u32>,
    pub parts: Parts,
}

/// For each part of a mesh: its index range and its material. Packs use it too.
type Parts = Vec<(u32, u32, Option<Handle<Material>>)>;

pub(crate) fn parts_of(mesh: &Mesh) -> Parts {
    let plain = |part: &Part| (part.indices.start, part.indices.end, part.material.clone());
    mesh.parts().iter().map(plain).collect()
}

/// A mesh's deformation as bytes, of which a rigid mesh has none.
pub(crate) fn deformation_of(mesh: &Mesh) -> Vec<u8> {
    let deformation = Some(mesh.deformation()).filter(|it| !it.is_empty());
    deformation.map_or_else(Vec::new, |it| postcard::to_allocvec(it).expect("it is plain data"))
}

pub(crate) fn mesh_of(
    vertices: Vec<Vertex>,
    second_uvs: Vec<[f32; 2]>,
    deformation: &[u8],
    indices: Vec<u32>,
    parts: Parts,
) -> Result<Mesh, AssetError> {
    let parts =
        parts.into_iter().map(|(start, end, material)| Part { indices: start..end, material });
    let deformation = match deformation {
        [] => Deformation::default(),
        bytes => postcard::from_bytes(bytes)
            .map_err(|_| AssetError::new(ErrorKind::Mesh, "", "its skin is damaged"))?,
    };
    Mesh::with_deformation(vertices, second_uvs, deformation, indices)?.with_parts(parts.collect())
}

/// Plain-old-data values, serialised as the Base64 of their bytes.
pub struct Base64<T>(pub Vec<T>);

impl<T: Pod> Serialize for Base64<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytemuck::cast_slice(&self.0)))
    }
}

impl<'de, T: Pod> Deserialize<'de> for Base64<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes =
            BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(Error::custom)?;
        cast_to_vec(&bytes).map(Self).ok_or_else(|| Error::custom("the data is cut short"))
    }
}
