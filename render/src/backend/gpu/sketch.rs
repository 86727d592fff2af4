//! The GPU buffers of the latest frame's overlays and debug lines.

use std::ops::Range;

use super::buffer::GrowingBuffer;
use super::device::Gpu;
use crate::Packet;
use crate::overlay::{Brush, Layers};
use crate::resource::TextureId;

pub(super) struct SketchData {
    pub vertices: GrowingBuffer,
    pub indices: GrowingBuffer,
    pub overlays: Vec<(Brush<TextureId>, Range<u32>)>,
    pub lines: GrowingBuffer,
    pub line_ends: u32,
}

impl SketchData {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            vertices: GrowingBuffer::new(gpu, "overlays' vertices", wgpu::BufferUsages::VERTEX),
            indices: GrowingBuffer::new(gpu, "overlays' indices", wgpu::BufferUsages::INDEX),
            overlays: Vec::new(),
            lines: GrowingBuffer::new(gpu, "lines", wgpu::BufferUsages::VERTEX),
            line_ends: 0,
        }
    }

    pub fn update(&mut self, gpu: &Gpu, packet: &Packet) {
        let Layers { vertices, indices, draws } = &packet.overlays;
        self.vertices.write(gpu, 0, vertices);
        let written = self.indices.write(gpu, 0, indices) as u32;
        self.overlays.clear();
        self.overlays.extend(draws.iter().filter(|(_, run)| run.end <= written).cloned());
        self.line_ends = self.lines.write(gpu, 0, &packet.lines) as u32;
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size() + self.lines.size()
    }
}
