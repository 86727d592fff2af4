//! A per-frame arena for small uniforms, which are uploaded together.

use super::device::Gpu;

/// The size of a block, and so the size limit of a uniform.
const BLOCK: usize = 16 << 10;
/// The alignment of a uniform's offset that every device accepts.
const ALIGNMENT: usize = 256;

#[derive(Default)]
pub(super) struct UniformArena {
    blocks: Vec<wgpu::Buffer>,
    /// This frame's contents of all blocks, end to end.
    bytes: Vec<u8>,
}

impl UniformArena {
    /// Adds a uniform, and returns its buffer, offset and size.
    pub fn push(&mut self, gpu: &Gpu, data: &[u8]) -> (wgpu::Buffer, u64, u64) {
        let size = data.len().max(1).next_multiple_of(ALIGNMENT);
        let mut start = self.bytes.len();
        if start % BLOCK + size > BLOCK {
            start = start.next_multiple_of(BLOCK);
        }
        self.bytes.resize(start + size, 0);
        self.bytes[start..][..data.len()].copy_from_slice(data);
        if start / BLOCK == self.blocks.len() {
            self.blocks.push(gpu.buffer("uniforms", BLOCK as u64, wgpu::BufferUsages::UNIFORM));
        }
        (self.blocks[start / BLOCK].clone(), (start % BLOCK) as u64, size as u64)
    }

    /// Uploads the pushed uniforms ahead of the next submission, and empties the arena.
    pub fn flush(&mut self, gpu: &Gpu) {
        for (block, bytes) in self.blocks.iter().zip(self.bytes.chunks(BLOCK)) {
            gpu.queue.write_buffer(block, 0, bytes);
        }
        self.bytes.clear();
    }
}
