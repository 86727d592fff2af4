//! Implements [`Resource`] for the built-in types, from a pack's entry or from a source file.
//!
//! A model file holds meshes, materials and textures, so each of them may load through an importer
//! that builds all three. Keeping the loaders here lets the types know nothing of the importers.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::pack::blobs::{self, unpack, unpack_required};
use crate::path::{extension, is_image, is_model};
use crate::saved::{
    self, Base64, SavedMesh, SavedShader, SavedTexture, deformation_of, mesh_of, parts_of,
};
use crate::vfs::EntryKind;
use crate::{
    AssetError, Builtin, ErrorKind, FORMAT_VERSION, Material, Mesh, Model, Resource, Scene, Shader,
    Shape, Source, Texture, import, texture,
};

impl Resource for Shader {
    const NAME: &'static str = "Shader";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        source.text().map(Self::new)
    }

    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        saved::write(serializer, || SavedShader { source: self.source().into() })
    }

    fn read_inline<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        SavedShader::deserialize(object).map(|saved| Self::new(saved.source))
    }
}

impl Resource for Texture {
    const NAME: &'static str = "Texture";
    const BUILTINS: &'static [Builtin<Self>] = &[("builtin:missing", Self::missing)];

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let packed = unpack(source, EntryKind::Texture, blobs::read_texture)
            .or_else(|| unpack_required(source, EntryKind::Bytes, blobs::read_image));
        packed.unwrap_or_else(|| {
            let decoded = match source.fragment() {
                Some(_) => texture::decode(&import::image(source)?),
                None => texture::decode(&source.bytes()?),
            };
            decoded.map_err(|why| AssetError::new(ErrorKind::Malformed, source.full_path(), why))
        })
    }

    fn placeholder() -> Option<Self> {
        Some(Self::missing())
    }

    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        saved::write(serializer, || {
            let levels = self.levels().map(|level| Base64(level.into())).collect();
            SavedTexture { size: self.size(), format: self.format(), levels }
        })
    }

    fn read_inline<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        let SavedTexture { size, format, levels } = SavedTexture::deserialize(object)?;
        let levels = levels.into_iter().map(|level| level.0).collect();
        Self::from_levels(size, format, levels).map_err(Error::custom)
    }
}

impl Resource for Material {
    const NAME: &'static str = "Material";
    const BUILTINS: &'static [Builtin<Self>] = &[("builtin:missing", Self::missing)];

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        if source.fragment().is_some() {
            return unpack_required(source, EntryKind::Material, blobs::read_material)
                .unwrap_or_else(|| import::material(source).map(Self::prepared));
        }
        if let Some(advice) = material_advice(source.path()) {
            return Err(source.error(format!("this is not a .mat file: {advice}")));
        }
        let mut material: Self = source.versioned_json(FORMAT_VERSION)?;
        for message in material.clamp() {
            source.warn(source.error(message));
        }
        Ok(material.prepared())
    }

    fn placeholder() -> Option<Self> {
        Some(Self::missing())
    }

    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }

    fn read_inline<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        Self::deserialize(object).map(Self::prepared)
    }

    fn after_reload(&self, changed: &[usize]) -> bool {
        let is_changed = self.uses().iter().any(|held| changed.binary_search(held).is_ok());
        if is_changed {
            // Build a new texture's mipmaps here, and not on the thread that first draws it.
            self.maps();
        }
        is_changed
    }
}

/// What to write in place of `path`, if it is a kind of file that is often taken for a material.
fn material_advice(path: &str) -> Option<String> {
    Some(match &*extension(path) {
        _ if is_image(path) => format!("write {{\"texture\": {path:?}}}"),
        "mtl" => "an OBJ model uses its own, if its nut has no material".to_owned(),
        _ if is_model(path) => format!("for a model's first, write \"{path}#material/0\""),
        _ => return None,
    })
}

impl Resource for Mesh {
    const NAME: &'static str = "Mesh";
    const ERROR_KIND: Option<ErrorKind> = Some(ErrorKind::Mesh);
    const BUILTINS: &'static [Builtin<Self>] = &[
        ("builtin:cube", Self::cube),
        ("builtin:sphere", Self::sphere),
        ("builtin:capsule", Self::capsule),
        ("builtin:plane", Self::plane),
    ];

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        unpack_required(source, EntryKind::Mesh, blobs::read_mesh)
            .unwrap_or_else(|| import::mesh(source))
    }

    fn placeholder() -> Option<Self> {
        Some(Self::cube().with_material(Material::missing()))
    }

    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        saved::write(serializer, || SavedMesh {
            vertices: Base64(self.vertices().into()),
            second_uvs: Some(Base64(self.second_uvs().into())).filter(|uvs| !uvs.0.is_empty()),
            deformation: Some(Base64(deformation_of(self))).filter(|bytes| !bytes.0.is_empty()),
            indices: Base64(self.indices().into()),
            parts: parts_of(self),
        })
    }

    fn read_inline<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        let SavedMesh { vertices, second_uvs, deformation, indices, parts } =
            SavedMesh::deserialize(object)?;
        let second_uvs = second_uvs.map(|uvs| uvs.0).unwrap_or_default();
        let deformation = deformation.map(|bytes| bytes.0).unwrap_or_default();
        mesh_of(vertices.0, second_uvs, &deformation, indices.0, parts).map_err(Error::custom)
    }
}

impl Resource for Model {
    const NAME: &'static str = "Model";
    const ERROR_KIND: Option<ErrorKind> = Some(ErrorKind::Mesh);

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let Some(model) = unpack_required(source, EntryKind::Model, blobs::read_model) else {
            return import::model(source);
        };
        let rig = unpack(source, EntryKind::Rig, blobs::read_rig).transpose()?;
        model?.with_rig(rig).map_err(|message| source.error(message))
    }
}

impl Resource for Shape {
    const NAME: &'static str = "Shape";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        if is_model(source.path()) {
            return Err(source.error(format!(
                "this is not a .shape file: write {{\"type\": \"convexHull\", \"mesh\": {:?}}}",
                source.full_path()
            )));
        }
        source.versioned_json(FORMAT_VERSION)
    }

    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }

    fn read_inline<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        Self::deserialize(object)
    }

    fn after_reload(&self, changed: &[usize]) -> bool {
        self.uses().iter().any(|held| changed.binary_search(held).is_ok())
    }
}

impl Resource for Scene {
    const NAME: &'static str = "Scene";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        unpack(source, EntryKind::Scene, blobs::read_scene).unwrap_or_else(|| {
            match is_model(source.path()) {
                true => import::scene(source),
                false => source.document().map(Self::from),
            }
        })
    }
}
