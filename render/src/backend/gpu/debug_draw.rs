//! The GPU buffers of the latest frame's overlays and debug lines.

use std::ops::Range;

use super::buffer::GrowingBuffer;
use super::device::Gpu;
use crate::Packet;
use crate::overlay::{OverlayList, OverlayStyle};
use crate::resource::TextureId;

pub(super) struct GpuDebugDraw {
    pub vertices: GrowingBuffer,
    pub indices: GrowingBuffer,
    pub overlays: Vec<(OverlayStyle<TextureId>, Range<u32>)>,
    pub lines: GrowingBuffer,
    pub line_vertices: u32,
}

impl GpuDebugDraw {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            vertices: GrowingBuffer::new(gpu, "overlays' vertices", wgpu::BufferUsages::VERTEX),
            indices: GrowingBuffer::new(gpu, "overlays' indices", wgpu::BufferUsages::INDEX),
            overlays: Vec::new(),
            lines: GrowingBuffer::new(gpu, "lines", wgpu::BufferUsages::VERTEX),
            line_vertices: 0,
        }
    }

    pub fn update(&mut self, gpu: &Gpu, packet: &Packet) {
        let OverlayList { vertices, indices, draws } = &packet.overlays;
        self.vertices.write(gpu, 0, vertices);
        let written = self.indices.write(gpu, 0, indices) as u32;
        self.overlays.clear();
        self.overlays.extend(draws.iter().filter(|(_, run)| run.end <= written).cloned());
        self.line_vertices = self.lines.write(gpu, 0, &packet.lines) as u32;
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size() + self.lines.size()
    }
}
