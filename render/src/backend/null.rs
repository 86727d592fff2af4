//! The backend that draws nothing. It counts the resources that a real backend would hold.

use std::collections::{BTreeMap, BTreeSet};

use super::{Backend, BackendResources};
use crate::packet::{Command, UploadId};
use crate::resource::{TextureId, byte_len, texture_len};
use crate::{Image, MaterialId, MeshId, Packet, RenderError};

#[derive(Default)]
pub(crate) struct NullBackend {
    mesh_bytes: BTreeMap<MeshId, u64>,
    texture_bytes: BTreeMap<TextureId, u64>,
    materials: BTreeSet<MaterialId>,
}

impl Backend for NullBackend {
    fn description(&self) -> String {
        "null".to_owned()
    }

    fn draw(&mut self, packet: &Packet) {
        for command in &packet.commands {
            match command {
                Command::Reset => *self = Self::default(),
                Command::Configure(_) | Command::SetSky(_) => {}
                Command::SetMesh(id, source) => {
                    self.mesh_bytes.insert(*id, byte_len(&**source) as u64);
                }
                Command::SetTexture(id, texture) => {
                    self.texture_bytes.insert(*id, texture_len(texture) as u64);
                }
                Command::Paint(id, patch) => {
                    self.texture_bytes
                        .insert(*id, 4 * u64::from(patch.canvas_size.element_product()));
                }
                Command::Upload(upload, bytes) => {
                    let len = match upload {
                        UploadId::Mesh(id) => self.mesh_bytes.get(id),
                        UploadId::Texture(id) => self.texture_bytes.get(id),
                    };
                    let fits = len.is_none_or(|&len| bytes.end as u64 <= len);
                    debug_assert!(fits, "an upload stays within what was announced");
                }
                Command::RemoveMesh(id) => _ = self.mesh_bytes.remove(id),
                Command::RemoveTexture(id) => _ = self.texture_bytes.remove(id),
                Command::SetMaterial(id, _) => _ = self.materials.insert(*id),
                Command::RemoveMaterial(id) => _ = self.materials.remove(id),
            }
        }
    }

    fn capture(&mut self) -> Result<Image, RenderError> {
        Err(RenderError::Capture("the null backend draws nothing".to_owned()))
    }

    fn resources(&self) -> BackendResources {
        BackendResources {
            meshes: self.mesh_bytes.len(),
            materials: self.materials.len(),
            textures: self.texture_bytes.len(),
            texture_bytes: self.texture_bytes.values().sum(),
            buffer_bytes: self.mesh_bytes.values().sum(),
            ..BackendResources::default()
        }
    }
}
