//! The materials on the device: one uniform buffer, bound at another offset for each.

use std::collections::BTreeSet;

use glam::Vec4;

use super::buffer::GrowingBuffer;
use super::device::Gpu;
use crate::{MaterialDesc, MaterialId};

/// The alignment of a uniform's offset that every device accepts.
const STRIDE: u64 = 256;

/// `Material` in mesh.wgsl.
type Row = [Vec4; 2];

pub(super) struct Materials {
    buffer: GrowingBuffer,
    present: BTreeSet<MaterialId>,
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            buffer: GrowingBuffer::new(gpu, "materials", wgpu::BufferUsages::UNIFORM),
            present: BTreeSet::new(),
        }
    }

    /// One material, to be bound at an [`offset`](Self::offset).
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.buffer,
            offset: 0,
            size: wgpu::BufferSize::new(size_of::<Row>() as u64),
        })
    }

    pub fn offset(&self, id: MaterialId) -> Option<u32> {
        self.present.contains(&id).then(|| id.0 * STRIDE as u32)
    }

    pub fn len(&self) -> usize {
        self.present.len()
    }

    pub fn bytes(&self) -> u64 {
        self.buffer.size()
    }

    pub fn set(&mut self, gpu: &Gpu, id: MaterialId, desc: &MaterialDesc) {
        let row: Row = [
            desc.diffuse.extend((2.0 / (desc.specularity.max(1.0) + 2.0)).powf(0.25)),
            (desc.specular * desc.smoothness).extend(0.0),
        ];
        if self.buffer.write(gpu, u64::from(id.0) * STRIDE, &[row]) == 1 {
            self.present.insert(id);
        }
    }

    pub fn remove(&mut self, id: MaterialId) {
        self.present.remove(&id);
    }

    pub fn clear(&mut self) {
        self.present.clear();
    }
}
