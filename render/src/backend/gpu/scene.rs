//! All that the packets so far have put on the device: enough to draw the latest frame again.

use super::buffer::GrowingBuffer;
use super::device::Gpu;
use super::materials::Materials;
use super::meshes::Meshes;
use super::transforms::Transforms;
use super::uniforms::{FrameRow, LightRow};
use crate::packet::{Command, Draw};
use crate::{BackendResources, Light, Packet, View};

pub(super) struct Scene {
    pub meshes: Meshes,
    pub materials: Materials,
    pub transforms: Transforms,
    /// A [`FrameRow`].
    pub frame: wgpu::Buffer,
    /// A [`LightRow`] for each light.
    pub lights: GrowingBuffer,
    /// The slots that the draws are runs of.
    pub order: GrowingBuffer,
    pub draws: Vec<Draw>,
    pub view: View,
    light_rows: Vec<LightRow>,
}

impl Scene {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            meshes: Meshes::default(),
            materials: Materials::new(gpu),
            transforms: Transforms::new(gpu),
            frame: gpu.buffer("frame", size_of::<FrameRow>() as u64, wgpu::BufferUsages::UNIFORM),
            lights: GrowingBuffer::new(gpu, "lights", wgpu::BufferUsages::STORAGE),
            order: GrowingBuffer::new(gpu, "visible objects", wgpu::BufferUsages::VERTEX),
            draws: Vec::new(),
            view: View::default(),
            light_rows: Vec::new(),
        }
    }

    pub fn apply(&mut self, gpu: &Gpu, packet: &Packet) {
        for command in &packet.commands {
            match command {
                Command::Reset => {
                    self.meshes.clear();
                    self.materials.clear();
                }
                Command::SetMesh(id, source) => self.meshes.announce(gpu, *id, source),
                Command::FillMesh(id, bytes) => self.meshes.fill(gpu, *id, bytes.end),
                Command::RemoveMesh(id) => self.meshes.remove(*id),
                Command::SetMaterial(id, desc) => self.materials.set(gpu, *id, desc),
                Command::RemoveMaterial(id) => self.materials.remove(*id),
            }
        }
        self.transforms.update(gpu, &packet.instances);
        self.order.write(gpu, 0, &packet.order);
        self.draws.clone_from(&packet.draws);
        self.view = packet.view;

        let row =
            |light: &Light| -> Option<LightRow> { LightRow::new(light, packet.view.position) };
        self.light_rows.clear();
        self.light_rows.extend(packet.lights.iter().filter_map(row));
        let light_count: usize = self.lights.write(gpu, 0, &self.light_rows);
        let frame: FrameRow = FrameRow::new(&packet.view, light_count);
        gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));
    }

    pub fn resources(&self) -> BackendResources {
        BackendResources {
            meshes: self.meshes.len(),
            materials: self.materials.len(),
            buffer_bytes: self.meshes.bytes()
                + self.materials.bytes()
                + self.transforms.bytes()
                + self.frame.size()
                + self.lights.size()
                + self.order.size(),
        }
    }
}
