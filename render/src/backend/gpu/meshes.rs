//! The meshes on the device. Each has one buffer: its vertices, then its indices.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::device::Gpu;
use crate::resource::byte_len;
use crate::{MeshId, MeshSource};

/// A mesh that can be drawn.
pub(super) struct Mesh {
    buffer: wgpu::Buffer,
    vertex_bytes: u64,
    indices: u32,
    parts: Vec<Range<u32>>,
}

impl Mesh {
    /// The index range of a part, or of the whole mesh. An unknown part is empty.
    pub fn indices(&self, part: Option<u32>) -> Range<u32> {
        let of = |part| self.parts.get(part as usize).cloned().unwrap_or_default();
        part.map_or(0..self.indices, of)
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.buffer.slice(..self.vertex_bytes));
        pass.set_index_buffer(self.buffer.slice(self.vertex_bytes..), wgpu::IndexFormat::Uint32);
    }
}

/// A mesh whose upload is in progress.
struct Upload {
    source: Arc<dyn MeshSource>,
    /// Created when the first bytes arrive.
    buffer: Option<wgpu::Buffer>,
    filled: usize,
}

#[derive(Default)]
struct Entry {
    drawn: Option<Mesh>,
    /// Replaces `drawn` when complete.
    upload: Option<Upload>,
}

#[derive(Default)]
pub(super) struct Meshes {
    entries: BTreeMap<MeshId, Entry>,
}

impl Meshes {
    pub fn get(&self, id: MeshId) -> Option<&Mesh> {
        self.entries.get(&id)?.drawn.as_ref()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn bytes(&self) -> u64 {
        let of = |Entry { drawn, upload }: &Entry| {
            let filling = upload.as_ref().and_then(|upload| upload.buffer.as_ref());
            drawn.as_ref().map_or(0, |mesh| mesh.buffer.size())
                + filling.map_or(0, wgpu::Buffer::size)
        };
        self.entries.values().map(of).sum()
    }

    pub fn begin_upload(&mut self, gpu: &Gpu, id: MeshId, source: &Arc<dyn MeshSource>) {
        let entry = self.entries.entry(id).or_default();
        let (len, limit) = (byte_len(&**source) as u64, gpu.limits.max_buffer_size);
        if len > limit {
            log::error!("a mesh of {len} bytes is not drawn: the graphics device allows {limit}");
        }
        if len > limit || source.vertices().is_empty() || source.indices().is_empty() {
            *entry = Entry::default();
        } else {
            entry.upload = Some(Upload { source: source.clone(), buffer: None, filled: 0 });
        }
    }

    /// Continues a mesh's upload as far as byte `end`.
    pub fn fill(&mut self, gpu: &Gpu, id: MeshId, end: usize) {
        if let Some(entry) = self.entries.get_mut(&id) {
            entry.fill(gpu, end);
        }
    }

    /// Finishes every upload, and tells whether there was any.
    pub fn fill_all(&mut self, gpu: &Gpu) -> bool {
        let waiting = self.entries.values_mut().filter(|entry| entry.upload.is_some());
        waiting.map(|entry| entry.fill(gpu, usize::MAX)).count() > 0
    }

    pub fn remove(&mut self, id: MeshId) {
        self.entries.remove(&id);
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}

impl Entry {
    fn fill(&mut self, gpu: &Gpu, end: usize) {
        let Some(Upload { source, buffer, filled }) = &mut self.upload else { return };
        let vertices = bytemuck::cast_slice(source.vertices());
        let indices = bytemuck::cast_slice(source.indices());
        let len = vertices.len() + indices.len();
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX;
        let buffer = buffer.get_or_insert_with(|| gpu.buffer("mesh", len as u64, usage));
        for (start, part) in [(0, vertices), (vertices.len(), indices)] {
            let stop = end.min(start + part.len());
            if *filled < stop {
                let bytes = &part[*filled - start..stop - start];
                gpu.queue.write_buffer(buffer, *filled as u64, bytes);
                *filled = stop;
            }
        }
        if *filled == len {
            self.drawn = Some(Mesh {
                buffer: buffer.clone(),
                vertex_bytes: vertices.len() as u64,
                indices: source.indices().len() as u32,
                parts: source.parts().iter().map(|part| part.indices.clone()).collect(),
            });
            self.upload = None;
        }
    }
}
