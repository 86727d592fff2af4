//! All that the packets so far have put on the device: enough to draw the latest frame again.

use std::sync::Arc;

use super::device::Gpu;
use super::materials::Materials;
use super::meshes::Meshes;
use super::transforms::Transforms;
use super::views::ViewData;
use crate::packet::Command;
use crate::{BackendResources, Packet, Settings};

pub(super) struct Scene {
    pub meshes: Meshes,
    pub materials: Materials,
    pub transforms: Transforms,
    pub settings: Arc<Settings>,
    pub main: ViewData,
}

impl Scene {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            meshes: Meshes::default(),
            materials: Materials::new(gpu),
            transforms: Transforms::new(gpu),
            settings: Arc::default(),
            main: ViewData::new(gpu),
        }
    }

    pub fn apply(&mut self, gpu: &Gpu, packet: &Packet) {
        for command in &packet.commands {
            match command {
                Command::Reset => {
                    self.meshes.clear();
                    self.materials.clear();
                }
                Command::Configure(settings) => self.settings = settings.clone(),
                Command::SetMesh(id, source) => self.meshes.announce(gpu, *id, source),
                Command::FillMesh(id, bytes) => self.meshes.fill(gpu, *id, bytes.end),
                Command::RemoveMesh(id) => self.meshes.remove(*id),
                Command::SetMaterial(id, desc) => self.materials.set(gpu, *id, desc),
                Command::RemoveMaterial(id) => self.materials.remove(*id),
            }
        }
        self.transforms.update(gpu, &packet.instances);
        self.main.update(gpu, packet, &self.settings);
    }

    /// Uploads all that is still on its way, and tells whether there was any.
    pub fn finish_uploads(&mut self, gpu: &Gpu) -> bool {
        self.meshes.fill_all(gpu)
    }

    pub fn resources(&self) -> BackendResources {
        BackendResources {
            meshes: self.meshes.len(),
            materials: self.materials.len(),
            buffer_bytes: self.meshes.bytes()
                + self.materials.bytes()
                + self.transforms.bytes()
                + self.main.bytes(),
            ..BackendResources::default()
        }
    }
}
