//! Meshes, textures and shaders as JSON, for those that a save finds made in code.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::embed::is_embedding;
use crate::{AssetError, Handle, Material, Mesh, Part, Shader, Texture, TextureFormat, Vertex};

/// A resource that is too bulky to be written anywhere but in a save. A hash of the world, or a
/// property's value, has `null` for it.
pub(crate) trait Bulky: Sized {
    type Form: Serialize + for<'de> Deserialize<'de>;

    fn to_form(&self) -> Self::Form;
    fn from_form(form: Self::Form) -> Result<Self, AssetError>;

    fn write_form<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match is_embedding() {
            true => self.to_form().serialize(serializer),
            false => serializer.serialize_none(),
        }
    }

    fn read_form<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        Self::from_form(Self::Form::deserialize(object)?).map_err(Error::custom)
    }
}

/// Plain values, as the Base64 of their bytes.
pub(crate) struct Base64<T>(Vec<T>);

impl<T: Pod> Serialize for Base64<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytemuck::cast_slice(&self.0)))
    }
}

impl<'de, T: Pod> Deserialize<'de> for Base64<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes: Vec<u8> =
            BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(Error::custom)?;
        values(&bytes).map(Self).ok_or_else(|| Error::custom("the data is cut short"))
    }
}

/// `bytes` as values, however they are aligned, if they are a whole number of them.
pub(crate) fn values<T: Pod>(bytes: &[u8]) -> Option<Vec<T>> {
    bytes.len().is_multiple_of(size_of::<T>()).then(|| {
        let mut values: Vec<T> = vec![T::zeroed(); bytes.len() / size_of::<T>()];
        bytemuck::cast_slice_mut(&mut values).copy_from_slice(bytes);
        values
    })
}

/// The parts of a mesh: where each starts and ends among the indices, and its material.
pub(crate) type Parts = Vec<(u32, u32, Option<Handle<Material>>)>;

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

#[derive(Serialize, Deserialize)]
pub(crate) struct TextureForm {
    size: [u32; 2],
    format: TextureFormat,
    levels: Vec<Base64<u8>>,
}

impl Bulky for Texture {
    type Form = TextureForm;

    fn to_form(&self) -> TextureForm {
        let levels: Vec<Base64<u8>> = self.levels().map(|level| Base64(level.into())).collect();
        TextureForm { size: self.size(), format: self.format(), levels }
    }

    fn from_form(TextureForm { size, format, levels }: TextureForm) -> Result<Self, AssetError> {
        Self::from_levels(size, format, levels.into_iter().map(|level| level.0).collect())
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ShaderForm {
    source: String,
}

impl Bulky for Shader {
    type Form = ShaderForm;

    fn to_form(&self) -> ShaderForm {
        ShaderForm { source: self.source().into() }
    }

    fn from_form(form: ShaderForm) -> Result<Self, AssetError> {
        Ok(Self::new(form.source))
    }
}
