//! The backend that draws nothing. It keeps count of what a real one would hold.

use std::collections::BTreeMap;

use super::{Backend, BackendResources};
use crate::packet::Command;
use crate::resource::byte_len;
use crate::{Image, MaterialDesc, MaterialId, MeshId, Packet, RenderError};

#[derive(Default)]
pub(crate) struct NullBackend {
    mesh_bytes: BTreeMap<MeshId, u64>,
    materials: BTreeMap<MaterialId, MaterialDesc>,
    lost: bool,
}

impl Backend for NullBackend {
    fn description(&self) -> String {
        "null".to_owned()
    }

    fn draw(&mut self, packet: &Packet) {
        for command in &packet.commands {
            match command {
                Command::Reset => {
                    self.mesh_bytes.clear();
                    self.materials.clear();
                }
                Command::Configure(_) => {}
                Command::SetMesh(id, source) => {
                    self.mesh_bytes.insert(*id, byte_len(&**source) as u64);
                }
                Command::FillMesh(id, bytes) => debug_assert!(
                    self.mesh_bytes.get(id).is_none_or(|&len: &u64| bytes.end as u64 <= len),
                    "an upload stays within its mesh"
                ),
                Command::RemoveMesh(id) => {
                    self.mesh_bytes.remove(id);
                }
                Command::SetMaterial(id, desc) => {
                    self.materials.insert(*id, *desc);
                }
                Command::RemoveMaterial(id) => {
                    self.materials.remove(id);
                }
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
            buffer_bytes: self.mesh_bytes.values().sum(),
            ..BackendResources::default()
        }
    }

    fn lose_device(&mut self) {
        self.lost = true;
    }

    fn check(&self) -> Result<(), RenderError> {
        if self.lost {
            return Err(RenderError::DeviceLost("it was destroyed".to_owned()));
        }
        Ok(())
    }
}
